"""Formulas built to catch the mistakes that random values near 1 would miss.

Each function is one theme, smallest formula first. Shapes are fixed, and the numbers come from `rng`.
"""

import random
from collections.abc import Callable

from reference.autodiff import BINARY
from reference.formula import OPERATORS, Formula, with_fresh_leaves
from reference.notation import SIGNS
from reference.parser import formula, parse

Theme = Callable[[random.Random], list[Formula]]


def near(rng: random.Random, text: str, /, **centres: float) -> Formula:
    """The formula at a point of three digits within 15% of `centres`. Other variables get values near 1."""
    steps = parse(text)
    names = sorted(Formula(steps, {}).names)
    # Spread apart, so that swapped operands never give the same number.
    point = {name: 0.7 + 0.6 * index for index, name in enumerate(names)} | centres
    return Formula(steps, {name: float(f"{point[name] * rng.uniform(0.85, 1.15):.3g}") for name in names})


def operator(rng: random.Random, op: str) -> list[Formula]:
    """One operator alone: on both signs, and inside itself, which takes the chain rule."""
    if op in BINARY:
        o = SIGNS[op]
        return [
            near(rng, f"x {o} y"),
            near(rng, f"x {o} y", x=-2.6, y=0.6),
            near(rng, f"x {o} y", x=2.6, y=-0.6),
            near(rng, f"(w {o} x) {o} (y {o} z)", w=-0.6, x=-1.4, z=-2.5),
        ]
    if op == "pow":
        return [
            near(rng, "x^3", x=1.4),
            near(rng, "(x^0.5)^-1.5", x=1.8),
            near(rng, "(x^3)^2", x=-1.3),
            near(rng, "(x^-1)^3.0", x=-0.7),
        ]
    if op == "log":
        return [near(rng, "log(x)"), near(rng, "log(log(x))", x=6.0)]
    alone = [near(rng, f"{op}(x)", x=centre) for centre in (0.7, -2.1, 4.3)]
    return [*alone, near(rng, f"{op}({op}(x))")]


def leaves(rng: random.Random) -> list[Formula]:
    return [near(rng, "x"), formula(f"{rng.randint(11, 99) / 10}")]


def constants(rng: random.Random) -> list[Formula]:
    return [near(rng, "x + 2.5"), near(rng, "(-1 + -2) + (0 + x)")]


def unused_names(rng: random.Random) -> list[Formula]:
    used = near(rng, "x + y")
    return [Formula(used.steps, {"u": 4.0, **used.values, "z": -1.5})]


def odd_names(rng: random.Random) -> list[Formula]:
    names = ["w10", "add", "", "x y", "θ", "0", "w1", "var", "X", "x", "const", "value"]
    weighted = near(rng, " + ".join(f"{n + 2} * v{n}" for n in range(len(names))))
    steps = [("var", names[int(step[1][1:])]) if step[0] == "var" else step for step in weighted.steps]
    return [Formula(steps, {name: rng.randint(-200, 200) / 100 or 1.0 for name in reversed(names)})]


def nesting(rng: random.Random) -> list[Formula]:
    return [near(rng, "(w + x) * (y - z)"), near(rng, "(2 - 3 * x) + (y * -1.5 - (z - 0.5)) * 4")]


def zeros_and_integers(rng: random.Random) -> list[Formula]:
    whole = rng.randint(2, 7)
    return [
        formula("u * v + w * x + y / z", u=0.0, v=whole + 0.5, w=whole + 0.25, x=0.0, y=0.0, z=whole + 0.75),
        # A shortcut can take equal values for one node, or drop a slope along with a 0 or a 1.
        formula("(s - t) + u / v + w * x + (y + z)", **dict.fromkeys("stuvwxyz", whole + 0.5)),
        formula(
            "0 * s + t * 0 + 1 * u + v / 1 + (0 - w) + x * y + z^3",
            s=2.5,
            t=3.5,
            u=0.5,
            v=1.5,
            w=4.5,
            x=1.0,
            y=1.0,
            z=1.0,
        ),
        formula("x^2", x=0.0),
        formula("w^1 + x^1.5 + y^0 + z^1", w=0.0, x=0.0, y=-1.5, z=-2.5),
        formula("cos(v) + exp(w) + sigmoid(x) + sin(y) + log(z)", v=0.0, w=0.0, x=0.0, y=0.0, z=1.0),
        formula("x / y + z^-2 + 7 / 2 * w", w=1, x=2 * whole + 1, y=2, z=whole),
        formula("x^25", x=whole + 5),
        formula("(w*3 + b - 11)^2", b=1.0, w=2.0),
    ]


