import math
import operator

import autograd
import autograd.numpy as anp
import mpmath
import pytest
from hypothesis import given

from reference import FormulaError, gradient, log_loss_expr, mse_expr, validate
from reference.fairness import admit, live_share
from reference.formula import Formula
from reference.generators.families import generate
from reference.parser import formula
from reference.proof import prove
from reference.strategies import fixtures

X = ("var", "x")
ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


def evaluate(steps, values, library):
    """Values only, so that the slopes owe nothing to our rules."""
    value = []
    for op, first, *rest in steps:
        if op in ("var", "const"):
            value.append(values[first] if op == "var" else first)
        elif op in ARITHMETIC:
            value.append(ARITHMETIC[op](value[first], value[rest[0]]))
        elif op == "pow":
            value.append(value[first] ** rest[0])
        else:
            value.append(
                1 / (1 + library.exp(-value[first])) if op == "sigmoid" else getattr(library, op)(value[first])
            )
    return value[-1]


def test_the_two_examples_of_the_statement():
    value, grads = gradient(("mul", X, ("sin", ("var", "y"))), {"x": 2.0, "y": 0.5})
    assert (value, grads) == (0.958851077208406, {"x": 0.479425538604203, "y": 1.7551651237807455})
    line = ("add", ("mul", ("var", "w"), ("const", 3)), ("var", "b"))
    assert gradient(("pow", ("sub", line, ("const", 11)), 2), {"w": 2.0, "b": 1.0}) == (16.0, {"w": -24.0, "b": -8.0})


def agrees_with_everyone(fixture):
    value, grads = gradient(fixture.expr, fixture.values)
    theirs = autograd.grad(lambda point: 1.0 * evaluate(fixture.steps, point, anp))(dict(fixture.values))
    assert value == pytest.approx(fixture.value, rel=1e-9, abs=1e-9)
    for slopes in (grads, {name: float(slope) for name, slope in theirs.items()}):
        assert slopes == pytest.approx(fixture.grads, rel=1e-9, abs=1e-9)


@pytest.mark.filterwarnings("ignore:Output seems independent")
@given(fixtures())
def test_small_formulas_agree_with_the_proof_and_with_autograd(fixture):
    agrees_with_everyone(fixture)


@pytest.mark.parametrize("family", ["dag", "chain", "twins", "log-loss"])
def test_large_formulas_agree_with_autograd_and_mpmath(family):
    [fixture] = generate(family, seed=5)
    agrees_with_everyone(fixture)
    name, number = next(iter(fixture.values.items()))
    with mpmath.workdps(40):
        point = {key: mpmath.mpf(x) for key, x in fixture.values.items()}
        slope = mpmath.diff(lambda t: evaluate(fixture.steps, point | {name: t}, mpmath), number)
    assert float(slope) == pytest.approx(fixture.grads[name], rel=1e-9, abs=1e-9)


def test_the_losses_are_the_textbook_ones_and_stay_shallow():
    rows, point = [[1.0, 2.0], [-1.0, 0.5], [0.0, 3.0]], {"w0": 0.3, "w1": -0.2, "b": 0.1}
    z = [0.3 * a - 0.2 * b + 0.1 for a, b in rows]
    labels = [1, 0, 0.25]
    mse = sum((t - y) ** 2 for t, y in zip(z, labels, strict=True)) / 3
    log_loss = sum(math.log1p(math.exp(t)) - y * t for t, y in zip(z, labels, strict=True)) / 3
    assert gradient(mse_expr(rows, labels), point)[0] == pytest.approx(mse)
    assert gradient(log_loss_expr(rows, labels), point)[0] == pytest.approx(log_loss)
    assert Formula.of(mse_expr(rows * 300, labels * 300), point).depth < 20
    with pytest.raises(ValueError, match=r"X\[1\] has 1"):
        mse_expr([[1, 2], [1]], [0, 0])


def stack(levels, base=X):
    for _ in range(levels):
        base = ("add", base, base)
    return base


ILLEGAL = {
    "unknown operator 'tan'": ("tan", X),
    "wrong arity": ("add", stack(99)),
    "must be a tuple": ("sin", 3),
    "'y' has no value": ("var", "y"),
    "plain finite number": ("pow", X, ("const", 2)),
    r"node 2 \(log\): log needs a positive": ("log", ("sub", X, X)),
    "divisor is 0": ("div", X, ("const", 0)),
    "whole exponent": ("pow", ("const", -2), 0.5),
    "base 0 needs": ("pow", ("const", 0), 0.5),
    "too large": ("exp", ("const", 999)),
    "301 tuples deep": stack(300),
}


@pytest.mark.parametrize("message", ILLEGAL)
def test_validation_names_the_fault(message):
    with pytest.raises(FormulaError, match=message) as caught:
        validate(ILLEGAL[message], {"x": 1.0})
    assert len(str(caught.value)) < 300


def test_chaos_and_cancellation_are_unfair():
    assert admit(formula("(x + 1e12) - 1e12", x=0.3)) is None
    assert admit(formula("t = x; " + "t = 3.9 * t * (1 - t); " * 60 + "t", x=0.3)) is None
    assert admit(formula("sigmoid(x)", x=-800.0)) is None
    assert prove(formula("(x + 1e60) - 1e60", x=0.3)) == (0.3, {"x": 1.0})


def test_an_edge_that_cannot_matter_is_dead():
    flat = formula("x + 1e-9 * sin(y)", x=1.0, y=1.0)
    assert live_share(flat, prove(flat)) == pytest.approx(1 / 4)
