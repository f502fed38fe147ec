"""Mistake: takes the logarithm of a probability that has rounded to 0."""

import numpy as np


def softmax(logits):
    powers = np.exp(logits - np.max(logits, axis=1, keepdims=True))
    return powers / np.sum(powers, axis=1, keepdims=True)


def cross_entropy(logits, labels):
    return -np.mean(np.log(softmax(logits)[range(len(labels)), labels]))


def loss_gradient(logits, labels):
    one_hot = np.eye(logits.shape[1])[labels]
    return (softmax(logits) - one_hot) / len(labels)
