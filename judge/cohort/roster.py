"""Fill in a teacher's own Canvas gradebook or Moodle worksheet, so that the site can import it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.cohort.sites import Owner
from judge.errors import JudgeError
from judge.files import replacing
from judge.tables import Size, Table, normal, read_table
from judge.text import one_line

# The importers match these headings letter for letter.
_LARGEST = Size(megabytes=200, rows=2_000_000)
_CANVAS_IDENTITY = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
                    "Root Account", "Section")  # fmt: skip
_MOODLE_HEADINGS = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_SPELLING = {normal(heading): heading for heading in (*_CANVAS_IDENTITY, *_MOODLE_HEADINGS)}
_ALIASES = ("sis user id", "sis login id", "id number", "email address", "username")
_NOT_AN_ASSIGNMENT = re.compile(r"(current|final|override) (score|points|grade)|^override status$|^notes$|^$")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_AMOUNT = re.compile(r"(\d+(?:[., ]\d{3})*?)(?:([.,])(\d{1,2}|0+))?")


@dataclass(frozen=True)
class Person:
    row: int
    label: str
    site_id: str
    aliases: frozenset[str]
    name: frozenset[str]  # its words, in any order
    group: str
    maximum: float


Index = dict[tuple[str, object], list[Person]]


@dataclass(frozen=True)
class Roster:
    site: str
    table: Table
    column: int
    people: list[Person]
    decimal_comma: bool


def read_roster(path: Path, column: str | None) -> Roster:
    table = read_table(path, lambda row, below: _is_canvas(row) or _is_moodle(row, below), _LARGEST)
    if not table:
        raise JudgeError(
            f"{path} is neither a Canvas gradebook (with the headings Student, ID and Section) "
            "nor a Moodle grading worksheet (with Identifier and Grade)"
        )
    try:
        return (_canvas if _is_canvas(table.headings) else _moodle)(table, column)
    except JudgeError as error:
        raise JudgeError(f"{path}: {one_line(str(error), 2000)}") from None


def _is_canvas(row: Sequence[str]) -> bool:
    headings = set(map(normal, row))
    return {"id", "section"} <= headings and bool({"student", "lastname"} & headings)


def _is_moodle(row: Sequence[str], below: Sequence[str]) -> bool:
    if {"identifier", "grade"} <= set(map(normal, row)):
        return True
    # In another language, go by the shape: identifiers come first, as a word and a number.
    return len(row) >= 5 and all(row[:5]) and len(below) >= 5 and bool(_PARTICIPANT.fullmatch(below[0]))


def _canvas(table: Table, wanted: str | None) -> Roster:
    headings = list(map(normal, table.headings))
    points = next((row for row in table.rows if "points possible" in normal(" ".join(row))), None)
    if not points:
        raise JudgeError("there is no Points Possible row, so scores cannot be scaled; export the gradebook again")
    assignments = [
        index
        for index, heading in enumerate(headings)
        if heading not in map(normal, _CANVAS_IDENTITY)
        and not _NOT_AN_ASSIGNMENT.search(heading)
        and re.search(r"\d", points[index])  # totals and remarks have no Points Possible
    ]
    column = _pick(table, assignments, wanted)
    maximum = _maximum(points[column], f"Points Possible for {table.headings[column]}")
    people = [
        _person(table, headings, index, _cell(row, headings, "id"), maximum)
        for index, row in enumerate(table.rows)
        if row is not points and any(_cell(row, headings, key) for key in ("id", *_ALIASES))
    ]
    return Roster("canvas", table, column, people, bool(re.search(r",\d\d?\s*$", points[column])))


def _moodle(table: Table, wanted: str | None) -> Roster:
    headings = list(map(normal, table.headings))
    english = "grade" in headings
    column = _pick(table, [headings.index("grade")] if english else range(1, len(headings) - 1), wanted)
    if english and "maximum grade" not in headings:
        raise JudgeError("there is no Maximum Grade column, so scores cannot be scaled; is the grade a scale?")
    most = headings.index("maximum grade") if english else column + 1
    people = []
    for index, row in enumerate(table.rows):
        if found := _PARTICIPANT.fullmatch(row[headings.index("identifier") if english else 0].strip()):
            maximum = _maximum(row[most], f"{table.headings[most]} on line {table.lines[index]}")
            people.append(_person(table, headings, index, found[1], maximum))
    return Roster("moodle", table, column, people, any(re.search(r",\d\d?\s*$", row[most]) for row in table.rows))


def _cell(row: Sequence[str], headings: Sequence[str], heading: str) -> str:
    return row[headings.index(heading)].strip() if heading in headings else ""


def _person(table: Table, headings: list[str], index: int, site_id: str, maximum: float) -> Person:
    row = table.rows[index]
    parts = ("student", "full name", "firstname", "lastname")
    name = " ".join(filter(None, (_cell(row, headings, part) for part in parts)))
    aliases = {_folded(_cell(row, headings, heading)) for heading in _ALIASES}
    aliases |= {alias.partition("@")[0] for alias in aliases}
    site_id = site_id.removesuffix(".0")  # as a spreadsheet may have saved it
    label, group = one_line(f"{name or row[0]} ({site_id})"), _folded(_cell(row, headings, "group"))
    return Person(index, label, site_id, frozenset(aliases - {""}), _words(name), group, maximum)


def _words(name: str) -> frozenset[str]:
    bare = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c) and c != "'")
    return frozenset(re.findall(r"[^\W_]+", bare.casefold()))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", normal(text))


def _pick(table: Table, candidates: Sequence[int], wanted: str | None) -> int:
    headings = {index: normal(table.headings[index]) for index in candidates}
    matches = list(headings)
    if wanted:
        text = normal(wanted)
        exact = [i for i, heading in headings.items() if text in (heading, *re.split(r" \((\d+)\)$", heading))]
        matches = exact or [index for index, heading in headings.items() if text in heading]
    if len(matches) == 1:
        return matches[0]
    if not headings:
        raise JudgeError("no column has a number under Points Possible, so there is none to fill")
    choices = ", ".join(repr(table.headings[index]) for index in matches or headings)
    problem = "several columns could be meant" if matches else f"no column is called {wanted!r}"
    raise JudgeError(f"{problem}; choose one with --column: {choices}")


def _maximum(text: str, place: str) -> float:
    found = _AMOUNT.fullmatch(text.strip())
    if found and not found[2] and re.search("[.,]", found[1]):
        raise JudgeError(f"{place} is {text!r}, which can be read in two ways; write it with two decimals")
    amount = float(f"{re.sub('[., ]', '', found[1])}.{found[3] or 0}") if found else 0
    if amount <= 0:
        raise JudgeError(f"{place} must be a number above 0, but is {text!r}")
    return amount


def check_same_site(roster: Roster, owners: Sequence[Owner]) -> None:
    other = "moodle" if roster.site == "canvas" else "canvas"
    if all(owner.site == other for owner in owners):
        raise JudgeError(
            f"the download is from {other.title()} and the roster from {roster.site.title()}, so no id fits"
        )


def fill(roster: Roster, shares: Sequence[tuple[Owner, float]], path: Path) -> list[tuple[str, str]]:
    """Write the filled copy. Returns each student who was left out of it, and why."""
    index: Index = {}
    for person in roster.people:
        keys: list[tuple[str, object]] = [("id", person.site_id), ("name", person.name), ("group", person.group)]
        for key in [*keys, *(("alias", alias) for alias in person.aliases)]:
            index.setdefault(key, []).append(person)
    matched = [(owner, share, _matches(owner, roster.site, index)) for owner, share in shares]
    claims = Counter(person.row for _, _, people in matched for person in people)
    rows = [list(row) for row in roster.table.rows]
    notes = []
    for owner, share, people in matched:
        label = one_line(owner.id if owner.name == owner.id else f"{owner.name} ({owner.id})")
        is_team = all(person.group == _folded(owner.name) for person in people)
        if not people:
            notes.append((label, "graded, but not on the roster"))
        elif (len(people) > 1 and not is_team) or any(claims[person.row] > 1 for person in people):
            notes.append((label, "not filled in: the match with the roster is not one to one"))
            continue
        for person in people:
            if normal(rows[person.row][roster.column]) == "ex":
                notes.append((label, "graded, but excused on the roster, which was left as it was"))
            else:
                grade = f"{share * person.maximum:.2f}"
                rows[person.row][roster.column] = grade.replace(".", ",") if roster.decimal_comma else grade
    notes += [(person.label, "on the roster, but has no grade") for person in roster.people if not claims[person.row]]
    headings = [_SPELLING.get(normal(heading), heading) for heading in roster.table.headings]
    text = io.StringIO()
    csv.writer(text, delimiter=";" if roster.table.separator == ";" else ",").writerows([headings, *rows])
    with replacing(path, "wb") as file:
        file.write(text.getvalue().encode("utf-8-sig" if roster.table.has_bom else "utf-8", "surrogateescape"))
    return notes


def _matches(owner: Owner, site: str, index: Index) -> list[Person]:
    """One site's numbers mean nothing on another, so only the same site's are compared."""
    if owner.site in ("canvas", "moodle") and owner.site != site:
        return []
    if owner.site == "canvas":
        return index.get(("id", owner.id), [])
    if owner.site == "moodle":
        # A team's folder bears the group's number, which may well be somebody else's participant number.
        words = _words(owner.name)
        named = [p for p in index.get(("id", owner.id), []) if not p.name or p.name & words or words == {"participant"}]
        return (index.get(("group", _folded(owner.name))) if owner.name else None) or named
    handle = owner.id if owner.site else owner.name
    keys = [("alias", _folded(handle)), ("alias", _folded(owner.email)), *([] if owner.site else [("id", handle)])]
    found = list({person.row: person for key in keys for person in index.get(key, [])}.values())
    return found or (index.get(("name", _words(handle)), []) if not owner.site and _words(handle) else [])
