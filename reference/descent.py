"""Gradient descent: step against the slope, again and again."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from reference.autodiff import RULES, Rules, Step, backward, by_name, forward
from reference.formula import Answer, Formula, FormulaError
from reference.legality import evaluate
from reference.parser import at_point
from reference.walkthrough import short

Point = Mapping[str, float]
Loss = Callable[[Point], Answer]  # raises FormulaError outside its domain
_RISING_EPOCHS = 8
_SMALLER = "Try a smaller rate, such as {rate:.2g}"


@dataclass(frozen=True)
class Descent:
    history: list[float]  # the loss at the start, and after each epoch
    path: list[Point]
    stopped: str | None = None  # why it ended early, with advice


class Tangent(NamedTuple):
    name: str
    slope: float
    intercept: float

    def __str__(self) -> str:
        sign = "-" if self.intercept < 0 else "+"
        return f"{short(self.slope)}*{self.name[:10]} {sign} {short(abs(self.intercept))}"


def tangent_at(loss: Loss, point: Point) -> Tangent | None:
    """The line that touches the error curve, if there is just one parameter."""
    if len(point) != 1:
        return None
    [(name, number)] = point.items()
    height, grads = loss(point)
    intercept = height - grads[name] * number
    return Tangent(name, grads[name], intercept) if math.isfinite(intercept) else None


def names_in(steps: Sequence[Step]) -> list[str]:
    return Formula(steps, {}).names


def formula_loss(steps: list[Step], start: Point) -> Loss:
    at_point(steps, start)

    def loss(point: Point) -> Answer:
        value, edges = evaluate(Formula(steps, point))
        return Answer(value[-1], by_name(steps, backward(steps, edges), point))

    return loss


def squared_error(
    model: list[Step],
    start: Point,
    columns: Mapping[str, Sequence[float]],
    targets: Sequence[float],
    *,
    mean: bool,
) -> Loss:
    """The sum, or the mean, of (model − target)² over the rows. Each step works on a whole column at once."""
    import numpy as np  # slow to import, and only data needs it

    def sigmoid(a: Any) -> Any:
        return np.exp(-np.logaddexp(0, -a))

    rules: Rules = {
        **RULES,
        "pow": lambda a, k: (a**k, k * a ** (k - 1) if k else 0.0),
        "exp": lambda a: (np.exp(a), np.exp(a)),
        "log": lambda a: (np.log(a), 1 / a),
        "sin": lambda a: (np.sin(a), np.cos(a)),
        "cos": lambda a: (np.cos(a), -np.sin(a)),
        "sigmoid": lambda a: (sigmoid(a), sigmoid(a) * sigmoid(-a)),
    }
    inputs: dict[str, Any] = {name: np.array(column) for name, column in columns.items()}
    wanted, weight = np.array(targets), 1 / len(targets) if mean else 1.0

    def loss(point: Point) -> Answer:
        values = {**inputs, **point}
        with np.errstate(all="ignore"):
            value, edges = forward(model, values, rules, np.float64)
            slopes = by_name(model, backward(model, edges), values)
            error = value[-1] - wanted
            grads = {name: float(2 * weight * np.sum(error * slopes[name])) for name in point}
            total = float(weight * np.sum(error**2))
            is_finite = np.isfinite(sum(value) + sum(slopes[name] for name in point) + error)
        for row in np.flatnonzero(~is_finite)[:1]:
            try:
                evaluate(Formula(model, {**{name: column[row] for name, column in columns.items()}, **point}))
            except FormulaError as fault:
                raise FormulaError(f"data row {row + 1}, {fault}") from None
        return Answer(total, grads)

    return loss


def descend(loss: Loss, start: Point, rate: float, epochs: int) -> Descent:
    answer = loss(start)
    if not _is_finite(answer):
        raise FormulaError("the loss or its slope is too large for a float at the start")
    history, path = [answer.value], [start]
    advice = _SMALLER.format(rate=rate / 10)
    for epoch in range(1, epochs + 1):
        point = {name: number - rate * answer.grads[name] for name, number in path[-1].items()}
        try:
            answer = loss(point)
        except FormulaError as fault:
            what = "diverged" if "too large" in str(fault) else "left the domain"
            return Descent(history, path, f"the descent {what} at epoch {epoch} ({fault}). {advice}, or another start.")
        if _is_finite(answer):
            history.append(answer.value)
            path.append(point)
        if not _is_finite(answer) or _runs_away(history, is_last=epoch == epochs):
            why = "the loss keeps growing" if history[-1] > history[0] else "its numbers grew too large"
            return Descent(history, path, f"the descent diverged at epoch {epoch}: {why}. {advice}.")
    return Descent(history, path)


def _is_finite(answer: Answer) -> bool:
    return all(map(math.isfinite, [answer.value, *answer.grads.values()]))


def _runs_away(history: Sequence[float], is_last: bool) -> bool:
    """Above where it began, and rising by more each time. One overshoot, or a bounded wobble, is not that."""
    rises = [b - a for a, b in pairwise(history[-_RISING_EPOCHS - 1 :])]
    enough = len(rises) >= (3 if is_last else _RISING_EPOCHS)
    return enough and history[-1] > history[0] and rises[0] > 0 and all(b > a for a, b in pairwise(rises))
