"""Turn an answer into plain data, within bounds, without comparing, hashing or printing any of it.

A list stays a list. Anything else that JSON lacks becomes an object with a single tag, such as {"tuple": [...]};
`judge/grading/answers.py` reads them. Nothing is ever cut short: an answer that passes a bound is refused whole.
"""

import numbers
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any

from .packing import ARRAY_KINDS, is_numpy, is_scalar

MAX_DEPTH = 200
FRAMES_NEEDED = 4 * MAX_DEPTH
BYTES_PER_ITEM = 16
_DECIMAL_BITS = 1024  # Python refuses to read or write very long numbers in decimal


class _TooLarge(Exception):
    pass


def extra_items(thing: Any) -> int:
    """How many items long text, a long number or an array counts for, beyond the one that anything does."""
    if isinstance(thing, str | int):
        return (str.__len__(thing) if isinstance(thing, str) else thing.bit_length() // 8) // BYTES_PER_ITEM
    if isinstance(thing, bytes | bytearray):
        return len(thing) // 4
    return int(max(thing.size, (thing.nbytes - (1 << 20)) // BYTES_PER_ITEM))  # text is padded


def to_plain(answer: object, max_items: int, attached: list[Any] | None = None) -> Any:
    """Arrays are added to `attached`, in order. Without that, they and all other sequences become lists."""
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
        if thing is None or kind is float or kind is bool:
            return thing
        if issubclass(kind, list):
            return items(thing, depth)
        if issubclass(kind, tuple):
            return {"tuple": items(thing, depth)}
        if issubclass(kind, str):
            spend(extra_items(thing))
            return str.__str__(thing)
        if kind is not int and kind is not dict and is_numpy(thing):
            thing = ordinary(thing)
            if attached is not None and is_sent_raw(thing):
                spend(extra_items(thing))
                return _attach(thing, attached)
            if not thing.ndim:
                return convert(thing.item(), depth)
        if kind is int or (kind is not dict and _is_whole(thing)):
            spend(extra_items(whole := int(thing)))
            return whole if whole.bit_length() <= _DECIMAL_BITS else {"int": hex(whole)}
        if kind is dict or isinstance(thing, Mapping):
            return {"map": [items(thing.keys(), depth), items(thing.values(), depth)]}
        if isinstance(thing, Set):
            return {"set": items(thing, depth)}
        if isinstance(thing, bytes | bytearray):
            spend(extra_items(thing))
            return {"bytes" if isinstance(thing, bytes) else "bytearray": memoryview(thing).hex()}
        if isinstance(thing, Iterable) and getattr(thing, "ndim", 1) != 0:
            listed = items(thing, depth)
            return listed if attached is None else {"sequence": [kind.__name__, listed]}
        return _number(thing)

    try:
        return convert(answer, 0)
    except _TooLarge:
        return {"other": f"a {type(answer).__name__} that is far too large, or too deeply nested"}


def ordinary(thing: Any) -> Any:
    """Of numpy's things: not a matrix or the like, and with no more digits than Python's numbers have."""
    plain = thing if is_scalar(thing) else thing.__array__()
    return plain.astype({"g": "d", "G": "D"}[plain.dtype.char]) if plain.dtype.char in "gG" else plain


def is_sent_raw(thing: Any) -> bool:
    """Of numpy's scalars, those of the usual types are simply Python's numbers."""
    is_usual = thing.dtype.kind in "bSU" or thing.dtype.name in ("int64", "float64", "complex128")
    return thing.dtype.kind in ARRAY_KINDS and not (is_usual and is_scalar(thing))


def _attach(array: Any, attached: list[Any]) -> dict[str, Any]:
    attached.append(array.ravel())
    return {"array": [array.dtype.str, None if is_scalar(array) else array.shape]}


def _is_whole(thing: Any) -> bool:
    """Also a Fraction or a Decimal, which as a float could lose digits."""
    if isinstance(thing, numbers.Rational):
        return thing.denominator == 1
    is_decimal = type(thing).__name__ == "Decimal" and thing.is_finite() and 15 <= thing.adjusted() < 100_000
    return bool(is_decimal and thing == thing.to_integral_value())


def _number(thing: Any) -> Any:
    try:
        if isinstance(thing, numbers.Complex) and not isinstance(thing, numbers.Real):
            return {"complex": [float(thing.real), float(thing.imag)]}
        if hasattr(thing, "__float__"):
            return float(thing)
    except OverflowError:
        return float("inf")
    except (TypeError, ValueError):
        pass
    return {"other": f"an object of type {type(thing).__name__}"}
