"""Reduce a failing case until it is easy to check by hand.

The problem supplies the steps, through a strategy or a hook, so its preconditions still hold. Each accepted step fails
in the same way. The budget counts calls, so the result is repeatable, but it may not be the smallest.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from judge.authoring import Case, Failure, Verdict
from judge.authoring.cases import Search
from judge.grading.faults import OUT_OF_TIME
from judge.grading.retrying import COSTLY
from judge.grading.session import Session

_BUDGET = 400  # calls, where a large case counts as several
_SIZE_OF_A_CALL = 250
_GENERATED_BUDGET, _BYTES_OF_A_CALL, _COSTLY_CALL = 3000, 5000, 150
_SHALLOW_SIZE = 50
_EARLIER_CASES_TRIED = 6


def same_way(one: Failure, other: Failure) -> bool:
    def way(failure: Failure) -> tuple[object, ...]:
        return (
            failure.verdict,
            failure.outcome.fault,
            failure.outcome.type,
            failure.mismatch and failure.mismatch.kind,
        )

    return way(one) == way(other)


def shrink(
    failure: Failure, simpler: Callable[[Case], Iterable[Case]], run: Callable[[Case], Failure | None]
) -> Failure:
    if not _worth_shrinking(failure):
        return failure
    best, budget = failure, _BUDGET
    candidates = iter(simpler(failure.case))
    while budget > 0 and (case := next(candidates, None)):
        budget -= 1 + case.size // _SIZE_OF_A_CALL
        smaller = run(case)
        if smaller and same_way(smaller, failure):
            best, candidates = replace(smaller, check=failure.check), iter(simpler(case))
        elif smaller and smaller.outcome.fault in OUT_OF_TIME:
            break
    return best


def shrink_generated(failure: Failure, search: Search, run: Callable[[Case], Failure | None]) -> Failure:
    if not _worth_shrinking(failure):
        return failure
    failing: dict[object, Failure | None] = {}
    budget = _GENERATED_BUDGET

    def fails_alike(case: Case) -> bool:
        nonlocal budget
        if (key := case.identity) not in failing and budget > 0:
            found = run(case)
            budget -= _COSTLY_CALL if found and found.verdict in COSTLY else 1 + len(case.payload) // _BYTES_OF_A_CALL
            failing[key] = found if found and same_way(found, failure) else None
        return bool(failing.get(key))

    smallest = search(fails_alike)
    found = failing[smallest.identity] if smallest else None
    return replace(found, check=failure.check) if found else failure


def _worth_shrinking(failure: Failure) -> bool:
    if len(failure.case.expected) > 1 or (failure.case.options and not failure.case.is_generated):
        return False
    if failure.verdict is Verdict.RECURSION_LIMIT:
        return failure.case.size <= _SHALLOW_SIZE  # in a large case, the size is the cause
    return failure.verdict in (Verdict.WRONG_ANSWER, Verdict.MALFORMED_ANSWER, Verdict.RUNTIME_ERROR)


def fails_afresh(failure: Failure, session: Session) -> bool:
    """Whether it also fails as its reproducer will meet it: newly loaded, after `earlier` alone."""
    return not session.can_reload(1) or _run_afresh(failure, session) is not None


def _run_afresh(failure: Failure, session: Session, *, keep_output: bool = False) -> Failure | None:
    session.reload()
    for case in failure.earlier:
        session.run(case)
    return session.run(failure.case, keep_output=keep_output)


def told_afresh(failure: Failure, session: Session, *, keep_output: bool) -> Failure:
    """As a new process tells it, which has met only the cases that are shown. An error's text could quote others."""
    if failure.verdict in COSTLY:
        return failure  # it has no text, and would take long
    if session.can_reload(1):
        again = _run_afresh(failure, session, keep_output=keep_output)
        if again and same_way(again, failure):
            return replace(again, check=failure.check, earlier=failure.earlier)
    return replace(failure, outcome=replace(failure.outcome, text=""))


def shorten_history(failure: Failure, session: Session) -> Failure:
    """For a case that fails only after others, find one earlier case that is enough."""
    for case in [*failure.earlier[::-1][:_EARLIER_CASES_TRIED], *failure.earlier[:_EARLIER_CASES_TRIED]]:
        if fails_afresh(shorter := replace(failure, earlier=(case,)), session):
            return shorter
    return failure
