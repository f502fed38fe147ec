"""Self-contained HTML pages. They load nothing, and their policy lets only our own script run."""

import base64
import functools
import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from judge.common.text import visible
from judge.formats import phrases
from judge.formats.escaping import for_markup
from judge.grading.report import Report
from judge.intake.submission import Submission

if TYPE_CHECKING:
    import jinja2

    from judge.formats.summary import Row, Summary
    from judge.gradebook.marks import Mark

_TEMPLATES = Path(__file__).with_name("templates")
_BINS = 10
_NAMED_PER_MISTAKE = 30
_MOST_CODE_LINES = 2000


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2  # slow to import, and `judge run` seldom needs it

    def escaped(thing: object) -> object:
        return Markup(for_markup(thing)) if type(thing) is str else thing

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=escaped,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    script = (_TEMPLATES / "page.js").read_text(encoding="utf-8")
    environment.globals.update(
        phrases=phrases,
        style=Markup((_TEMPLATES / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def student_page(
    report: Report | None, submission: Submission | None, name: str = "", mark: "Mark | None" = None, stamp: str = ""
) -> str:
    """A student whom the staff gave a mark may have no report."""
    return render(
        "student.html",
        report=report,
        name=name or (report.submission if report else ""),
        mark=mark,
        stamp=stamp,
        code=_listing(report, submission) if report and submission else "",
        code_cut=bool(submission and submission.code.rstrip("\n").count("\n") >= _MOST_CODE_LINES),
    )


def stamp_of(page: Path) -> str:
    """The one that a student's page was written with, or empty."""
    with open(page, "rb") as file:
        found = re.search(rb'<meta name="stamp" content="(\w+)">', file.read(200))
    return found[1].decode() if found else ""


def _listing(report: Report, submission: Submission) -> Markup:
    failing = {finding.line for finding in report.findings}
    headings = {line: f"Cell {number}" for line, number in submission.cells} | dict(submission.modules)
    code = []
    for number, line in enumerate(for_markup(visible(submission.code)).rstrip("\n").split("\n"), start=1):
        if number in headings:
            code.append(f'<b class="cell">{for_markup(headings[number])}</b>')
        if number in failing:
            code.append(f'<span class="failing" id="line-{number}">{line}</span>')
        elif number <= _MOST_CODE_LINES:
            code.append(f"<span>{line}</span>")
    return Markup("".join(code))


def teacher_page(summary: "Summary") -> str:
    counts = [0] * (_BINS + 1)  # the last bin holds full marks alone
    made_by: dict[str, list[Row]] = {title: [] for title, _ in summary.mistakes}
    for row in summary.rows:
        counts[(row.score or 0) * _BINS // row.mark.out_of] += 1
        for title in row.mistakes:
            made_by[title].append(row)
    labels = [f"{100 * index // _BINS}+" for index in range(_BINS)] + ["100"]
    has_marks = any(row.mark.reasons for row in summary.students)
    return render(
        "teacher.html",
        summary=summary,
        bins=[(label, count, count / max(1, *counts)) for label, count in zip(labels, counts, strict=True)],
        made_by=made_by,
        named=_NAMED_PER_MISTAKE,
        sections=[section for section in summary.people() if section.rows],
        headings=["Name", "Id", "Score", *["Mark"] * has_marks, *summary.goals, "CPU ×", "Late", "Remarks"],
        students=[_table_row(row, has_marks, len(summary.goals)) for row in summary.students],
    )


def _table_row(row: "Row", has_marks: bool, goals: int) -> dict[str, object]:
    mark = [row.mark.word or row.mark.points] * has_marks
    remarks = f"No grade: {row.no_grade}" if row.no_grade else "; ".join(row.mistakes)
    cells = [row.name, row.id, row.score, *mark, *(row.goal_scores or [None] * goals), row.relative_cpu]
    return {"cells": [*cells, "late" * row.late, remarks], "mistakes": row.mistakes, "page": row.page}
