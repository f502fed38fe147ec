"""The gradient problem, as the judge sees it.

Shrinking, diagnosis, pictures and the audit are imported when first needed, so a correct file pays nothing.
"""

from collections.abc import Iterable
from pathlib import Path

from judge.authoring import Case, Diagnosis, Failure, Lab, Problem
from reference import autodiff, losses, notation
from reference.formula import Formula

from .cases import args_as_python
from .goals import GOALS


def _shrink(case: Case) -> Iterable[Case]:
    from .shrink import simpler_cases

    return simpler_cases(case)


def _diagnose(failure: Failure, lab: Lab) -> Diagnosis | None:
    from .diagnosis import diagnose

    return diagnose(failure, lab)


def _audit(check: str, case: Case) -> str | None:
    from .audit import audit

    return audit(check, case)


def _draw(failure: Failure) -> str:
    from .marking import draw

    return draw(failure)


PROBLEM = Problem(
    title="Differentiate a formula",
    goals=GOALS,
    returns={"gradient": ("value", "grads")},
    solution=Path(autodiff.__file__),
    helpers=Path(losses.__file__),
    shrink=_shrink,
    diagnose=_diagnose,
    describe=lambda expr, values: notation.describe(Formula.of(expr, values)),
    as_python=args_as_python,
    draw=_draw,
    audit=_audit,
    # The reference keeps its own stack, and the statement promises room for plain recursion too.
    also_correct=[Path("examples/correct/reverse_tape.py")],
)
