"""Grade submissions on one problem."""

import functools
import logging
import math
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path

from judge.authoring import Case, Verdict
from judge.common.cache import cached
from judge.common.errors import JudgeError
from judge.common.text import one_line, visible
from judge.course.catalog import ProblemFolder, problem_faults
from judge.course.settings import Limits, Settings
from judge.course.suite import Suite, SuiteCheck, build_suite, with_authors_code
from judge.feedback.explaining import explain
from judge.feedback.hooks import Hooks, hooks_of
from judge.grader.oracle import Oracle
from judge.grading import retrying
from judge.grading.checking import Checked, run_checks
from judge.grading.report import Finding, Report
from judge.grading.scoring import score_goals
from judge.grading.session import Session
from judge.intake.submission import Submission
from judge.intake.work import as_submission, authors_work
from judge.sandbox.backend import Backend

_log = logging.getLogger(__name__)


@dataclass
class ProblemGrader:
    settings: Settings
    seed: int
    backend: Backend
    known_folder: ProblemFolder | None  # at least one of these two
    given_suite: Suite | None = None
    is_discreet: bool = False
    is_alone: bool = True  # whether the file answers no other problem
    is_for_author: bool = False
    _redrawn: dict[str, SuiteCheck] = field(default_factory=dict, init=False)

    @property
    def folder(self) -> ProblemFolder:
        assert self.known_folder
        return self.known_folder

    @functools.cached_property
    def suite(self) -> Suite:
        suite = self.given_suite or self._own_suite()
        return suite.with_checks(self._with_checkers) if self.known_folder and suite.has_checkers else suite

    def _own_suite(self) -> Suite:
        if not self.folder.is_built_in:  # it may import or read anything, so no key could tell when it changes
            return self.new_suite()
        # Another version of Hypothesis draws other cases, and environments share the cache.
        key = f"suite/{self.folder.digest}/{self.seed}/{metadata.version('hypothesis')}"
        return Suite.from_bytes(cached(key, lambda: self.new_suite().to_bytes()))

    def _with_checkers(self, check: SuiteCheck) -> SuiteCheck:
        has_any = any(case.judging.has_checker for case in check.cases)
        return with_authors_code(check, self.folder, self.seed) if has_any else check

    def new_suite(self) -> Suite:
        draft = build_suite(self.folder, self.seed)
        with closing(self._oracle(draft)) as oracle:
            return draft.with_checks(oracle.with_answers)

    @functools.cached_property
    def points(self) -> dict[str, int]:
        return self.settings.goal_points(self.suite.points)

    @functools.cached_property
    def counted(self) -> set[str]:
        """The checks that are worth points."""
        return {check.id for goal in self.suite.goals if self.points[goal.id] for check in goal.checks}

    @contextmanager
    def session(self, submission: Submission) -> Iterator[Session]:
        session = Session(self.backend, submission, self.suite, self.settings, self.is_discreet)
        runs_authors_code = self.known_folder and (self.suite.has_checkers or self.suite.has_metric)
        try:
            with problem_faults(self.folder.path) if runs_authors_code else nullcontext():
                yield session
        except BaseException:
            self.backend.close()  # a back end that was cut off in mid-sentence cannot go on
            raise
        finally:
            session.close()

    def vet_settings(self) -> None:
        """Raises JudgeError if a file that the problem knows to be correct would lose points."""
        if not self.known_folder:
            return
        if not self.folder.is_built_in:
            self._grade_known_solutions()
        elif self.settings.limits != Limits():  # under the defaults, `judge verify` has shown it
            cached(f"vetted/{self.folder.digest}/{self.seed}/{self.settings}", self._grade_known_solutions)

    def _grade_known_solutions(self) -> bytes:
        """Returns nothing, as the cache keeps it."""
        paths = [self.folder.solution, *(self.folder.path / path for path in self.folder.problem.also_correct)]
        for path in filter(os.path.isfile, paths):
            _log.debug("trying the settings on the problem's own %s", path.name)
            solution = self.own_file(path)
            if not (report := self.openly().grade(solution)).accepted:
                raise JudgeError(self._complaint(path.name, solution, report))
        return b""

    def _complaint(self, name: str, solution: Submission, report: Report) -> str:
        finding = report.findings[0]
        check = next(check for goal in report.goals for check in goal.checks if check.finding == 0)
        with self.session(solution) as session:
            place = next((case.code.place for case in self.suite.checks[check.id].cases if session.run(case)), "")
        is_a_limit = check.verdict in (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT, Verdict.RECURSION_LIMIT)
        lines = [
            f"nobody was graded, because the problem's own {name} scores {report.score} of {report.max_score} under "
            f"these settings. It fails the check {check.id!r}{f' ({place})' if place else ''}, and is told:",
            finding.message[-2000:],
            f"At {finding.where}: {finding.line_text}" if finding.line else "",
            "Raise the limit in judge.toml, or give the case a size= or seconds=." if is_a_limit else "",
        ]
        return "\n".join(filter(None, lines))

    def own_file(self, path: Path) -> Submission:
        return as_submission(authors_work(self.folder, path), path.stem)

    def openly(self) -> "ProblemGrader":
        """For the problem's author, from whom no check is hidden."""
        return replace(
            self, is_for_author=True, given_suite=self.suite.with_checks(lambda check: replace(check, hidden=False))
        )

    def grade(self, submission: Submission) -> Report:
        with self.session(submission) as session:
            checked = run_checks(self.suite, session, self.counted, is_alone=self.is_alone)
            cpu_seconds = round(session.seconds_in_calls, 5)
            _log.debug("the verdicts are fixed, after %.3f s of CPU time in calls", cpu_seconds)
            if session.is_discreet:
                session.hide_output_of_calls()
            findings, finding_of = self._explain(session, checked) if checked.failures else ((), {})
            goals = score_goals(self.suite, self.points, checked, finding_of)
            score, max_score = sum(goal.score for goal in goals), sum(self.points.values())
            metric = self._metric(session) if score == max_score else None
        cap = self.settings.limits.output_kb << 10
        return Report(
            problem=self.suite.problem,
            submission=one_line(submission.name),
            accepted=score == max_score,
            score=score,
            max_score=max_score,
            isolation=session.isolation or self._isolation(),
            goals=goals,
            findings=findings,
            notes=tuple(one_line(note, 400) for note in dict.fromkeys(retrying.notes(session))),
            output=visible(session.output[:cap].decode(errors="replace")),
            output_cut=len(session.output) > cap,
            cpu_seconds=cpu_seconds,
            metric=metric,
        )

    def _isolation(self) -> str:
        """For a file of which nothing was run."""
        with self.session(Submission("", "")) as session:
            session.load()
            return session.isolation

    def _explain(self, session: Session, checked: Checked) -> tuple[tuple[Finding, ...], dict[str, int]]:
        if not self.known_folder:
            return explain(Hooks(), self.suite, session, checked, self.counted)
        with (
            closing(self._oracle(self.suite)) as oracle,
            problem_faults(self.folder.path, "while explaining a failure: "),
        ):
            hooks = replace(hooks_of(self.folder.problem), simplest=functools.partial(self._simplest, oracle))
            return explain(hooks, self.suite, session, checked, self.counted)

    def _simplest(self, oracle: Oracle, check: str, failed: Case, fails: Callable[[Case], bool]) -> Case | None:
        cases = self.suite.checks[check].cases
        place = next(place for place, case in enumerate(cases) if case is failed)
        try:
            search = self._with_strategies(check).cases[place].code.search
        except JudgeError:  # another version of Hypothesis drew them, say. The score does not depend on this
            return None
        passed = {case.identity for case in cases[:place]}
        return oracle.simplest(search, lambda case: case.identity not in passed, fails)

    def _with_strategies(self, check: str) -> SuiteCheck:
        if check not in self._redrawn:
            self._redrawn[check] = with_authors_code(self.suite.checks[check], self.folder, self.seed)
        return self._redrawn[check]

    def _oracle(self, suite: Suite) -> Oracle:
        return Oracle(self.folder, suite, self.settings, self.backend)

    def _metric(self, session: Session) -> float | None:
        """Over the checks that count, all of which an accepted file has passed."""
        if not self.known_folder or not (metric := self.folder.problem.metric):
            return None
        cases = [case for id, check in self.suite.checks.items() if id in self.counted for case in check.cases]
        calls = [(args, (id(case), index)) for case in cases for index, args in enumerate(case.args)]
        try:
            numbers = [metric(args, session.answers[key]) for args, key in calls if key in session.answers]
            total = math.fsum(number for number in numbers if number is not None)
        except Exception as error:
            if self.is_for_author:
                error.add_note("That is in the problem's metric, which must return a number or None.")
                raise
            return None  # it bears on no score, so it must not withhold one
        return float(f"{total:.9g}") if math.isfinite(total) else None
