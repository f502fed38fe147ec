"""The Python API: everything that grades a file goes through a Grader."""

import functools
import marshal
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from judge.common.cache import cached, default_seed
from judge.common.errors import JudgeError
from judge.common.text import one_line, visible
from judge.course.catalog import ProblemFolder, Suite, cached_suite, load_problem, problem_faults
from judge.course.settings import Limits, Settings
from judge.grading import retrying
from judge.grading.checking import run_checks
from judge.grading.report import Finding, Report
from judge.grading.scoring import goal_points, score_goals
from judge.grading.session import Session
from judge.intake.submission import Submission, read_submission
from judge.sandbox.forkserver import Sandbox


class Grader:
    """Grades any number of submissions on one suite, from one thread. Close it, or use it in a `with`."""

    def __init__(
        self,
        settings: Settings | None = None,
        seed: int | None = None,
        *,
        folder: ProblemFolder | None = None,
        vet: bool = True,
        resubmissions: bool = False,
    ) -> None:
        """With `vet`, nobody is graded under settings that the problem's own solution fails.

        Where students can make `resubmissions`, a report shows nothing that a file did on cases which it does not show.
        """
        self.settings = settings or Settings()
        self.seed = default_seed() if seed is None else seed
        self.sandbox = Sandbox(self.settings.isolation, ("numpy", *self.settings.allowed_imports))
        self._folder = folder
        self._must_vet = vet
        self._is_discreet = resubmissions

    # These wait until they are needed, so that a fork server can boot in the meantime.
    @functools.cached_property
    def folder(self) -> ProblemFolder:
        return self._folder or load_problem(self.settings.problem)

    @functools.cached_property
    def points(self) -> dict[str, int]:
        return goal_points(self.folder.problem, self.settings.points)

    @functools.cached_property
    def counted(self) -> set[str]:
        """The checks that are worth points."""
        return {check.id for goal in self.folder.problem.goals if self.points[goal.id] for check in goal.checks}

    @functools.cached_property
    def suite(self) -> Suite:
        return cached_suite(self.folder, self.seed)

    @functools.cached_property
    def functions(self) -> list[str]:
        return sorted({case.function for cases in self.suite.values() for case in cases})

    @functools.cached_property
    def _helpers(self) -> bytes:
        path = self.folder.problem.helpers
        with problem_faults(self.folder.path):
            return marshal.dumps(compile(self.folder.read(path) if path else "", "helpers.py", "exec"))

    @contextmanager
    def session(self, submission: Submission) -> Iterator[Session]:
        server = self.sandbox.server_for(submission.code)
        session = Session(server, submission, self._helpers, self.functions, self.settings.limits, self._is_discreet)
        try:
            yield session
        except BaseException:
            self.close()  # a server that was cut off in mid-sentence cannot be used again
            raise
        finally:
            session.close()

    def grade(self, submission: Submission | str | os.PathLike[str]) -> Report:
        if not isinstance(submission, Submission):
            submission = read_submission(submission)
        self.sandbox.server_for(submission.code)  # it boots while the problem is loaded
        self.vet_settings()
        return self._grade(submission)

    def vet_settings(self) -> None:
        """Raises JudgeError if a file that the problem knows to be correct would lose points."""
        folder, limits = self.folder, self.settings.limits
        if self._must_vet and not folder.is_built_in:
            self._grade_known_solutions()
        elif self._must_vet and limits != Limits():  # under the defaults, `judge verify` has shown it
            cached(f"vetted/{folder.digest}/{self.seed}/{self.settings}", self._grade_known_solutions)
        self._must_vet = False

    def _grade_known_solutions(self) -> None:
        paths = [self.folder.solution, *(self.folder.path / path for path in self.folder.problem.also_correct)]
        for path in filter(os.path.isfile, paths):
            report = self._grade(read_submission(path))
            if not report.accepted:
                facts = one_line(report.findings[0].message.rpartition("\n")[2], 300)
                raise JudgeError(
                    f"nobody was graded, because the problem's own {path.name} scores {report.score} of "
                    f'{report.max_score} under these settings, and is told: "{facts}" '
                    "Raise the limit in judge.toml, or mend the problem with `judge verify`."
                )

    def _grade(self, submission: Submission) -> Report:
        with self.session(submission) as session:
            problem, points = self.folder.problem, self.points
            checked = run_checks(problem, self.suite, session, self.counted)
            cpu_seconds = round(session.seconds_in_calls, 5)
            if session.is_discreet:
                session.hide_output_of_calls()
            findings: tuple[Finding, ...] = ()
            finding_of: dict[str, int] = {}
            if checked.failures:
                from judge.feedback.explaining import explain

                with problem_faults(self.folder.path, "while explaining a failure: "):
                    findings, finding_of = explain(problem, self.suite, session, checked, self.counted)
            isolation = session.isolation
        goals = score_goals(problem, points, checked, finding_of)
        score, max_score = sum(goal.score for goal in goals), sum(points.values())
        cap = self.settings.limits.output_kb << 10
        return Report(
            problem=self.folder.name,
            submission=one_line(submission.name),
            accepted=score == max_score,
            score=score,
            max_score=max_score,
            isolation=isolation,
            goals=goals,
            findings=findings,
            notes=tuple(one_line(note, 400) for note in retrying.notes(session)),
            output=visible(session.output[:cap].decode(errors="replace")),
            output_cut=len(session.output) > cap,
            cpu_seconds=cpu_seconds,
        )

    def close(self) -> None:
        self.sandbox.close()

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
