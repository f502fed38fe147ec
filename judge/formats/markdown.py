"""GitHub-flavoured Markdown."""

from collections.abc import Iterable, Sequence

from judge.formats import phrases
from judge.formats.escaping import for_markdown, for_markup
from judge.grading.report import Report


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return f"| {' | '.join(for_markdown(str(cell)) for cell in cells)} |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def as_markdown(report: Report) -> str:
    goals = [
        (
            goal.id,
            phrases.status(goal),
            phrases.points(goal),
            ". ".join(phrases.shortfalls(report, goal)) or goal.title,
        )
        for goal in report.goals
    ]
    parts = [
        f"## {for_markdown(report.submission)}: {phrases.headline(report)}",
        table(["Goal", "Status", "Points", "Details"], goals),
    ]
    for number, finding in enumerate(report.findings, start=1):
        parts.append(f"### {number}. {for_markdown(phrases.finding_title(finding))}")
        parts.append("\\\n".join(map(_indented, filter(str.strip, phrases.finding_details(finding)))))
        if finding.reproducer:
            parts.append(_folded("Reproducer", finding.reproducer))
    parts += [f"Note: {for_markdown(note)}" for note in report.notes]
    if report.output:
        parts.append(_folded("Printed output" + " (cut)" * report.output_cut, report.output))
    parts.append(f"Problem: {for_markdown(report.problem)}. Isolation: {report.isolation}.")
    return "\n\n".join(parts) + "\n"


def _indented(line: str) -> str:
    return "&nbsp;" * (len(line) - len(line.lstrip(" "))) + for_markdown(line.lstrip(" "))


def _folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n<pre>{for_markup(text)}</pre>\n\n</details>"
