"""Random formulas with heavy sharing, which come close to the size and the depth asked for."""

import math
import random
from bisect import bisect_left

from reference.formula import Formula, FormulaError, rooted_at
from reference.generators.shapes import Shape, capacity
from reference.generators.sketch import Sketch, variable_names

_UPDATE = 4  # h ± s·f(g(...)) takes four tuples and four levels


def dag(rng: random.Random, shape: Shape) -> Formula:
    if shape.nodes < shape.depth:
        raise FormulaError(f"{shape.nodes:,} tuples cannot reach a depth of {shape.depth:,}")
    if shape.nodes > (most := capacity(shape.depth) if shape.binary else shape.depth):
        raise FormulaError(f"a depth of {shape.depth} holds at most {most:,} tuples with these operators")
    return _residual(rng, shape) or _levelled(rng, shape)


def _residual(rng: random.Random, shape: Shape) -> Formula | None:
    """Layers of small updates to a row of states: deep, yet neither chaotic nor flat. None if it cannot fit."""
    sums = [op for op in ("add", "sub") if op in shape.operators]
    if not sums or "mul" not in shape.operators or shape.nodes < 200:
        return None
    width = shape.variables
    while True:
        layers, spare_levels = divmod(shape.depth - 1 - (width - 1).bit_length(), _UPDATE)
        updates = (shape.nodes - shape.variables - 1 - width - spare_levels) // _UPDATE
        if layers < 4 or updates < layers:
            return None
        if updates <= layers * width:
            break
        width = math.ceil(updates / layers)

    sketch = Sketch(rng)
    leaves = [sketch.var(name) for name in variable_names(shape.variables)]
    size = round(0.3 / math.sqrt(layers), 5)
    strides = {True: sketch.const(size), False: sketch.const(-size)}
    state = [leaves[i % len(leaves)] for i in range(width)]
    for layer in range(layers):
        before = list(state)
        quota = updates * (layer + 1) // layers - updates * layer // layers
        # State 0 builds on itself in every layer, which is what makes the depth exact.
        for i in [0, *rng.sample(range(1, width), quota - 1)]:
            inner = sketch.tame(shape.operators, rng.choice(before) if i else before[0], rng.choice(before))
            change = sketch.tame(shape.operators, inner, rng.choice(before))
            op = rng.choice(sums)
            towards_1 = (sketch.value[before[i]] < 1) == ((sketch.value[change] > 0) == (op == "add"))
            state[i] = sketch.join(op, before[i], sketch.join("mul", strides[towards_1], change))
    root = sketch.total(state, sums[0])
    for _ in range(spare_levels):
        root = sketch.join(sums[0], root, rng.choice(leaves))
    return sketch.finish()


def _levelled(rng: random.Random, shape: Shape) -> Formula:
    """Level upon level of any operators. It fits every size, but only small ones are sure to be live."""
    late = 0  # variables that do not fit in the bottom level, and join higher up
    while (widths := _widths(shape.nodes - late, shape.depth))[0] + late < shape.variables:
        late += 1
    sketch = Sketch(rng)
    leaves = [sketch.var(name) for name in variable_names(shape.variables)]
    unused = leaves[widths[0] :]
    level = leaves[: widths[0]] + [sketch.const() for _ in range(widths[0] - len(leaves))]
    for width in widths[1:]:
        rng.shuffle(level)
        unused += level[width:]
        built = len(sketch.steps)
        firsts = [level[i % len(level)] for i in range(width)]
        level = [
            sketch.tame(shape.binary, first, unused.pop())
            if unused and shape.binary
            else sketch.tame(shape.operators, first, rng.randrange(max(0, built - 4 * width), built))
            for first in firsts
        ]
    used = Formula(rooted_at(sketch.steps, level[0]), {})
    return Formula(used.steps, {name: sketch.values[name] for name in sorted(used.names)})


def _widths(nodes: int, depth: int) -> list[int]:
    """Tuples per level, from the leaves up. No level is more than twice as wide as the one above it."""

    def capped(cap: int) -> list[int]:
        return [min(cap, capacity(above) + 1) for above in range(depth - 1, -1, -1)]

    widths = capped(1 + bisect_left(range(1, nodes // depth * 2 + nodes // 2), nodes, key=lambda c: sum(capped(c))))
    for level in range(sum(widths) - nodes):
        widths[level] = max(1, widths[level] - 1)
    return widths
