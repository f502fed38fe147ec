"""A suite: all that a grade depends on, as data. It can be stored, sent, and graded against without its problem."""

import functools
import random
from dataclasses import dataclass

from pydantic import ConfigDict, TypeAdapter

from judge.authoring import Case, Check
from judge.common.cache import cached
from judge.common.digests import sealed, unsealed
from judge.common.errors import JudgeError
from judge.course.catalog import ProblemFolder, problem_faults

_FORMAT = "suite 1"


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


@dataclass(frozen=True)
class SuiteGoal:
    id: str
    title: str
    checks: tuple[SuiteCheck, ...]
    points: int


@dataclass(frozen=True)
class Suite:
    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    problem: str
    goals: tuple[SuiteGoal, ...]
    helpers: str = ""  # source

    @functools.cached_property
    def checks(self) -> dict[str, SuiteCheck]:
        return {check.id: check for goal in self.goals for check in goal.checks}

    @functools.cached_property
    def cases(self) -> list[Case]:
        return [case for check in self.checks.values() for case in check.cases]

    @functools.cached_property
    def functions(self) -> list[str]:
        return sorted({case.function for case in self.cases})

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
    goals = [
        SuiteGoal(goal.id, goal.title, tuple(_drawn(check, folder, seed) for check in goal.checks), goal.worth)
        for goal in folder.problem.goals
    ]
    return Suite(folder.name, tuple(goals), folder.helpers())


def suite_for(folder: ProblemFolder, seed: int) -> Suite:
    """From the cache, where that is safe."""
    if not folder.is_built_in:
        return build_suite(folder, seed)  # it may import or read anything, so no key could tell when it changes
    return Suite.from_bytes(cached(f"suite/{folder.digest}/{seed}", lambda: build_suite(folder, seed).to_bytes()))


def _drawn(check: Check, folder: ProblemFolder, seed: int) -> SuiteCheck:
    with problem_faults(folder.path, f"in the cases of check {check.id!r}: "):
        # Each check has its own stream, so adding one changes no other.
        cases = tuple(check.cases(random.Random(f"{seed}/{check.id}")))
        if not cases or not all(isinstance(case, Case) for case in cases):
            raise ValueError("it must yield at least one call(...), and nothing else")
    needs, builds_on = tuple(check.needs), tuple(check.builds_on)
    return SuiteCheck(check.id, check.title, cases, check.points, needs, builds_on, check.takes_stale_state)
