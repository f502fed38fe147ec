"""Turn the checks' verdicts into points."""

from collections.abc import Mapping

from judge.authoring import Problem
from judge.common.errors import JudgeError
from judge.course.settings import did_you_mean
from judge.grading.checking import Checked
from judge.grading.report import CheckResult, GoalResult, Verdict


def goal_points(problem: Problem, overrides: Mapping[str, int]) -> dict[str, int]:
    points = {
        goal.id: sum(check.points for check in goal.checks) if goal.points is None else goal.points
        for goal in problem.goals
    }
    if unknown := overrides.keys() - points.keys():
        name = min(unknown)
        raise JudgeError(f"points.{name}: no such goal{did_you_mean(name, points)}; choose from {', '.join(points)}")
    points.update(overrides)
    if not any(points.values()):
        raise JudgeError("points: at least one goal must be worth points")
    return points


def score_goals(
    problem: Problem, points: Mapping[str, int], checked: Checked, finding_of: Mapping[str, int]
) -> tuple[GoalResult, ...]:
    results = []
    for goal in problem.goals:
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
