"""What is asked for, by which a student's work is told from their other files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.starter import as_script
from judge.intake.fingerprints import fingerprint
from judge.intake.names import words


@dataclass(frozen=True)
class Wanted:
    problem: str
    functions: Sequence[str]
    starter: str
    folders: Sequence[Path] = ()  # of the problems

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words(" ".join([self.problem, *self.functions]))

    @cached_property
    def starter_print(self) -> str:
        return fingerprint(self.starter, 0)


def wanted_for(assignment: Assignment, functions: Sequence[str]) -> Wanted:
    return Wanted(assignment.name, functions, as_script(assignment), [folder.path for folder in assignment.folders])
