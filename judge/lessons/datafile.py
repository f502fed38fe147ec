"""Columns of numbers from a CSV file, for `judge descend --data`."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.common.errors import JudgeError
from judge.common.tables import Size, Table, normal, read_table

_LARGEST = Size(megabytes=20, rows=1_000_000)
_NUMERIC = re.compile(r"\s*[-+−]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?\s*")
_TOTAL = re.compile(r"\s*((grand |sub)?totals?|sum|mean|average):?\s*", re.IGNORECASE)
_GROUPED = re.compile(r"[-+−]?\d{1,3}([.,])\d{3}(\1\d{3})+")  # a mark that comes twice is no decimal mark
_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 or 1.234: thousands, or decimals


def read_columns(
    path: Path, inputs: Sequence[str], target: str | None
) -> tuple[dict[str, list[float]], list[float], str]:
    """The model's input columns by name, the column to predict, and its heading."""
    names = {normal(name) for name in [*inputs, target or ""]} - {""}
    table = (
        read_table(path, lambda row, below: bool(names) and names <= set(map(normal, row)), _LARGEST)
        or read_table(path, _is_heading, _LARGEST)
        or _lone_column(path)
    )
    if not table or not table.rows:
        raise JudgeError(f"{path} needs a row of column names, and rows of numbers below it")
    for line, row in zip(table.lines, table.rows, strict=True):
        if "".join(row[len(table.headings) :]).strip():
            raise JudgeError(f"{path}, line {line}: more cells than column names; is a comma a decimal mark here?")
        if total := next(filter(_TOTAL.fullmatch, row), None):
            raise JudgeError(f"{path}, line {line}: {total!r} looks like a summary, not data; remove that row")
    places = {name: _find(path, table, name, f"no value for {name}: give --at {name}=NUMBER, or") for name in inputs}
    if target:
        predicted = _find(path, table, target, "there is nothing to predict:")
    else:
        numeric = [
            i
            for i, heading in enumerate(table.headings)
            if heading.strip() and any(re.match(r"\W*\d", row[i]) for row in table.rows)
        ]
        spare = [index for index in numeric if index not in places.values()]
        if len(spare) != 1:
            choices = ", ".join(table.headings[index] for index in spare or numeric)
            raise JudgeError(f"{path}: choose the column to predict with --target: {choices}")
        predicted = spare[0]
    mark = _decimal_mark(table, [*places.values(), predicted])
    columns = {name: _numbers(path, table, index, mark) for name, index in places.items()}
    return columns, _numbers(path, table, predicted, mark), table.headings[predicted].strip()


def _is_heading(row: Sequence[str], below: Sequence[str]) -> bool:
    return not any(map(_NUMERIC.fullmatch, row)) and any(map(_NUMERIC.fullmatch, below)) and not _is_split(row)


def _is_split(row: Sequence[str]) -> bool:
    """Whether the row would be several cells under another separator."""
    return len(row) == 1 and bool(re.search("[;\t|]", row[0]))


def _lone_column(path: Path) -> Table | None:
    """A bare list of numbers needs no name."""
    table = read_table(path, lambda row, below: len(row) == 1 and bool(re.fullmatch(r"[-+\d.eE\s]+", row[0])), _LARGEST)
    return table and replace(table, headings=["y"], rows=[table.headings, *table.rows], lines=[1, *table.lines])


def _find(path: Path, table: Table, name: str, complaint: str) -> int:
    exact = [index for index, heading in enumerate(table.headings) if heading.strip() == name]
    similar = [
        i
        for i, heading in enumerate(table.headings)
        if normal(name) in (normal(heading), normal(heading).replace(" ", "_"))
    ]
    matches = exact or similar
    if len(matches) > 1:
        raise JudgeError(f"{path} has {len(matches)} columns called {name}")
    if not matches and re.search("[\udc80-\udcff]", "".join(table.headings)):
        raise JudgeError(f"{path} has no column {name}, and its headings are not UTF-8; save it as CSV UTF-8")
    if not matches:
        raise JudgeError(f"{complaint} add a column {name} to {path}, which has {', '.join(table.headings)}")
    return matches[0]


def _decimal_mark(table: Table, columns: Sequence[int]) -> str:
    """What the cells that can be read only one way agree on. Empty if nothing settles it."""
    cells = [row[index].strip() for row in table.rows for index in columns]
    clear = [cell for cell in cells if re.search("[.,]", cell) and not _EITHER_WAY.fullmatch(cell)]
    marks = {
        {",": ".", ".": ","}[cell[-4]] if _GROUPED.fullmatch(cell) else re.findall("[.,]", cell)[-1] for cell in clear
    }
    if not marks and table.separator != ";" and not any("," in cell for cell in cells):
        return "."
    return marks.pop() if len(marks) == 1 else ""


def _numbers(path: Path, table: Table, column: int, mark: str) -> list[float]:
    numbers = []
    for line, row in zip(table.lines, table.rows, strict=True):
        cell = row[column].strip()
        place = f"{path}, line {line}, column {table.headings[column].strip()}"
        if not mark and _NUMERIC.fullmatch(cell) and re.search("[.,]", cell):
            raise JudgeError(
                f"{place}: cannot tell the decimal mark in {cell!r}; add a decimal, or drop the thousands mark"
            )
        thousands = r"[ \u00a0\u202f'" + ("." if mark == "," else ",") + r"](?=\d{3}(?!\d))"
        try:
            numbers.append(float(re.sub(thousands, "", cell).replace(mark or ".", ".").replace("−", "-")))
        except ValueError:
            numbers.append(math.nan)
        if not math.isfinite(numbers[-1]):
            raise JudgeError(f"{place}: {f'{cell!r} is not a number' if cell else 'the cell is empty'}")
    return numbers
