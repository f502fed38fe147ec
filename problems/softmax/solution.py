"""Everything from the logarithm of the probabilities, which neither overflows nor rounds to 0."""

from typing import Any

import numpy as np


def _log_softmax(logits: Any) -> Any:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(logits: Any) -> Any:
    return np.exp(_log_softmax(logits))


def cross_entropy(logits: Any, labels: Any) -> Any:
    return -_log_softmax(logits)[np.arange(len(labels)), labels].mean()


def loss_gradient(logits: Any, labels: Any) -> Any:
    slopes = softmax(logits)
    slopes[np.arange(len(labels)), labels] -= 1
    return slopes / len(labels)
