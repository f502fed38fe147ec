"""Each student's final mark, from their attempts, the staff's adjustments and the roster. Every output shows these."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from judge.cohort.attempts import Attempt
from judge.cohort.classroom import Classroom
from judge.cohort.inputs import Entered
from judge.cohort.records import Grade
from judge.common.text import one_line
from judge.gradebook.adjustments import Decision, combined
from judge.gradebook.cells import EXCUSED_IN_CANVAS, Cell, as_text, overwritten, same, settled
from judge.gradebook.directory import as_person, as_student
from judge.gradebook.marks import EXCUSED, Adjustment, Mark, Scored, contenders, days_late, final_mark
from judge.gradebook.matching import Match
from judge.gradebook.rosters import Person, Roster
from judge.intake.owners import Owner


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
    """The attempts that need a grade. A draft gets none in place of an on-time file that cannot be read."""
    attempts = room.register.of(student)
    owners, found = _dated(attempts), set()
    readable = [index for index, attempt in enumerate(attempts) if attempt.work]
    has_a_grade = any(attempt.place in room.records.grades for attempt in attempts)
    for adjustment in {adjustments.of(student, person) for person in [None, *(match.people if match else ())]}:
        if has_a_grade or attempts[-1].work or days_late(owners[-1], room.settings, adjustment) != 0:
            found |= {readable[i] for i in contenders([owners[i] for i in readable], room.settings, adjustment)}
    return [attempts[index] for index in sorted(found)]


def _dated(attempts: Sequence[Attempt]) -> list[Owner]:
    """An attempt whose time is not known is no earlier than the one before it."""
    owners = (attempt.owner for attempt in attempts)
    return list(accumulate(owners, lambda before, owner: replace(owner, time=owner.time or before.time)))


def standings(room: Classroom, entered: Entered) -> tuple[list[Standing], list[tuple[str, str]]]:
    """Also settles the roster's cells in the book. Returns what the teacher should know of the roster, too."""
    roster, matches = entered.roster, entered.matches
    adjustments = Adjustments(room.book.decisions, matches)
    found = {id: _standing(room, id, owner, adjustments.of(id)) for id, owner in room.register.students().items()}
    if not roster:
        return list(found.values()), []
    notes = [(one_line(found[id].owner.label), match.doubt) for id, match in matches.items() if match.doubt]
    student_of = {person.key: id for id, match in matches.items() for person in match.people}
    cells, apart = room.book.cells_of(roster), []
    sharing: dict[str, list[Person]] = defaultdict(list)  # those who have a student's mark
    for person in roster.people:
        student, cell = student_of.get(person.key), cells.get(person.key, Cell())
        adjustment = adjustments.of(student, person)
        own = _standing(room, student, Owner(person.identifier, person.name or person.identifier), adjustment)
        if entered.overwrite and own.mark.is_given and (student in entered.chosen or not entered.chosen):
            cell = overwritten(cell)
        cells[person.key], mark = settled(cell, own.mark, person, roster)
        notes += [(person.label, note) for note in _notes(cells[person.key], own.mark, person, roster)]
        if student and (not matches[student].is_team or mark == found[student].mark):
            found[student] = replace(found[student], mark=mark)
            sharing[student].append(person)
        elif student or adjustment != Adjustment() or not same(cell.entered or cell.seen, cell.seen):
            id = one_line(person.identifier + " (roster)" * (person.identifier in found))
            apart.append(replace(own, id=id, mark=mark, match=Match([person]), is_from_roster=True))
    return [*(replace(s, match=replace(matches[id], people=sharing[id])) for id, s in found.items()), *apart], notes


def _standing(room: Classroom, student: str | None, owner: Owner, adjustment: Adjustment) -> Standing:
    attempts = room.register.of(student) if student else []
    grades, owners = [room.records.grades.get(attempt.place) for attempt in attempts], _dated(attempts)
    scored = [
        Scored(dated, grade.score, grade.max_score) if grade else Scored(dated, None, room.full_marks)
        for dated, grade in zip(owners, grades, strict=True)
    ]
    index, mark = final_mark(scored, room.settings, adjustment, room.full_marks)
    counted, grade = (None, None) if index is None else (attempts[index], grades[index])
    is_late = bool(owners) and days_late(owners[-1 if index is None else index], room.settings, adjustment) != 0
    return Standing(student or "", owner, attempts, counted, grade, mark, is_late)


def _notes(cell: Cell, mark: Mark, person: Person, roster: Roster) -> Iterator[str]:
    """`mark` is the one that the judge would have written."""
    ours = as_text(mark, person, roster)
    if cell.entered and not same(cell.entered, ours):
        can_overwrite = ours and not same(cell.entered, EXCUSED_IN_CANVAS)
        instead = f"; --overwrite puts {ours} in its place" if can_overwrite else ""
        yield one_line(f"kept {cell.entered}, which a person entered{instead}")
    elif mark.word == EXCUSED and not ours:
        yield f"excused, which a {roster.site.title()} sheet cannot say: set it on the site"
    elif not ours:
        yield "on the roster, but has no mark" + "; an earlier one may still be on the site" * bool(cell.sent)
