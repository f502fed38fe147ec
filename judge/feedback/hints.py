"""The mistakes that can be named in any problem. A problem adds its own with `Mistake` or `diagnose`.

Those that follow from a fault alone, such as a time limit, are in the table of `judge/grading/faults.py`. Those
that compare two answers, such as a wrong sign, are in `patterns.py`.
"""

from collections.abc import Sequence

from judge.authoring import Case, Diagnosis, Failure, Fault, Lab, Mistake, compare
from judge.authoring.values import as_plain
from judge.grading.faults import MEANINGS

STALE_STATE = Diagnosis(
    "stale-state",
    "Something is left over from an earlier call",
    "The same call is right when it comes first. What outlives a call: a global, a class attribute, a default "
    "argument such as memo={}, or a cache on a function?",
)
HIDDEN = Diagnosis("hidden", "A hidden check fails")
_SWAPPED = Diagnosis("swapped-return", "The parts of the answer are in the wrong order")


def general_diagnosis(failure: Failure) -> Diagnosis:
    mismatch, outcome = failure.mismatch, failure.outcome
    if outcome.fault is Fault.EXIT and failure.case.kind == "stdio":
        return Diagnosis("exit", "The program ends with an error")
    if not mismatch:
        return MEANINGS[outcome.fault].diagnosis
    if mismatch.kind == "value":
        return Diagnosis("wrong-answer", "A wrong answer")
    if mismatch.kind == "keys":
        if mismatch.expected.keys() - mismatch.got.keys():
            return Diagnosis("missing-keys", "Keys are missing from the answer")
        return Diagnosis("extra-keys", "The answer has keys that do not belong")
    if mismatch.kind == "type":
        return Diagnosis("wrong-type", "The answer has the wrong type")
    if is_swapped(failure):
        return _SWAPPED
    hint = "Does every path through the function end in a return?" if outcome.answer is None else ""
    return Diagnosis("malformed-return", "The answer has the wrong form", hint)


def is_swapped(failure: Failure) -> bool:
    answer = failure.outcome.answer
    if not isinstance(answer, list | tuple) or not isinstance(failure.expected, tuple) or not failure.mismatch:
        return False
    if failure.mismatch.kind != "shape" or failure.case.judging.has_checker:
        return False
    mismatch = compare(failure.expected, answer[::-1])
    return mismatch is None or mismatch.kind == "keys" or (mismatch.kind == "value" and mismatch.got is not None)


def known_mistake(failure: Failure, mistakes: Sequence[Mistake], cases: Sequence[Case], lab: Lab) -> Diagnosis | None:
    """The first whose model predicts what the submission does on all these cases."""
    for mistake in mistakes:
        for case in [failure.case, *cases]:
            outcome = lab.observe(case)
            try:
                predicted = mistake.model(*case.args[0], **case.turns[0][1])
            except Exception as error:  # a model is wrong code, so it may well raise
                borne_out = outcome.type == type(error).__name__
            else:
                borne_out = not outcome.fault and not case.difference(as_plain(predicted), outcome.answer)
            if not borne_out:
                break
        else:
            return Diagnosis(mistake.code, mistake.title, mistake.hint or "", failure.case.function)
    return None
