"""Compare an answer with the expected one. Both are plain data, so nothing of the student's runs here."""

import math
import reprlib
from dataclasses import dataclass
from typing import Any, Literal

from judge.sandbox.worker.plain import MAX_DEPTH, extra_items

TOLERANCE = 1e-6
Place = tuple[Any, ...]  # the indices and keys that lead into an answer

_DECIMAL_BITS = 10_000  # Python refuses to read or write much longer numbers in decimal


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() <= _DECIMAL_BITS:
            return super().repr_int(x, level)
        return f"<a number of {int(math.log10(abs(x))) + 1:,} digits that ends in {abs(x) % 10**9:09}>"


_brief = _Brief()
_brief.maxlevel, _brief.maxlist, _brief.maxtuple, _brief.maxdict, _brief.maxother = 3, 8, 8, 6, 80


@dataclass(frozen=True)
class Opaque:
    """Something in an answer that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return self.description


@dataclass(frozen=True)
class Mismatch:
    kind: Literal["value", "shape", "keys"]
    place: Place
    expected: Any
    got: Any


def decode(plain: Any) -> Any:
    """The inverse of the worker's `to_plain`. A forged reply raises TypeError, ValueError or KeyError."""
    if type(plain) is list:
        return [item if type(item) is float else decode(item) for item in plain]
    if type(plain) is not dict:
        return plain
    if "map" in plain:
        keys, items = plain["map"]
        return dict(zip([key if type(key) is str else _hashable(key) for key in keys], decode(items), strict=True))
    if "int" in plain:
        return int(plain["int"], 16)
    return frozenset(map(_hashable, plain["set"])) if "set" in plain else Opaque(str(plain["other"])[:200])


def _hashable(plain: Any) -> Any:
    if type(plain) is list:
        return tuple(map(_hashable, plain))
    key = decode(plain)
    return Opaque("a mapping") if isinstance(key, dict) else key


def is_close(got: float, want: float, tolerance: float = TOLERANCE) -> bool:
    try:
        return got == want or abs(got - want) <= tolerance * max(1.0, abs(want)) < float("inf")
    except OverflowError:
        return False


def compare(expected: Any, got: Any, place: Place = ()) -> Mismatch | None:
    """The first difference, a wrong shape before a wrong value.

    A float is met within the tolerance and anything else exactly. A tuple is a fixed shape, so another length is
    malformed; a list of another length is merely wrong. Any sequence will do for either.
    """
    parts: Any = ()
    if isinstance(expected, int | float):
        if not isinstance(got, int | float):
            return Mismatch("shape", place, expected, got)
        same = is_close(got, expected) if isinstance(expected, float) else got == expected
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
        if type(part) is float is type(got[key]) and is_close(got[key], part):
            continue  # nearly every part of nearly every answer
        if mismatch := compare(part, got[key], (*place, key)):
            if mismatch.kind != "value":
                return mismatch
            first = first or mismatch
    return first


def count_items(expected: Any, depth: int = 0) -> int:
    """As the worker counts them. Raises TypeError for an expected answer that no submission could send."""
    if isinstance(expected, dict | tuple | list | set | frozenset):
        if depth >= MAX_DEPTH:
            raise TypeError(f"an expected answer may nest at most {MAX_DEPTH} deep")
        parts = [*expected, *expected.values()] if isinstance(expected, dict) else expected
        return 1 + sum(count_items(part, depth + 1) for part in parts)
    if isinstance(expected, int | str):
        return 1 + extra_items(expected)
    if expected is None or isinstance(expected, float):
        return 1
    raise TypeError(f"an expected answer must be plain data, but holds a {type(expected).__name__}")


def as_literal(thing: Any) -> str:
    """Python for plain data. `repr` would write nan as a name, and refuse a very long number."""
    if isinstance(thing, dict):
        return "{" + ", ".join(f"{as_literal(key)}: {as_literal(item)}" for key, item in thing.items()) + "}"
    if isinstance(thing, list | tuple | set | frozenset) and thing:
        inside = ", ".join(map(as_literal, thing))
        if isinstance(thing, tuple):
            return f"({inside}{',' * (len(thing) == 1)})"
        return f"[{inside}]" if isinstance(thing, list) else f"{type(thing).__name__}([{inside}])"
    if isinstance(thing, float):
        return repr(float(thing)) if math.isfinite(thing) else f"float('{thing}')"
    return hex(thing) if isinstance(thing, int) and thing.bit_length() > _DECIMAL_BITS else repr(thing)


def show(thing: Any) -> str:
    return repr(float(f"{thing:.9g}")) if isinstance(thing, float) else _brief.repr(thing)
