"""Run the checks, and decide which one each failure belongs to."""

import functools
import logging
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from judge.authoring import Case, Failure, Fault, Outcome, Verdict
from judge.course.suite import Suite, SuiteCheck
from judge.grading.forbidden import Inspection, Use
from judge.grading.retrying import COSTLY, attempt
from judge.grading.session import Session
from judge.intake.submission import Submission

_QUICK_SIZE = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checked:
    """A check that is in neither `failures` nor `blocked` passed."""

    failures: dict[str, Failure] = field(default_factory=dict)
    blocked: dict[str, tuple[str, ...]] = field(default_factory=dict)  # with the failed checks that it waits for
    keeps_state: bool = False  # whether a case failed only after others

    def causes(self, checks: Iterable[str]) -> tuple[str, ...]:
        """The failed checks that are among these, or that these wait for."""
        found = (cause for id in checks for cause in ((id,) if id in self.failures else self.blocked.get(id, ())))
        return tuple(dict.fromkeys(found))


def run_checks(suite: Suite, session: Session, counted: Collection[str], *, is_alone: bool = True) -> Checked:
    """`counted` are the checks that are worth points. The file `is_alone` if it answers no other problem."""
    checked, forbidden = Checked(), _forbidden(suite, session.submission, is_alone)
    beneath: dict[str, list[str]] = {}  # all that a check needs or builds on, also at second hand
    costly: set[str] = set()
    passed: list[Case] = []
    stale: list[Failure] = []
    stale_check = next((check.id for check in suite.checks.values() if check.takes_stale_state), None)
    calls_owed = sum(len(suite.checks[id].cases) for id in counted)
    for check in suite.checks.values():
        direct = [*check.needs, *check.builds_on]
        beneath[check.id] = list(dict.fromkeys(id for near in direct for id in [*beneath[near], near]))
        causes = checked.causes(beneath[check.id])
        if check.id in forbidden:
            checked.failures[check.id] = forbidden[check.id]
            continue
        if costly.intersection(beneath[check.id]) or checked.causes(check.needs):
            checked.blocked[check.id] = causes
            continue
        session.hush(check.hidden)
        failure = _run_check(check, session, passed, stale)
        _log.debug("check %s: %s", check.id, failure.verdict if failure else "passed")
        calls_owed = 0 if len(session.history) >= calls_owed else calls_owed
        if failure and failure.verdict in COSTLY:
            costly.add(check.id)
        if failure and causes:
            checked.blocked[check.id] = causes
        elif failure:
            checked.failures[check.id] = failure
    session.hush(False)
    stale.sort(key=lambda failure: failure.check not in counted)
    if stale_check and not (stale and stale[0].check in counted) and not checked.causes([stale_check]):
        stale[:0] = _outlast(calls_owed, passed, session)
    # State that is left over is one mistake, however many cases meet it.
    for failure in stale[:1]:
        can_move = not failure.check or (failure.check in counted and not suite.checks[failure.check].hidden)
        charged = stale_check if stale_check and can_move else failure.check
        if not checked.causes([charged]):
            checked.failures[charged] = replace(failure, check=charged)
    return replace(checked, keeps_state=bool(stale))


def _forbidden(suite: Suite, submission: Submission, is_alone: bool) -> dict[str, Failure]:
    """A check fails, without being run, if the code that it would run uses what is forbidden."""
    if not suite.forbid and not any(check.forbid for check in suite.checks.values()):
        return {}
    prints_count = suite.has_programs or any("stdout" in case.steps for case in suite.cases)
    inspection = Inspection(submission, dict(suite.provided), is_script=suite.has_programs, prints_count=prints_count)
    first_breach = functools.cache(inspection.first_breach)
    failures = {}
    for check in suite.checks.values():
        uses = {_use(case.names, case.steps, case.kind) for case in check.cases}
        breaches = [first_breach(use, suite.forbid, with_all_imports=is_alone) for use in uses]
        breaches += [first_breach(use, check.forbid, with_all_imports=False) for use in uses if check.forbid]
        if breach := min(filter(None, breaches), default=None):
            outcome = Outcome(fault=Fault.FORBIDDEN, text=breach.entry, line=breach.line)
            failures[check.id] = Failure(check.cases[0], 0, Verdict.FORBIDDEN, outcome, check=check.id)
    return failures


@functools.lru_cache(1000)
def _use(names: tuple[str, ...], steps: str, kind: str) -> Use:
    return Use(frozenset(names), frozenset(re.findall(r"\w+", steps)), is_run=kind == "stdio")


def _run_check(check: SuiteCheck, session: Session, passed: list[Case], stale: list[Failure]) -> Failure | None:
    for case in check.cases:
        failure = attempt(case, session)
        if not failure:
            passed += [] if check.hidden else [case]
        elif failure.earlier:
            stale.append(replace(failure, check=check.id))
        else:
            return replace(failure, check=check.id)
    return None


def _outlast(calls: int, passed: Sequence[Case], session: Session) -> list[Failure]:
    """Make as many calls on one loading as a correct file gets, so that another mistake cannot hide stale state."""
    for case in cycle(case for case in passed if case.size <= _QUICK_SIZE):
        if len(session.history) >= calls:
            break
        if failure := attempt(case, session, keep_output=False):
            return [failure] if failure.earlier else []
    return []
