"""Read a teacher's own grade sheet: a Canvas gradebook, a Moodle worksheet or a Brightspace grade export."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.common.errors import JudgeError
from judge.common.moments import site_time
from judge.common.tables import Size, Table, normal, read_table
from judge.common.text import one_line

_LARGEST = Size(megabytes=200, rows=2_000_000)
# The importers match these headings letter for letter.
_CANVAS_IDENTITY = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
                    "Root Account", "Section")  # fmt: skip
_MOODLE_HEADINGS = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_BRIGHTSPACE_IDENTITY = ("OrgDefinedId", "Username", "Last Name", "First Name", "Email", "End-of-Line Indicator")
SPELLING = {normal(heading): heading for heading in (*_CANVAS_IDENTITY, *_MOODLE_HEADINGS, *_BRIGHTSPACE_IDENTITY)}
_ALIASES = ("sis user id", "sis login id", "id number", "email address", "email", "username", "orgdefinedid")
_NAME_PARTS = ("student", "full name", "firstname", "lastname", "first name", "last name")
_NOT_AN_ASSIGNMENT = re.compile(r"(current|final|override) (score|points|grade)|^override status$|^notes$|^$")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_BRIGHTSPACE_ITEM = re.compile(r".+ points grade(?: <.*?(?:maxpoints:(?P<most>[\d.,]+).*)?>)?")
_AMOUNT = re.compile(r"(\d+(?:[., ]\d{3})*?)(?:([.,])(\d{1,2}|0+|\d{4,}))?", re.ASCII)


@dataclass(frozen=True)
class Person:
    key: str  # the same in every export
    row: int
    name: str
    identifier: str  # as the sheet has it, such as "Participant 501"
    aliases: frozenset[str]  # student number, login and e-mail, in lower case
    maximum: float
    submitted: str = ""  # ISO

    @property
    def label(self) -> str:
        return one_line(f"{self.name} ({self.key})" if self.name else self.identifier)


@dataclass(frozen=True)
class Roster:
    site: str
    table: Table
    column: int
    people: list[Person]
    decimal_comma: bool
    columns_sent: Sequence[int]  # to the site, which would take an old mark in any other column for a change
    points_row: int | None = None

    @property
    def heading(self) -> str:
        return self.table.headings[self.column]

    def cell(self, person: Person) -> str:
        return self.table.rows[person.row][self.column].strip()


def read_roster(path: Path, column: str | None = None, usual_column: str = "") -> Roster:
    """`usual_column` is taken if no other is asked for, and the sheet has it."""
    table = read_table(path, lambda row, below: any(test(row, below) for test, _ in _SITES), _LARGEST)
    if not table:
        raise JudgeError(
            f"{path} is neither a Canvas gradebook (with the headings Student, ID and Section), a Moodle grading "
            "worksheet (Identifier and Grade), nor a Brightspace export (OrgDefinedId or Username, and Points Grade)"
        )
    column = column or next(
        (heading for heading in table.headings if usual_column and column_key(heading) == column_key(usual_column)),
        None,
    )
    read = next(read for test, read in _SITES if test(table.headings, table.rows[0] if table.rows else []))
    try:
        roster = read(table, column)
        _check_distinct(roster)
    except JudgeError as error:
        raise JudgeError(f"{path}: {one_line(str(error), 2000)}") from None
    return roster


def column_key(heading: str) -> str:
    """What stays the same when Canvas's title, or Brightspace's weight or maximum, is changed."""
    return re.sub(r"^.* (?=\(\d+\)$)|(?<= points grade) <.*", "", normal(heading))


def _check_distinct(roster: Roster) -> None:
    first: dict[str, Person] = {}
    for person in roster.people:
        if (other := first.setdefault(person.key, person)) is not person:
            lines = roster.table.lines
            raise JudgeError(f"lines {lines[other.row]} and {lines[person.row]} both have the id {person.key!r}")


def _is_canvas(row: Sequence[str], below: Sequence[str]) -> bool:
    headings = set(map(normal, row))
    return {"id", "section"} <= headings and bool({"student", "lastname"} & headings)


def _is_brightspace(row: Sequence[str], below: Sequence[str]) -> bool:
    headings = set(map(normal, row))
    return bool({"orgdefinedid", "username"} & headings) and any(map(_BRIGHTSPACE_ITEM.fullmatch, headings))


def _is_moodle(row: Sequence[str], below: Sequence[str]) -> bool:
    if {"identifier", "grade"} <= set(map(normal, row)):
        return True
    # In another language, go by the shape: identifiers come first, as a word and a number.
    return len(row) >= 5 and all(row[:5]) and len(below) >= 5 and bool(_PARTICIPANT.fullmatch(below[0]))


def _records(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row by its headings. Of two equal headings the first counts."""
    headings = list(map(normal, table.headings))
    for index, row in enumerate(table.rows):
        if "".join(row[len(headings) :]).strip():
            raise JudgeError(f"line {table.lines[index]} has more cells than there are headings")
        yield index, dict(reversed(list(zip(headings, map(str.strip, row), strict=False))))


def _name(cells: dict[str, str]) -> str:
    return " ".join(filter(None, map(cells.get, _NAME_PARTS)))


def _aliases(cells: dict[str, str]) -> frozenset[str]:
    given = [cells.get(heading, "") for heading in _ALIASES]
    return frozenset(_as_typed(alias).casefold() for alias in given) - {""}


