"""A suite: all that a grade depends on, as data. It can be stored, sent, and graded against without its problem."""

import ast
import functools
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from judge.authoring import Case, Check
from judge.authoring.cases import STORED
from judge.common.digests import sealed, unsealed
from judge.common.errors import JudgeError
from judge.course.catalog import ProblemFolder, problem_faults
from judge.sandbox.worker.imports import LAZY_NUMPY_PARTS
from judge.sandbox.worker.loading import imported_in

_FORMAT = "suite 1"
TWO_SUITES = "one seed gave two suites; draw numbers only from the rng that is passed in"


@dataclass(frozen=True)
class SuiteCheck:
    """A Check, with its cases drawn."""

    id: str
    title: str
    cases: tuple[Case, ...]
    points: int = 1
    needs: tuple[str, ...] = ()
    builds_on: tuple[str, ...] = ()
    takes_stale_state: bool = False
    hidden: bool = False
    forbid: tuple[str, ...] = ()  # beyond the suite's


@dataclass(frozen=True)
class SuiteGoal:
    id: str
    title: str
    checks: tuple[SuiteCheck, ...]
    points: int


@dataclass(frozen=True)
class Suite:
    __pydantic_config__ = STORED

    problem: str
    goals: tuple[SuiteGoal, ...]
    helpers: str = ""  # source
    provided: tuple[tuple[str, bytes], ...] = ()  # the teacher's modules and data, each with its path
    forbid: tuple[str, ...] = ()
    has_metric: bool = False

    @functools.cached_property
    def checks(self) -> dict[str, SuiteCheck]:
        return {check.id: check for goal in self.goals for check in goal.checks}

    @functools.cached_property
    def cases(self) -> list[Case]:
        return [case for check in self.checks.values() for case in check.cases]

    @functools.cached_property
    def functions(self) -> list[str]:
        """And classes: every name that a submission must define."""
        return sorted({name for case in self.cases for name in case.names})

    @functools.cached_property
    def imports(self) -> list[str]:
        """The modules that the cases need in the sandbox."""
        sources = {case.steps.encode() for case in self.cases} | {
            code for path, code in self.provided if path.endswith(".py")
        }
        named = {name for source in sources for name in imported_in(ast.parse(source))}
        named |= {
            f"numpy.{part}"
            for part in LAZY_NUMPY_PARTS
            if "numpy" in named and any(f".{part}".encode() in s for s in sources)
        }
        return sorted(named | {"numpy" for case in self.cases if case.passes_arrays})

    @functools.cached_property
    def has_programs(self) -> bool:
        return any(case.kind == "stdio" for case in self.cases)

    @functools.cached_property
    def has_checkers(self) -> bool:
        return any(case.judging.has_checker for case in self.cases)

    @functools.cached_property
    def largest_payload(self) -> int:
        return max(len(case.payload) for case in self.cases)

    def with_checks(self, change: Callable[[SuiteCheck], SuiteCheck]) -> "Suite":
        return replace(self, goals=tuple(replace(goal, checks=tuple(map(change, goal.checks))) for goal in self.goals))

    @property
    def points(self) -> dict[str, int]:
        return {goal.id: goal.points for goal in self.goals}

    def to_bytes(self) -> bytes:
        """A line with a digest, and then JSON. It holds the answers, so keep it from students."""
        return sealed(_FORMAT, _adapter().dump_json(self))

    @staticmethod
    def from_bytes(stored: bytes) -> "Suite":
        if (data := unsealed(_FORMAT, stored)) is None:
            raise JudgeError("the stored suite is damaged, or was made by another version of the judge")
        return _adapter().validate_json(data)


@functools.cache
def _adapter() -> TypeAdapter[Suite]:
    return TypeAdapter(Suite)


def build_suite(folder: ProblemFolder, seed: int) -> Suite:
    """Cases whose answer is the solution's still lack it."""
    problem = folder.problem
    goals = [
        SuiteGoal(goal.id, goal.title, tuple(_drawn(check, folder, seed) for check in goal.checks), goal.worth)
        for goal in problem.goals
    ]
    provided = tuple(folder.provided().items())
    return Suite(folder.name, tuple(goals), folder.helpers(), provided, tuple(problem.forbid), bool(problem.metric))


def with_authors_code(check: SuiteCheck, folder: ProblemFolder, seed: int) -> SuiteCheck:
    """A check that was stored, with the checkers and strategies that storing left out."""
    if all(case.code.place for case in check.cases):
        return check
    drawn = _drawn(next(own for own in folder.problem.checks if own.id == check.id), folder, seed).cases
    if [case.identity for case in drawn] != [case.identity for case in check.cases]:
        raise JudgeError(f"{folder.path / 'problem.py'}: check {check.id}: {TWO_SUITES}")
    return replace(check, cases=tuple(replace(old, code=new.code) for old, new in zip(check.cases, drawn, strict=True)))


def _drawn(check: Check, folder: ProblemFolder, seed: int) -> SuiteCheck:
    with problem_faults(folder.path, f"in the cases of check {check.id!r}: "):
        # Each check has its own stream, so adding one changes no other.
        drawn = check.draw(random.Random(f"{seed}/{check.id}"))
    chances = random.Random(f"{seed}/{check.id}/chance")
    cases = tuple(replace(case, chance=chances.getrandbits(16)) for case in drawn)
    needs, builds_on = tuple(check.needs), tuple(check.builds_on)
    return SuiteCheck(
        check.id,
        check.title,
        cases,
        check.points,
        needs,
        builds_on,
        check.takes_stale_state,
        check.hidden,
        tuple(check.forbid),
    )
