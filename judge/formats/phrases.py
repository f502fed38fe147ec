"""Wording that the formats share."""

from typing import TYPE_CHECKING

from judge.authoring import Verdict
from judge.grading.report import RUNS_THE_FILE, Finding, GoalResult, Report, Status

if TYPE_CHECKING:
    from judge.gradebook.marks import Mark


def headline(report: Report) -> str:
    verdict = "accepted" if report.accepted else "not accepted"
    return f"{report.score} / {report.max_score}, {verdict}" + (
        f" (metric {report.metric:g})" if report.metric is not None else ""
    )


def mark_lines(mark: "Mark") -> list[str]:
    """Nothing, if the mark is simply the judge's score."""
    final = [f"Your mark: {mark_text(mark)}", *mark.reasons] if mark.reasons and mark.is_given else []
    return [*final, *([f"Comment from the staff: {mark.comment}"] if mark.comment else [])]


def mark_text(mark: "Mark") -> str:
    return mark.text if mark.points is None else f"{mark.text} / {mark.out_of}"


def status(goal: GoalResult) -> str:
    return "not met" if goal.status is Status.FAILED else goal.status.value


def points(goal: GoalResult) -> str:
    return f"{goal.score} / {goal.max_score}" if goal.max_score else "no points"


def shortfalls(report: Report, goal: GoalResult) -> list[str]:
    """What failed, and what cannot count until something that failed is mended."""
    failed: dict[Verdict, list[str]] = {}
    for check in goal.checks:
        if check.failed:
            failed.setdefault(check.verdict, []).append(check.title)
    lines = [f"{verdict.replace('-', ' ').capitalize()}: {_some(titles)}" for verdict, titles in failed.items()]
    if blocked := [check for check in goal.checks if check.waits_for]:
        causes = [report.check(id).title for id in dict.fromkeys(id for check in blocked for id in check.waits_for)]
        waiting = "1 more check can count" if len(blocked) == 1 else f"{len(blocked)} more checks can count"
        lines.append(f"{waiting} once you pass: {_some(causes)}")
    return lines


def _some(names: list[str]) -> str:
    return "; ".join(names[:4]) + (f"; and {len(names) - 4} more" if len(names) > 4 else "")


def how_to_run(reproducer: str) -> str:
    if reproducer.startswith(RUNS_THE_FILE):
        return "run this as its first line says"
    return "run this after your code, in a copy of your file"


def finding_title(finding: Finding) -> str:
    return finding.title + ("" if finding.counts else " (costs no points)")


def finding_details(finding: Finding) -> list[str]:
    place = [f"At {finding.where}: {finding.line_text}"] if finding.line else []
    return [*finding.message.split("\n"), *place, *([f"Hint: {finding.hint}"] if finding.hint else [])]


def goal_details(report: Report, goal: GoalResult) -> str:
    findings = ["\n".join([finding_title(f), *finding_details(f)]) for f in report.findings_of(goal)]
    return "\n\n".join(filter(None, ["\n".join(shortfalls(report, goal)), *findings]))
