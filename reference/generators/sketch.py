"""A formula under construction. It knows each step's value, so it can pick operators that stay tame.

Operators picked blindly make deep formulas chaotic, and squashing everything makes slopes vanish.
"""

import math
import random
from collections.abc import Sequence

from reference.autodiff import BINARY, RULES, Step
from reference.formula import Formula, FormulaError

_EXPONENTS = (2, 3, -1, -2, 0.5, 1.5, -0.5, 2.0)


def variable_names(count: int) -> list[str]:
    return list("xyz"[:count]) if count <= 3 else [f"x{n}" for n in range(count)]


class Sketch:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.steps: list[Step] = []
        self.values: dict[str, float] = {}
        self.value: list[float] = []
        self.gain: list[float] = []  # roughly how steeply each step depends on the variables

    def finish(self) -> Formula:
        return Formula(self.steps, dict(sorted(self.values.items())))

    def number(self) -> float:
        """Near 1, with two decimals, so that a counterexample can be checked by hand."""
        return self.rng.randint(55, 165) / 100

    def var(self, name: str) -> int:
        self.values[name] = self.number()
        return self._push(("var", name), self.values[name], 1.0)

    def const(self, number: float | None = None) -> int:
        number = self.number() if number is None else number
        return self._push(("const", number), number, 0.0)

    def join(self, op: str, a: int, b: int) -> int:
        out, slope_a, slope_b = RULES[op](self.value[a], self.value[b])
        return self._push((op, a, b), out, math.hypot(slope_a * self.gain[a], slope_b * self.gain[b]))

    def total(self, terms: Sequence[int], op: str = "add") -> int:
        """Join as a balanced tree, in which the first term lies deepest."""
        while len(terms) > 1:
            pairs = [self.join(op, a, b) for a, b in zip(terms[::2], terms[1::2], strict=False)]
            terms = [*pairs, *terms[2 * len(pairs) :]]
        return terms[0]

    def tame(self, operators: Sequence[str], a: int, b: int) -> int:
        """Apply a random operator to `a`, and to `b` if it takes two, that keeps value and slope near 1."""
        draw, value, gain = self.rng.random, self.value, self.gain
        best: tuple[float, Step, float, float] | None = None
        for _ in range(24):
            op = operators[int(draw() * len(operators))]
            step: Step
            try:
                if op in BINARY:
                    step = (op, a, b) if draw() < 0.5 else (op, b, a)
                    out, slope, other = RULES[op](value[step[1]], value[step[2]])
                    steepness = math.hypot(slope * gain[step[1]], other * gain[step[2]])
                else:
                    step = (op, a, _EXPONENTS[int(draw() * len(_EXPONENTS))]) if op == "pow" else (op, a)
                    out, slope = RULES[op](value[a], *step[2:])
                    steepness = abs(slope) * gain[a]
            except (ArithmeticError, ValueError):
                continue
            if 0.2 <= abs(out) <= 5 and 0.15 <= abs(slope) <= 6 and (0.2 <= steepness <= 5 or not steepness):
                return self._push(step, out, steepness)
            wildness = _distance_from_1(out) + _distance_from_1(steepness or slope)
            if best is None or wildness < best[0]:
                best = (wildness, step, out, steepness)
        if best is None:
            raise FormulaError(f"{', '.join(operators)} cannot be applied so often without leaving the domain")
        return self._push(*best[1:])

    def _push(self, step: Step, value: float, gain: float) -> int:
        self.steps.append(step)
        self.value.append(value)
        self.gain.append(gain)
        return len(self.steps) - 1


def _distance_from_1(number: float) -> float:
    return abs(math.log(abs(number))) if number else math.inf
