"""Plain data as text: briefly for a message, or exactly for a reproducer."""

import cmath
import math
import re
import reprlib
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from judge.authoring.values import is_within
from judge.sandbox.worker.answers import ordinary
from judge.sandbox.worker.packing import is_numpy, is_scalar

_SHORT_ITEMS, _SHORT_CHARACTERS = 200, 600
_DECIMAL_BITS = 10_000  # Python refuses to read or write much longer numbers in decimal


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() <= _DECIMAL_BITS:
            return super().repr_int(x, level)
        return f"<a number of {int(math.log10(abs(x))) + 1:,} digits that ends in {abs(x) % 10**9:09}>"

    def repr_ndarray(self, x: Any, level: int) -> str:
        return as_literal(x) if x.size <= 8 else f"<an array of shape {x.shape}, {x.dtype}>"

    def repr_Listed(self, x: Any, level: int) -> str:
        return self.repr_list(x, level)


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
        if isinstance(thing, list):
            return f"[{inside}]"
        return f"{{{inside}}}" if isinstance(thing, set) else f"frozenset({{{inside}}})"
    if is_numpy(thing):
        return _array_literal(thing)
    if isinstance(thing, complex):
        return repr(thing) if cmath.isfinite(thing) else f"complex({part(thing.real)}, {part(thing.imag)})"
    if isinstance(thing, float):
        return repr(float(thing)) if math.isfinite(thing) else f"float('{thing}')"
    return hex(thing) if isinstance(thing, int) and thing.bit_length() > _DECIMAL_BITS else repr(thing)


def _array_literal(array: Any) -> str:
    """It needs `import numpy as np`."""
    array = ordinary(array)
    name = array.dtype.str if array.dtype.kind in "SU" else array.dtype.name
    if is_scalar(array):
        return f"np.{'bool_' if name == 'bool' else type(array).__name__}({as_literal(array.item())})"
    if not array.size:
        return f"np.zeros({array.shape}, dtype={name!r})"
    is_implied = name in ("float64", "int64", "bool", "complex128")
    items = as_literal(array.tolist())
    items = re.sub(r"float\('(-?)(\w+)'\)", r"\1np.\2", items) if array.dtype.kind in "fc" else items
    return f"np.array({items}{'' if is_implied else f', dtype={name!r}'})"


def is_short(thing: Any) -> bool:
    return is_within(thing, _SHORT_ITEMS) and len(as_literal(thing)) <= _SHORT_CHARACTERS


def show(thing: Any) -> str:
    """Whole if it is short, and otherwise in outline."""
    if isinstance(thing, frozenset):
        thing = set(thing)  # every set comes back frozen
    if isinstance(thing, float):
        return repr(float(thing))
    return as_literal(thing) if is_short(thing) else _brief.repr(thing)
