"""The class-wide files of a results folder, made from the stored grades one at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from judge.cohort.classroom import Classroom
from judge.cohort.records import Place, Record
from judge.cohort.standings import Standing
from judge.cohort.student_pages import page_name
from judge.common.files import replacing, write_files, write_text
from judge.common.text import one_line
from judge.formats import junit, pages
from judge.formats.escaping import as_spreadsheet
from judge.formats.summary import Row, Summary, as_markdown
from judge.intake.students import Leftover


def write_reports(room: Classroom, standings: Sequence[Standing], faults: Mapping[Place, str]) -> list[Row]:
    """Write results.jsonl and junit.xml. Returns a row for each standing."""
    rows = []
    counted = {s.counted.place for s in standings if s.counted and not s.is_from_roster}
    with room.records.rewriting(counted) as results:

        def suites() -> Iterator[Element]:
            for standing in standings:
                row = _row(standing, faults)
                if standing.grade and standing.counted and not standing.is_from_roster:
                    stored = standing.grade.record()
                    record = replace(
                        stored, name=row.name, late=row.late, file=row.file, attempt=standing.counted.number
                    )
                    record = replace(record, mark=row.mark.points, mark_reasons=row.mark.reasons)
                    results.write(standing.grade.line() if record == stored else f"{record.to_json()}\n".encode())
                    row = _with_grade(row, record, room)
                    yield junit.suite(record, with_output=False)
                elif not standing.is_from_roster:
                    yield junit.ungraded_suite(row.id, row.no_grade)
                rows.append(row)

        with replacing(room.folder.path / "junit.xml") as file:
            file.writelines(junit.document(suites()))
    return rows


def why_not_graded(standing: Standing, faults: Mapping[Place, str]) -> str:
    """Of the last attempt."""
    if not standing.attempts:
        return "nothing was handed in"
    last = standing.attempts[-1]
    if last.place in faults:
        return f"a fault in the judge or the problem: {faults[last.place]}"
    return "the folder has no sound copy of this work; give it as input again" if last.work else last.note


def _row(standing: Standing, faults: Mapping[Place, str]) -> Row:
    attempt = standing.counted or (standing.attempts[-1] if standing.attempts else None)
    return Row(
        id=standing.id,
        name=one_line(standing.owner.name),
        mark=standing.mark,
        late=standing.is_late,
        file=attempt.file if attempt else "",
        page=page_name(standing),
        no_grade="" if standing.grade else why_not_graded(standing, faults),
    )


def _with_grade(row: Row, record: Record, room: Classroom) -> Row:
    reference_seconds = room.folder.state.get("seconds", 0)
    goals = {goal.id: goal for goal in record.goals}  # a grade from before the problem was edited may have others
    return replace(
        row,
        score=record.score,
        accepted=record.accepted,
        goal_scores=tuple(goals[id].score if id in goals else None for id in room.points),
        statuses=tuple(goals[id].status if id in goals else None for id in room.points),
        mistakes=tuple(dict.fromkeys(finding.title for finding in record.findings if finding.counts)),
        relative_cpu=round(record.cpu_seconds / reference_seconds, 2)
        if record.accepted and reference_seconds
        else None,
        metric=record.metric,
        isolation=record.isolation,
        fingerprint=record.fingerprint,
    )


def grades_sheet(summary: Summary) -> bytes:
    flags = {row.id: f"matches {what}" for what, rows in summary.alike for row in rows}

    def line(row: Row) -> Sequence[object]:
        mark, is_graded = row.mark, row.score is not None
        scores = [row.score, mark.out_of if is_graded or mark.is_given else "", _yes(row.accepted) if is_graded else ""]
        details = [_yes(row.late), row.file, flags.get(row.id, ""), row.no_grade]
        final = [mark.word if mark.points is None else mark.points, " ".join(mark.reasons), mark.comment]
        return [row.id, row.name, *scores, *(row.goal_scores or [""] * len(summary.goals)), *details, *final]

    details = ["late", "file", "review", "no_grade", "mark", "mark_reasons", "comment"]
    return as_spreadsheet(
        [["id", "name", "score", "max_score", "accepted", *summary.goals, *details], *map(line, summary.students)]
    )


def write_lists(room: Classroom, standings: Sequence[Standing], leftovers: Sequence[Leftover]) -> None:
    def attempts() -> Iterator[Sequence[object]]:
        yield ["id", "name", "attempt", "handed_in", "file", "score", "max_score", "counts", "copy"]
        for standing in (standing for standing in standings if not standing.is_from_roster):
            for number, attempt in enumerate(standing.attempts, start=1):
                grade, owner = room.records.grades.get(attempt.place), attempt.owner
                scores = (grade.score, grade.max_score) if grade else ("", "")
                facts = [standing.id, one_line(owner.name), number, owner.time or "late" * owner.late, attempt.file]
                yield [*facts, *scores, _yes(attempt == standing.counted), room.register.copy_of(attempt)]

    listed = [(item.student, item.file, item.reason) for item in leftovers]
    not_graded = as_spreadsheet([("student", "file", "reason"), *listed])
    write_files(room.folder.path, {"attempts.csv": as_spreadsheet(attempts()), "not-graded.csv": not_graded})


def write_summary(room: Classroom, summary: Summary) -> None:
    write_text(room.folder.path / "summary.md", as_markdown(summary))
    write_text(room.folder.path / "index.html", pages.teacher_page(summary))


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"
