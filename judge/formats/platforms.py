"""The result files of Gradescope and Classroom 50. Scores are whole numbers already, so nothing is rounded."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from judge.common.errors import JudgeError
from judge.formats import phrases
from judge.formats.escaping import for_json_log
from judge.grading.report import GoalResult, Report, Status

_CLASSROOM_VARIABLES = ("CLASSROOM", "ASSIGNMENT", "OWNER", "SUBMISSION_TAG", "COMMIT_URL")
_REPRODUCER_SIZE = 50_000


def as_gradescope(report: Report) -> str:
    tests = [
        {
            "number": str(number),
            "name": f"{goal.id}: {goal.title}",
            "score": goal.score,
            "max_score": goal.max_score,
            "status": "passed" if goal.met else "failed",
            "output": _details(report, goal),
        }
        for number, goal in enumerate(report.goals, start=1)
    ]
    leaderboard: list[dict[str, Any]] = [{"name": "Score", "value": report.score}]
    if report.accepted:  # a wrong file is quick, because its later checks never run
        leaderboard.append({"name": "CPU seconds", "value": report.cpu_seconds, "order": "asc"})
    if report.metric is not None:
        leaderboard.insert(1, {"name": "Metric", "value": report.metric, "order": "asc"})
    output = [phrases.headline(report), *report.notes]
    for finding in report.findings[:1]:
        if finding.reproducer and len(finding.reproducer) < _REPRODUCER_SIZE:
            output.append(
                f"{finding.title}. To see it, {phrases.how_to_run(finding.reproducer)}:\n{finding.reproducer}"
            )
    if report.output:
        output.append(f"Your code printed{' (cut)' * report.output_cut}:\n{report.output}")
    output.append(f"Isolation: {report.isolation}.")
    return gradescope_result(report.score, "\n\n".join(output), tests=tests, leaderboard=leaderboard)


def gradescope_result(score: int, output: str, **more: object) -> str:
    # Gradescope's default format reads <module> in a traceback as an HTML tag.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return _dumps({"score": score, "output": output, **formats, "visibility": "visible", **more})


def as_classroom50(report: Report, environment: Mapping[str, str]) -> str:
    if missing := [name for name in _CLASSROOM_VARIABLES if not environment.get(name)]:
        raise JudgeError(f"the classroom50 format needs what its runner sets: {', '.join(missing)}")
    commit = environment["COMMIT_URL"]
    tests = [
        {
            "test-name": goal.id,
            "passed": goal.met,
            "score": goal.score,
            "max-score": goal.max_score,
            "details": _details(report, goal),
        }
        for goal in report.goals
        if goal.max_score
    ]
    return _dumps(
        {
            "schema": "classroom50/result/v1",
            "classroom": environment["CLASSROOM"],
            "assignment": environment["ASSIGNMENT"],
            "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
            "owner": environment["OWNER"],
            "submission": environment["SUBMISSION_TAG"],
            "commit": commit,
            "release": environment.get("RELEASE_URL") or commit,
            "review": environment.get("REVIEW_URL") or commit,
            "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "score": report.score,
            "max-score": report.max_score,
            "tests": tests,
        }
    )


def _details(report: Report, goal: GoalResult) -> str:
    """These platforms know only passed and failed, so the text says when a goal is waiting."""
    return "This goal is waiting.\n" * (goal.status is Status.WAITING) + phrases.goal_details(report, goal)


def _dumps(result: dict[str, Any]) -> str:
    return for_json_log(json.dumps(result, indent=2, allow_nan=False)) + "\n"
