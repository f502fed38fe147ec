"""A course's choices. `settings_file.py` reads and writes them as `judge.toml`."""

import os
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Annotated

from pydantic import AwareDatetime, BeforeValidator, Field, NonNegativeInt, PositiveInt

from judge.common.errors import JudgeError
from judge.common.records import MustBe, checked
from judge.common.text import did_you_mean
from judge.sandbox.backend import Isolation

Seconds = Annotated[float, Field(ge=0.001, le=86_400)]
Percent = Annotated[float, Field(ge=0, le=100)]
NameOrFolder = Annotated[str, BeforeValidator(lambda name: os.fspath(name) if isinstance(name, os.PathLike) else name)]
Deadline = Annotated[
    Annotated[AwareDatetime, Field(strict=True)] | None,
    MustBe("a date and a time with its offset from UTC, as in 2027-02-01T23:59:00+01:00"),
]


@checked(JudgeError)
class Limits:
    call_seconds: Seconds = 0.1
    seconds_per_item: Annotated[float, Field(ge=0, le=60)] = 0.0004  # for each unit of a case's size
    load_seconds: Seconds = 5.0
    total_seconds: Seconds = 60.0
    idle_seconds: Seconds = 1.0
    memory_mb: Annotated[int, Field(ge=16, le=1 << 20)] = 512
    recursion: Annotated[int, Field(ge=100, le=10_000)] = 10_000  # the most that sys.setrecursionlimit can give
    output_kb: Annotated[int, Field(ge=0, le=1024)] = 8

    @property
    def waiting_seconds(self) -> float:
        """For all of a file's loading and sleeping together."""
        return max(2 * self.load_seconds, 10 * self.idle_seconds)

    def seconds_for(self, size: int, at_least: float = 0.0) -> float:
        return max(self.call_seconds, at_least) + self.seconds_per_item * size


@checked(JudgeError)
class Late:
    """What late work loses, in percent of its score."""

    percent: Percent = 0.0
    percent_per_day: Percent = 0.0  # for each day that has begun


@checked(JudgeError)
class Settings:
    problem: NameOrFolder = "gradient"
    points: dict[str, NonNegativeInt] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    allowed_imports: tuple[str, ...] = ()  # beyond the standard library and numpy
    isolation: Isolation = "landlock+seccomp"
    due: Deadline = None
    late: Late = field(default_factory=Late)
    # A homework of several, in place of `problem`: what each is worth, or None for its own points.
    problems: dict[NameOrFolder, PositiveInt | None] = field(default_factory=dict)

    @property
    def problem_names(self) -> list[str]:
        return list(self.problems) or [self.problem]

    def with_names(self, renamed: Callable[[str], str]) -> "Settings":
        """The same, for where the problems' folders lie elsewhere."""
        problems = {renamed(name): points for name, points in self.problems.items()}
        return replace(self, problem=renamed(self.problem), problems=problems)

    def goal_points(self, own: Mapping[str, int]) -> dict[str, int]:
        """What each goal is worth in this course, given the problem's `own` points."""
        if unknown := self.points.keys() - own.keys():
            name = min(unknown)
            raise JudgeError(f"points.{name}: no such goal{did_you_mean(name, own)}; choose from {', '.join(own)}")
        points = {**own, **self.points}
        if not any(points.values()):
            raise JudgeError("points: at least one goal must be worth points")
        return points
