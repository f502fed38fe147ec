"""Read the staff's decisions from a CSV file: `id`, and any of score, add, due, excused and comment."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.common.errors import JudgeError
from judge.common.moments import read_moment
from judge.common.tables import Size, Table, normal, read_table
from judge.common.text import did_you_mean, one_line, visible
from judge.gradebook.marks import Adjustment
from judge.gradebook.rosters import amount

_LARGEST = Size(megabytes=20, rows=200_000)
_LONGEST_COMMENT = 10_000
_COLUMNS = ("score", "add", "due", "excused", "comment")
_FOR_THE_STAFF = ("name", "note")  # never read, and never shown to a student
_TRUTH = dict.fromkeys(["yes", "y", "true", "1", "x", "ex", "excused"], True) | dict.fromkeys(
    ["no", "n", "false", "0"], False
)


@dataclass(frozen=True)
class Decision:
    """A row of such a file. Each of its columns replaces what earlier rows said in that column."""

    who: str  # a target in the class's Directory
    columns: tuple[str, ...]
    adjustment: Adjustment


def combined(decisions: Iterable[Decision]) -> Adjustment:
    values: dict[str, Any] = {}
    for row in decisions:
        # A mark that is set later ends an excuse.
        values |= ({} if row.adjustment.score is None else {"excused": False}) | _values(row, row.columns)
    return Adjustment(**values)


def superseded(earlier: Iterable[Decision], later: Iterable[Decision]) -> list[Decision]:
    """What is left of the earlier ones."""
    said = {(row.who, name) for row in later for name in row.columns}
    left = ((row, tuple(name for name in row.columns if (row.who, name) not in said)) for row in earlier)
    return [Decision(row.who, columns, Adjustment(**_values(row, columns))) for row, columns in left if columns]


def _values(row: Decision, columns: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row.adjustment, name) for name in columns}


def read_adjustments(path: Path, full_marks: int, find: Callable[[str, Adjustment], str]) -> list[Decision]:
    """`find` turns an id into whom it means. Nothing is returned unless every row is good."""
    table = read_table(path, lambda row, below: "id" in map(normal, row), _LARGEST)
    if not table:
        raise JudgeError(f"{path} needs a row of headings: id, and any of {', '.join(_COLUMNS)}")
    columns = _columns(table, path)
    given: dict[str, dict[str, Any]] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        try:
            id, values = _read_row(table, row, full_marks)
            so_far = given.setdefault(find(id, Adjustment(**values)), {})
            if twice := sorted(so_far.keys() & values.keys()):
                raise JudgeError(f"{id} already has a row with {twice[0]}; put it all in one")
            so_far |= values
            if so_far.get("excused") and so_far.keys() & {"score", "add"}:
                raise JudgeError(f"{id} is both excused and given points")
        except JudgeError as error:
            raise JudgeError(f"{path}, line {line}: {one_line(str(error), 600)}") from None
    return [Decision(who, columns, Adjustment(**values)) for who, values in given.items()]


def _columns(table: Table, path: Path) -> tuple[str, ...]:
    headings = [heading for heading in map(normal, table.headings) if heading]
    for heading in headings:
        if heading not in ("id", *_COLUMNS, *_FOR_THE_STAFF):
            raise JudgeError(
                f"{path}: there is no column {one_line(heading)!r}{did_you_mean(heading, _COLUMNS)}. Use id and any of "
                f"{', '.join(_COLUMNS)}; {' and '.join(_FOR_THE_STAFF)} are allowed, and ignored"
            )
        if headings.count(heading) > 1:
            raise JudgeError(f"{path} has two columns called {heading}")
    if not (columns := tuple(name for name in _COLUMNS if name in headings)):
        raise JudgeError(f"{path} needs at least one of the columns {', '.join(_COLUMNS)}")
    return columns


def _read_row(table: Table, row: list[str], full_marks: int) -> tuple[str, dict[str, Any]]:
    headings = [*map(normal, table.headings), *[""] * len(row)]
    cells = {heading: cell.strip() for heading, cell in zip(headings, row, strict=False) if cell.strip()}
    if "" in cells:
        raise JudgeError(f"{cells['']!r} is under no heading; put quotes around a cell that holds {table.separator!r}")
    if "id" not in cells:
        raise JudgeError("the id is missing")
    if any(re.search("[\udc80-\udcff]", cells.get(name, "")) for name in ("id", "comment")):
        raise JudgeError("it is not UTF-8 text; save the file as CSV UTF-8")
    readers: Mapping[str, Callable[[str], Any]] = {
        "score": lambda text: _share(text, full_marks, least=0),
        "add": lambda text: _share(text, full_marks, least=-full_marks),
        "due": read_moment,
        "excused": _truth,
        "comment": _comment,
    }
    values = {}
    for name in cells.keys() & readers.keys():
        try:
            values[name] = readers[name](cells[name])
        except JudgeError as error:
            raise JudgeError(f"under {name}, {error}") from None
    return cells["id"], values


def _share(text: str, full_marks: int, least: int) -> float:
    signed = text.removeprefix("'").replace("−", "-")
    size = amount(re.sub(r"^(?=[.,])", "0", re.sub(r"^[+-] ?", "", signed)))
    if size is None:
        raise JudgeError(
            f"{text!r} is not plainly a number; give points out of {full_marks}, with at most two decimals"
        )
    points = -size if signed.startswith("-") else size
    if not least <= points <= full_marks:
        raise JudgeError(f"{text} is not between {least} and {full_marks}, the judge's full marks")
    return points / full_marks


def _truth(text: str) -> bool:
    if text.casefold() not in _TRUTH:
        raise JudgeError(f"{text!r} is neither yes nor no")
    return _TRUTH[text.casefold()]


def _comment(text: str) -> str:
    if len(text) > _LONGEST_COMMENT:
        raise JudgeError(f"the text is longer than the limit of {_LONGEST_COMMENT:,} characters")
    return visible(text.replace("\r\n", "\n"))
