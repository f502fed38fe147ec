"""A case: the calls to make, the answers that they must give, and how those are judged. `making.py` makes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from judge.authoring.comparing import Mismatch, Tolerance, compare
from judge.authoring.values import as_plain, count_items
from judge.authoring.words import compare_output
from judge.sandbox.worker.messages import Kind, Option
from judge.sandbox.worker.packing import holds_arrays, pack, unpack
from judge.sandbox.worker.turns import Turn

Args = tuple[Any, ...]
Checker = Callable[[Args, Any], object]
Search = Callable[[Callable[["Case"], bool]], "Case | None"]  # for the simplest case of which something is true
STORED = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
UNFORESEEN_ITEMS = 4_000_000  # allowed in an answer whose size is not known beforehand


@dataclass(frozen=True)
class Judging:
    tolerance: Tolerance | None = None  # None is the usual one
    strict: bool = False
    raises: tuple[str, ...] = ()  # the names of exception classes, one of which the call must raise
    message: str | None = None  # that the exception must have
    pattern: str | None = None  # that its message must hold
    has_checker: bool = False
    by_solution: bool = False  # whether the answer is the solution's, and not one that the author wrote down


@dataclass(frozen=True)
class AuthorsCode:
    """What a case has that is not data. A stored suite lacks it, and gets it back from the problem."""

    place: str = ""  # the file and the line that made the case
    checker: Checker | None = None
    search: Search | None = None


@dataclass(frozen=True)
class Case:
    """One call, or several that share objects."""

    __pydantic_config__ = STORED

    kind: Kind
    names: tuple[str, ...]  # that the student's file must define
    # Packed: bytes are safe to print, compare and store, however much the data shares.
    payload: bytes = field(repr=False)
    packed_answers: bytes = field(default=b"", repr=False)  # empty until the solution has been asked
    max_items: int = UNFORESEEN_ITEMS  # an answer with more parts than this cannot be right
    expects_arrays: bool = False
    passes_arrays: bool = False
    steps: str = ""  # a scenario's source
    size: int = 0
    seconds: float = 0.0
    options: tuple[Option, ...] = ()
    judging: Judging = Judging()
    is_generated: bool = False
    chance: int = 0  # seeds the student's random numbers, so that a case goes the same way whenever it is run
    prompted: str = ""  # the solution's output with its prompts, if it has any
    code: Annotated[Any, Field(exclude=True)] = field(default=AuthorsCode(), compare=False, repr=False)

    @property
    def function(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def turns(self) -> list[Turn]:
        """A new copy of each call's positional and keyword arguments."""
        return list(unpack(self.payload))

    @property
    def args(self) -> list[Args]:
        return [args for args, _ in self.turns]

    @cached_property
    def expected(self) -> tuple[Any, ...]:
        return tuple(unpack(self.packed_answers)) if self.packed_answers else (None,)

    @property
    def identity(self) -> tuple[str, tuple[str, ...], bytes]:
        """Equal for the same calls. Payloads need not be, since marshal notes what else refers to an object."""
        return self.steps, self.names, pack(self.turns)

    @property
    def is_typed(self) -> bool:
        """Whether judging needs more of an answer's types than JSON's."""
        return self.expects_arrays or self.judging.strict or self.judging.has_checker or not self.packed_answers

    def difference(self, expected: Any, answer: Any) -> Mismatch | None:
        """By this case's rules."""
        rules = self.judging
        if self.kind == "stdio":
            return compare_output(expected, answer, tolerance=rules.tolerance, strict=rules.strict)
        return compare(
            expected, answer, tolerance=rules.tolerance, strict=rules.strict, ints_by_chance=rules.by_solution
        )

    def with_turns(self, turns: Sequence[Turn]) -> "Case":
        return replace(self, payload=(payload := pack(list(turns))), passes_arrays=holds_arrays(payload))

    def with_answers(self, answers: Sequence[Any]) -> "Case":
        expected = [as_plain(answer) for answer in answers]
        most = max(1000 + 10 * sum(map(count_items, expected)), UNFORESEEN_ITEMS // 10 * self.judging.has_checker)
        packed = pack(expected)
        return replace(self, packed_answers=packed, max_items=most, expects_arrays=holds_arrays(packed))

    def only(self, index: int) -> "Case":
        if len(self.expected) == 1:
            return self
        return self.with_turns([self.turns[index]]).with_answers([self.expected[index]])
