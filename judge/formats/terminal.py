"""The report as a student reads it in a terminal."""

import re
import textwrap
from collections.abc import Iterator

from judge.authoring import Verdict
from judge.formats import phrases
from judge.formats.escaping import for_log
from judge.grading.report import Report

_BOLD, _DIM, _RED, _GREEN, _YELLOW = "1", "2", "1;31", "1;32", "33"
_STATUS_STYLE = {"met": _GREEN, "not met": _RED, "waiting": _YELLOW}
_REPRODUCER_LINES, _REPRODUCER_CHARACTERS = 25, 3000
_OUTPUT_LINES = 12
_QUOTED = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)""")

Line = list[tuple[str, str]]  # pieces of text, each with its style


def as_text(report: Report, *, colour: bool = False, width: int = 100) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{for_log(text)}\x1b[0m" if colour and style else for_log(text)

    return "".join("".join(paint(*piece) for piece in line).rstrip() + "\n" for line in _lines(report, width))


def _lines(report: Report, width: int) -> Iterator[Line]:
    def wrapped(text: str, indent: int, style: str = "") -> Iterator[Line]:
        margin = " " * indent
        # Spaces between quotes may be the very mistake, so no line may end in their place.
        text = _QUOTED.sub(lambda found: found[0].replace(" ", "\0"), text)
        for line in textwrap.wrap(text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False):
            yield [(line.replace("\0", " "), style)]

    yield [(f"{report.submission}: ", _BOLD), (phrases.headline(report), _GREEN if report.accepted else _RED)]
    yield []
    longest = max(len(goal.id) for goal in report.goals)
    loaded = any(
        check.failed and check.verdict is not Verdict.LOAD_ERROR for goal in report.goals for check in goal.checks
    )
    for goal in report.goals:
        status = phrases.status(goal)
        style = _STATUS_STYLE[status] if goal.max_score or goal.met else _YELLOW
        yield [
            (f"  {status:<9}", style),
            (f"{goal.id:<{longest}} {phrases.points(goal):>9}  ", _BOLD),
            (goal.title, ""),
        ]
        for text in phrases.shortfalls(report, goal) if loaded else ():
            yield from wrapped(text, 11, _DIM)
    for number, finding in enumerate(report.findings, start=1):
        yield []
        yield [(f"{number}. {phrases.finding_title(finding)}", _RED if finding.counts else _YELLOW)]
        for text in phrases.finding_details(finding):
            yield from wrapped(text, 3)
    first = report.findings[0].reproducer if report.findings and not report.accepted else None
    if first and first.count("\n") <= _REPRODUCER_LINES and len(first) <= _REPRODUCER_CHARACTERS:
        yield []
        yield [(f"To see mistake 1 without the judge, {phrases.how_to_run(first)}:", _BOLD)]
        yield from ([(line, _DIM)] for line in first.splitlines() if line)
    elif first:
        yield []
        yield [("For Python code that shows mistake 1 without the judge, add --format reproducer.", _DIM)]
    if report.notes:
        yield []
    for note in report.notes:
        yield from wrapped(f"Note: {note}", 0, _YELLOW)
    if printed := report.output.splitlines():
        yield []
        yield [("Your code printed:", _BOLD)]
        yield from ([(f"  | {line[: width - 4]}", _DIM)] for line in printed[:_OUTPUT_LINES])
        if report.output_cut or len(printed) > _OUTPUT_LINES:
            yield [("  (output cut)", _DIM)]
    yield []
    yield [(f"Problem: {report.problem}. Isolation: {report.isolation}.", _DIM)]