def precision(rng: random.Random) -> list[Formula]:
    """Exact rules sail through. A difference of two nearby values does not."""
    return [near(rng, "x * y + 1e9")]


def rounding(rng: random.Random) -> list[Formula]:
    """A short float, or a threshold below which things are dropped, changes these answers."""
    return [
        near(rng, "x * y + 1e17"),
        near(rng, "((x + 30000.3) + -30000) * y"),
        near(rng, "1e-45 * (1e45 * x) + 1e45 * (1e-45 * y)"),
    ]


def curvature(rng: random.Random) -> list[Formula]:
    return [near(rng, "sin(1000 * x)"), near(rng, "cos(x)", x=-7e5), near(rng, "sin(x)", x=4e7)]


def scales(rng: random.Random) -> list[Formula]:
    """An epsilon, a clamp or a cut-off changes these answers."""
    return [
        near(rng, "log(x)", x=1e-16),
        near(rng, "x / y", y=1e-16),
        near(rng, "x / y", x=3e30, y=-1e30),
        near(rng, "x^0.5", x=1e-16),
        near(rng, "x^-2", x=-1e-16),
        near(rng, "exp(x)", x=590.0),
        near(rng, "log(exp(x))", x=-290.0),
        near(rng, "log(sigmoid(x))", x=-290.0),
        near(rng, "sigmoid(x) * y", x=60.0),
        near(rng, "1e20 * (sin(x) + y * z)", x=1e-20, y=1e-20),
        near(rng, "1e30 * (log(x) / y^2)", x=1e30, y=1e15),
    ]


def range_ends(rng: random.Random) -> list[Formula]:
    """The usual rules are still fine here. A rewritten one overflows, or a guard sets in too early."""
    return [
        near(rng, "log(x) + log(y)", x=1e-305, y=1e305),
        formula("exp(x)", x=709.7),
        near(rng, "1e300 * exp(x)", x=-600.0),
        formula("log(exp(x)) + exp(y) + exp(z)", x=-705.0, y=-800.0, z=-1e6),
        near(rng, "sigmoid(x) + sigmoid(y) + sigmoid(z)", x=420.0, y=600.0, z=-290.0),
        near(rng, "1e15 * sigmoid(x)", x=-33.0),
        formula("1e5 * log(1 + exp(x)) + log(1 + exp(y))", x=-21.0, y=500.0),
        near(rng, "x / y", x=1e-145, y=-1e-145),
        near(rng, "x / y", x=-1e145, y=1e145),
        near(rng, "x * y + z * w", x=1e-300, y=1e300, z=-1e300, w=1e-300),
        near(rng, "x^0.5 * y^-1", x=1e290, y=1e145),
        formula("x^1001 + y^-1000", x=-1.001, y=0.999),
        formula("x^1000000000", x=1.000000001),
        formula("exp(s - t) + exp(u + v) + sigmoid(w - x)", s=1000.5, t=1000.0, u=-900.0, v=901.0, w=800.0, x=799.5),
        near(rng, "(w / x)^4 + (y * z)^-4", w=1e100, x=1e100, y=1e100, z=1e-100),
        formula("exp(w) * exp(x) + exp(y) / exp(z)", w=600.0, x=-599.0, y=-300.0, z=-301.0),
    ]


def regroupings(rng: random.Random) -> list[Formula]:
    """As written these are exact. With their brackets moved, or their noise tidied away, they go wrong."""
    big = rng.randint(2, 9) * 1e18
    return [
        formula("w + (x + y) + ((x2 + y2) + z)", w=1.5, x=big, y=-big, x2=-big, y2=big, z=2.25),
        formula("x + (y - z)", x=1.5, y=big, z=big),
        formula("(w + -1e15) * x + (y - 1e15) * z", w=1e15 + 2, x=1.5, y=1e15 - 1, z=2.25),
        formula("(x - 1234567.8912345678) + (y + -0.12345678901234567) * 1e12", x=1234567.0, y=0.123456789012),
        formula("exp(x) + 1.5e-6 * y + -7e-6 * z", x=-12.5, y=1.25, z=0.5),
        near(rng, "((x * 1e300) * 1e-200) * 1e-200 * 1e100", x=1.0),
    ]


