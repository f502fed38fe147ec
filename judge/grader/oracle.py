"""The problem's own solution, asked for the answers that its cases leave open.

It runs in the sandbox as a submission does, in a process that no student's code ever shares.
"""

import functools
from collections.abc import Callable
from dataclasses import replace

from judge.authoring import Case, Failure, Verdict
from judge.authoring.cases import Search
from judge.common.errors import JudgeError
from judge.course.catalog import ProblemFolder
from judge.course.settings import Settings
from judge.course.suite import Suite, SuiteCheck
from judge.feedback import messages
from judge.feedback.hooks import Hooks
from judge.feedback.loading import load_trouble, why_undefined
from judge.grading.faults import MEANINGS
from judge.grading.session import Session
from judge.intake.work import as_submission, authors_work
from judge.sandbox.backend import Backend

_ADVICE = {
    Verdict.TIME_LIMIT: " Give the case a size= or seconds=, or raise the limit in judge.toml.",
    Verdict.RUNTIME_ERROR: " If it should raise, say so with raises=.",
}


class Oracle:
    def __init__(self, folder: ProblemFolder, suite: Suite, settings: Settings, backend: Backend) -> None:
        self._folder = folder
        self._suite, self._settings, self._backend = suite, settings, backend

    @functools.cached_property
    def _session(self) -> Session:
        solution = as_submission(authors_work(self._folder, self._folder.solution), "solution")
        return Session(self._backend, solution, self._suite, self._settings, is_discreet=False)

    def close(self) -> None:
        if "_session" in vars(self):
            self._session.close()

    def with_answers(self, check: SuiteCheck) -> SuiteCheck:
        return replace(
            check, cases=tuple(self._answered(case, f"in the cases of check {check.id!r}") for case in check.cases)
        )

    def simplest(self, search: Search, is_new: Callable[[Case], bool], fails: Callable[[Case], bool]) -> Case | None:
        """A case counts only if the solution passes it, so that no counterexample is the problem's own fault."""

        def is_counterexample(case: Case) -> bool:
            try:
                if not is_new(case) or not fails(answered := self._answered(case, "")):
                    return False
                return not self._folder.solution.is_file() or not self._session.run(answered)
            except Exception:  # the solution or a checker broke on a case outside the suite, which is simply not used
                return False

        return search(is_counterexample)

    def _answered(self, case: Case, context: str) -> Case:
        if case.packed_answers or (case.judging.has_checker and not self._folder.solution.is_file()):
            return case
        self._session.allow_seconds(self._session.limits.total_seconds)
        outcome = self._session.call(case)
        if outcome.fault:
            raise JudgeError(self._trouble(Failure(case, 0, MEANINGS[outcome.fault].verdict, outcome), context))
        try:
            return replace(case.with_answers([outcome.answer]), prompted=outcome.prompted or "")
        except TypeError as error:
            raise JudgeError(f"{case.code.place}: {context}: from {self._folder.solution.name}, {error}") from None

    def _trouble(self, failure: Failure, context: str) -> str:
        session, case, line = self._session, failure.case, failure.outcome.line
        if failure.verdict is Verdict.LOAD_ERROR:
            _, facts, line = load_trouble(failure.outcome, session)
        else:
            facts = f"{messages.facts(failure, Hooks(), session.limits)} {why_undefined(failure.outcome, session)}"
            facts = facts.rstrip() + _ADVICE.get(failure.verdict, "")
        place = self._place_of_line(line) if line else self._place_of_step(failure) or case.code.place
        return f"{place}: {context}: {self._folder.solution.name} gives no answer. A student would be told:\n{facts}"

    def _place_of_line(self, line: int) -> str:
        where = self._session.submission.where(line)
        return f"{self._folder.solution}, {where}" if where.startswith("line") else f"{self._folder.path}/{where}"

    def _place_of_step(self, failure: Failure) -> str:
        """Where the scenario's line is written, if it stands in problem.py just as it was sent."""
        if not failure.outcome.step or not (self._folder.path / "problem.py").is_file():
            return ""
        step = _squeezed(failure.case.steps.split("\n")[failure.outcome.step - 1])
        lines = [_squeezed(line.partition("  #")[0]) for line in self._folder.read("problem.py").split("\n")]
        return f"{self._folder.path / 'problem.py'}, line {lines.index(step) + 1}" if lines.count(step) == 1 else ""


def _squeezed(line: str) -> str:
    """Without what unparsing may have changed."""
    return "".join(letter for letter in line if letter not in " \t()'\"")
