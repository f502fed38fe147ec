"""Compare a program's output with the expected text."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from judge.authoring.comparing import USUAL, Mismatch, Tolerance, is_close
from judge.common.text import one_line

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WHOLE = re.compile(r"[-+]?[0-9]+")
_SURE_DIGITS = 15  # of a float


def compare_output(expected: str, got: Any, *, tolerance: Tolerance | None, strict: bool) -> Mismatch | None:
    """Word by word. If `strict`, line by line and letter by letter, but for spaces at the ends of lines."""
    if not isinstance(got, str):
        return Mismatch("value", (), expected, got, f"You printed {got}.")
    split = _lines if strict else str.split
    wanted, printed = split(expected), split(got)
    if wanted == printed:
        return None
    for place, (want, have) in enumerate(zip_longest(wanted, printed)):
        if want != have and (strict or want is None or have is None or not _is_same_number(want, have, tolerance)):
            return Mismatch("value", (), expected, got, _difference(got, place, want, have, strict))
    return None


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")] if text.strip() else []


def _is_same_number(want: str, have: str, tolerance: Tolerance | None) -> bool:
    """Whole numbers are exact: 1000000007 is not nearly 1000000008, and 0011 is not 11."""
    if not (_NUMBER.fullmatch(want) and _NUMBER.fullmatch(have)):
        return False
    if not _WHOLE.fullmatch(want) or (tolerance and not _WHOLE.fullmatch(have)):
        return is_close(float(have), float(want), tolerance)
    is_comparable = not _WHOLE.fullmatch(have) and len(want) <= _SURE_DIGITS
    return is_comparable and abs(float(have) - float(want)) <= USUAL.absolute


def _difference(got: str, place: int, want: str | None, have: str | None, strict: bool) -> str:
    wanted, printed = (repr(one_line(text or "", 200)) for text in (want, have))
    if have is None:
        return f"Your output ends where {wanted} should come." if place else "You printed nothing."
    line = place + 1 if strict else next(n for count, n in enumerate(_line_of_each_word(got)) if count == place)
    if want is None:
        return f"Your output should have ended before {printed}, on line {line}."
    return f"Line {line} of your output should have {wanted}, but has {printed}."


def _line_of_each_word(text: str) -> Iterator[int]:
    return (number for number, line in enumerate(text.split("\n"), start=1) for _ in line.split())
