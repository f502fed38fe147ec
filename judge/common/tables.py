"""CSV files as spreadsheets save them: any usual separator, with title rows and empty rows."""

import contextlib
import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from judge.common.errors import JudgeError

_HEADING_WITHIN = 30  # rows


@dataclass(frozen=True)
class Size:
    megabytes: int
    rows: int


@dataclass(frozen=True)
class Table:
    separator: str
    headings: list[str]
    rows: list[list[str]]  # none is empty, or shorter than the headings
    lines: list[int]  # where each row ends in the file
    has_bom: bool


def normal(heading: str) -> str:
    return " ".join(heading.split()).casefold()


def read_table(path: Path, is_heading: Callable[[Sequence[str], Sequence[str]], bool], most: Size) -> Table | None:
    """`is_heading` is given a row and the one after it. The separator is the one that finds the most columns."""
    with open(path, "rb") as file:
        data = file.read((most.megabytes << 20) + 1)
    if len(data) > most.megabytes << 20 or max(data.count(b"\n"), data.count(b"\r")) > most.rows + _HEADING_WITHIN:
        raise JudgeError(f"{path} is larger than the limit of {most.megabytes} MB and {most.rows:,} rows")
    if b"\0" in data:
        raise JudgeError(f"{path} is a workbook, or is in UTF-16; save it as CSV UTF-8")
    found = []
    for separator in ",;\t|":
        with contextlib.suppress(csv.Error):
            top = [row for _, row in islice(_rows(data, separator), _HEADING_WITHIN + 1)]
            pairs = list(pairwise([*top, []]))[:_HEADING_WITHIN]
            found += [(separator, start, row) for start, (row, below) in enumerate(pairs) if is_heading(row, below)][:1]
    if not found:
        return None
    separator, start, headings = max(found, key=lambda candidate: len(candidate[2]))
    table = Table(separator, headings, [], [], data.startswith(b"\xef\xbb\xbf"))
    padding = 0
    try:
        for line, cells in islice(_rows(data, separator, strict=True), start + 1, None):
            padding += max(0, len(headings) - len(cells))
            if padding > most.megabytes << 20:
                raise JudgeError(f"{path}, line {line}: the rows have far fewer cells than there are headings")
            table.rows.append(cells + [""] * (len(headings) - len(cells)))
            table.lines.append(line)
    except csv.Error as error:
        after = f" after line {table.lines[-1]}" if table.lines else ""
        raise JudgeError(f"{path} cannot be read as CSV{after} ({error}); is a quote left open?") from None
    return table


def _rows(data: bytes, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, each with the line where it ends."""
    # Bytes that are not UTF-8 are carried along, so that they can be written back as they were.
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape", newline="")
    reader = csv.reader(text, delimiter=separator, strict=strict)
    return ((reader.line_num, row) for row in reader if "".join(row).strip(" \t,;"))
