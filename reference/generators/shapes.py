"""Random trees, chains, towers and losses. `nodes` and `depth` are upper bounds."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reference.autodiff import BINARY, Expr
from reference.formula import MAX_DEPTH, MAX_TUPLES, OPERATORS, Formula, FormulaError
from reference.generators.sketch import Sketch, variable_names
from reference.losses import log_loss_expr, mse_expr

_RESCALE_EVERY = 500  # doublings; floats overflow after 1,024


@dataclass(frozen=True)
class Shape:
    nodes: int = MAX_TUPLES
    depth: int = MAX_DEPTH
    variables: int = 3
    operators: Sequence[str] = OPERATORS

    @property
    def binary(self) -> list[str]:
        return [op for op in self.operators if op in BINARY]

    @property
    def unary(self) -> list[str]:
        return [op for op in self.operators if op not in BINARY]


def capacity(depth: int) -> int:
    """The most tuples that fit in `depth` levels, capped far above any real request."""
    return (1 << min(depth, 40)) - 1


def tree(rng: random.Random, shape: Shape) -> Formula:
    """Nothing is shared, and each variable is used once."""
    binary, unary = shape.binary, shape.unary
    if not binary:
        return chain(rng, shape)
    sketch = Sketch(rng)

    def grow(nodes: int, depth: int, names: list[str]) -> int:
        room = capacity(depth - 1)
        if nodes == 1 or (nodes == 2 and not unary):
            return sketch.var(names[0]) if names else sketch.const()
        if unary and 2 * len(names) <= nodes <= room + 1 and (nodes == 2 or rng.random() < 0.4):
            below = grow(nodes - 1, depth - 1, names)
            return sketch.tame(unary, below, below)
        if nodes == 2:
            return grow(1, 1, names)
        left = round((nodes - 1) * rng.uniform(0.3, 0.7)) | 1  # an odd size wastes no room for a variable
        left = max(1, nodes - 1 - room, min(left, room, nodes - 2))
        cut = max(len(names) - (nodes - left) // 2, min((left + 1) // 2, (len(names) + rng.randrange(2)) // 2))
        a = grow(left, depth - 1, names[:cut])
        return sketch.tame(binary, a, grow(nodes - 1 - left, depth - 1, names[cut:]))

    grow(min(shape.nodes, capacity(shape.depth)), shape.depth, variable_names(shape.variables))
    return sketch.finish()


def chain(rng: random.Random, shape: Shape) -> Formula:
    """One operator on top of another, with a slope that survives to the bottom."""
    sketch = Sketch(rng)
    binary, unary = shape.binary, shape.unary
    names = variable_names(shape.variables)
    top = sketch.var(names.pop(0))
    for levels_left in range(shape.depth - 1, 0, -1):
        room = shape.nodes - len(sketch.steps)
        # The other variables join at random heights, and for certain before room runs out.
        joins = bool(names) and rng.random() * min(levels_left, room // 2) < len(names)
        if binary and room >= 2 and (joins or not unary or rng.random() < 0.5):
            top = sketch.tame(binary, top, sketch.var(names.pop(0)) if joins else sketch.const())
        elif unary and room >= 1:
            top = sketch.tame(unary, top, top)
        else:
            break
    return sketch.finish()


def tower(rng: random.Random, shape: Shape) -> Formula:
    """e + e, again and again: each level doubles the expansion."""
    return _towers(rng, shape, copies=1)


def twins(rng: random.Random, shape: Shape) -> Formula:
    """Two equal towers built apart on one base. Comparing them walks the whole expansion."""
    return _towers(rng, shape, copies=2)


def _towers(rng: random.Random, shape: Shape, copies: int) -> Formula:
    sketch = Sketch(rng)
    base = sketch.total([sketch.var(name) for name in variable_names(shape.variables)])
    levels = min(shape.depth - sketch.finish().depth - copies + 1, (shape.nodes - base - copies) // copies)
    if levels < 1:
        raise FormulaError(
            f"that many nodes and that depth leave no room for a level above {shape.variables} variable(s)"
        )
    shrink = None
    if levels > _RESCALE_EVERY:
        shrink, levels = sketch.const(2.0 ** (1 - _RESCALE_EVERY)), levels - 1
    tops = []
    for _ in range(copies):
        top = base
        for level in range(1, levels + 1):
            rescale = shrink is not None and level % _RESCALE_EVERY == 0
            top = sketch.join("mul", top, shrink) if rescale and shrink else sketch.join("add", top, top)
        tops.append(top)
    sketch.total(tops)
    return sketch.finish()


def mse(rng: random.Random, shape: Shape) -> Formula:
    return _loss(rng, shape, mse_expr, lambda: rng.randint(-300, 300) / 100, per_row=1)


def log_loss(rng: random.Random, shape: Shape) -> Formula:
    return _loss(rng, shape, log_loss_expr, lambda: rng.randrange(2), per_row=3)


def _loss(
    rng: random.Random, shape: Shape, build: Callable[..., Expr], target: Callable[[], float], per_row: int
) -> Formula:
    features = shape.variables - 1
    fit_in_nodes = (shape.nodes - shape.variables - 2) // (3 * shape.variables + per_row)
    fit_in_depth = capacity(max(0, shape.depth - 5 - per_row // 2 * 2 - features.bit_length())) + 1
    rows = max(1, min(fit_in_nodes, fit_in_depth))
    X = [[rng.randint(-150, 150) / 100 for _ in range(features)] for _ in range(rows)]
    spread = max(1, round(100 / max(1, features) ** 0.5))  # keeps predictions near 1 with many features
    values = {name: rng.randint(-spread, spread) / 100 for name in ["b", *(f"w{n}" for n in range(features))]}
    return Formula.of(build(X, [target() for _ in X]), values)
