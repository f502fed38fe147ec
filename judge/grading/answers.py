"""A submission's answer, from the JSON in which the worker sends it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Opaque:
    """Something in an answer that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return self.description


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
