"""Run `judge show micrograd` to read the problem, and `judge run --problem micrograd` on this file to grade it."""


class Value:
    def __init__(self, data):
        self.data = data
        self.grad = 0.0

    def __add__(self, other):
        raise NotImplementedError("+ is not written yet")

    def __mul__(self, other):
        raise NotImplementedError("* is not written yet")

    def backward(self):
        raise NotImplementedError("backward is not written yet")
