"""Mistakes of method, which make every operator slightly wrong."""

from judge.authoring import Diagnosis, Failure, Lab, is_close
from reference.parser import formula

from .probing import ask

_ROUGHLY = 1e-2
_FINITE_DIFFERENCES = Diagnosis(
    "finite-differences",
    "The slopes are estimates",
    "Your slopes are close on gentle formulas, and vanish when a huge constant is added. That is what comes of "
    "subtracting two nearby values. Give each operator its exact slope, and join them with the chain rule.",
)
_LOST_PRECISION = Diagnosis(
    "lost-precision",
    "Digits are lost along the way",
    "Even your answers on the simplest formulas are right to only a few digits. Is something rounded, or held in "
    "a smaller type than Python's float?",
)
_PRUNED = Diagnosis(
    "lost-precision",
    "Very small slopes become 0",
    "A later step can multiply a tiny slope back up. Is something below a threshold skipped, or rounded away?",
)


def diagnose(failure: Failure, lab: Lab) -> Diagnosis | None:
    mismatch = failure.mismatch
    if not mismatch or mismatch.kind != "value":
        return None
    if mismatch.place[0] == 1 and _estimates_slopes(lab):
        return _FINITE_DIFFERENCES
    is_slight = failure.check in ("precision", "rounding") or is_close(mismatch.got, mismatch.expected, _ROUGHLY)
    if is_slight and _loses_digits(lab):
        return _LOST_PRECISION
    return _PRUNED if failure.check == "rounding" and mismatch.got == 0 and _drops_tiny_slopes(lab) else None


def _drops_tiny_slopes(lab: Lab) -> bool:
    probes = [ask(lab, formula("z * exp(x)", x=0.7, z=1e-40)), ask(lab, formula("(x + y) / z", x=0.7, y=1.9, z=1e40))]
    return all(answers and answers[1] and answers[1].grads["x"] == 0 for answers in probes)


def _estimates_slopes(lab: Lab) -> bool:
    match ask(lab, formula("x + 1e30", x=0.7)), ask(lab, formula("x + 2.5", x=0.7)):
        case (_, (_, {"x": 0})), (_, (_, {"x": gentle})):
            return is_close(gentle, 1.0, _ROUGHLY)
    return False


def _loses_digits(lab: Lab) -> bool:
    imprecise = 0
    for text in ("x * y", "x / y", "sin(x) + exp(y)"):
        answers = ask(lab, formula(text, x=0.712345678901234, y=1.398765432109876))
        if answers and answers[1]:
            want, got = answers[0], answers[1]
            errors = [abs(got.value - want.value), *(abs(got.grads[n] - want.grads[n]) for n in want.grads)]
            imprecise += any(1e-14 < error < _ROUGHLY for error in errors)
    return imprecise == 3
