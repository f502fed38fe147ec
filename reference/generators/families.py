"""Seeded formulas by family name, each legal, fair and proven. Grading and `judge generate` both draw here."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from reference.fairness import LIVE_SHARE, admit, live_share
from reference.fixtures import Fixture
from reference.formula import MAX_DEPTH, MAX_TUPLES, OPERATORS, Formula, FormulaError
from reference.generators import edges, shapes
from reference.generators.dags import dag
from reference.generators.shapes import Shape, capacity

MOST_NODES = 1_000_000
MOST_VARIABLES = 1_000
_LIVE_FROM = 1_000  # tuples
_EFFORT = 400_000  # tuples drawn before giving up, which keeps a refusal quick


def _edge(rng: random.Random, shape: Shape) -> Formula:
    fitting = [
        formula
        for theme in edges.FAIR_THEMES
        for formula in theme(rng)
        if not _misfit(formula, shape, exact_variables=False)
    ]
    if not fitting:
        raise FormulaError("no edge case fits these options")
    return rng.choice(fitting)


FAMILIES: dict[str, Callable[[random.Random, Shape], Formula]] = {
    "tree": shapes.tree,
    "chain": shapes.chain,
    "dag": dag,
    "tower": shapes.tower,
    "twins": shapes.twins,
    "mse": shapes.mse,
    "log-loss": shapes.log_loss,
    "edge": _edge,
}


def draw(family: str, rng: random.Random, shape: Shape, *, exact_variables: bool = False) -> Fixture:
    """Draw until a formula is admitted. A large `dag` within the problem's limits must be live too."""
    for _ in range(max(1, min(40, _EFFORT // shape.nodes))):
        formula = FAMILIES[family](rng, shape)
        if reason := _misfit(formula, shape, exact_variables):
            if len(formula.steps) >= _LIVE_FROM:
                break  # size is luck only in small formulas
        elif (answer := admit(formula)) is None:
            reason = "rounding errors grow too large for a fair test; allow more operators or less depth"
        elif family == "dag" and _must_be_live(shape) and live_share(formula, answer) < LIVE_SHARE:
            reason = "too many of its edges would not matter to the answer"
        else:
            return Fixture(formula.steps, formula.values, answer, family)
    raise FormulaError(f"cannot make this {family}: {reason}")


def generate(
    family: str,
    seed: int,
    count: int = 1,
    *,
    nodes: int | None = None,
    depth: int | None = None,
    variables: int | None = None,
    operators: Sequence[str] = OPERATORS,
) -> Iterator[Fixture]:
    """Fixtures, one at a time. Each has its own seed, so a larger `count` only adds to the end."""
    if family not in FAMILIES:
        raise FormulaError(f"unknown family {family!r}; choose from {', '.join(FAMILIES)}")
    shape = _shape(family, nodes, depth, variables, operators)
    rngs = (random.Random(f"{seed}/{family}/{index}") for index in range(count))
    exact = variables is not None and family != "edge"
    return (draw(family, rng, shape, exact_variables=exact) for rng in rngs)


def _shape(family: str, nodes: int | None, depth: int | None, variables: int | None, operators: Sequence[str]) -> Shape:
    """Check the request, and fill in what it leaves open so as to suit the rest."""
    for name, number, most in [
        ("nodes", nodes, MOST_NODES),
        ("depth", depth, MOST_NODES),
        ("variables", variables, MOST_VARIABLES),
    ]:
        if number is not None and not 1 <= number <= most:
            raise FormulaError(f"--{name} must be between 1 and {most:,}, not {number:,}")
    if unknown := [op for op in operators if op not in OPERATORS] or not operators:
        raise FormulaError(f"unknown operator in {unknown}; choose from {', '.join(OPERATORS)}")
    shape = Shape(operators=[op for op in OPERATORS if op in operators])
    if nodes is None:
        nodes = min(MOST_NODES, max(MAX_TUPLES, 3 * (depth or 0)))
        if family == "dag":
            nodes = min(nodes, capacity(depth or MAX_DEPTH) // 2 + 1 if shape.binary else depth or MAX_DEPTH)
    if depth is None:
        roomy = max(nodes.bit_length(), nodes // 3) if shape.binary else nodes
        depth = min(MAX_DEPTH, roomy) if family == "dag" else MAX_DEPTH
    if variables is None:
        usual = 1 if family in ("tower", "twins") or not shape.binary else 6
        spare = nodes - depth + 1 if family == "dag" else nodes  # a dag spends a tuple on every level
        variables = max(1, min(usual, nodes // 8, depth - 1, spare))
    elif 2 * variables - 1 > nodes:
        raise FormulaError(f"{variables:,} variables need at least {2 * variables - 1:,} tuples, not {nodes:,}")
    return replace(shape, nodes=nodes, depth=depth, variables=variables)


def _must_be_live(shape: Shape) -> bool:
    within_limits = _LIVE_FROM <= shape.nodes <= MAX_TUPLES and shape.depth <= MAX_DEPTH
    return within_limits and len(shape.operators) == len(OPERATORS)


def _misfit(formula: Formula, shape: Shape, exact_variables: bool) -> str | None:
    if len(formula.steps) > shape.nodes:
        return f"it needs {len(formula.steps):,} tuples, and may have {shape.nodes:,} nodes"
    if formula.depth > shape.depth:
        return f"it needs a depth of {formula.depth:,}, and may have {shape.depth:,}"
    if extra := formula.operators.difference(shape.operators):
        return f"it needs the operator(s) {', '.join(sorted(extra))}"
    if exact_variables and len(formula.names) != shape.variables:
        return f"only {len(formula.names)} of {shape.variables} variables fit with these options"
    return None
