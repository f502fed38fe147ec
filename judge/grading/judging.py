"""Whether one call's outcome is what its case asks for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from judge.authoring import Case, Failure, Fault, Mismatch, Outcome, Verdict, compare
from judge.authoring.cases import UNFORESEEN_ITEMS
from judge.authoring.comparing import EXACT
from judge.authoring.literals import show
from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.grading.faults import MEANINGS
from judge.sandbox.worker.packing import is_numpy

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
        mismatch = _checked(case, outcome.answer)
    else:
        mismatch = case.difference(case.expected[index], outcome.answer)
        # Whether a course's expected output holds the prompts or not, a student cannot tell.
        if mismatch and outcome.prompted is not None and not case.difference(case.expected[index], outcome.prompted):
            return None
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
    wanted = case.judging.message
    if wanted is None or outcome.text in (wanted[:300], repr(wanted)[:300]):  # a KeyError's comes quoted
        return None
    why = f"The message of the {outcome.type} should be {wanted!r}, but is {outcome.text!r}."
    return Mismatch("value", (), wanted, outcome.text, why)


def _checked(case: Case, answer: Any) -> Mismatch | None:
    """A checker that breaks withholds the grade, unless the answer has not even the form of the solution's."""
    if not case.code.checker:
        raise JudgeError("this suite has cases with check=..., so it cannot be used without its problem")
    example = case.expected[0]
    try:
        verdict = case.code.checker(case.args[0], answer)
    except AssertionError as error:
        verdict = str(error) or False
    except Exception:
        if not case.packed_answers or _is_alike(example, answer):
            raise
        return Mismatch(
            "shape", (), example, answer, f"You returned {show(answer)}, which has not the form that is asked for."
        )
    verdict = verdict.item() if is_numpy(verdict) and not verdict.ndim else verdict
    if verdict is None or verdict is True or verdict == "":
        return None
    if verdict is not False and not isinstance(verdict, str):
        raise JudgeError(f"{case.code.place}: check must return None, True, False or a reason, not {show(verdict)}")
    reason = f": {one_line(verdict, 500).removesuffix('.')}" if verdict else ", which is not right"
    return Mismatch(
        "value", (), None, answer, f"You {'printed' if case.kind == 'stdio' else 'returned'} {show(answer)}{reason}."
    )


def _is_alike(example: Any, answer: Any) -> bool:
    """Whether it is built of the same kinds of thing."""
    if is_numpy(example) or is_numpy(answer):
        return is_numpy(example) and is_numpy(answer) and bool(example.shape == answer.shape)
    if isinstance(example, int | float):
        return isinstance(answer, int | float)
    if isinstance(example, str):  # as text is read, by its words
        return isinstance(answer, str) and _kinds_of_word(answer) == _kinds_of_word(example)
    if isinstance(example, dict):
        return isinstance(answer, dict) and answer.keys() == example.keys()
    if isinstance(example, tuple):
        return isinstance(answer, tuple) and len(answer) == len(example) and all(map(_is_alike, example, answer))
    if isinstance(example, list | set | frozenset):
        is_same_kind = isinstance(answer, list if isinstance(example, list) else frozenset)
        samples = list({type(item): item for item in example}.values())
        return (
            is_same_kind
            and bool(answer) == bool(example)
            and all(any(_is_alike(s, item) for s in samples) for item in answer)
        )
    return type(answer) is type(example)


def _kinds_of_word(text: str) -> set[bool]:
    return {word.lstrip("-").isdigit() for word in text.split()}
