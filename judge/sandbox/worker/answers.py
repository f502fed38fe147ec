"""Turn an answer into plain data, within bounds, without comparing, hashing or printing any of it.

A sequence becomes a list. Anything else that JSON lacks becomes an object with a single tag:
{"map": [keys, values]}, {"set": [...]}, {"int": "hexadecimal digits"} or {"other": "a description"}.
Nothing is ever cut short: an answer that passes a bound is refused whole.
"""

import numbers
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any

MAX_DEPTH = 200
FRAMES_NEEDED = 4 * MAX_DEPTH
_BYTES_PER_ITEM = 16
_DECIMAL_BITS = 1024  # Python refuses to read or write very long numbers in decimal


class _TooLarge(Exception):
    pass


def extra_items(thing: str | int) -> int:
    """How many items long text or a long number counts for, beyond the one that anything does."""
    return (str.__len__(thing) if isinstance(thing, str) else thing.bit_length() // 8) // _BYTES_PER_ITEM


def to_plain(answer: object, max_items: int) -> Any:
    left = max_items

    def spend(count: int) -> None:
        nonlocal left
        left -= count
        if left < 0:
            raise _TooLarge

    def items(things: Iterable[Any], depth: int) -> list[Any]:
        taken = list(islice(things, left + 1))
        spend(len(taken))
        if depth >= MAX_DEPTH:
            raise _TooLarge
        return [convert(thing, depth + 1) if type(thing) is not float else thing for thing in taken]

    def convert(thing: Any, depth: int) -> Any:
        kind = type(thing)
        if kind is tuple or kind is list:
            return items(thing, depth)
        if thing is None or kind is float or kind is bool:
            return thing
        if issubclass(kind, str):
            spend(extra_items(thing))
            return str.__str__(thing)
        if kind is int or isinstance(thing, numbers.Integral):
            spend(extra_items(whole := int(thing)))
            return whole if whole.bit_length() <= _DECIMAL_BITS else {"int": hex(whole)}
        if kind is dict or isinstance(thing, Mapping):
            return {"map": [items(thing.keys(), depth), items(thing.values(), depth)]}
        if isinstance(thing, Set):
            return {"set": items(thing, depth)}
        if kind.__module__ == "numpy" and kind.__name__ in ("bool", "bool_"):
            return bool(thing)
        if isinstance(thing, Iterable) and getattr(thing, "ndim", 1) != 0 and not isinstance(thing, bytes):
            return items(thing, depth)
        return _number(thing)

    try:
        return convert(answer, 0)
    except _TooLarge:
        return {"other": f"a {type(answer).__name__} that is far too large, or too deeply nested"}


def _number(thing: Any) -> Any:
    is_complex = isinstance(thing, numbers.Complex) and not isinstance(thing, numbers.Real)
    try:
        if hasattr(thing, "__float__") and not is_complex:
            return float(thing)
    except OverflowError:
        return float("inf")
    except (TypeError, ValueError):
        pass
    return {"other": "a complex number" if is_complex else f"an object of type {type(thing).__name__}"}