def odd_angles(rng: random.Random) -> list[Formula]:
    """Very far from 0, and so near a peak that the slope is tiny until it is multiplied up."""
    return [
        near(rng, "sin(x) + cos(y)", x=1e15, y=-3e13),
        formula("1e9 * (cos(w) + cos(x) + sin(y) + sin(z))", w=5e-9, x=3.14159265, y=1.57079633, z=1.57079632),
    ]


def whole_numbers(rng: random.Random) -> list[Formula]:
    """Nothing but ints go in, and what comes out is a fraction or is too large for 64 bits."""
    whole = rng.randint(2, 5)
    return [
        formula("log(s) + exp(t) + sin(u) + cos(v) + sigmoid(w) + x^0.5", **dict.fromkeys("stuvwx", whole)),
        formula("x * 10^20 + y * (10000000000 * 30000000000)", x=whole, y=whole),
        formula("x * (9000000000000000000 + 9000000000000000000)", x=whole),
        formula("x * y * z", x=whole * 10**10, y=3 * 10**10, z=-7 * 10**10),
    ]


def repeated_variable(rng: random.Random) -> list[Formula]:
    return [near(rng, "x + x"), near(rng, "(x + y) + (z + (x + (y + x)))")]


def equal_tuples(rng: random.Random) -> list[Formula]:
    return [with_fresh_leaves(near(rng, text)) for text in ("x + x", "((x + y) + (x + y)) + ((x + y) + x)")]


def shared_step(rng: random.Random) -> list[Formula]:
    texts = ["s = x + y; s + s", "s = w + x; (s + y) + (s + z)", "s = w + x; (y + s) + (z + s)"]
    return [near(rng, text) for text in texts]


def diamonds(rng: random.Random) -> list[Formula]:
    """Two arms of unequal length, either way round: only a sound order gets both right."""
    texts = ["s = w + x; s + ((s + y) + z)", "s = w + x; (z + (y + s)) + s"]
    texts += ["s = w + x; (s + s) + ((s + y) + z)", "s = w + x; (z + (y + s)) + (s + s)"]
    return [near(rng, text) for text in texts]


def products(rng: random.Random) -> list[Formula]:
    return [near(rng, "x * x"), near(rng, "s = x * y; t = s * s; (t + x) * (s + t * y)")]


def reused_operands(rng: random.Random) -> list[Formula]:
    """Each operator on an operand that is used elsewhere too, and look-alike steps side by side."""
    uses = [f"(s {SIGNS[op]} z) + (z {SIGNS[op]} s)" for op in OPERATORS if op in BINARY]
    uses += ["s^2 + s^3 + s^-1 + s^-2", "exp(s) + log(s) + sin(s) + cos(s) + sigmoid(s)"]
    return [
        near(rng, "(x - x) + y / y + x * y"),
        near(rng, "s = x * y; (s - s) + s / s + s"),
        near(rng, "x * -1 + x * -2"),
        near(rng, "s = x * y; (0 * sin(s) + s) + cos(s) * 0"),
        near(rng, f"s = x * y; s + {' + '.join(f'({use})' for use in uses)} + s"),
    ]


def saturated_sigmoid(rng: random.Random) -> list[Formula]:
    return [near(rng, "sigmoid(x)", x=centre) for centre in (-1000.0, 1000.0)]


def zero_power(rng: random.Random) -> list[Formula]:
    return [formula("x^0", x=0.0)]


FAIR_THEMES: tuple[Theme, ...] = (
    leaves,
    constants,
    unused_names,
    odd_names,
    nesting,
    zeros_and_integers,
    precision,
    rounding,
    curvature,
    scales,
    repeated_variable,
    equal_tuples,
    shared_step,
    diamonds,
    products,
    reused_operands,
)
