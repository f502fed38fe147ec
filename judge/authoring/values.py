"""An expected answer, as the plain data that a submission could send back."""

from typing import Any

from judge.sandbox.worker.answers import MAX_DEPTH, extra_items


def as_plain(expected: Any, depth: int = 0) -> Any:
    """A copy in Python's own types: a Counter becomes a dict, say. Raises TypeError if there can be none."""
    if expected is None or type(expected) in (float, int, str, bool):
        return expected
    if isinstance(expected, dict | tuple | list | set | frozenset):
        if depth >= MAX_DEPTH:
            raise TypeError(f"an expected answer may nest at most {MAX_DEPTH} deep")
        if isinstance(expected, dict):
            return {as_plain(key, depth + 1): as_plain(part, depth + 1) for key, part in expected.items()}
        kind = next(kind for kind in (tuple, list, set, frozenset) if isinstance(expected, kind))
        return kind([as_plain(part, depth + 1) for part in expected])
    if isinstance(expected, str):
        return str.__str__(expected)
    if isinstance(expected, int | float):
        return int(expected) if isinstance(expected, int) else float(expected)
    raise TypeError(f"an expected answer must be plain data, but holds a {type(expected).__name__}")


def count_items(plain: Any) -> int:
    """As the worker counts them."""
    if isinstance(plain, dict | tuple | list | set | frozenset):
        return 1 + sum(map(count_items, [*plain, *plain.values()] if isinstance(plain, dict) else plain))
    return 1 + extra_items(plain) if isinstance(plain, int | str) else 1
