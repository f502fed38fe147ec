"""The four goals and their checks.

A mistake should fail no goal but its own. So a check builds on every operator and skill that its cases use, later
checks use few of them, and each later goal begins with checks that use only `add`. Rare input is kept to checks
that are worth little.
"""

from collections.abc import Sequence
from functools import partial

from judge.authoring import Check, Goal
from reference.formula import MAX_DEPTH, MAX_TUPLES, OPERATORS
from reference.generators import edges, grids, lookalikes

from . import cases
from .cases import LEVELS, Cases, built, drawn, joined, unfair


def _check(id: str, title: str, source: Cases, weight: int, builds_on: Sequence[str] = ()) -> Check:
    return Check(id, title, source, weight, builds_on=builds_on)


def _exact(id: str, title: str, source: Cases, weight: int, builds_on: Sequence[str] = ()) -> Check:
    """With `precision`, these are half of their goal, because finite differences dodge the lesson."""
    return Check(id, title, source, weight, needs=["precision"], builds_on=builds_on)


CHAIN_RULE = Goal(
    "chain-rule",
    "Each operator, and compositions of them",
    [
        *(_check(op, op, built(partial(edges.operator, op=op)), 3) for op in OPERATORS),
        _check("leaves", "a variable or a constant alone", built(edges.leaves), 1),
        _check("constants", "constants", built(edges.constants), 2, ["add"]),
        _check("values", "a formula with no variables", built(grids.constants_only), 3, [*OPERATORS, "constants"]),
        _check("unused-names", "names that do not occur", built(edges.unused_names), 3, ["add"]),
        _check("nesting", "sums inside products", built(edges.nesting), 4, ["add", "sub", "mul", "constants"]),
        _check("odd-names", "any text as a name", built(edges.odd_names, lookalikes.similar_names), 2, ["nesting"]),
        _check(
            "many-variables",
            "hundreds of variables",
            built(grids.many_variables, cases.few_of_many_names),
            1,
            [*OPERATORS, "unused-names"],
        ),
        _check("depth", f"sums {MAX_DEPTH} deep", built(cases.deep_sums), 4, ["constants"]),
        _check(
            "precision",
            "exact slopes, not estimates",
            built(edges.precision, cases.long_offset_sum),
            24,
            ["mul", "constants"],
        ),
        _exact("rounding", "all of a float's digits", built(edges.rounding), 2, ["nesting"]),
        _exact(
            "zeros",
            "zeros and integers",
            built(edges.zeros_and_integers, edges.whole_numbers),
            3,
            [*OPERATORS, "rounding"],
        ),
        _exact("operands", "every kind of operand", built(grids.operand_kinds), 3, ["zeros", "values"]),
        _exact("pairs", "every operator inside every other", built(grids.operator_pairs), 3, ["operands"]),
        _exact(
            "look-alikes",
            "formulas that look like simpler ones",
            built(lookalikes.near_identities, lookalikes.similar_numbers),
            2,
            ["pairs"],
        ),
        _exact("curvature", "fast waves", built(edges.curvature, edges.odd_angles), 2, ["sin", "cos", "rounding"]),
        _exact(
            "scale",
            "very large and very small numbers",
            built(edges.scales, edges.range_ends, edges.regroupings),
            3,
            ["rounding", "div", "pow", "exp", "log", "sin", "sigmoid"],
        ),
        _exact(
            "compositions",
            "all operators together",
            joined(
                built(cases.every_operator),
                drawn("tree", 15, variables=4),
                drawn("tree", 60, variables=8),
                drawn("chain", 60, 30),
            ),
            5,
            ["look-alikes"],
        ),
        _exact(
            "deep-compositions",
            f"all operators, {MAX_DEPTH} deep",
            joined(built(cases.deep_operators), drawn("chain", 2 * MAX_DEPTH)),
            3,
            ["compositions", "depth"],
        ),
    ],
    points=40,
)

ACCUMULATION = Goal(
    "accumulation",
    "Contributions add up",
    [
        _check("repeated-variable", "a variable used twice", built(edges.repeated_variable), 5, ["add"]),
        _check("equal-tuples", "a variable written twice", built(edges.equal_tuples), 4, ["add"]),
        _check("shared-step", "a result used twice", built(edges.shared_step), 5, ["add"]),
        _check(
            "diamonds",
            "paths of unequal length",
            joined(built(edges.diamonds), drawn("dag", 24, 8, operators=["add"])),
            6,
            ["repeated-variable", "shared-step", "constants"],
        ),
        _check("products", "shared factors", built(edges.products), 3, ["diamonds", "mul"]),
        _check("mse", "mean squared error", drawn("mse", 200, variables=4), 2, ["repeated-variable", "nesting", "pow"]),
        _check(
            "log-loss",
            "log loss",
            drawn("log-loss", 200, variables=4),
            2,
            ["repeated-variable", "nesting", "log", "sigmoid"],
        ),
        _check(
            "same-operands",
            "one operand on both sides",
            built(grids.same_operands, grids.three_leaves, lookalikes.identities),
            1,
            ["products", "equal-tuples", "compositions"],
        ),
        _check(
            "mixed",
            "shared operands of every operator",
            joined(built(edges.reused_operands), drawn("dag", 40, 9)),
            2,
            ["same-operands"],
        ),
    ],
)

SHARING = Goal(
    "sharing",
    "Shared parts are computed once, and afresh in each call",
    [
        # Every check with a huge expansion builds on this one, so a slow file times out only once. The twins belong
        # here because Python 3.14 caches tuple hashes, and passes a memo keyed by the tuple on a single tower.
        _check(
            "towers",
            "doubling towers",
            joined(drawn("tower", LEVELS, variables=1), drawn("twins", 2 * LEVELS, variables=1)),
            11,
            ["repeated-variable", "shared-step"],
        ),
        Check(
            "fresh-calls",
            "one formula at several points",
            cases.fresh_calls,
            6,
            builds_on=["add"],
            takes_stale_state=True,
        ),
        _check(
            "new-points",
            "every operator at several points",
            cases.new_points,
            1,
            ["fresh-calls", "mixed", "scale", "curvature"],
        ),
        _check(
            "ladders",
            "sharing across levels",
            built(cases.odd_towers, cases.ladders),
            5,
            ["towers", "diamonds", "constants"],
        ),
        _check(
            "deep-towers",
            f"a tower {MAX_DEPTH} deep",
            drawn("tower", MAX_DEPTH, variables=1),
            4,
            ["ladders", "depth", "rounding"],
        ),
        _check(
            "full-size",
            f"every operator, shared, up to {MAX_TUPLES:,} tuples",
            joined(built(cases.operator_towers), drawn("dag", 300, 200), drawn("dag", MAX_TUPLES, variables=6)),
            3,
            ["deep-towers", "deep-compositions", "mixed", "scale"],
        ),
    ],
)

ROBUSTNESS = Goal(
    "robustness",
    "Input on which the textbook formulas break",
    [
        Check("saturated-sigmoid", "sigmoid far from 0", unfair(edges.saturated_sigmoid), needs=["sigmoid"]),
        Check("zero-power", "x^0 at 0", unfair(edges.zero_power), needs=["pow"]),
        Check("values-unchanged", "values is left unchanged", cases.values_unchanged, needs=["add"]),
        Check("answers-kept", "an earlier answer is left unchanged", cases.answers_kept, needs=["add"]),
    ],
    points=0,
)

GOALS = [CHAIN_RULE, ACCUMULATION, SHARING, ROBUSTNESS]
