"""All that a problem folder needs from the judge. Its `problem.py` sets `PROBLEM = Problem(...)`."""

import marshal
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Protocol

from judge.authoring.comparing import Mismatch, compare, count_items, is_close
from judge.grading.report import Verdict

__all__ = [
    "Case", "Check", "Diagnosis", "Failure", "Goal", "Lab", "Mismatch", "Mistake", "Outcome", "Problem",
    "Verdict", "call", "calls", "compare", "is_close",
]  # fmt: skip

_SCALARS = {type(None), bool, int, float, complex, str, bytes}
_CONTAINERS = {tuple, list, dict, set, frozenset}

Args = tuple[Any, ...]
Option = Literal[
    "reuse-dicts",  # later calls get the first call's dict objects, updated in place
    "keeps-args",  # a call must leave its arguments as they were; for small arguments only
    "keeps-answers",  # a later call must leave the first call's answer as it was
]
Fault = Literal[
    "",  # none: the call gave an answer
    "exception", "signature", "recursion", "memory", "exit", "input",  # it raised
    "time", "idle", "threads", "died", "garbled",  # it was stopped
    "total", "waiting",  # the whole file has used up its time, or its time for loading and sleeping
    "changed-args", "changed-answer",  # it broke the promise of an Option
    "load", "missing",  # it was never made: the file did not load, or lacks the function
    "rebinding", "trial", "lengthy",  # only of a top-level statement that was skipped
]  # fmt: skip


@dataclass(frozen=True)
class Case:
    """One call, or several that share objects. Make one with `call` or `calls`."""

    function: str
    payload: bytes = field(repr=False)  # marshal keeps sharing, and bytes are safe to print and compare
    expected: tuple[Any, ...]
    size: int
    options: tuple[Option, ...]
    max_items: int  # an answer with more parts than this cannot be right

    @property
    def args(self) -> list[Args]:
        """A new copy of each call's arguments."""
        return list(marshal.loads(self.payload)[-1])

    def only(self, index: int) -> "Case":
        if len(self.expected) == 1:
            return self
        single = call(self.function, *self.args[index], expect=self.expected[index], size=self.size)
        return replace(single, options=self.options)


def call(function: str, *args: Any, expect: Any, size: int = 0) -> Case:
    """`function(*args)` must return `expect`. Each unit of `size` adds to the time limit."""
    return calls(function, [(args, expect)], size=size)


def calls(
    function: str,
    turns: Sequence[tuple[Args, Any]],
    *,
    size: int = 0,
    options: Sequence[Option] = (),
    parts: Sequence[Any] = (),
) -> Case:
    """Several `(args, expected)` in a row. To nest over 1,000 deep, list the `parts`, innermost first."""
    if not isinstance(function, str):
        raise TypeError("name the student's function as text, as in call('merge', ...)")
    if type(size) is not int or size < 0:
        raise TypeError("size must be a whole number, such as len(items)")
    _require_plain([args for args, _ in turns])
    try:
        payload = marshal.dumps((list(parts), [args for args, _ in turns]))
    except ValueError as error:
        raise TypeError(f"these arguments cannot be sent ({error})") from None
    expected = tuple(answer for _, answer in turns)
    return Case(function, payload, expected, size, tuple(options), 1000 + 10 * sum(map(count_items, expected)))


def _require_plain(arguments: list[Args]) -> None:
    """marshal would send an array, or one of numpy's numbers, as its raw bytes."""
    waiting: list[Any] = [arguments]
    seen = set()
    for thing in waiting:
        kind = type(thing)
        if kind in _SCALARS or id(thing) in seen:
            continue
        if kind not in _CONTAINERS:
            advice = "; convert it with .tolist()" if hasattr(thing, "tolist") else ""
            raise TypeError(f"arguments must be plain data, but hold a {kind.__module__}.{kind.__name__}{advice}")
        seen.add(id(thing))
        waiting += [*thing, *thing.values()] if kind is dict else thing


@dataclass(frozen=True)
class Diagnosis:
    """A mistake with a name. Failures with equal `code` and `subject` become one finding."""

    code: str
    title: str
    hint: str = ""
    subject: str | None = None
    evidence: str = ""


@dataclass(frozen=True)
class Mistake:
    """A known mistake. It is named only if `model` predicts the submission's answers on the whole check."""

    code: str
    title: str
    hint: str
    model: Callable[..., Any]


@dataclass(frozen=True)
class Check:
    id: str
    title: str
    cases: Callable[[random.Random], Iterable[Case]]
    points: int = 1
    needs: Sequence[str] = ()  # earlier checks; if one of them did not pass, this one is blocked
    mistakes: Sequence[Mistake] = ()
    # A case of any check that fails only after earlier calls is charged to this check instead.
    takes_stale_state: bool = False
    # Earlier checks of what these cases use. If one did not pass, this check still earns its points by passing, and
    # its failure is put down to that one. After a time or memory limit there, it is not run.
    builds_on: Sequence[str] = ()


@dataclass(frozen=True)
class Goal:
    id: str
    title: str
    checks: Sequence[Check]
    points: int | None = None  # by default, the sum of its checks' points


@dataclass(frozen=True)
class Outcome:
    """What one call did: an answer, or a `fault`."""

    answer: Any = None
    fault: Fault = ""
    type: str = ""  # of the exception
    text: str = ""
    line: int = 0
    cpu_seconds: float = 0.0  # if traced
    lines: Mapping[int, int] = field(default_factory=dict)  # if traced: how often each line ran
    frames: int = 0  # if traced: the most frames alive at once


@dataclass(frozen=True)
class Failure:
    case: Case
    index: int  # which of the case's calls failed
    verdict: Verdict
    outcome: Outcome
    mismatch: Mismatch | None = None
    check: str = ""
    earlier: tuple[Case, ...] = ()  # it fails only after these

    @property
    def args(self) -> Args:
        return self.case.args[self.index]

    @property
    def expected(self) -> Any:
        return self.case.expected[self.index]


class Lab(Protocol):
    """Lets a diagnosis put more questions to the submission. They never change the score."""

    failures: Sequence[Failure]  # one for each failed check
    diagnoses: Sequence[Diagnosis]  # those made so far

    def observe(self, case: Case, *, trace: bool = False) -> Outcome:
        """Make the case's first call."""


@dataclass(frozen=True)
class Problem:
    title: str
    goals: Sequence[Goal]
    # For a function that returns a tuple, what messages call its parts.
    returns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    solution: Path | None = None  # by default, solution.py in the folder
    helpers: Path | None = None  # a module whose public functions are predefined for students
    shrink: Callable[[Case], Iterable[Case]] | None = None  # strictly simpler cases, the boldest first
    diagnose: Callable[[Failure, Lab], Diagnosis | None] | None = None
    describe: Callable[..., str] | None = None  # a call's arguments, in words
    # Given each call's arguments: Python statements to run first, and the text of every argument.
    as_python: Callable[[Sequence[Args]], tuple[list[str], list[list[str]]]] | None = None
    draw: Callable[[Failure], str] | None = None  # an SVG picture of a counterexample
    audit: Callable[[str, Case], str | None] | None = None  # for `judge verify`: what is wrong with a check's case
    also_correct: Sequence[Path] = ()  # like the solution, these must pass under a course's settings

    @property
    def checks(self) -> list[Check]:
        return [check for goal in self.goals for check in goal.checks]
