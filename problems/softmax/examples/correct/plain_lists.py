"""Correct: loops and lists, without numpy."""

import math


def log_total(row):
    top = max(row)
    return top + math.log(sum(math.exp(score - top) for score in row))


def softmax(logits):
    return [[math.exp(score - log_total(row)) for score in row] for row in logits]


def cross_entropy(logits, labels):
    return sum(log_total(row) - row[label] for row, label in zip(logits, labels)) / len(labels)


def loss_gradient(logits, labels):
    rows = zip(softmax(logits), labels)
    return [[(p - (k == label)) / len(labels) for k, p in enumerate(row)] for row, label in rows]
