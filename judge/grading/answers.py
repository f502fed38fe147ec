"""A submission's answer, from the JSON and the attached bytes in which the worker sends it."""

import math
import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from judge.authoring.comparing import Listed

_DTYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|c8|c16|[SU][1-9][0-9]{0,6})")


@dataclass(frozen=True)
class Opaque:
    """Something in an answer that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return self.description


def decode(plain: Any, attached: memoryview, max_items: int) -> Any:
    """The inverse of the worker's `to_plain`. A forged reply raises TypeError, ValueError or LookupError."""
    offset = 0

    def read(thing: Any) -> Any:
        if type(thing) is list:
            return [read(item) if type(item) in (list, dict) else item for item in thing]
        if type(thing) is not dict:
            return thing
        [(tag, content)] = thing.items()
        match tag:
            case "tuple":
                return tuple(read(content))
            case "map":
                keys, items = map(read, content)
                return dict(zip([key if type(key) is str else _hashable(key) for key in keys], items, strict=True))
            case "set":
                return frozenset(map(_hashable, read(content)))
            case "sequence":
                listed = Listed(read(content[1]))
                listed.kind = str(content[0])[:80]
                return listed
            case "array":
                return array(*content)
        return _SCALARS[tag](content)

    def array(dtype: str, shape: list[int] | None) -> Any:
        import numpy  # slow to import, and only answers with arrays need it

        nonlocal offset
        if not _DTYPE.fullmatch(dtype) or not 0 <= math.prod(takewhile(bool, shape or ())) <= max_items:
            raise ValueError
        found = numpy.ndarray(shape or (), dtype, attached, offset)
        offset += found.nbytes
        if found.dtype.kind == "U" and found.ravel().view(f"{dtype[0]}u4").max(initial=0) > 0x10FFFF:
            raise ValueError
        return found[()] if shape is None else found

    return read(plain)


_SCALARS: dict[str, Any] = {
    "int": lambda digits: int(digits, 16),
    "complex": lambda parts: complex(*map(float, parts)),
    "bytes": bytes.fromhex,
    "bytearray": bytearray.fromhex,
    "other": lambda description: Opaque(str(description)[:200]),
}


def _hashable(key: Any) -> Any:
    if isinstance(key, list | tuple):
        return tuple(map(_hashable, key))
    return Opaque("a mapping") if isinstance(key, dict) else key
