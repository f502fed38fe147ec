"""Run the checks, and decide which one each failure belongs to."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from judge.authoring import Case, Failure
from judge.course.suite import Suite, SuiteCheck
from judge.grading.retrying import COSTLY, attempt
from judge.grading.session import Session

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


def run_checks(suite: Suite, session: Session, counted: Collection[str]) -> Checked:
    """`counted` are the checks that are worth points."""
    checked = Checked()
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
        if costly.intersection(beneath[check.id]) or checked.causes(check.needs):
            checked.blocked[check.id] = causes
            continue
        failure = _run_check(check, session, passed, stale)
        _log.debug("check %s: %s", check.id, failure.verdict if failure else "passed")
        calls_owed = 0 if len(session.history) >= calls_owed else calls_owed
        if failure and failure.verdict in COSTLY:
            costly.add(check.id)
        if failure and causes:
            checked.blocked[check.id] = causes
        elif failure:
            checked.failures[check.id] = failure
    stale.sort(key=lambda failure: failure.check not in counted)
    if stale_check and not (stale and stale[0].check in counted) and not checked.causes([stale_check]):
        stale[:0] = _outlast(calls_owed, passed, session)
    # State that is left over is one mistake, however many cases meet it.
    for failure in stale[:1]:
        charged = stale_check if stale_check and failure.check in ("", *counted) else failure.check
        if not checked.causes([charged]):
            checked.failures[charged] = replace(failure, check=charged)
    return replace(checked, keeps_state=bool(stale))


def _run_check(check: SuiteCheck, session: Session, passed: list[Case], stale: list[Failure]) -> Failure | None:
    for case in check.cases:
        failure = attempt(case, session)
        if not failure:
            passed.append(case)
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
