"""The files of a results folder, made from the stored grades one at a time."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.cache import digest
from judge.cohort.sites import Owner
from judge.cohort.store import Store
from judge.files import replacing, write_text
from judge.report import Report
from judge.reports import junit, pages
from judge.reports.escaping import write_spreadsheet
from judge.reports.summary import Leftover, Row, Summary, as_markdown
from judge.submission import Submission
from judge.text import one_line


@dataclass(frozen=True, slots=True)
class Graded:
    owner: Owner
    id: str  # safe to show, and distinct
    file: str

    @property
    def details(self) -> dict[str, object]:
        return {"name": one_line(self.owner.name), "late": self.owner.late, "file": self.file}


def page_name(student: str) -> str:
    """Safe on any file system, also one that ignores case, and the same on every run."""
    if re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,60}", student):
        return f"{student}.html"
    return f"{re.sub('[^A-Za-z0-9]+', '-', student).strip('-')[:40] or 'student'}.{digest([student])[:10]}.html"


def page_path(folder: Path, student: str) -> Path:
    return folder / "feedback" / page_name(student)


def write_feedback(folder: Path, student: Graded, report: Report, submission: Submission) -> None:
    page = pages.student_page(report, submission, one_line(student.owner.name))
    write_text(page_path(folder, student.id), page)


def write_reports(
    store: Store, students: Sequence[Graded], ungraded: Sequence[Leftover], reference_seconds: float
) -> tuple[list[Row], set[str], dict[str, list[Row]]]:
    """Write results.jsonl and junit.xml. Returns the rows, the isolation levels, and the rows by fingerprint."""
    rows: list[Row] = []
    levels: set[str] = set()
    by_fingerprint: dict[str, list[Row]] = {}
    with store.rewriting(student.id for student in students) as results:

        def suites() -> Iterator[str]:
            for student in students:
                line = store.latest[student.id].line().decode()
                record = json.loads(line)
                current = record | student.details
                results.write(line if current == record else json.dumps(current) + "\n")
                report = Report.from_record(record)
                rows.append(_row(student, report, reference_seconds))
                levels.add(report.isolation)
                by_fingerprint.setdefault(record["fingerprint"], []).append(rows[-1])
                yield junit.suite(report, with_output=False)
            yield from (junit.ungraded_suite(item.student, item.reason) for item in ungraded)

        with replacing(store.folder / "junit.xml") as file:
            file.writelines(junit.document(suites()))
    for student in store.latest.keys() - {student.id for student in students}:
        page_path(store.folder, student).unlink(missing_ok=True)
    return rows, levels, by_fingerprint


def _row(student: Graded, report: Report, reference_seconds: float) -> Row:
    timed = report.accepted and reference_seconds > 0
    return Row(
        id=student.id,
        name=one_line(student.owner.name),
        late=student.owner.late,
        file=student.file,
        score=report.score,
        accepted=report.accepted,
        goal_scores=tuple(goal.score for goal in report.goals),
        statuses=tuple(goal.status for goal in report.goals),
        mistakes=tuple(dict.fromkeys(finding.title for finding in report.findings if finding.counts)),
        relative_cpu=round(report.cpu_seconds / reference_seconds, 2) if timed else None,
        page=page_name(student.id),
    )


def write_summary(folder: Path, summary: Summary, leftovers: Sequence[Leftover], names: Mapping[str, Owner]) -> None:
    flags = {row.id: f"matches {what}" for what, rows in summary.alike for row in rows}

    def grades() -> Iterator[Sequence[object]]:
        yield [
            "id",
            "name",
            "score",
            "max_score",
            "accepted",
            *summary.goals,
            "late",
            "file",
            "review",
            "no_grade",
        ]
        for row in summary.rows:
            marks = [row.score, summary.max_score, _yes(row.accepted), *row.goal_scores]
            yield [row.id, row.name, *marks, _yes(row.late), row.file, flags.get(row.id, ""), ""]
        for item in summary.ungraded:
            owner = names.get(item.student, Owner(item.student, item.student))
            blanks = [""] * (3 + len(summary.goals))
            yield [item.student, one_line(owner.name), *blanks, _yes(owner.late), item.file, "", item.reason]

    write_spreadsheet(folder / "grades.csv", grades())
    listed = [(item.student, item.file, item.reason) for item in leftovers]
    write_spreadsheet(folder / "not-graded.csv", [("student", "file", "reason"), *listed])
    write_text(folder / "summary.md", as_markdown(summary))
    write_text(folder / "index.html", pages.teacher_page(summary))


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"
