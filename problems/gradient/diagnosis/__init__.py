"""Name the mistake behind a shrunk failure.

A name is given only when further questions to the submission bear it out. Otherwise the counterexample stands alone.
"""

from judge.authoring import Diagnosis, Failure, Fault, Lab, Verdict
from reference.formula import Formula

from . import growth, operators, precision, reuse


def diagnose(failure: Failure, lab: Lab) -> Diagnosis | None:
    if failure.case.options or failure.outcome.fault not in (Fault.NONE, Fault.EXCEPTION, Fault.TIME, Fault.RECURSION):
        return None
    formula = Formula.of(*failure.args)
    if failure.verdict is Verdict.TIME_LIMIT:
        return growth.diagnose_time(formula, lab)
    if failure.verdict is Verdict.RECURSION_LIMIT:
        return growth.diagnose_depth(formula, lab)
    if failure.mismatch and failure.mismatch.kind == "keys":
        return _diagnose_keys(formula, failure)
    if failure.mismatch and len(failure.mismatch.place) < 2 and failure.verdict is Verdict.MALFORMED_ANSWER:
        return operators.diagnose(formula, failure, lab) if len(formula.steps) > 1 else None
    if imprecise := precision.diagnose(failure, lab):
        return imprecise
    if reuse.is_reused(formula):
        return reuse.diagnose(formula, failure, lab)
    return operators.diagnose(formula, failure, lab)


def _diagnose_keys(formula: Formula, failure: Failure) -> Diagnosis | None:
    missing = formula.values.keys() - failure.outcome.answer[1].keys()
    if not missing:
        hint = "grads needs the names in values and no others. Is something else stored in the same dict?"
        return Diagnosis("extra-keys", "grads has keys that do not belong", hint)
    hint = ""
    if missing.isdisjoint(formula.names):
        hint = "A name that does not occur in the formula still needs an entry. What is its slope?"
    elif not any(failure.expected[1][name] for name in missing):
        hint = "Every name in values needs an entry, even when its slope is 0."
    return Diagnosis("missing-keys", "grads lacks some of the names", hint)
