"""Find each submission's people on a roster. A match that could be a coincidence is not made."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from judge.common.errors import JudgeError
from judge.common.tables import normal
from judge.gradebook.rosters import Person, Roster
from judge.intake.names import words
from judge.intake.owners import Owner

_HAVE_ROSTERS = ("canvas", "moodle", "brightspace")
_ABSENT = "not on the roster"
_SEVERAL = "not filled in: the match with the roster is not one to one"


@dataclass(frozen=True)
class Match:
    people: Sequence[Person] = ()
    doubt: str = ""  # why there are none
    is_team: bool = False


@dataclass(frozen=True)
class _Index:
    roster: Roster
    by_key: dict[str, Person]
    groups: dict[str, list[Person]]
    by_alias: dict[str, list[Person]] = field(default_factory=lambda: defaultdict(list))
    by_word: dict[str, list[Person]] = field(default_factory=lambda: defaultdict(list))
    by_canvas_name: dict[str, list[Person]] = field(default_factory=lambda: defaultdict(list))

    def having(self, name: Sequence[str]) -> list[Person]:
        """Those whose names hold all of these words."""
        fewest = min((self.by_word.get(word, []) for word in name), key=len, default=[])
        return [person for person in fewest if set(name) <= set(words(person.name))]


def check_same_site(roster: Roster, owners: Iterable[Owner]) -> None:
    sites = {owner.site for owner in owners}
    if len(sites) == 1 and (other := min(sites)) in _HAVE_ROSTERS and other != roster.site:
        raise JudgeError(
            f"the download is from {other.title()} and the roster from {roster.site.title()}, so no id fits"
        )


def match_all(roster: Roster, owners: Mapping[str, Owner], confirmed: Collection[str] = ()) -> dict[str, Match]:
    """By student. Nobody on the roster is in two matches. A `confirmed` student's id holds even if a name changes."""
    index = _Index(roster, {person.key: person for person in roster.people}, _groups(roster, owners.values()))
    for person in roster.people:
        for alias in {*person.aliases, *(alias.partition("@")[0] for alias in person.aliases)}:
            index.by_alias[alias].append(person)
        for word in set(name := words(person.name)):
            index.by_word[word].append(person)
        index.by_canvas_name["".join(name)].append(person)
    matches = {student: _match(owner, index) for student, owner in owners.items()}
    for student in owners.keys() & confirmed:
        if not matches[student].people and owners[student].site == roster.site and student in index.by_key:
            matches[student] = Match([index.by_key[student]])
    claims = Counter(person.key for match in matches.values() for person in match.people)
    return {
        student: Match(doubt=_SEVERAL) if any(claims[person.key] > 1 for person in match.people) else match
        for student, match in matches.items()
    }


def _match(owner: Owner, index: _Index) -> Match:
    if owner.site in _HAVE_ROSTERS and owner.site != index.roster.site:
        return Match(doubt=f"not filled in: an id from {owner.site.title()} means nothing on this roster")
    by_site = {"canvas": _canvas, "moodle": _moodle, "brightspace": _brightspace, "": _plain}
    return by_site.get(owner.site, _by_account)(owner, index)


def _only(people: Iterable[Person]) -> Match:
    distinct = list(dict.fromkeys(people))
    return Match(distinct) if len(distinct) == 1 else Match(doubt=_SEVERAL if distinct else _ABSENT)


def _other_name(person: Person) -> Match:
    return Match(doubt=f"not filled in: the roster has this number for {person.label}, under another name")


def _canvas(owner: Owner, index: _Index) -> Match:
    """The id is the same all over a Canvas site. The name may be a group's, but it must not be someone else's."""
    if owner.anonymous:
        return Match(doubt="not filled in: the download is anonymous, so its ids are not the roster's")
    person = index.by_key.get(owner.id)
    namesakes = index.by_canvas_name.get("".join(words(owner.name)), [])
    return _other_name(person) if person and namesakes and person not in namesakes else _only(filter(None, [person]))


