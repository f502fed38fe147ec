"""The Python API: `Grader` and `grade`."""

import functools
import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from judge.common.errors import JudgeError
from judge.course.assignment import Assignment, choose_problems, load_assignment
from judge.course.seeds import default_seed
from judge.course.settings import Settings
from judge.course.suite import Suite
from judge.grader.merging import merged
from judge.grader.one_problem import ProblemGrader
from judge.grading.report import Report
from judge.intake.handed_in import is_several_files, read_work
from judge.intake.reading import read_submission
from judge.intake.submission import Submission
from judge.intake.wanted import Wanted, wanted_for
from judge.sandbox import packages
from judge.sandbox.backend import Backend, Imports
from judge.sandbox.choosing import backend_for

_log = logging.getLogger(__name__)


class Grader:
    """Grades any number of submissions on the same cases, from one thread. Close it, or use it in a `with`."""

    def __init__(
        self,
        settings: Settings | None = None,
        seed: int | None = None,
        *,
        assignment: Assignment | None = None,
        suite: Suite | None = None,
        suites: Sequence[Suite] = (),
        backend: Backend | None = None,
        vet: bool = True,
        resubmissions: bool = False,
    ) -> None:
        """The problem, its cases and the back end come from the settings, unless they are given.

        `suites` are those of the settings' problems, made elsewhere from the same seed. A lone `suite` needs no
        problem at all: it gives the same scores, with none of the problem's own hints, and no vetting.
        With `vet`, nobody is graded under settings that the problem's own solution fails.
        Where students can make `resubmissions`, a report shows nothing that a file did on cases which it does not show.
        """
        self.settings = settings or Settings()
        self.seed = default_seed() if seed is None else seed
        self.backend = backend or backend_for(self.settings.isolation)
        packages.locate(self.settings.allowed_imports)  # a name that cannot be allowed is refused at once
        self._assignment, self._suites = assignment, [suite] if suite else suites
        self._has_problem = bool(assignment or not suite)
        self._must_vet = vet
        self._is_discreet = resubmissions

    # These wait until they are needed, so that the back end can get ready in the meantime.
    @functools.cached_property
    def assignment(self) -> Assignment:
        return self._assignment or load_assignment(self.settings)

    @functools.cached_property
    def parts(self) -> list[ProblemGrader]:
        if not self._has_problem:
            return [ProblemGrader(self.settings, self.seed, self.backend, None, self._suites[0], self._is_discreet)]
        parts, suites = self.assignment.parts, {suite.problem: suite for suite in self._suites}
        return [
            ProblemGrader(
                part.settings,
                self.seed,
                self.backend,
                part.folder,
                suites.get(part.folder.name),
                self._is_discreet,
                len(parts) == 1,
            )
            for part in parts
        ]

    @property
    def suite(self) -> Suite:
        if len(self.parts) > 1:
            raise JudgeError("a homework has a suite for each of its parts")
        return self.parts[0].suite

    @functools.cached_property
    def wanted(self) -> Wanted:
        """What tells a student's work from their other files."""
        names = [name for part in self.parts for name in part.suite.functions]
        if not self._has_problem:
            return Wanted(self.suite.problem, names, "")
        return wanted_for(self.assignment, names)

    def grade(self, submission: Submission | str | os.PathLike[str]) -> Report:
        """Of a file, or of a folder or an archive that holds one student's work."""
        if not isinstance(submission, Submission):
            submission = self.read(submission)
        self.backend.prepare(Imports(self.settings.allowed_imports, submission.code))
        self.vet_settings()
        reports = [part.grade(submission) for part in self.parts]
        report = merged(reports) if self._has_problem and self.assignment.parts[0].prefix else reports[0]
        _log.debug("scored %d of %d", report.score, report.max_score)
        return report

    def read(self, path: str | os.PathLike[str]) -> Submission:
        submission = read_work(Path(path), self.wanted) if is_several_files(Path(path)) else read_submission(path)
        _log.debug("read %d lines of code", submission.code.count("\n") + 1)
        return submission

    def vet_settings(self) -> None:
        """Raises JudgeError if a file that a problem knows to be correct would lose points."""
        if self._must_vet:
            if len(self.parts) > 1:
                self._require_distinct_names()
            for part in self.parts:
                part.vet_settings()
        self._must_vet = False

    def solution_seconds(self) -> float:
        """The CPU time of the problems' own solutions, or 0 if one has none."""
        if not all(part.folder.solution.is_file() for part in self.parts):
            return 0.0
        return sum(part.grade(part.own_file(part.folder.solution)).cpu_seconds for part in self.parts)

    def _require_distinct_names(self) -> None:
        if len(programs := [part.suite.problem for part in self.parts if part.suite.has_programs]) > 1:
            raise JudgeError(f"the problems {' and '.join(programs)} each ask for a program, and one file is only one")
        for name, count in Counter(self.wanted.functions).items():
            if count > 1:
                sharing = " and ".join(part.suite.problem for part in self.parts if name in part.suite.functions)
                raise JudgeError(f"the problems {sharing} each ask for {name}, so one file cannot answer them all")

    def close(self) -> None:
        self.backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def grade(
    path: str | os.PathLike[str],
    *,
    problem: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    settings: Settings | None = None,
) -> Report:
    """Grade one student's work, as `judge run` does. Raises JudgeError if no grade can be given."""
    with Grader(choose_problems(settings or Settings(), [os.fspath(problem)] if problem else []), seed) as grader:
        return grader.grade(path)
