"""The stored grades. `results.jsonl` is their journal: each is appended as it arrives.

A finished run leaves in it one line for each student, that of the attempt which counts. The rest move to `.judge/`.
"""

import contextlib
import json
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Self

from pydantic import Field, TypeAdapter, model_validator

from judge.cohort import journal
from judge.cohort.folder import ResultsFolder
from judge.common.errors import JudgeError
from judge.common.files import replacing
from judge.grading.report import SCHEMA, Report

UNKEPT = "unkept"  # in place of the digest of work that the folder has no copy of
Place = tuple[str, str]  # a student, and the digest of their work


@dataclass(frozen=True, kw_only=True)
class Record(Report):
    schema: Annotated[int, Field(ge=SCHEMA, le=SCHEMA)] = SCHEMA
    name: str
    late: bool
    file: str
    key: str  # a digest of all that the grade depends on
    fingerprint: str
    work: str = UNKEPT
    attempt: int = 0
    mark: int | float | None = None
    mark_reasons: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        totals = sum(goal.score for goal in self.goals), sum(goal.max_score for goal in self.goals)
        if totals != (self.score, self.max_score) or not 0 <= self.score <= self.max_score > 0:
            raise ValueError("the scores do not add up")
        if not {check.finding for goal in self.goals for check in goal.checks} <= {None, *range(len(self.findings))}:
            raise ValueError("a check refers to a finding that is not there")
        return self


@dataclass(frozen=True, slots=True)
class Grade:
    """What is kept in memory of a record."""

    key: str
    score: int
    max_score: int
    path: Path
    offset: int

    def line(self) -> bytes:
        return journal.line_at(self.path, self.offset)

    def record(self) -> Record:
        return _RECORD.validate_json(self.line())


_RECORD = TypeAdapter(Record)


class Records:
    def __init__(self, folder: ResultsFolder) -> None:
        self.grades: dict[Place, Grade] = {}
        self.problems: set[str] = set()
        self.goals: set[str] = set()
        self.marks_before: dict[str, float | None] = {}  # as of the last run that finished
        self._journal, self._earlier = folder.path / "results.jsonl", folder.private / "earlier.jsonl"
        self._absent = folder.path / "absent.jsonl"  # where version 0.1.0 moved those who had left the input
        for path in (self._absent, self._earlier, self._journal):
            for offset, line in journal.lines_of(path):
                if record := _sound(line, path):
                    self._index(record, path, offset)
                    if path != self._earlier:
                        self.marks_before.setdefault(
                            record.submission, record.mark if record.mark_reasons else record.score
                        )

    def _index(self, record: Record, path: Path, offset: int) -> None:
        self.grades[record.submission, record.work] = Grade(record.key, record.score, record.max_score, path, offset)
        self.problems.add(record.problem)
        self.goals.update(goal.id for goal in record.goals)

    def append(self, record: Record) -> None:
        self._index(record, self._journal, journal.append(self._journal, record.to_json()))

    @contextlib.contextmanager
    def rewriting(self, counted: Collection[Place]) -> Iterator[IO[bytes]]:
        """The new journal. At every moment each grade is in one of the files."""
        for place, grade in self.grades.items():
            if place not in counted and grade.path != self._earlier:
                journal.append(self._earlier, grade.line().decode().rstrip())
        with replacing(self._journal, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        self._absent.unlink(missing_ok=True)


def _sound(line: bytes, path: Path) -> Record | None:
    """A damaged grade is simply made again."""
    with contextlib.suppress(ValueError):
        return _RECORD.validate_json(line)
    with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
        if (schema := json.loads(line)["schema"]) > SCHEMA:
            raise JudgeError(f"{path}: schema {schema!r} needs a newer judge")
    return None
