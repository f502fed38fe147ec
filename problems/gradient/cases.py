"""Formulas as the judge's cases, and back."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from judge.authoring import Args, Case, Option, calls
from reference.fairness import admit
from reference.formula import MAX_DEPTH, OPERATORS, Answer, Formula, FormulaError, nest
from reference.generators import edges
from reference.generators.families import draw
from reference.generators.shapes import Shape
from reference.notation import as_python
from reference.parser import formula as parsed
from reference.parser import parse
from reference.proof import prove

Cases = Callable[[random.Random], Iterable[Case]]
LEVELS = 48  # of a tower whose expansion no machine can walk
USUAL_VARIABLES = 20


def as_case(formula: Formula, answer: Answer, options: Sequence[Option] = ()) -> Case:
    nodes = nest(formula.steps)
    turn = ((nodes[-1], dict(formula.values)), tuple(answer))
    # One pass for each variable is an exact method too, so many variables earn more time.
    size = len(nodes) * max(USUAL_VARIABLES, len(formula.values)) // USUAL_VARIABLES
    return calls("gradient", [turn], size=size, options=options)


def fair_case(formula: Formula) -> Case | None:
    answer = admit(formula)
    return as_case(formula, answer) if answer else None


def built(*themes: edges.Theme) -> Cases:
    def fair(theme: edges.Theme, rng: random.Random) -> list[Case]:
        for _ in range(20):
            tried = [fair_case(formula) for formula in theme(rng)]
            if all(tried):
                return list(filter(None, tried))
        raise FormulaError("no fair numbers were found for these formulas")

    return lambda rng: [case for theme in themes for case in fair(theme, rng)]


def unfair(theme: edges.Theme) -> Cases:
    """Legal formulas on which textbook floats break. They need only a proven answer."""
    return lambda rng: [as_case(formula, prove(formula)) for formula in theme(rng)]


def drawn(
    family: str, nodes: int, depth: int = MAX_DEPTH, variables: int = 3, operators: Sequence[str] = OPERATORS
) -> Cases:
    def cases(rng: random.Random) -> list[Case]:
        fixture = draw(family, rng, Shape(nodes, depth, variables, operators))
        return [as_case(fixture, fixture.answer)]

    return cases


def joined(*sources: Cases) -> Cases:
    return lambda rng: [case for source in sources for case in source(rng)]


def stacked(first: str, level: str, levels: int, top: str = "t") -> str:
    """Text for a formula in which `t` is redefined `levels` times, and `u` is the `t` before."""
    return f"t = {first}; u = t; " + f"n = {level}; u = t; t = n; " * levels + top


def deep_sums(rng: random.Random) -> list[Formula]:
    """Full depth down the left operands, and down the right ones."""
    return [edges.near(rng, stacked("x", level, MAX_DEPTH - 1)) for level in ("t + 0.25", "0.5 + t")]


def few_of_many_names(rng: random.Random) -> list[Formula]:
    return [Formula(parse("w590 * w3 + w300"), {f"w{n}": rng.randint(50, 300) / 100 for n in range(600)})]


def every_operator(rng: random.Random) -> list[Formula]:
    """A random tree can lack one."""
    return [edges.near(rng, "cos(sigmoid(s * t) + exp(u - v)) / log(w^1.5 + sin(x) + 2.5)")]


def deep_operators(rng: random.Random) -> list[Formula]:
    """Frames can be spent in one operator's branch alone. On top, each of the others comes just once."""
    levels = ("sin(t)", "t^0.999", "1.001 * t", "t / 1.001", "1.5 - t")
    top = "cos(sigmoid(exp(log(t))))"
    return [edges.near(rng, stacked("x", level, MAX_DEPTH - 5, top), x=1.0) for level in levels]


def long_offset_sum(rng: random.Random) -> list[Formula]:
    """So many slopes that no estimate gets them all by luck."""
    return [edges.near(rng, "(s * t + u * v) + (w * x + y * z) + 1e9")]


