"""Mistake: subtracts the probabilities from the labels."""

import numpy as np


def softmax(logits):
    powers = np.exp(logits - np.max(logits, axis=1, keepdims=True))
    return powers / np.sum(powers, axis=1, keepdims=True)


def cross_entropy(logits, labels):
    true_scores = logits[range(len(labels)), labels]
    return np.mean(np.logaddexp.reduce(logits, axis=1) - true_scores)


def loss_gradient(logits, labels):
    one_hot = np.eye(logits.shape[1])[labels]
    return (one_hot - softmax(logits)) / len(labels)
