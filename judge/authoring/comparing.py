"""Compare an answer with the expected one. Both are plain data, so nothing of the student's runs here."""

import math
from dataclasses import dataclass
from typing import Any, Literal

Place = tuple[Any, ...]  # the indices and keys that lead into an answer


@dataclass(frozen=True)
class Tolerance:
    """A float may be off by whichever of the two allows more."""

    relative: float
    absolute: float

    @staticmethod
    def of(rtol: float | None, atol: float | None) -> "Tolerance":
        """As in pytest.approx, giving one of the two leaves little or nothing of the other."""
        if rtol is None and atol is None:
            return USUAL
        if not all(isinstance(bound, int | float) and 0 <= bound < math.inf for bound in (rtol or 0, atol or 0)):
            raise TypeError("rtol and atol must be numbers, 0 or more")
        return Tolerance(float(rtol or 0), 1e-12 if atol is None else float(atol))


USUAL = Tolerance(1e-6, 1e-6)


@dataclass(frozen=True)
class Mismatch:
    kind: Literal["value", "shape", "keys"]
    place: Place
    expected: Any
    got: Any


def is_close(got: float, want: float, tolerance: Tolerance | float = USUAL) -> bool:
    """A single number is both the relative and the absolute tolerance."""
    bounds = tolerance if isinstance(tolerance, Tolerance) else Tolerance(tolerance, tolerance)
    try:
        return got == want or abs(got - want) <= max(bounds.relative * abs(want), bounds.absolute) < math.inf
    except OverflowError:
        return False


def compare(expected: Any, got: Any, tolerance: Tolerance = USUAL, place: Place = ()) -> Mismatch | None:
    """The first difference, a wrong shape before a wrong value.

    A float is met within the tolerance and anything else exactly. A tuple is a fixed shape, so another length is
    malformed; a list of another length is merely wrong. Any sequence will do for either.
    """
    parts: Any = ()
    if isinstance(expected, int | float):
        if not isinstance(got, int | float):
            return Mismatch("shape", place, expected, got)
        same = is_close(got, expected, tolerance) if isinstance(expected, float) else got == expected
    elif isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return Mismatch("keys" if isinstance(got, dict) else "shape", place, expected, got)
        same, parts = True, expected.items()
    elif isinstance(expected, tuple | list):
        if not isinstance(got, tuple | list) or (isinstance(expected, tuple) and len(got) != len(expected)):
            return Mismatch("shape", place, expected, got)
        same = len(got) == len(expected)
        parts = enumerate(expected)
    else:
        same = got == expected
    if not same:
        return Mismatch("value", place, expected, got)
    first = None
    for key, part in parts:
        if type(part) is float is type(got[key]) and is_close(got[key], part, tolerance):
            continue  # nearly every part of nearly every answer
        if mismatch := compare(part, got[key], tolerance, (*place, key)):
            if mismatch.kind != "value":
                return mismatch
            first = first or mismatch
    return first