def _as_typed(id: str) -> str:
    """Brightspace puts # before an id, and a spreadsheet may have made a number of it."""
    return re.sub(r"^(\d+)\.0$", r"\1", id.removeprefix("#"))


def _columns(table: Table, identity: Sequence[str], chosen: int) -> list[int]:
    wanted = set(map(normal, identity))
    return [index for index, heading in enumerate(table.headings) if index == chosen or normal(heading) in wanted]


def _has_decimal_comma(text: str) -> bool:
    return bool(re.search(r",\d\d?\s*$", text))


def _canvas(table: Table, wanted: str | None) -> Roster:
    at = next((index for index, row in enumerate(table.rows) if "points possible" in normal(" ".join(row))), None)
    if at is None:
        raise JudgeError("there is no Points Possible row, so scores cannot be scaled; export the gradebook again")
    points = table.rows[at]
    assignments = [
        index
        for index, heading in enumerate(map(normal, table.headings))
        if heading not in map(normal, _CANVAS_IDENTITY)
        and not _NOT_AN_ASSIGNMENT.search(heading)
        and re.search(r"\d", points[index])  # totals and remarks have no Points Possible
    ]
    column = _pick(table, assignments, wanted)
    maximum = _maximum(points[column], f"Points Possible for {table.headings[column]}")
    people = [
        Person(key, index, _name(cells), key, _aliases(cells), maximum)
        for index, cells in _records(table)
        if index != at and (key := _as_typed(cells["id"]) or min(_aliases(cells), default=""))
    ]
    sent = _columns(table, _CANVAS_IDENTITY, column)
    return Roster("canvas", table, column, people, _has_decimal_comma(points[column]), sent, at)


def _brightspace(table: Table, wanted: str | None) -> Roster:
    items = {i: m for i, heading in enumerate(table.headings) if (m := _BRIGHTSPACE_ITEM.fullmatch(normal(heading)))}
    column = _pick(table, list(items), wanted)
    most = items[column]["most"] or ""
    maximum = _maximum(most, f"MaxPoints in the heading {table.headings[column]!r}")
    people = [
        Person(key, index, _name(cells), key, _aliases(cells), maximum)
        for index, cells in _records(table)
        if (key := _as_typed(cells.get("orgdefinedid", "")) or _as_typed(cells.get("username", "")))
    ]
    comma = any(map(_has_decimal_comma, [most, *(row[column] for row in table.rows)]))
    return Roster("brightspace", table, column, people, comma, _columns(table, _BRIGHTSPACE_IDENTITY, column))


def _moodle(table: Table, wanted: str | None) -> Roster:
    headings = list(map(normal, table.headings))
    english = "grade" in headings
    column = _pick(table, [headings.index("grade")] if english else range(1, len(headings) - 1), wanted)
    if english and "maximum grade" not in headings:
        raise JudgeError("there is no Maximum Grade column, so scores cannot be scaled; is the grade a scale?")
    most = headings.index("maximum grade") if english else column + 1
    people = []
    for index, cells in _records(table):
        row = table.rows[index]
        if found := _PARTICIPANT.fullmatch(cells["identifier"] if english else row[0].strip()):
            maximum = _maximum(row[most], f"{table.headings[most]} on line {table.lines[index]}")
            name, time = _name(cells) if english else row[1].strip(), cells.get("last modified (submission)", "")
            aliases = _aliases(cells if english else {"email": next((c for c in row[2:5] if "@" in c), "")})
            people.append(Person(found[1], index, name, found[0], aliases, maximum, site_time(time)))
    comma = any(_has_decimal_comma(row[most]) for row in table.rows)
    return Roster("moodle", table, column, people, comma, range(len(headings)))


_SITES = ((_is_canvas, _canvas), (_is_brightspace, _brightspace), (_is_moodle, _moodle))


def _pick(table: Table, candidates: Sequence[int], wanted: str | None) -> int:
    headings = {index: normal(table.headings[index]) for index in candidates}
    matches = list(headings)
    if wanted:
        text = normal(wanted)
        exact = [
            i
            for i, heading in headings.items()
            if text in (heading, *re.split(r" \((\d+)\)$| points grade.*", heading))
        ]
        matches = exact or [index for index, heading in headings.items() if text in heading]
    if len(matches) == 1:
        return matches[0]
    if not headings:
        raise JudgeError("no column has a number under Points Possible, so there is none to fill")
    choices = ", ".join(repr(table.headings[index]) for index in matches or headings)
    problem = "several columns could be meant" if matches else f"no column is called {wanted!r}"
    raise JudgeError(f"{problem}; choose one with --column: {choices}")


def amount(text: str) -> float | None:
    """None if it is no number, or if it reads two ways, as 1,000 does."""
    found = _AMOUNT.fullmatch(text.strip())
    if not found or (not found[2] and re.search("[.,]", found[1])):
        return None
    return float(f"{re.sub('[., ]', '', found[1])}.{found[3] or 0}")


def _maximum(text: str, place: str) -> float:
    most = amount(text)
    if most is None and _AMOUNT.fullmatch(text.strip()):
        raise JudgeError(f"{place} is {text!r}, which can be read in two ways; write it with two decimals")
    if not most:
        raise JudgeError(f"{place} must be a number above 0, but is {text!r}")
    return most
