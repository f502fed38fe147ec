"""The gradient problem, as the judge sees it."""

from pathlib import Path

from judge.authoring import Problem
from reference import autodiff, losses, notation
from reference.formula import Formula

from .audit import audit
from .cases import args_as_python
from .diagnosis import diagnose
from .goals import GOALS
from .marking import draw
from .shrink import simpler_cases

PROBLEM = Problem(
    title="Differentiate a formula",
    goals=GOALS,
    returns={"gradient": ("value", "grads")},
    solution=Path(autodiff.__file__),
    helpers=Path(losses.__file__),
    shrink=simpler_cases,
    diagnose=diagnose,
    describe=lambda expr, values: notation.describe(Formula.of(expr, values)),
    as_python=args_as_python,
    draw=draw,
    audit=audit,
    # The reference keeps its own stack, and the statement promises room for plain recursion too.
    also_correct=[Path("examples/correct/reverse_tape.py")],
)