def odd_towers(rng: random.Random) -> list[Formula]:
    """A memo can miss a result that is 0, or one that holds no variable."""
    return [
        parsed(stacked("x", "t + t", LEVELS), x=0.0),
        edges.near(rng, stacked(repr(2.0**-LEVELS), "t + t", LEVELS, "x + t")),
    ]


def ladders(rng: random.Random) -> list[Formula]:
    return [edges.near(rng, stacked("x + y", level, 64)) for level in ("t + u", "u + t")]


def operator_towers(rng: random.Random) -> list[Formula]:
    """A memo can be forgotten in one operator's branch alone."""
    towers = [edges.near(rng, stacked("x", level, LEVELS, "t + x")) for level in ("t - t", "t / t")]
    # A shortcut for a - a, a * a or a / a that compares with == walks the whole of two equal towers.
    twins = stacked("x", "t + t", LEVELS, "a = t; ") + stacked("x", "t + t", LEVELS, "(a - t) + (a * t + a / t * x)")
    return [*towers, parsed(stacked("x", "t * t", LEVELS, "t + x"), x=0.0), parsed(twins, x=2.0**-LEVELS)]


def fresh_calls(rng: random.Random) -> Iterator[Case]:
    first, second, other = (edges.near(rng, text) for text in ("x + y", "x + y", "(x + z) + w"))
    second = Formula(first.steps, {name: round(number + 1, 2) for name, number in second.values.items()})
    yield _in_turn([first, second, other])
    yield _in_turn([first, second], "reuse-args")


def new_points(rng: random.Random) -> Iterator[Case]:
    """What was worked out at one point, or for a formula of the same shape, must not be taken for granted."""
    text = "x * sin(y) + (y - z)^2 / exp(x) + cos(z) * log(sigmoid(y) + {})"
    first, other = (edges.near(rng, text.format(constant)) for constant in (1, 2))
    x, y, z = first.values.values()
    points: list[dict[str, float]] = [
        {"x": 0, "y": 0, "z": 0},
        {"x": x, "y": y, "z": z},
        {"y": x, "z": y, "x": z},
        {"x": -1.0, "y": y, "z": z},
        {"x": -2.0, "y": y, "z": z},
        {"x": -2.0, "y": y, "z": z + 4e-5},
        {"x": x, "y": y, "z": z},
    ]
    yield _in_turn([*(Formula(first.steps, point) for point in points), Formula(other.steps, points[-1])])
    steep = edges.near(rng, "log(x)").steps
    yield _in_turn([Formula(steep, {"x": x}) for x in (1e-19, 3e-19)])
    wave = edges.near(rng, "sin(x)").steps
    yield _in_turn([Formula(wave, {"x": x}) for x in (1e12, 1e12 + 1)])


def values_unchanged(rng: random.Random) -> list[Case]:
    formula = edges.near(rng, "x + y")
    return [as_case(formula, prove(formula), ["keeps-args"])]


def answers_kept(rng: random.Random) -> list[Case]:
    return [_in_turn([edges.near(rng, "x + y"), edges.near(rng, "(w + x) + z")], "keeps-answers")]


def _in_turn(formulas: Sequence[Formula], *options: Option) -> Case:
    """Formulas with the same `steps` object are passed as the same `expr` object."""
    exprs = {id(formula.steps): formula.expr for formula in formulas}
    turns = [((exprs[id(f.steps)], dict(f.values)), tuple(prove(f))) for f in formulas]
    return calls("gradient", turns, size=max(len(f.steps) for f in formulas), options=options)


def args_as_python(turns: Sequence[Args]) -> tuple[list[str], list[list[str]]]:
    lines: list[str] = []
    names: dict[int, Any] = {}
    for expr, values in turns:
        if id(expr) not in names:
            names[id(expr)] = f"expr{len(names) + 1}" if names else "expr"
            lines += as_python(Formula.of(expr, values).steps, names[id(expr)])
    return lines, [[names[id(expr)], repr(values)] for expr, values in turns]
