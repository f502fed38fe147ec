"""An expected answer, as the plain data that a submission could send back."""

from typing import Any

from judge.sandbox.worker.answers import MAX_DEPTH, extra_items, is_sent_raw, ordinary
from judge.sandbox.worker.packing import is_numpy

_CONTAINERS = (tuple, list, set, frozenset)


def as_plain(expected: Any, depth: int = 0) -> Any:
    """A copy in Python's own types: a Counter becomes a dict, say. Raises TypeError if there can be none."""
    if expected is None or type(expected) in (float, int, str, bool):
        return expected
    if isinstance(expected, (dict, *_CONTAINERS)):
        if depth >= MAX_DEPTH:
            raise TypeError(f"an expected answer may nest at most {MAX_DEPTH} deep")
        if isinstance(expected, dict):
            return {as_plain(key, depth + 1): as_plain(part, depth + 1) for key, part in expected.items()}
        kind = next(kind for kind in _CONTAINERS if isinstance(expected, kind))
        return kind([as_plain(part, depth + 1) for part in expected])
    if is_numpy(expected):
        return array if is_sent_raw(array := ordinary(expected)) else as_plain(array.tolist(), depth)
    if isinstance(expected, str):
        return str.__str__(expected)
    if isinstance(expected, bytes | bytearray):
        return bytes(expected)
    for number in (int, float, complex):
        if isinstance(expected, number):
            return number(expected)  # type: ignore[arg-type]
    what = getattr(expected, "description", f"a {type(expected).__name__}")
    raise TypeError(f"an expected answer must be plain data, but holds {what}; take it apart in a scenario(...)")


def count_items(plain: Any) -> int:
    """As the worker counts them."""
    if plain is None or type(plain) in (float, complex):
        return 1
    if isinstance(plain, (dict, *_CONTAINERS)):
        return 1 + sum(map(count_items, [*plain, *plain.values()] if isinstance(plain, dict) else plain))
    return 1 + extra_items(plain)


def is_within(thing: Any, most_items: int) -> bool:
    """Whether it is that small when written out in full. Asking is quick, however much it shares."""
    waiting, count = [thing], 1
    for part in waiting:
        if isinstance(part, (dict, *_CONTAINERS)):
            count += len(part) * (1 + isinstance(part, dict))
            if count <= most_items:
                waiting += [*part, *part.values()] if isinstance(part, dict) else part
        elif isinstance(part, str | bytes | bytearray | int) or is_numpy(part):
            count += extra_items(part)
        if count > most_items:
            return False
    return True
