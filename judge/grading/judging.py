"""Whether one call's outcome is what its case asks for."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from judge.authoring import Case, Failure, Fault, Mismatch, Outcome, Verdict, compare
from judge.authoring.cases import UNFORESEEN_ITEMS
from judge.authoring.comparing import EXACT
from judge.authoring.literals import show
from judge.grading.checkers import checked
from judge.grading.faults import MEANINGS

_RAISED = (Fault.EXCEPTION, Fault.ASSERTION, Fault.RECURSION, Fault.EXIT)


def failure_of(case: Case, index: int, outcome: Outcome) -> Failure | None:
    if _raised_as_asked(case, outcome):
        mismatch = _wrong_message(case, outcome)
    elif outcome.fault:
        return Failure(case, index, MEANINGS[outcome.fault].verdict, outcome)
    elif case.judging.raises:
        why = f"This should raise {' or '.join(case.judging.raises)}, but you returned {show(outcome.answer)}."
        mismatch = Mismatch("value", (), None, outcome.answer, why)
    elif case.judging.has_checker:
        mismatch = checked(case, outcome.answer)
    else:
        mismatch = case.difference(case.expected[index], outcome.answer)
        # Whether the expected output holds the prompts or not, a student cannot tell.
        if mismatch and case.kind == "stdio":
            whole = outcome.answer if outcome.prompted is None else outcome.prompted
            mismatch = case.difference(case.prompted or case.expected[index], whole) and mismatch
    if not mismatch:
        return None
    verdict = Verdict.WRONG_ANSWER if mismatch.kind == "value" else Verdict.MALFORMED_ANSWER
    return Failure(case, index, verdict, outcome, mismatch)


def broken_promise(case: Case, index: int, recall: Callable[[Any, Case], Outcome]) -> Fault:
    """Of the case's options, after a call that gave an answer. `recall` fetches what the process holds now."""
    if "keeps-args" in case.options:
        now = recall("arguments", replace(case, max_items=len(case.payload) + UNFORESEEN_ITEMS))
        if now.fault or compare(case.turns[index], now.answer, tolerance=EXACT):
            return now.fault or Fault.CHANGED_ARGS
    if "keeps-answers" in case.options and index:
        now = recall("first answer", case)
        if now.fault or case.difference(case.expected[0], now.answer):
            return now.fault or Fault.CHANGED_ANSWER
    return Fault.NONE


def _raised_as_asked(case: Case, outcome: Outcome) -> bool:
    """A subclass will do, but running out of stack is not what `raises=Exception` asks for."""
    kinds = {outcome.type, *(outcome.bases if outcome.fault is Fault.EXCEPTION else ())}
    return outcome.fault in _RAISED and not kinds.isdisjoint(case.judging.raises)


def _wrong_message(case: Case, outcome: Outcome) -> Mismatch | None:
    wanted, pattern = case.judging.message, case.judging.pattern
    if pattern and not re.search(pattern, outcome.text):
        why = f"The message of the {outcome.type} should match the pattern {pattern!r}, but is {outcome.text!r}."
        return Mismatch("value", (), pattern, outcome.text, why)
    if wanted is None or outcome.text in (wanted[:300], repr(wanted)[:300]):  # a KeyError's comes quoted
        return None
    why = f"The message of the {outcome.type} should be {wanted!r}, but is {outcome.text!r}."
    return Mismatch("value", (), wanted, outcome.text, why)
