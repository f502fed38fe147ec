"""Enter an input's students in the register."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judge.cohort.attempts import Attempt, Register
from judge.cohort.records import UNKEPT
from judge.common.digests import digest
from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.gradebook.matching import Match, match_all
from judge.gradebook.rosters import Roster
from judge.intake.choosing import choose
from judge.intake.names import words
from judge.intake.owners import Owner
from judge.intake.students import Leftover, Student
from judge.intake.uploads import choose_in_each
from judge.intake.wanted import Wanted


def identified(students: Sequence[Student], known: Mapping[str, Owner], roster: Roster | None) -> dict[str, Student]:
    """By an id that is safe to show, and that is not somebody else's on record."""
    by_email = {owner.email.casefold(): id for id, owner in known.items() if owner.email}
    given = {student.owner.id: student.owner for student in students}
    worksheet = roster if roster and roster.site == "moodle" else None
    before, now = (match_all(worksheet, owners) if worksheet else {} for owners in (known, given))

    def is_another(owner: Owner) -> bool:
        old = known[owner.id]
        if owner.email and old.email:  # in Gradescope a student can type their own id
            return words(old.name) != words(owner.name)
        # A Moodle number can be a team's and a participant's. A new name counts as a change only if the roster allows.
        is_unrelated = owner.site == "moodle" and set(words(old.name)).isdisjoint(words(owner.name))
        return is_unrelated and bool(before) and before[owner.id].people not in ((), now[owner.id].people)

    def id_of(owner: Owner) -> str:
        id, email = owner.id, owner.email.casefold()
        if email in by_email:
            return by_email[email]
        id = f"{id} {email or owner.name}" if id in known and is_another(owner) else id
        return id if id == one_line(id) else f"{one_line(id)[:180]} {digest([id])[:8]}"

    found: dict[str, Student] = {}
    for student in students:
        earlier = found.get(id := id_of(student.owner))
        found[id] = replace(student, files=earlier.files + student.files) if earlier else student
    return found


def check_not_sections(students: Collection[Student], wanted: Wanted, source: Path) -> None:
    """One crowded folder only has no grade. If most are, they are not students at all."""
    if any(student.owner.site for student in students):
        return
    enough = len(students) // 2 + 1
    crowds: dict[tuple[str, ...], str] = {}  # by their names, since names that recur are not people's
    for count, student in enumerate(students):
        if len(crowds) + len(students) - count < enough:
            return
        if crowd := choose(student, wanted).crowd:
            crowds[crowd.names] = f"{source}: {student.owner.id} is not one student, as {crowd.reason}"
        if len(crowds) == enough:
            raise JudgeError(one_line(next(iter(crowds.values())), 1000))


def joined(known: Mapping[str, Owner], students: Mapping[str, Student], out: Path) -> dict[str, Owner]:
    """The class as it will be. One site's numbers mean nothing on another, so sites do not mix."""
    before = {owner.site for owner in known.values()} - {""}
    now = {student.owner.site for student in students.values()} - {""}
    if before and now - before:
        raise JudgeError(
            f"{out} holds work from {min(before).title()}, and this download is from {min(now - before).title()}, "
            "whose ids mean other people. Give --out another folder."
        )
    return {**known, **{id: s.owner for id, s in students.items() if s.owner.site or id not in known}}


def admit(
    students: Mapping[str, Student], wanted: Wanted, register: Register, source: Path
) -> tuple[dict[str, Attempt], list[Leftover]]:
    """Each student's last attempt in this input, and the files that are not graded."""
    latest, leftovers, origin = {}, [], digest([str(source.resolve())])
    for id, student in students.items():
        choices, others = choose_in_each(student, wanted)
        for choice in choices:
            latest[id] = register.add(id, choice, origin)
        leftovers += others
    _forget_misread(students, register)
    return latest, leftovers


def _forget_misread(students: Mapping[str, Student], register: Register) -> None:
    """Version 0.1.0 read some sites' names wrongly. Its student goes once the same file has come under the right id."""
    tops = {e.parts[0] for s in students.values() if s.owner.site not in ("", "gradescope") for _, e in s.files}
    for id in register.students().keys() - students.keys():
        for attempt in register.of(id):
            if attempt.work == UNKEPT and attempt.file.partition("/")[0] in tops:
                register.put(replace(attempt, forgotten=True))


def date_from_worksheet(attempts: Mapping[str, Attempt], matches: Mapping[str, Match], register: Register) -> None:
    """A Moodle download has no times, but the worksheet has that of each last attempt.

    An attempt is dated once, so that a later worksheet cannot make work late that came on time.
    """
    for id, attempt in attempts.items():
        time = max((person.submitted for person in matches[id].people), default="")
        history = register.of(id)
        is_undated = "moodle" in attempt.sources and attempt == history[-1] and not attempt.owner.time
        if is_undated and all(old.owner.time < time for old in history):
            register.put(replace(attempt, owner=replace(attempt.owner, time=time)))
