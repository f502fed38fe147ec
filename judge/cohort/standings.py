"""Each student's final mark, from their attempts, the staff's adjustments and the roster. Every output shows these."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from judge.cohort.attempts import Attempt
from judge.cohort.classroom import Classroom
from judge.cohort.inputs import Entered
from judge.cohort.records import Grade
from judge.gradebook.adjustments import Decision, combined
from judge.gradebook.cells import Cell, as_text, overwritten, same, settled
from judge.gradebook.directory import as_person, as_student
from judge.gradebook.marks import EXCUSED, Adjustment, Mark, Scored, contenders, days_late, final_mark
from judge.gradebook.matching import Match
from judge.gradebook.rosters import Person, Roster
from judge.intake.owners import Owner
from judge.text import one_line


@dataclass(frozen=True, slots=True)
class Standing:
    id: str
    owner: Owner
    attempts: Sequence[Attempt]  # oldest first
    counted: Attempt | None
    grade: Grade | None
    mark: Mark
    is_late: bool
    match: Match | None = None  # None without a roster
    is_from_roster: bool = False  # a person who handed nothing in, or whose mark is not their team's


class Adjustments:
    """The kept decisions, by whom they are about."""

    def __init__(self, decisions: Sequence[Decision], matches: Mapping[str, Match]) -> None:
        self._matches = matches
        self._rows: dict[str, list[tuple[int, Decision]]] = defaultdict(list)
        for order, decision in enumerate(decisions):
            self._rows[decision.who].append((order, decision))

    def of(self, student: str | None, person: Person | None = None) -> Adjustment:
        """What was decided about someone before they handed anything in still holds afterwards."""
        match = self._matches.get(student or "")
        person = person or (match.people[0] if match and match.people and not match.is_team else None)
        targets = [as_student(student) if student else "", as_person(person) if person else ""]
        return combined(row for _, row in sorted(pair for target in targets for pair in self._rows.get(target, ())))


def could_count(room: Classroom, student: str, adjustments: Adjustments, match: Match | None) -> list[Attempt]:
    attempts = room.register.of(student)
    owners, people = [attempt.owner for attempt in attempts], match.people if match else ()
    found = {i for p in [None, *people] for i in contenders(owners, room.settings, adjustments.of(student, p))}
    return [attempts[index] for index in sorted(found)]


def standings(room: Classroom, entered: Entered) -> tuple[list[Standing], list[tuple[str, str]]]:
    """Also settles the roster's cells in the book. Returns what the teacher should know of the roster, too."""
    roster, matches = entered.roster, entered.matches
    adjustments = Adjustments(room.book.decisions, matches)
    found = [_standing(room, id, owner, adjustments.of(id)) for id, owner in room.register.students().items()]
    if not roster:
        return found, []
    cells, result = room.book.cells_of(roster), []
    notes: list[tuple[str, str]] = []

    def on_roster(standing: Standing, person: Person, student: str | None) -> Standing:
        cell = cells.get(person.key, Cell())
        if entered.overwrite and standing.mark.is_given and (student in entered.chosen or not entered.chosen):
            cell = overwritten(cell)
        cells[person.key], mark = settled(cell, standing.mark, person, roster)
        notes.extend((person.label, note) for note in _notes(cells[person.key], standing.mark, person, roster))
        return replace(standing, mark=mark, match=Match([person]))

    def apart(person: Person, student: str | None) -> Standing:
        own = _standing(room, student, Owner("", ""), adjustments.of(student, person))
        id = one_line(person.identifier if person.identifier not in matches else f"{person.identifier} (roster)")
        return on_roster(replace(own, id=id, owner=Owner(id, person.name or id), is_from_roster=True), person, student)

    for standing in found:
        match = matches[standing.id]
        if match.is_team:
            members = [(person, apart(person, standing.id)) for person in match.people]
            alike = [person for person, own in members if own.mark == standing.mark]
            result += [replace(standing, match=replace(match, people=alike))]
            result += [own for _, own in members if own.mark != standing.mark]
        elif match.people:
            result.append(on_roster(standing, match.people[0], standing.id))
        else:
            result.append(replace(standing, match=match))
            notes.append((one_line(standing.owner.label), match.doubt))
    matched = {person.key for match in matches.values() for person in match.people}
    for person in (person for person in roster.people if person.key not in matched):
        standing = apart(person, None)
        result += [standing] if adjustments.of(None, person) != Adjustment() else []
    return result, notes


def _standing(room: Classroom, student: str | None, owner: Owner, adjustment: Adjustment) -> Standing:
    attempts = room.register.of(student) if student else []
    grades = [room.records.grades.get(attempt.place) for attempt in attempts]
    scored = [
        Scored(attempt.owner, grade.score, grade.max_score) if grade else Scored(attempt.owner, None, room.full_marks)
        for attempt, grade in zip(attempts, grades, strict=True)
    ]
    index, mark = final_mark(scored, room.settings, adjustment, room.full_marks)
    counted, grade = (None, None) if index is None else (attempts[index], grades[index])
    is_late = bool(attempts) and days_late((counted or attempts[-1]).owner, room.settings, adjustment) != 0
    return Standing(student or "", owner, attempts, counted, grade, mark, is_late)


def _notes(cell: Cell, mark: Mark, person: Person, roster: Roster) -> Iterator[str]:
    """`mark` is the one that the judge would have written."""
    ours = as_text(mark, person, roster)
    if cell.entered and not same(cell.entered, ours):
        instead = f"; --overwrite puts {ours} in its place" if ours and not same(cell.entered, "EX") else ""
        yield one_line(f"kept {cell.entered}, which a person entered{instead}")
    elif mark.word == EXCUSED and not ours:
        yield f"excused, which a {roster.site.title()} sheet cannot say: set it on the site"
    elif not ours:
        yield "on the roster, but has no mark" + "; an earlier one may still be on the site" * bool(cell.sent)
