"""Mistake: adds up the examples, and does not average them."""

import numpy as np


def softmax(logits):
    powers = np.exp(logits - np.max(logits, axis=1, keepdims=True))
    return powers / np.sum(powers, axis=1, keepdims=True)


def cross_entropy(logits, labels):
    true_scores = logits[range(len(labels)), labels]
    return np.sum(np.logaddexp.reduce(logits, axis=1) - true_scores)


def loss_gradient(logits, labels):
    one_hot = np.eye(logits.shape[1])[labels]
    return softmax(logits) - one_hot