def in_moodle_folder(name: str) -> str:
    """A name as Moodle writes it in a folder's."""
    return re.sub("[&<>\"`|':\\\\/]", "", unicodedata.normalize("NFC", name).replace("_", " "))


def _moodle(owner: Owner, index: _Index) -> Match:
    """A team's folder bears the group's number, which may well be somebody's participant number."""
    if team := index.groups.get(normal(owner.name)):
        return Match(team, is_team=True)
    person = index.by_key.get(owner.number)
    return _other_name(person) if person and not _is_moodle_name(owner, person) else _only(filter(None, [person]))


def _is_moodle_name(owner: Owner, person: Person) -> bool:
    # Under blind marking a folder is named as the identifier is. Some sites put a login or a group before a name.
    given, name = words(owner.name), words(in_moodle_folder(person.name))
    is_blind = given == words(in_moodle_folder(person.identifier.removesuffix(person.key)))
    return is_blind or given == name or (len(name) > 1 and given[-len(name) :] == name)


def _groups(roster: Roster, owners: Iterable[Owner]) -> dict[str, list[Person]]:
    """Moodle's teams by their folders' names. Two that would get one name are left out."""
    folders = [owner for owner in owners if owner.site == roster.site == "moodle"]
    headings, rows = list(map(normal, roster.table.headings)), roster.table.rows

    def column(index: int) -> dict[str, list[Person]]:
        members = defaultdict(list)
        for person in roster.people:
            members[normal(in_moodle_folder(rows[person.row][index]))].append(person)
        return {name: team for name, team in members.items() if name and len({rows[p.row][index] for p in team}) == 1}

    if folders and "group" in headings:
        return column(headings.index("group"))
    # In another language it is the one column that holds most folders' names, if no folder is a single person's.
    people = {person.key: person for person in roster.people}
    if not folders or any(owner.id in people and _is_moodle_name(owner, people[owner.id]) for owner in folders):
        return {}
    columns = map(column, range(2, roster.column))
    fitting = [teams for teams in columns if 2 * sum(normal(owner.name) in teams for owner in folders) >= len(folders)]
    return fitting[0] if len(fitting) == 1 else {}


def _brightspace(owner: Owner, index: _Index) -> Match:
    """The download has neither of the roster's keys, only the name and on some sites a student number."""
    last, comma, first = owner.name.partition(",")
    given = words(f"{first} {last}" if comma else owner.name)
    numbered = [person for word in given if re.search(r"\d", word) for person in index.by_alias.get(word, [])]
    name = tuple(word for word in given if not re.search(r"\d", word))
    named = [person for person in index.having(name) if words(person.name) in (name, given)]
    return _only([person for person in named if person in numbered] if numbered else named)


def _by_account(owner: Owner, index: _Index) -> Match:
    """By login or e-mail. A bare number, or an id that a student may have typed, needs a second sign."""
    by_id, by_email = (index.by_alias.get(text.casefold(), []) for text in (owner.id, owner.email))
    match = _only([*by_id, *by_email])
    is_weak = owner.id.isdigit() or owner.site == "gradescope"
    if match.people and not by_email and is_weak and owner.name != owner.id:
        [person] = match.people
        shorter, longer = sorted([set(words(owner.name)), set(words(person.name))], key=len)
        is_named = shorter == longer or (len(shorter) > 1 and shorter <= longer)
        if not is_named and person not in index.by_alias.get(owner.email.partition("@")[0].casefold(), []):
            return _other_name(person)
    return match


def _plain(owner: Owner, index: _Index) -> Match:
    """A file named by login, number or full name. `ada.py` is not one Ada's while another is on the roster."""
    name = words(owner.name)
    found = list(index.by_alias.get(owner.name.casefold(), []))
    # Students never see their Moodle participant number, so there a bare number is something else.
    if name and (person := index.by_key.get(name[-1])) and name == words(person.identifier):
        found.append(person)
    namesakes = index.having(name)
    found = found or [person for person in namesakes if sorted(words(person.name)) == sorted(name)]
    return _only([*found, *namesakes] if found else [])
