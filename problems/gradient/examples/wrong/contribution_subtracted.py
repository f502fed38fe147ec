"""Mistake: takes the second contribution off the first."""

import math


def sigmoid(t):
    return 1 / (1 + math.exp(-t)) if t >= 0 else math.exp(t) / (1 + math.exp(t))


def rule(op, a, b):
    """The value of one step, then its slope against each operand."""
    if op == "add":
        return a + b, 1, 1
    if op == "sub":
        return a - b, 1, -1
    if op == "mul":
        return a * b, b, a
    if op == "div":
        return a / b, 1 / b, -a / b**2
    if op == "pow":
        return a**b, b * a ** (b - 1) if b != 0 else 0
    if op == "exp":
        return math.exp(a), math.exp(a)
    if op == "log":
        return math.log(a), 1 / a
    if op == "sin":
        return math.sin(a), math.cos(a)
    if op == "cos":
        return math.cos(a), -math.sin(a)
    return sigmoid(a), sigmoid(a) * (1 - sigmoid(a))


def gradient(expr, values):
    known = {}
    tape = []

    def forward(node):
        if id(node) not in known:
            op, first = node[:2]
            if op == "const":
                known[id(node)] = first
            elif op == "var":
                known[id(node)] = values[first]
                tape.append((id(node), first, 1))
            else:
                operands = [part for part in node[1:] if isinstance(part, tuple)]
                second = forward(node[2]) if len(operands) == 2 else node[-1]
                known[id(node)], *slopes = rule(op, forward(first), second)
                for operand, slope in zip(operands, slopes, strict=True):
                    tape.append((id(node), id(operand), slope))
        return known[id(node)]

    value = forward(expr)
    total = {id(expr): 1.0}
    for step, operand, slope in reversed(tape):
        total[operand] = total[operand] - total[step] * slope if operand in total else total[step] * slope
    return value, {name: total.get(name, 0.0) for name in values}
