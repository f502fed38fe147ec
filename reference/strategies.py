"""Hypothesis strategies for legal, fair formulas. They shrink towards a bare variable."""

from collections.abc import Sequence
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from reference.autodiff import BINARY, RULES, Expr, Step
from reference.fairness import admit
from reference.fixtures import Fixture
from reference.formula import MAX_DEPTH, OPERATORS, Formula, FormulaError, relink, rooted_at
from reference.generators.sketch import variable_names
from reference.notation import show

_NUMBERS = st.sampled_from([1.0, 2.0, 0.5, -1.0, 0.0]) | st.integers(-500, 500).map(lambda n: n / 100)
_EXPONENTS = st.sampled_from([2, 3, 1, 0, -1, -2, 0.5, 1.5, -0.5])


class _Node(tuple[Any, ...]):
    """A tuple that prints as named steps, so that no failure report expands its sharing."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{show(Formula.of(self, {}))}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


@st.composite
def fixtures(
    draw: st.DrawFn, *, max_nodes: int = 30, max_variables: int = 3, operators: Sequence[str] = OPERATORS
) -> Fixture:
    """Formulas with their proven answers: `.expr`, `.values`, `.value` and `.grads`."""
    if not (max_variables >= 1 and 1 <= max_nodes <= MAX_DEPTH and operators and set(operators) <= set(OPERATORS)):
        raise FormulaError(f"need max_variables >= 1, 1 <= max_nodes <= {MAX_DEPTH}, and operators from {OPERATORS}")
    point = draw(st.lists(_NUMBERS, min_size=1, max_size=min(max_variables, max_nodes)))
    values = dict(zip(variable_names(len(point)), point, strict=True))
    steps: list[Step] = [("var", name) for name in values]
    value = list(point)
    # Operands count back from the newest step, so deleting one move leaves the others meaningful.
    move = st.tuples(st.sampled_from([*operators, "const"]), st.integers(0, 2), st.integers(0, 7))
    room = max_nodes - len(steps)
    fewest = draw(st.integers(0, room))  # left to itself, a list is nearly always short
    for op, back_a, back_b in draw(st.lists(move, min_size=fewest, max_size=room)):
        a, b = (len(steps) - 1 - back % len(steps) for back in (back_a, back_b))
        step: Step
        results: tuple[float, ...]
        if op == "const":
            step = (op, draw(_NUMBERS))
            results = step[1:]
        else:
            step = (op, a, b) if op in BINARY else (op, a, draw(_EXPONENTS)) if op == "pow" else (op, a)
            results = _tame_results(step, value)
        if results:
            steps.append(step)
            value.append(results[0])
    formula = Formula(rooted_at(steps, len(steps) - 1), values)
    answer = admit(formula)
    assume(answer is not None)
    assert answer is not None
    return _Drawn(formula.steps, values, answer, "hypothesis")


def formulas(
    *, max_nodes: int = 30, max_variables: int = 3, operators: Sequence[str] = OPERATORS
) -> st.SearchStrategy[tuple[Expr, dict[str, float]]]:
    """Pairs `(expr, values)`."""
    return fixtures(max_nodes=max_nodes, max_variables=max_variables, operators=operators).map(_as_pair)


def _as_pair(fixture: Fixture) -> tuple[Expr, dict[str, float]]:
    return fixture.expr, dict(fixture.values)


def _tame_results(step: Step, value: Sequence[float]) -> tuple[float, ...]:
    """The step's value and slopes, or nothing if it leaves its domain or comes near a pole."""
    second = [value[step[2]]] if step[0] in BINARY else step[2:]
    try:
        results: tuple[float, ...] = RULES[step[0]](value[step[1]], *second)
    except (ArithmeticError, ValueError):
        return ()
    return results if max(map(abs, results)) < 1e3 else ()


class _Drawn(Fixture):
    @property
    def expr(self) -> Expr:
        nodes: list[Expr] = []
        for step in self.steps:
            nodes.append(_Node(relink(step, nodes)))
        return nodes[-1]

    def __repr__(self) -> str:
        return f"<{show(self)} at {self.values}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))
