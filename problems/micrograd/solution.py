"""Each Value keeps its operands, with its slope against each."""

from __future__ import annotations


class Value:
    def __init__(self, data: float, *operands: tuple[Value, float]) -> None:
        self.data, self.grad, self.operands = data, 0.0, operands

    def __add__(self, other: Value | float) -> Value:
        other = _as_value(other)
        return Value(self.data + other.data, (self, 1.0), (other, 1.0))

    def __mul__(self, other: Value | float) -> Value:
        other = _as_value(other)
        return Value(self.data * other.data, (self, other.data), (other, self.data))

    def __pow__(self, k: float) -> Value:
        return Value(self.data**k, (self, k * self.data ** (k - 1)))

    def relu(self) -> Value:
        return Value(self.data, (self, 1.0)) if self.data > 0 else Value(0.0)

    def __neg__(self) -> Value:
        return Value(-self.data, (self, -1.0))

    def __sub__(self, other: Value | float) -> Value:
        return self + -other

    def __truediv__(self, other: Value | float) -> Value:
        return self * other**-1

    def __rsub__(self, other: float) -> Value:
        return -self + other

    def __rtruediv__(self, other: float) -> Value:
        return self**-1 * other

    __radd__, __rmul__ = __add__, __mul__

    def backward(self) -> None:
        order: dict[Value, None] = {}  # each one after all its operands

        def visit(value: Value) -> None:
            if value not in order:
                for operand, _ in value.operands:
                    visit(operand)
                order[value] = None

        visit(self)
        self.grad = 1.0
        for value in reversed(order):
            for operand, slope in value.operands:
                operand.grad += value.grad * slope


def _as_value(thing: Value | float) -> Value:
    return thing if isinstance(thing, Value) else Value(thing)
