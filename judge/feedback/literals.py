"""Plain data as text: briefly for a message, or exactly for a reproducer."""

import math
import reprlib
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

_DECIMAL_BITS = 10_000  # Python refuses to read or write much longer numbers in decimal


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() <= _DECIMAL_BITS:
            return super().repr_int(x, level)
        return f"<a number of {int(math.log10(abs(x))) + 1:,} digits that ends in {abs(x) % 10**9:09}>"


_brief = _Brief()
_brief.maxlevel, _brief.maxlist, _brief.maxtuple, _brief.maxdict, _brief.maxother = 3, 8, 8, 6, 80


def as_literal(thing: Any, written: Mapping[int, str] = MappingProxyType({})) -> str:
    """Python for plain data. `repr` would write nan as a name, and refuse a very long number.

    `written` has the text of some of its parts, by their ids.
    """

    def part(item: Any) -> str:
        return written.get(id(item)) or as_literal(item)

    if isinstance(thing, dict):
        return "{" + ", ".join(f"{part(key)}: {part(item)}" for key, item in thing.items()) + "}"
    if isinstance(thing, list | tuple | set | frozenset) and thing:
        inside = ", ".join(map(part, thing))
        if isinstance(thing, tuple):
            return f"({inside}{',' * (len(thing) == 1)})"
        return f"[{inside}]" if isinstance(thing, list) else f"{type(thing).__name__}([{inside}])"
    if isinstance(thing, float):
        return repr(float(thing)) if math.isfinite(thing) else f"float('{thing}')"
    return hex(thing) if isinstance(thing, int) and thing.bit_length() > _DECIMAL_BITS else repr(thing)


def show(thing: Any) -> str:
    return repr(float(f"{thing:.9g}")) if isinstance(thing, float) else _brief.repr(thing)
