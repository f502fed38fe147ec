"""The reports on a homework's problems, as one."""

import os
from collections.abc import Sequence
from dataclasses import replace

from judge.grading.report import Finding, GoalResult, Report


def merged(reports: Sequence[Report]) -> Report:
    """Ids gain their problem's name. What is about the file as a whole, such as a syntax error, is said once."""
    findings: dict[Finding, int] = {}
    goals = []
    for report in reports:
        places = [findings.setdefault(finding, len(findings)) for finding in report.findings]
        goals += [_within(f"{report.problem}/", goal, places) for goal in report.goals]
    accepted = all(report.accepted for report in reports)
    metrics = [report.metric for report in reports if report.metric is not None]
    return replace(
        reports[0],
        problem="+".join(report.problem for report in reports),
        accepted=accepted,
        score=sum(report.score for report in reports),
        max_score=sum(report.max_score for report in reports),
        goals=tuple(goals),
        findings=tuple(findings),
        notes=tuple(dict.fromkeys(note for report in reports for note in report.notes)),
        output=_joined([report.output for report in reports]),
        output_cut=any(report.output_cut for report in reports),
        cpu_seconds=round(sum(report.cpu_seconds for report in reports), 5),
        metric=sum(metrics) if accepted and metrics else None,
    )


def _within(prefix: str, goal: GoalResult, places: Sequence[int]) -> GoalResult:
    checks = [
        replace(
            check,
            id=prefix + check.id,
            waits_for=tuple(prefix + id for id in check.waits_for),
            finding=None if check.finding is None else places[check.finding],
        )
        for check in goal.checks
    ]
    return GoalResult(prefix + goal.id, goal.title, goal.score, goal.max_score, tuple(checks))


def _joined(outputs: Sequence[str]) -> str:
    """Each begins with what the file printed while it was loaded."""
    shared = "".join(os.path.commonprefix(list(outputs)).rpartition("\n")[:2])
    return shared + "".join(output.removeprefix(shared) for output in outputs)
