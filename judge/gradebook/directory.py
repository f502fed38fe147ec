"""Whom the staff mean by an id: a student who handed something in, or a person on the roster."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from judge.common.errors import JudgeError
from judge.common.tables import normal
from judge.common.text import did_you_mean
from judge.gradebook.matching import Match
from judge.gradebook.rosters import Person, Roster
from judge.intake.owners import Owner


def as_student(id: str) -> str:
    return f"student {id}"


def as_person(person: Person) -> str:
    return f"person {person.key}"


class Directory:
    def __init__(self, owners: Mapping[str, Owner], roster: Roster | None, matches: Mapping[str, Match]) -> None:
        self._has_roster = bool(roster)
        self._exact: dict[str, dict[str, str]] = defaultdict(dict)  # each spelling's targets, with their labels
        self._loose: dict[str, dict[str, str]] = defaultdict(dict)
        alone = {match.people[0].key: id for id, match in matches.items() if match.people and not match.is_team}
        for id, owner in owners.items():
            is_team = id in matches and matches[id].is_team
            self._add([id, *[owner.name] * is_team], as_student(id), owner.name if is_team else owner.label)
        for person in roster.people if roster else ():
            target = as_student(alone[person.key]) if person.key in alone else as_person(person)
            label = person.label if person.identifier == person.key else person.identifier
            self._add([person.key, person.identifier, *person.aliases], target, label)

    def _add(self, spellings: list[str], target: str, label: str) -> None:
        for spelling in spellings:
            self._exact[spelling].setdefault(target, label)
            self._loose[_loosely(spelling)].setdefault(target, label)

    def knows(self, id: str) -> bool:
        return _loosely(id) in self._loose

    def find(self, id: str) -> str:
        targets = self._exact.get(id) or self._loose.get(_loosely(id), {})
        if len(targets) > 1:
            raise JudgeError(
                f"{id} could be {' or '.join(targets.values())}; write a team's name, a participant in full, or a login"
            )
        if not targets:
            advice = "" if self._has_roster else ". For someone who handed nothing in, pass --roster"
            raise JudgeError(
                f"no student has the id {id!r}{did_you_mean(id, self._exact)}; grades.csv lists the ids{advice}"
            )
        return min(targets)


def _loosely(id: str) -> str:
    """What is left of an id after a spreadsheet, or a person, has had it."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", unicodedata.normalize("NFC", normal(id)).lstrip("'#"))
