"""The solutions of `micrograd` and `softmax`, which give those problems their answers, against other engines."""

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from problems.micrograd.solution import Value
from problems.softmax.solution import cross_entropy, loss_gradient


@given(st.floats(0.5, 3), st.floats(-3, -0.5))
def test_value_agrees_with_autograd(x, y):
    def formula(a, b, relu):
        shared = a * b - 2 / a
        return relu(-shared) ** 1.5 / (3 - b) + shared * (1 + a) + relu(b) + 2 * a**-2

    a, b = Value(x), Value(y)
    formula(a, b, Value.relu).backward()
    theirs = autograd.grad(lambda point: formula(*point, lambda t: anp.maximum(t, 0.0)))((x, y))
    assert (a.grad, b.grad) == pytest.approx(tuple(map(float, theirs)))


@given(arrays(float, (3, 4), elements=st.floats(-5, 5)), arrays(int, 3, elements=st.integers(0, 3)))
def test_the_loss_and_its_gradient_agree_with_the_textbook_and_autograd(logits, labels):
    def loss(scores):
        return -anp.mean(anp.log(anp.exp(scores)[np.arange(3), labels] / anp.sum(anp.exp(scores), axis=1)))

    assert cross_entropy(logits, labels) == pytest.approx(loss(logits))
    assert loss_gradient(logits, labels) == pytest.approx(autograd.grad(loss)(logits), abs=1e-9)
