"""Compare an answer with the expected one. Both are plain data, so nothing of the student's runs here."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from judge.sandbox.worker.packing import is_numpy

Place = tuple[Any, ...]  # the indices and keys that lead into an answer


@dataclass(frozen=True)
class Tolerance:
    """A float may be off by whichever of the two allows more."""

    relative: float
    absolute: float

    @staticmethod
    def of(rtol: float | None, atol: float | None) -> "Tolerance | None":
        """As in pytest.approx, giving one of the two leaves little or nothing of the other."""
        if rtol is None and atol is None:
            return None
        for bound in (rtol or 0, atol or 0):
            if isinstance(bound, bool) or not isinstance(bound, int | float) or not 0 <= bound < math.inf:
                raise TypeError("rtol and atol must be numbers, 0 or more")
        return Tolerance(float(rtol or 0), 1e-12 if atol is None else float(atol))


USUAL = Tolerance(1e-6, 1e-6)
EXACT = Tolerance(0.0, 0.0)
_USUAL_WITH_FEWER_DIGITS = {
    "float32": Tolerance(1e-4, 1e-4),
    "complex64": Tolerance(1e-4, 1e-4),
    "float16": Tolerance(1e-2, 1e-2),
}


@dataclass(frozen=True)
class Mismatch:
    # "value" is a wrong answer, and "shape", "keys" and "type" are malformed ones.
    kind: Literal["value", "shape", "keys", "type"]
    place: Place
    expected: Any
    got: Any
    why: str = ""  # in a sentence, where the rest does not tell it


class Listed(list[Any]):
    """The items of an answer that was some other sequence, such as a generator."""

    kind = ""


def is_close(got: complex, want: complex, tolerance: Tolerance | float | None = None) -> bool:
    """A single number is both the relative and the absolute tolerance. nan is met by nan alone."""
    if got == want:
        return True
    bounds = Tolerance(tolerance, tolerance) if isinstance(tolerance, int | float) else tolerance or USUAL
    try:
        if abs(got - want) <= max(bounds.relative * abs(want), bounds.absolute) < math.inf:
            return True
    except OverflowError:
        return False
    return got != got and want != want


def compare(
    expected: Any,
    got: Any,
    place: Place = (),
    *,
    tolerance: Tolerance | None = None,
    strict: bool = False,
    ints_by_chance: bool = False,
) -> Mismatch | None:
    """The first difference, a wrong form before a wrong value.

    A float is met within the tolerance and anything else exactly. A tuple is a fixed shape, so another length is
    malformed; a list of another length is merely wrong. Unless it is `strict`, any sequence will do for either.
    With `ints_by_chance`, an int may stand for a float, as from max(0, x), so a float next to it will do.
    """
    if type(expected) not in (float, int, tuple, list, dict) and is_numpy(expected):
        return _compare_arrays(expected, got, place, tolerance, strict)
    if type(got) not in (float, int, tuple, list, dict) and is_numpy(got) and not (strict and got.ndim):
        got = got.tolist()
    if strict and not _is_of_its_type(expected, got):
        return Mismatch("type", place, expected, got)
    parts: Any = ()
    if isinstance(expected, int | float | complex):
        if not isinstance(got, int | float | complex if isinstance(expected, complex) else int | float):
            return Mismatch("shape", place, expected, got)
        if isinstance(expected, int):
            near = tolerance or (Tolerance(0, USUAL.absolute) if ints_by_chance else EXACT)
            same = got == expected or (isinstance(got, float) and near != EXACT and is_close(got, expected, near))
        else:
            same = is_close(got, expected, tolerance)
    elif isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return Mismatch("keys" if isinstance(got, dict) else "shape", place, expected, got)
        same, parts = True, expected.items()
    elif isinstance(expected, tuple | list):
        if not isinstance(got, tuple | list | bytearray) or (isinstance(expected, tuple) and len(got) != len(expected)):
            return Mismatch("shape", place, expected, got)
        same, parts = len(got) == len(expected), enumerate(expected)
    else:
        same = got == expected
    if not same:
        return Mismatch("value", place, expected, got)
    first = None
    for key, part in parts:
        if type(part) is float is type(have := got[key]) and (have == part or is_close(have, part, tolerance)):
            continue  # nearly every part of nearly every answer
        if mismatch := compare(
            part, got[key], (*place, key), tolerance=tolerance, strict=strict, ints_by_chance=ints_by_chance
        ):
            if mismatch.kind != "value":
                return mismatch
            first = first or mismatch
    return first


def _is_of_its_type(expected: Any, got: Any) -> bool:
    """A whole number will do for a float, as it does in Python."""
    allowed = {float: (float, int), complex: (complex, float, int), set: (frozenset,)}
    return type(got) in allowed.get(type(expected), (type(expected),))


def tolerance_for(array: Any, chosen: Tolerance | None) -> Tolerance:
    return chosen or _USUAL_WITH_FEWER_DIGITS.get(array.dtype.name, USUAL)


def as_array(got: Any) -> Any:
    """None if it is not an array's worth of numbers or text."""
    import numpy  # slow to import, and only answers with arrays need it

    try:
        array = numpy.asarray(got)
    except (ValueError, OverflowError):
        return None
    return None if array.dtype.kind == "O" else array


def wrong_elements(expected: Any, got: Any, tolerance: Tolerance | None) -> Any:
    """An array of truth values, for two arrays of one shape."""
    import numpy

    wrong = numpy.array(got != expected)
    if expected.dtype.kind in "fc" and wrong.any():
        bounds = tolerance_for(expected, tolerance)
        want, have = (numpy.asarray(a)[wrong].astype(numpy.result_type(expected, float)) for a in (expected, got))
        with numpy.errstate(all="ignore"):
            allowed = numpy.maximum(bounds.relative * abs(want), bounds.absolute)
            is_near = numpy.isfinite(want) & (abs(have - want) <= allowed)
        wrong[wrong.copy()] = ~(is_near | (numpy.isnan(want) & numpy.isnan(have)))
    return wrong


def _compare_arrays(
    expected: Any, got: Any, place: Place, tolerance: Tolerance | None, strict: bool
) -> Mismatch | None:
    array = as_array(got)
    if strict and not (is_numpy(got) and _dtype_name(got) == _dtype_name(expected)):
        return Mismatch("type", place, expected, got)
    if array is None or not _may_stand_for(array.dtype.kind, expected.dtype.kind):
        return Mismatch("shape", place, expected, got)
    if array.shape != expected.shape:
        # Empty lists cannot show all of a shape.
        is_empty_list = not is_numpy(got) and not array.size and array.shape == expected.shape[: array.ndim]
        return None if is_empty_list else Mismatch("shape", place, expected, got)
    wrong = wrong_elements(expected, array, tolerance)
    if not wrong.any():
        return None
    index = tuple(int(along[0]) for along in wrong.nonzero()) if wrong.ndim else ()
    return Mismatch("value", (*place, *index), expected[index].item(), array[index].item())


def _dtype_name(array: Any) -> str:
    return str(array.dtype.kind if array.dtype.kind in "SU" else array.dtype.name)  # text of any width is text


def _may_stand_for(got: str, expected: str) -> bool:
    """Of kinds of dtype."""
    return got == expected or (got in "biuf" and expected in "biufc")
