"""Fix the final marks, and write every output from them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from judge.cohort import outputs, remarks, student_pages
from judge.cohort.book import GRADEBOOK, write_book
from judge.cohort.classroom import Classroom
from judge.cohort.inputs import Entered
from judge.cohort.records import Place
from judge.cohort.standings import Standing, standings
from judge.cohort.workers import Job
from judge.common.text import one_line, plural
from judge.copies.alike import alike
from judge.formats.summary import Summary
from judge.gradebook import returning
from judge.gradebook.cells import same
from judge.gradebook.rosters import Roster


def publish(
    room: Classroom, entered: Entered, job: Job, regraded: Collection[str], faults: Mapping[Place, str]
) -> Summary:
    marked, roster_notes = standings(room, entered)
    student_pages.write_pages(room, marked, regraded)
    site, left_out = student_pages.write_zip(room, marked)
    outputs.write_lists(room, marked, entered.leftovers)
    rows, before = outputs.write_reports(room, marked, faults), room.records.marks_before
    summary = Summary(
        problem=room.assignment.name,
        goals=dict(room.points),
        students=rows,
        newly_graded=len(regraded),
        other_files=len(entered.leftovers),
        alike=alike(room.assignment, rows),
        moved=[(row, before[row.id]) for row in rows if before.get(row.id, row.mark.points) != row.mark.points],
        roster_notes=roster_notes,
        student_notes=[
            *remarks.on_students(marked, entered, regraded, faults),
            *remarks.on_adjustments(room.book.decisions, entered.decisions, marked, entered.roster),
        ],
        notices=list(remarks.on_the_class(room, marked, entered.admitted, job)),
    )
    uploads = _write_sheets(room, outputs.grades_sheet(summary), entered.roster, marked)
    if site:
        missing = f"; {plural(left_out, 'page')} could not go in it" * bool(left_out)
        uploads[student_pages.FEEDBACK_ZIP] = returning.HOW_TO_RETURN[site] + missing
    copies = [f"A file that was edited, or came from an older judge, is kept as {copy}." for copy in room.folder.copies]
    summary = replace(summary, uploads=uploads, notices=[*summary.notices, *copies])
    outputs.write_summary(room, summary)
    return summary


def _write_sheets(room: Classroom, grades: bytes, roster: Roster | None, marked: Sequence[Standing]) -> dict[str, str]:
    """Returns what to do with gradebook.csv, if there is one."""
    path = room.folder.path / GRADEBOOK
    if not roster:
        if path.exists():  # its roster is lost, and it must not be left to disagree with grades.csv
            room.folder.set_aside(path)
            path.unlink()
        room.folder.write_sheets({"grades.csv": grades})
        return {}
    known = room.book.cells_of(roster)
    cells = {p.key: known[p.key].shown for standing in marked if standing.match for p in standing.match.people}
    filled = returning.filled_roster(roster, cells)
    state = "unchanged" if path.exists() and path.read_bytes() == filled else "changed"
    write_book(room.folder, room.book)  # first, or a mark of ours could later be taken for a person's
    room.folder.write_sheets({"grades.csv": grades, GRADEBOOK: filled})
    if not any(cells.get(person.key) and not same(cells[person.key], roster.cell(person)) for person in roster.people):
        return {GRADEBOOK: f"{state}, column {one_line(roster.heading)!r}: your roster already has all its marks"}
    return {GRADEBOOK: f"{state}, column {one_line(roster.heading)!r}: {returning.HOW_TO_IMPORT[roster.site]}"}
