"""What a student hands in one file for: a problem, or a homework of several."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.common.digests import digest
from judge.common.errors import JudgeError
from judge.common.text import did_you_mean
from judge.course.catalog import ProblemFolder, built_in_names, load_problem
from judge.course.settings import Settings


@dataclass(frozen=True)
class Part:
    folder: ProblemFolder
    settings: Settings  # for this problem alone, with every goal's points as they count in the whole
    prefix: str = ""  # of its goals' and checks' ids, in a homework


@dataclass(frozen=True)
class Assignment:
    settings: Settings
    parts: tuple[Part, ...]

    @property
    def folders(self) -> list[ProblemFolder]:
        return [part.folder for part in self.parts]

    @property
    def name(self) -> str:
        return "+".join(folder.name for folder in self.folders)

    @property
    def digest(self) -> str:
        return digest(folder.digest for folder in self.folders)

    @property
    def points(self) -> dict[str, int]:
        return {part.prefix + goal: points for part in self.parts for goal, points in part.settings.points.items()}

    def settings_with(self, name_of: Callable[[ProblemFolder], str]) -> Settings:
        """The same settings, for where the problems' folders go by other names."""
        if not self.settings.problems:
            return replace(self.settings, problem=name_of(self.folders[0]))
        worth = {name_of(part.folder): sum(part.settings.points.values()) for part in self.parts}
        return replace(self.settings, problems=dict(worth))


def load_assignment(settings: Settings) -> Assignment:
    if not settings.problems:
        folder = load_problem(settings.problem)
        return Assignment(
            settings, (Part(folder, replace(settings, points=settings.goal_points(folder.problem.points))),)
        )
    folders = [load_problem(name) for name in settings.problems]
    if twice := [name for name, count in Counter(folder.name for folder in folders).items() if count > 1]:
        raise JudgeError(f"two problems are named {twice[0]}; rename one folder")
    goals = [f"{folder.name}/{goal}" for folder in folders for goal in folder.problem.points]
    for name in settings.points.keys() - goals:
        raise JudgeError(f'points.{name}: no such goal{did_you_mean(name, goals)}; in a homework, write "{goals[0]}"')
    parts = []
    for folder, worth in zip(folders, settings.problems.values(), strict=True):
        prefix = f"{folder.name}/"
        alone = replace(settings, problem=str(folder.path), problems={}, points=_without(prefix, settings.points))
        points = alone.goal_points(folder.problem.points)
        parts.append(
            Part(folder, replace(alone, points=_scaled(points, worth, folder.name) if worth else points), prefix)
        )
    return Assignment(settings, tuple(parts))


def choose_problems(settings: Settings, names: Sequence[str]) -> Settings:
    """The settings for these problems only. Those of the course's homework keep their points."""
    worth = {_place(name): points for name, points in settings.problems.items()}
    chosen = {_place(name): worth.get(_place(name)) for name in names}
    if not names:
        return settings
    if len(chosen) == 1 and worth.keys().isdisjoint(chosen):
        return replace(settings, problem=names[0], problems={}, points={} if worth else settings.points)
    # Points that were set for a lone problem's goals stay with that problem.
    own = "" if worth else f"{Path(settings.problem).name}/"
    points = {goal if "/" in goal else own + goal: points for goal, points in settings.points.items()}
    left_out = {Path(name).name for name in worth or [settings.problem]} - {Path(name).name for name in chosen}
    kept = {goal: points for goal, points in points.items() if goal.partition("/")[0] not in left_out}
    return replace(settings, problem=Settings().problem, problems=chosen, points=kept)


def _place(name: str) -> str:
    """A name that is no folder stays as it is, for the error that will name it."""
    return name if name in built_in_names() or not Path(name).is_dir() else str(Path(name).resolve())


def _without(prefix: str, points: Mapping[str, int]) -> dict[str, int]:
    return {goal.removeprefix(prefix): worth for goal, worth in points.items() if goal.startswith(prefix)}


def _scaled(points: Mapping[str, int], worth: int, name: str) -> dict[str, int]:
    """Whole numbers in nearly the same proportions. No goal that counts is rounded away."""
    counted, total = [goal for goal in points if points[goal]], sum(points.values())
    if worth < len(counted):
        raise JudgeError(
            f"problems.{name} has {len(counted)} goals that count, so it must be worth at least that many points"
        )
    scaled = {goal: max(goal in counted, own * worth // total) for goal, own in points.items()}

    def shortfall(goal: str) -> int:
        return points[goal] * worth - scaled[goal] * total

    while sum(scaled.values()) < worth:
        scaled[max(counted, key=shortfall)] += 1
    while sum(scaled.values()) > worth:
        scaled[min((goal for goal in counted if scaled[goal] > 1), key=shortfall)] -= 1
    return {goal: int(worth) for goal, worth in scaled.items()}
