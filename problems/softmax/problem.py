"""Softmax, cross-entropy and its gradient, on arrays. Every answer is the solution's."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from judge.authoring import Check, Goal, Mistake, Problem, call, generated

from .solution import cross_entropy, loss_gradient, softmax

_MODEST = st.integers(-8, 8).map(lambda halves: halves / 2)
_HUGE = st.sampled_from([0.0, 1000.0, -1000.0, 1001.0, -999.5, 10_000.0, -10_000.0])
# Rows that one shift for the whole table cannot serve, and a true class whose probability rounds to 0.
_FAR_APART = np.array([[1000.0, 1001.0, -1000.0], [-1000.0, -1002.0, -1001.0]]), np.array([2, 0])
_UNEVEN = np.array([[1.0, 2.0, 0.5], [-1.0, 0.0, 3.0]]), np.array([2, 0])


def _batches(scores: st.SearchStrategy[float]) -> st.SearchStrategy[tuple[Any, Any]]:
    """Each row is drawn at full width and then cut, so that the width can shrink by itself."""

    def batch(classes: int, examples: list[tuple[list[float], int]]) -> tuple[Any, Any]:
        return np.array([row[:classes] for row, _ in examples]), np.array([label % classes for _, label in examples])

    example = st.tuples(st.lists(scores, min_size=5, max_size=5), st.integers(0, 4))
    return st.builds(batch, st.integers(2, 5), st.lists(example, min_size=1, max_size=6))


def _cases(function: str, scores: st.SearchStrategy[float], fixed: tuple[Any, Any], **keywords: Any) -> list[Any]:
    taken = 1 if function == "softmax" else 2
    batches = _batches(scores).map(lambda batch: batch[:taken])
    return [generated(function, args=batches, count=20, **keywords), call(function, *fixed[:taken], **keywords)]


_SOFTMAX_MISTAKES = [
    Mistake(
        "wrong-axis",
        "The columns add up to 1, not the rows",
        "Each example has a row. Along which axis do you sum?",
        lambda logits: softmax(logits.T).T,
    ),
    Mistake(
        "whole-table",
        "The whole table adds up to 1, not each row",
        "Without an axis, sum adds up every row together.",
        lambda logits: softmax(logits.reshape(1, -1)).reshape(logits.shape),
    ),
]
_SUMMED = Mistake(
    "summed-loss",
    "The loss is a sum, not a mean",
    "Divide by the number of examples.",
    lambda logits, labels: cross_entropy(logits, labels) * len(labels),
)
_GRADIENT_MISTAKES = [
    Mistake(
        "summed-gradient",
        "The gradient is that of the sum, not of the mean",
        "The loss is divided by the number of examples, so its slopes are too.",
        lambda logits, labels: loss_gradient(logits, labels) * len(labels),
    ),
    Mistake(
        "no-label",
        "The labels are left out of the gradient",
        "Raising the true class's score lowers the loss, so its slope must be below 0.",
        lambda logits, labels: softmax(logits) / len(labels),
    ),
]
_FUNCTIONS = ("softmax", "cross_entropy", "loss_gradient")


def _goal(id: str, title: str, function: str, mistakes: list[Mistake], points: int) -> Goal:
    earlier = [] if function == "softmax" else ["softmax"]
    right = Check(id, function, _cases(function, _MODEST, _UNEVEN), 4, mistakes=mistakes, builds_on=earlier)
    unchanged = call(function, *_UNEVEN[: 1 + len(earlier)], options=["keeps-args"])
    return Goal(
        id,
        title,
        [
            right,
            Check(
                f"{id}-arguments",
                "the arguments are left alone",
                unchanged,
                1,
                [id],
                builds_on=[f"{other}-arguments" for other in earlier],
            ),
        ],
        points,
    )


_GOALS = [
    _goal("softmax", "Scores become probabilities", "softmax", _SOFTMAX_MISTAKES, 25),
    _goal("loss", "The cross-entropy loss", "cross_entropy", [_SUMMED], 25),
    _goal("gradient", "The gradient of the loss", "loss_gradient", _GRADIENT_MISTAKES, 35),
]
_STABILITY = [
    Check(
        f"{goal.id}-large",
        f"{function} on large scores",
        _cases(function, _HUGE, _FAR_APART),
        needs=[goal.id],
        builds_on=[] if goal.id == "softmax" else ["softmax-large"],
    )
    for goal, function in zip(_GOALS, _FUNCTIONS, strict=True)
]
PROBLEM = Problem("Softmax and its gradient", [*_GOALS, Goal("stability", "Large scores do no harm", _STABILITY, 15)])
