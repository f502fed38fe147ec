"""Turn the checks' verdicts into points."""

from collections.abc import Mapping

from judge.authoring import Verdict
from judge.course.suite import Suite
from judge.grading.checking import Checked
from judge.grading.report import CheckResult, GoalResult


def score_goals(
    suite: Suite, points: Mapping[str, int], checked: Checked, finding_of: Mapping[str, int]
) -> tuple[GoalResult, ...]:
    results = []
    for goal in suite.goals:
        checks, earned = [], 0
        for check in goal.checks:
            verdict = Verdict.BLOCKED if check.id in checked.blocked else Verdict.ACCEPTED
            if check.id in checked.failures:
                verdict = checked.failures[check.id].verdict
            earned += check.points if verdict is Verdict.ACCEPTED else 0
            waits_for = checked.blocked.get(check.id, ())
            checks.append(CheckResult(check.id, check.title, verdict, waits_for, finding_of.get(check.id)))
        # Rounded down, so that full points always mean that every check passed.
        score = points[goal.id] * earned // sum(check.points for check in goal.checks)
        results.append(GoalResult(goal.id, goal.title, score, points[goal.id], tuple(checks)))
    return tuple(results)
