"""A course's choices, as `judge.toml` gives them."""

import dataclasses
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

from judge.common.errors import JudgeError

T = TypeVar("T")
_MAX_TOML_BYTES = 1 << 20
_DUE = "due must have a date, a time and its offset from UTC, as in 2027-02-01T23:59:00+01:00"
STRICT = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class Limits:
    __pydantic_config__ = STRICT

    call_seconds: float = 0.1
    seconds_per_item: float = 0.0004  # for each unit of a case's size: a tuple, in the gradient problem
    load_seconds: float = 5.0
    total_seconds: float = 60.0
    idle_seconds: float = 1.0
    memory_mb: int = 512
    recursion: int = 10_000  # the most that sys.setrecursionlimit can give
    output_kb: int = 8

    def __post_init__(self) -> None:
        ranges = {"seconds_per_item": (0, 60), "memory_mb": (16, 1 << 20), "recursion": (100, 10_000)}
        for name, amount in vars(self).items():
            least, most = ranges.get(name, (0, 1024) if name == "output_kb" else (0.001, 86_400))
            if not least <= amount <= most:
                raise JudgeError(f"limits.{name} must be between {least:,} and {most:,}, not {amount}")

    @property
    def waiting_seconds(self) -> float:
        """For all of a file's loading and sleeping together."""
        return max(2 * self.load_seconds, 10 * self.idle_seconds)

    def seconds_for(self, size: int) -> float:
        return self.call_seconds + self.seconds_per_item * size


@dataclass(frozen=True)
class Late:
    """What late work loses, in percent of its score."""

    __pydantic_config__ = STRICT

    percent: float = 0.0
    percent_per_day: float = 0.0  # for each day that has begun

    def __post_init__(self) -> None:
        for name, amount in vars(self).items():
            if not 0 <= amount <= 100:
                raise JudgeError(f"late.{name} must be between 0 and 100, not {amount:g}")


@dataclass(frozen=True)
class Settings:
    __pydantic_config__ = STRICT

    problem: str = "gradient"
    points: dict[str, int] = field(default_factory=dict)
    limits: Limits = Limits()
    allowed_imports: tuple[str, ...] = ()  # beyond the standard library and numpy
    isolation: Literal["landlock+seccomp", "seccomp", "none"] = "landlock+seccomp"
    due: datetime | None = None
    late: Late = Late()

    def __post_init__(self) -> None:
        if self.due and not self.due.tzinfo:
            raise JudgeError(_DUE)
        for goal, points in self.points.items():
            if points < 0:
                raise JudgeError(f"points.{goal} must not be negative")


def read_settings(path: str | os.PathLike[str]) -> Settings:
    from judge.course.catalog import built_in_names

    settings = read_toml(Path(path), Settings)
    # A file that came with someone's work must not be able to turn the sandbox off.
    if settings.isolation == "none":
        raise JudgeError(f"{path}: isolation can be turned off only on the command line, with --no-sandbox")
    if settings.problem in built_in_names():
        return settings
    return dataclasses.replace(settings, problem=str(Path(path).parent.absolute() / settings.problem))


def read_toml(path: Path, record: type[T]) -> T:
    import tomllib

    from pydantic import TypeAdapter, ValidationError

    try:
        with open(path, "rb") as file:
            text = file.read(_MAX_TOML_BYTES + 1)
        if len(text) > _MAX_TOML_BYTES:
            raise JudgeError(f"it is larger than the limit of {_MAX_TOML_BYTES >> 20} MB")
        data = tomllib.loads(text.decode("utf-8-sig", errors="replace"))
        # Through JSON, where strict mode takes tables and arrays but refuses true or "5" for a number.
        return TypeAdapter(record).validate_json(json.dumps(data, default=str), strict=True)
    except OSError as error:
        raise JudgeError(f"{path}: {error.strerror}") from None
    except ValidationError as error:
        raise JudgeError(f"{path}: {'; '.join(map(_complaint, error.errors()))}") from None
    except RecursionError:
        raise JudgeError(f"{path}: its brackets nest too deeply") from None
    except (ValueError, JudgeError) as error:
        raise JudgeError(f"{path}: {error}") from None


def _complaint(error: Any) -> str:
    *table, key = map(str, error["loc"] or [""])
    if (table, key) == ([], "due"):
        return _DUE
    if error["type"] != "unexpected_keyword_argument":
        return f"{'.'.join([*table, key])}: {error['msg'].lower()}"
    known = [item.name for record in (Settings, Limits, Late) for item in dataclasses.fields(record)]
    return f"{'.'.join([*table, key])} is not a known setting here{did_you_mean(key, set(known) - {key})}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    import difflib

    close = difflib.get_close_matches(word.lower(), sorted(choices), 1)
    return f" (did you mean {close[0]}?)" if close else ""


def as_toml(settings: Settings) -> str:
    """All that a score depends on. Lateness bears only on the final mark, and is left out."""

    def lines(table: dict[str, Any]) -> list[str]:
        return [f"{json.dumps(key)} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]

    top = dataclasses.asdict(settings)
    del top["due"], top["late"]
    points, limits = top.pop("points"), top.pop("limits")
    return "\n".join([*lines(top), "", "[points]", *lines(points), "", "[limits]", *lines(limits), ""])
