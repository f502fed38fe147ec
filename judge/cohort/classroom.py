"""All that a results folder knows of a class, opened for one run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from judge.cohort.attempts import Register
from judge.cohort.book import Book, read_book
from judge.cohort.folder import ResultsFolder, open_folder
from judge.cohort.records import Records
from judge.cohort.recovery import recover
from judge.common.errors import JudgeError
from judge.course.assignment import Assignment
from judge.course.settings import Settings


@dataclass(frozen=True)
class Classroom:
    assignment: Assignment
    settings: Settings
    points: Mapping[str, int]  # of each goal
    folder: ResultsFolder
    records: Records
    register: Register
    book: Book

    @property
    def full_marks(self) -> int:
        return sum(self.points.values())


@contextmanager
def open_classroom(out: Path, assignment: Assignment, keep_deadline: bool) -> Iterator[Classroom]:
    settings, points = assignment.settings, assignment.points
    with open_folder(out) as folder:
        records = Records(folder)
        known = {name for problems in records.problems for name in problems.split("+")}  # a homework can gain one
        # Two teachers' problems can both be in a folder called "problem".
        if records.problems and (known.isdisjoint(assignment.name.split("+")) or records.goals.isdisjoint(points)):
            raise JudgeError(
                f"{out} holds the results of another problem ({min(records.problems)}, with the goals "
                f"{', '.join(sorted(records.goals))}). Give --out another folder, or pass that --problem."
            )
        register, book = Register(folder), read_book(folder)
        recover(folder, records, register, book)
        settings = replace(settings, due=book.due, late=book.late) if keep_deadline else settings
        yield Classroom(assignment, settings, points, folder, records, register, book)
