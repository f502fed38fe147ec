"""Formulas that a shortcut or a key can take for something else."""

import random

from reference.formula import Formula
from reference.generators.edges import near
from reference.parser import formula

# What an optimiser looks for. With a = b and c = 1 each is a known identity, or a function with a name.
_IDIOMS = (
    "log({c} + exp({a}))",
    "log(exp({a}) + {c})",
    "log({c} - sigmoid({a}))",
    "log(exp({a}) + exp({b}))",
    "log({c} + {a})",
    "exp({a}) - {c}",
    "1 / ({c} + exp(-{a}))",
    "{c} / (1 + exp(0 - {a}))",
    "1 / (1 + exp(-{c} * {a}))",
    "exp({a}) / ({c} + exp({b}))",
    "sigmoid({a}) * ({c} - sigmoid({b}))",
    "sigmoid({a}) + sigmoid(-{b})",
    "{a} * sigmoid({b})",
    "{a} * log({b})",
    "exp({c} * log({a}))",
    "sin({a})^2 + cos({b})^2",
    "cos({a})^2 + sin({b})^2",
    "cos({a})^2 - sin({b})^2",
    "{c} - sin({a})^2",
    "2 * sin({a}) * cos({b})",
    "sin({a}) / cos({b})",
    "sin({a}) / {b}",
    "({a}^2 + {b}^2)^0.5",
    "({a}^2 + {c})^-0.5",
    "exp(-0.5 * {a}^2)",
    "({a} * {c}) / ({b} * 3)",
    "({a} + 2) * ({b} - 2)",
)
_IDIOMS_PER_FORMULA = 9


def near_identities(rng: random.Random) -> list[Formula]:
    """Each idiom with different variables, and once more with another constant."""
    return _idioms(rng, b="y{}", c=1) + _idioms(rng, b="y{}", c=1.25)


def identities(rng: random.Random) -> list[Formula]:
    return _idioms(rng, b="x{}", c=1)


def _idioms(rng: random.Random, b: str, c: float) -> list[Formula]:
    terms = [f"({idiom.format(a=f'x{n}', b=b.format(n), c=c)})" for n, idiom in enumerate(_IDIOMS)]
    centres = {f"{name}{n}": centre for n in range(len(terms)) for name, centre in [("x", 0.6), ("y", 1.2)]}
    starts = range(0, len(terms), _IDIOMS_PER_FORMULA)
    return [near(rng, " + ".join(terms[start : start + _IDIOMS_PER_FORMULA]), **centres) for start in starts]


def similar_numbers(rng: random.Random) -> list[Formula]:
    """Numbers that agree in their hash, their first digits or their size, or that are nearly 0, 1 or whole."""
    return [
        near(rng, "-1 * s + -2 * t + u^-1 + v^-2 + 2.5 * w + -2.5 * x + 0.5 * y + 0.25 * z"),
        near(rng, f"0.5 * x + {2.0**60!r} * y + 1 * z + {2.0**61!r} * w"),
        near(rng, "(1000001 - 1000002) * x + (1e-13 * y) * 1e13 + (2e-13 * z) * 1e13"),
        near(rng, "x^1.00001 + y^2.00001 + z^0.99999 + w^0.50001", w=1e9, x=1e4, y=1e2, z=1e4),
        near(rng, "1e13 * x^1e-13"),
        near(rng, "x^(1 + 1e-8) / 1e100", x=1e140),
        formula("(x * 1.00000002)^1000 * (y * 0.99999998)^-1000", x=1.0, y=1.0),
        formula("(x / y)^1000 + (z * w)^1000", x=1.00000002, y=1.0, z=1.0, w=1.00000002),
    ]


def similar_names(rng: random.Random) -> list[Formula]:
    """Names that a tidying step would merge, and names that read as a number, as Python or as a step's own name."""
    groups = [
        ["x", "x ", " x", "X", "x\n", "é", "e\u0301", "ﬁ", "fi", "x1", "x01", "a.b", "a_b", "a-b", "a b"],
        ["2", "3.5", "4", "-1", "nan", "e", "pi", "math", "sin", "exp", "lambda", "None", "self", "_", "__class__"],
        ["it's", '"', "\\", "{x}", "%s", "x,y", "x:y", "x|y", "x+y", "(x)", "x", "y", "pow"],
        [f"{'long.' * 60}{middle}{'.long' * 60}" for middle in ("a", "b")],
    ]
    for prefixes in (["t", "v", "n", "_", "_t", "tmp"], ["node", "s", "z", "_v", "%", "#"]):
        groups.append([f"{prefix}{number}" for number in (3, 1, 2) for prefix in prefixes])
    formulas = []
    for names in groups:
        weighted = near(rng, " + ".join(f"{[2, 3.5, 4, -1][n % 4]} * v{n}" for n in range(len(names))))
        rename = {f"v{n}": name for n, name in enumerate(names)}
        steps = [("var", rename[step[1]]) if step[0] == "var" else step for step in weighted.steps]
        formulas.append(Formula(steps, {rename[name]: number for name, number in weighted.values.items()}))
    return formulas
