"""A problem as its author writes it: goals, their checks, and optional functions for better feedback."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from judge.authoring.bans import read_ban
from judge.authoring.cases import Args, Case
from judge.authoring.failures import Diagnosis, Failure, Lab
from judge.authoring.making import takes_args_and_answer
from judge.common.records import MustBe, checked
from judge.common.text import did_you_mean

Ids = Annotated[Sequence[str], MustBe("a list of ids, such as ['first']")]
Bans = Annotated[Sequence[str], MustBe("a list, such as ['sorted', '.sort']")]
Shrink = Callable[[Case], Iterable[Case]]  # strictly simpler cases, the boldest first
Diagnose = Callable[[Failure, Lab], Diagnosis | None]
# Given each call's arguments: Python statements to run first, and the text of every argument.
AsPython = Callable[[Sequence[Args]], tuple[list[str], list[list[str]]]]


def _kept(cases: object) -> object:
    """An iterator could give its cases only once."""
    if isinstance(cases, str) or not (isinstance(cases, Case | Iterable) or callable(cases)):
        raise ValueError("they must be a list of cases, generated(...), or a function that takes rng and yields cases")
    return list(cases) if isinstance(cases, Iterator) else cases


def _flattened(source: Any, rng: random.Random) -> Iterator[Case]:
    if isinstance(source, Case):
        yield source
    elif callable(source):
        yield from _flattened(source(rng), rng)
    elif isinstance(source, Iterable) and not isinstance(source, str):
        for part in source:
            yield from _flattened(part, rng)
    else:
        raise ValueError(f"it must yield cases, such as call(...), and yields a {type(source).__name__}")


@checked(ValueError)
class Mistake:
    """A known mistake. It is named only if `model` predicts the submission's answers on the whole check."""

    code: str
    title: str
    hint: str | None
    model: Callable[..., Any]


@checked(ValueError)
class Check:
    id: str
    title: str
    # Cases, or a function that draws them from a random.Random, or a list of both.
    cases: Annotated[Any, AfterValidator(_kept)]
    points: Annotated[int, Field(strict=True, ge=1), MustBe("a whole number, 1 or more")] = 1
    needs: Ids = ()  # earlier checks; if one of them did not pass, this one is blocked
    mistakes: Annotated[Sequence[Mistake], MustBe("a list of Mistake(...)")] = ()
    # A case of any check that passes alone, and fails only after earlier calls, is charged to this check instead.
    takes_stale_state: bool = False
    # Earlier checks of what these cases use. If one did not pass, this check still earns its points by passing, and
    # its failure is put down to that one. After a time or memory limit there, it is not run.
    builds_on: Ids = ()
    hidden: bool = False  # students see its verdict, and nothing of its cases
    forbid: Bans = ()  # beyond what the problem forbids

    def draw(self, rng: random.Random) -> list[Case]:
        if not (cases := list(_flattened(self.cases, rng))):
            raise ValueError("it must yield at least one case")
        return cases


@checked(ValueError)
class Goal:
    id: str
    title: str
    checks: Annotated[Sequence[Check], Field(min_length=1), MustBe("a list of Check(...)")]
    # By default, the sum of its checks' points.
    points: Annotated[int | None, Field(strict=True, ge=0), MustBe("a whole number, 0 or more")] = None

    @property
    def worth(self) -> int:
        return sum(check.points for check in self.checks) if self.points is None else self.points


@checked(ValueError)
class Problem:
    title: str
    goals: Annotated[Sequence[Goal], Field(min_length=1), MustBe("a list of Goal(...)")]
    # For a function that returns a tuple, what messages call its parts.
    returns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    solution: Path | None = None  # by default, solution.py in the folder
    helpers: Path | None = None  # a module whose public functions are predefined for students
    shrink: Shrink | None = None
    diagnose: Diagnose | None = None
    describe: Callable[..., str] | None = None  # a call's arguments, in words
    as_python: AsPython | None = None
    draw: Callable[[Failure], str] | None = None  # an SVG picture of a counterexample
    audit: Callable[[str, Case], str | None] | None = None  # for `judge verify`: what is wrong with a check's case
    also_correct: Sequence[Path] = ()  # like the solution, these must pass under a course's settings
    forbid: Bans = ()
    # Of each call's arguments and the student's answer, or None. Accepted files rank by the sum, the lowest first.
    metric: Callable[[Args, Any], float | None] | None = None
    # Modules that students can import, and data that they can open.
    provides: Annotated[Sequence[Path], MustBe("a list of the problem's files, such as ['data/words.txt']")] = ()

    def __post_init__(self) -> None:
        if self.metric and not takes_args_and_answer(self.metric):
            raise ValueError("metric must be a function of (args, got)")
        for entry in [*self.forbid, *(entry for check in self.checks for entry in check.forbid)]:
            read_ban(entry)
        _require_distinct("goals", [goal.id for goal in self.goals])
        ids = [check.id for check in self.checks]
        _require_distinct("checks", ids)
        for place, check in enumerate(self.checks):
            for need in (*check.needs, *check.builds_on):
                if need not in ids[:place]:
                    advice = did_you_mean(need, ids[:place])
                    raise ValueError(f"the check {check.id!r} needs {need!r}, which is not an earlier check{advice}")

    @property
    def checks(self) -> list[Check]:
        return [check for goal in self.goals for check in goal.checks]

    @property
    def points(self) -> dict[str, int]:
        return {goal.id: goal.worth for goal in self.goals}


def _require_distinct(what: str, ids: Sequence[str]) -> None:
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"two {what} are named {repeated[0]!r}")
