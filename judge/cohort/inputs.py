"""What one run is given. All of it is read and checked before anything on record changes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.cohort import admission
from judge.cohort.attempts import Attempt
from judge.cohort.book import kept_roster, take_edits, take_roster, write_book
from judge.cohort.classroom import Classroom
from judge.common.errors import JudgeError
from judge.gradebook.adjustments import Decision, read_adjustments, superseded
from judge.gradebook.directory import Directory, as_student
from judge.gradebook.marks import Adjustment
from judge.gradebook.matching import Match, check_same_site, match_all
from judge.gradebook.rosters import Roster, read_roster
from judge.intake.students import Leftover, find_students
from judge.intake.wanted import Wanted


@dataclass(frozen=True)
class Request:
    source: Path
    roster: Path | None
    column: str | None
    overwrite: bool
    adjust: Path | None
    only: Sequence[str]
    forget: Sequence[str]


@dataclass(frozen=True)
class Entered:
    admitted: dict[str, Attempt]  # each student's last attempt in this input
    leftovers: list[Leftover]
    roster: Roster | None
    matches: dict[str, Match]  # of the whole class
    decisions: list[Decision]  # those given in this run
    chosen: set[str]  # by `only`
    overwrite: bool


def enter(request: Request, room: Classroom, wanted: Wanted) -> Entered:
    folder, register, book, source = room.folder, room.register, room.book, request.source
    known = register.students()
    paths = {id: register.of(id)[0].file for id in known}
    found, strays = find_students(source, folder.path, wanted.words, paths)
    if not found:
        raise JudgeError(f"{source} holds no Python file, notebook, archive or student's folder")
    admission.check_not_sections(found, wanted, source)
    roster = read_roster(request.roster, request.column, book.column) if request.roster else kept_roster(folder, book)
    students = admission.identified(found, known, roster)
    owners = admission.joined(known, students, folder.path)
    if roster:
        check_same_site(roster, owners.values())
    directory = Directory(owners, roster, match_all(roster, owners, book.confirmed) if roster else {})
    chosen, dropped = (_students(ids, directory, owners) for ids in (request.only, request.forget))
    decisions = _decisions(request.adjust, room.full_marks, directory) if request.adjust else []

    take_edits(folder, book)
    if roster and request.roster:
        take_roster(folder, book, roster, request.roster)
    book.decisions = [*superseded(book.decisions, decisions), *decisions]
    book.due, book.late = room.settings.due, room.settings.late
    write_book(folder, book)
    for attempt in (attempt for id in dropped for attempt in register.of(id)):
        register.put(replace(attempt, forgotten=True))
    students = {id: student for id, student in students.items() if id not in dropped and (id in chosen or not chosen)}
    admitted, leftovers = admission.admit(students, wanted, register, source)
    matches = match_all(roster, register.students(), book.confirmed) if roster else {}
    book.confirmed = sorted({*book.confirmed, *(id for id, m in matches.items() if not m.is_team and m.people)})
    if request.roster:
        admission.date_from_worksheet(admitted, matches, register)
    return Entered(admitted, strays + leftovers, roster, matches, decisions, chosen, request.overwrite)


def _students(ids: Iterable[str], directory: Directory, known: Collection[str]) -> set[str]:
    by_target = {as_student(student): student for student in known}
    for id in ids:
        if directory.find(id) not in by_target:
            raise JudgeError(f"{id} is on the roster, but has no work of their own in this input or on record")
    return {by_target[directory.find(id)] for id in ids}


def _decisions(path: Path, full_marks: int, directory: Directory) -> list[Decision]:
    def find(id: str, adjustment: Adjustment) -> str:
        # An extension is usually given before there is any work, and gives no points if the id is wrong.
        is_extension = adjustment == Adjustment(due=adjustment.due, comment=adjustment.comment) and adjustment.due
        is_taken_back = adjustment == Adjustment()
        return as_student(id) if (is_extension or is_taken_back) and not directory.knows(id) else directory.find(id)

    return read_adjustments(path, full_marks, find)
