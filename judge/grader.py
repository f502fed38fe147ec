"""The Python API: everything that grades a file goes through a Grader."""

import functools
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from judge.common.cache import cached
from judge.common.errors import JudgeError
from judge.common.text import one_line, visible
from judge.course.catalog import ProblemFolder, load_problem, problem_faults
from judge.course.seeds import default_seed
from judge.course.settings import Limits, Settings
from judge.course.suite import Suite, suite_for
from judge.feedback.explaining import explain
from judge.feedback.hooks import Hooks, hooks_of
from judge.grading import retrying
from judge.grading.checking import Checked, run_checks
from judge.grading.report import Finding, Report
from judge.grading.scoring import score_goals
from judge.grading.session import Session
from judge.intake.reading import read_submission
from judge.intake.submission import Submission
from judge.sandbox.backend import Backend
from judge.sandbox.choosing import backend_for

_log = logging.getLogger(__name__)


class Grader:
    """Grades any number of submissions on one suite, from one thread. Close it, or use it in a `with`."""

    def __init__(
        self,
        settings: Settings | None = None,
        seed: int | None = None,
        *,
        folder: ProblemFolder | None = None,
        suite: Suite | None = None,
        backend: Backend | None = None,
        vet: bool = True,
        resubmissions: bool = False,
    ) -> None:
        """`folder`, `suite` and `backend` come from the settings, unless they are given.

        A `suite` with no `folder` gives the same scores, without the problem's own hints.
        With `vet`, nobody is graded under settings that the problem's own solution fails.
        Where students can make `resubmissions`, a report shows nothing that a file did on cases which it does not show.
        """
        self.settings = settings or Settings()
        self.seed = default_seed() if seed is None else seed
        self.backend = backend or backend_for(self.settings.isolation, self.settings.allowed_imports)
        self._folder, self._suite = folder, suite
        self._has_problem = bool(folder or not suite)
        self._must_vet = vet and self._has_problem
        self._is_discreet = resubmissions

    # These wait until they are needed, so that the back end can get ready in the meantime.
    @functools.cached_property
    def folder(self) -> ProblemFolder:
        return self._folder or load_problem(self.settings.problem)

    @functools.cached_property
    def suite(self) -> Suite:
        return self._suite or suite_for(self.folder, self.seed)

    @functools.cached_property
    def points(self) -> dict[str, int]:
        return self.settings.goal_points(self.suite.points)

    @functools.cached_property
    def counted(self) -> set[str]:
        """The checks that are worth points."""
        return {check.id for goal in self.suite.goals if self.points[goal.id] for check in goal.checks}

    @contextmanager
    def session(self, submission: Submission) -> Iterator[Session]:
        session = Session(self.backend, submission, self.suite, self.settings.limits, self._is_discreet)
        try:
            yield session
        except BaseException:
            self.close()  # a back end that was cut off in mid-sentence cannot be used again
            raise
        finally:
            session.close()

    def grade(self, submission: Submission | str | os.PathLike[str]) -> Report:
        if not isinstance(submission, Submission):
            submission = read_submission(submission)
        self.backend.prepare(submission.code)
        self.vet_settings()
        return self._grade(submission)

    def vet_settings(self) -> None:
        """Raises JudgeError if a file that the problem knows to be correct would lose points."""
        if self._must_vet and not self.folder.is_built_in:
            self._grade_known_solutions()
        elif self._must_vet and self.settings.limits != Limits():  # under the defaults, `judge verify` has shown it
            cached(f"vetted/{self.folder.digest}/{self.seed}/{self.settings}", self._grade_known_solutions)
        self._must_vet = False

    def _grade_known_solutions(self) -> bytes:
        """Returns nothing, as the cache keeps it."""
        paths = [self.folder.solution, *(self.folder.path / path for path in self.folder.problem.also_correct)]
        for path in filter(os.path.isfile, paths):
            _log.debug("trying the settings on the problem's own %s", path.name)
            report = self._grade(read_submission(path))
            if not report.accepted:
                facts = one_line(report.findings[0].message.rpartition("\n")[2], 300)
                raise JudgeError(
                    f"nobody was graded, because the problem's own {path.name} scores {report.score} of "
                    f'{report.max_score} under these settings, and is told: "{facts}" '
                    "Raise the limit in judge.toml, or mend the problem with `judge verify`."
                )
        return b""

    def _grade(self, submission: Submission) -> Report:
        with self.session(submission) as session:
            checked = run_checks(self.suite, session, self.counted)
            cpu_seconds = round(session.seconds_in_calls, 5)
            if session.is_discreet:
                session.hide_output_of_calls()
            findings, finding_of = self._explain(session, checked) if checked.failures else ((), {})
        goals = score_goals(self.suite, self.points, checked, finding_of)
        score, max_score = sum(goal.score for goal in goals), sum(self.points.values())
        _log.debug("scored %d of %d, with %.3f s of CPU time in calls", score, max_score, cpu_seconds)
        cap = self.settings.limits.output_kb << 10
        return Report(
            problem=self.suite.problem,
            submission=one_line(submission.name),
            accepted=score == max_score,
            score=score,
            max_score=max_score,
            isolation=session.isolation,
            goals=goals,
            findings=findings,
            notes=tuple(one_line(note, 400) for note in retrying.notes(session)),
            output=visible(session.output[:cap].decode(errors="replace")),
            output_cut=len(session.output) > cap,
            cpu_seconds=cpu_seconds,
        )

    def _explain(self, session: Session, checked: Checked) -> tuple[tuple[Finding, ...], dict[str, int]]:
        if not self._has_problem:
            return explain(Hooks(), self.suite, session, checked, self.counted)
        with problem_faults(self.folder.path, "while explaining a failure: "):
            return explain(hooks_of(self.folder.problem), self.suite, session, checked, self.counted)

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
    """Grade one file, as `judge run` does. Raises JudgeError if no grade can be given."""
    settings = settings or Settings()
    with Grader(replace(settings, problem=os.fspath(problem or settings.problem)), seed) as grader:
        return grader.grade(path)
