"""A case: the calls to make, the answers that they must give, and how those are compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args

from judge.authoring.comparing import USUAL, Mismatch, Tolerance, compare
from judge.authoring.values import as_plain, count_items
from judge.sandbox.worker.messages import Option
from judge.sandbox.worker.packing import pack, unpack

Args = tuple[Any, ...]
_RENAMED = {"reuse-dicts": "reuse-args"}  # problem folders of version 0.1.0 use the first


@dataclass(frozen=True)
class Case:
    """One call, or several that share objects. Make one with `call` or `calls`."""

    function: str
    # Packed: bytes are safe to print, compare and store, however much the data shares.
    payload: bytes = field(repr=False)
    packed_answers: bytes = field(repr=False)
    max_items: int  # an answer with more parts than this cannot be right
    size: int = 0
    options: tuple[Option, ...] = ()
    tolerance: Tolerance = USUAL

    @property
    def args(self) -> list[Args]:
        """A new copy of each call's arguments."""
        return list(unpack(self.payload))

    @cached_property
    def expected(self) -> tuple[Any, ...]:
        return tuple(unpack(self.packed_answers))

    def mismatch(self, index: int, answer: Any) -> Mismatch | None:
        """What is wrong with this answer to that call, if anything is."""
        return compare(self.expected[index], answer, self.tolerance)

    def only(self, index: int) -> "Case":
        if len(self.expected) == 1:
            return self
        return replace(self, **_recorded([(self.args[index], self.expected[index])]))


def call(
    function: str, *args: Any, expect: Any, size: int = 0, rtol: float | None = None, atol: float | None = None
) -> Case:
    """`function(*args)` must return `expect`. Each unit of `size` adds to the time limit."""
    return calls(function, [(args, expect)], size=size, rtol=rtol, atol=atol)


def calls(
    function: str,
    turns: Sequence[tuple[Args, Any]],
    *,
    size: int = 0,
    options: Sequence[Option] = (),
    rtol: float | None = None,
    atol: float | None = None,
    parts: object = None,  # problem folders of version 0.1.0 pass it; deep data now needs no help
) -> Case:
    """Several `(args, expected)` in a row."""
    if not isinstance(function, str):
        raise TypeError("name the student's function as text, as in call('merge', ...)")
    if type(size) is not int or size < 0:
        raise TypeError("size must be a whole number, such as len(items)")
    chosen: Any = tuple(_RENAMED.get(option, option) for option in options)
    if not set(chosen) <= set(get_args(Option)):
        raise TypeError(f"options must be a list of these: {', '.join(get_args(Option))}")
    return Case(function, **_recorded(turns), size=size, options=chosen, tolerance=Tolerance.of(rtol, atol))


def _recorded(turns: Sequence[tuple[Args, Any]]) -> dict[str, Any]:
    expected = [as_plain(answer) for _, answer in turns]
    return {
        "payload": pack([args for args, _ in turns]),
        "packed_answers": pack(expected),
        "max_items": 1000 + 10 * sum(map(count_items, expected)),
    }
