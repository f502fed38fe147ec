"""Correct: numbers the Values as they are made, and goes back from the newest, without recursion."""

import heapq
import itertools

made = itertools.count()


def lifted(method):
    return lambda self, other: method(self, other if isinstance(other, Value) else Value(other))


class Value:
    def __init__(self, data, links=()):
        self.data, self.grad, self.links, self.age = data, 0.0, links, -next(made)

    __add__ = __radd__ = lifted(lambda a, b: Value(a.data + b.data, [(a, 1), (b, 1)]))
    __mul__ = __rmul__ = lifted(lambda a, b: Value(a.data * b.data, [(a, b.data), (b, a.data)]))
    __sub__ = lifted(lambda a, b: Value(a.data - b.data, [(a, 1), (b, -1)]))
    __truediv__ = lifted(lambda a, b: Value(a.data / b.data, [(a, 1 / b.data), (b, -a.data / b.data**2)]))
    __rsub__ = lifted(lambda a, b: b - a)
    __rtruediv__ = lifted(lambda a, b: b / a)

    def __neg__(self):
        return 0 - self

    def __pow__(self, k):
        return Value(self.data**k, [(self, k * self.data**k / self.data)])

    def relu(self):
        return self * (self.data > 0)

    def backward(self):
        self.grad = 1.0
        waiting, queued = [(self.age, self)], {self.age}
        while waiting:
            _, node = heapq.heappop(waiting)
            for operand, slope in node.links:
                operand.grad += slope * node.grad
                if operand.age not in queued:
                    queued.add(operand.age)
                    heapq.heappush(waiting, (operand.age, operand))
