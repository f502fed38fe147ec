"""Assertions that hold of an answer exactly when the judge would accept it, as lines of a reproducer."""

import cmath
import math
from collections.abc import Iterator
from typing import Any

from judge.authoring.cases import Judging
from judge.authoring.comparing import USUAL, Place, tolerance_for
from judge.authoring.literals import as_literal
from judge.sandbox.worker.packing import is_numpy

_STRICT_TESTS: dict[type, str] = {
    bool: "str({0}) in ('True', 'False')",  # numpy's own will do
    int: "hasattr({0}, '__index__') and not isinstance({0}, bool)",
    float: "str({0}) not in ('True', 'False')",
    **{kind: f"isinstance({{0}}, {kind.__name__})" for kind in (list, tuple, bytes)},
}


def asserts(name: str, expected: Any, focus: Place | None, judging: Judging) -> Iterator[str]:
    """With a `focus`, only of the part that it leads to."""
    if is_numpy(expected):
        yield from _of_array(name, expected, focus, judging)
        return
    if judging.strict and (test := _STRICT_TESTS.get(type(expected))):
        yield f"assert {test.format(name)}, type({name})"
    parts: Any = ()
    if isinstance(expected, float) and math.isnan(expected):
        yield f"assert {name} != {name}, {name}"
    elif isinstance(expected, float | complex) and cmath.isfinite(expected):
        yield f"assert close({name}, {as_literal(expected)}), {name}"
    elif isinstance(expected, dict):
        yield f"assert set({name}.keys()) == " + (f"{{{as_literal(list(expected))[1:-1]}}}" if expected else "set()")
        parts = expected.items()
    elif isinstance(expected, tuple | list):
        yield f"assert len({name}) == {len(expected)}"
        parts = enumerate(expected)
    else:
        yield f"assert {name} == {as_literal(expected)}"
    for key, part in parts:
        if focus is None or focus[:1] == (key,):
            yield from asserts(f"{name}[{as_literal(key)}]", part, focus and focus[1:], judging)


def closeness(judging: Judging) -> list[str]:
    """Defines the `close` that the assertions use."""
    bounds = judging.tolerance or USUAL
    allowed = f"max({bounds.relative} * abs(want), {bounds.absolute})"
    return [
        "from cmath import isclose",
        "",
        "def close(got, want):",
        f"    return isclose(got, want, rel_tol=0, abs_tol={allowed})",
        "",
    ]


def _of_array(name: str, expected: Any, focus: Place | None, judging: Judging) -> Iterator[str]:
    if judging.strict:
        dtype = "kind" if expected.dtype.kind in "SU" else "name"
        yield f"assert isinstance({name}, (np.ndarray, np.generic)), type({name})"
        yield f"assert {name}.dtype.{dtype} == {getattr(expected.dtype, dtype)!r}, {name}.dtype"
    yield f"assert np.shape({name}) == {expected.shape}, np.shape({name})"
    if focus == () and expected.ndim:
        return
    got, want = (f"np.asarray({name})[{focus}]", as_literal(expected[focus])) if focus else (name, as_literal(expected))
    if expected.dtype.kind in "fc":
        bounds = tolerance_for(expected, judging.tolerance)
        yield f"want = {want}"
        size = "np.abs(np.nan_to_num(want, posinf=0, neginf=0))"
        yield f"allowed = np.maximum({bounds.relative} * {size}, {bounds.absolute})"
        yield f"assert np.all(np.isclose({got}, want, rtol=0, atol=allowed, equal_nan=True)), {got}"
    else:
        yield f"assert np.array_equal({got}, {want}), {got}"
