"""Run `judge show softmax` to read the problem, and `judge run --problem softmax` on this file to grade it."""

import numpy as np  # noqa: F401


def softmax(logits):
    """Each row of scores, as probabilities."""
    raise NotImplementedError("softmax is not written yet")


def cross_entropy(logits, labels):
    """The mean of -log(the true class's probability)."""
    raise NotImplementedError("cross_entropy is not written yet")


def loss_gradient(logits, labels):
    """The slope of cross_entropy against each score."""
    raise NotImplementedError("loss_gradient is not written yet")
