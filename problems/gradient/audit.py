"""What `judge verify` demands of every case of this problem."""

import functools
from collections.abc import Iterator

from judge.authoring import Case, compare
from reference import FormulaError, gradient, validate
from reference.fairness import LIVE_SHARE, is_fair, live_share
from reference.formula import Answer, Formula, use_counts

from .cases import USUAL_VARIABLES
from .goals import CHAIN_RULE, GOALS, ROBUSTNESS

_CHECKS = {check.id: check for goal in GOALS for check in goal.checks}
_GOAL_OF = {check.id: goal for goal in GOALS for check in goal.checks}


def audit(check: str, case: Case) -> str | None:
    for (expr, values), expected in zip(case.args, case.expected, strict=True):
        try:
            formula = validate(expr, values)
        except FormulaError as error:
            return f"it is not legal: {error}"
        if compare(expected, gradient(expr, values)):
            return "the reference disagrees with the proven answer"
        if fault := next(_faults(check, formula, Answer(*expected)), None):
            return fault
    return None


def _faults(check: str, formula: Formula, answer: Answer) -> Iterator[str]:
    goal = _GOAL_OF[check]
    if goal is not ROBUSTNESS and not is_fair(formula, answer):
        yield "it is not fair"
    if check == "full-size" and len(formula.steps) >= 1000 and live_share(formula, answer) < LIVE_SHARE:
        yield "it is not live"
    if len(formula.steps) > 1000 and len(formula.values) > USUAL_VARIABLES:
        yield f"it is large, and has more than {USUAL_VARIABLES} variables"
    if goal is CHAIN_RULE and max(use_counts(formula.steps)) > 1:
        yield "it shares a tuple, which belongs to a later goal"
    if goal is not CHAIN_RULE and len(formula.names) < len(formula.values):
        yield "it has an unused name, which belongs to chain-rule"
    if stray := formula.operators - _needed_by(check):
        yield f"it uses {', '.join(sorted(stray))}, which the check does not build on"


@functools.cache
def _needed_by(check: str) -> set[str]:
    return {check}.union(*map(_needed_by, [*_CHECKS[check].needs, *_CHECKS[check].builds_on]))
