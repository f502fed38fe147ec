"""A Value class with backward(). Every case is a scenario, and every answer is the solution's."""

from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

from judge.authoring import Check, Goal, Mistake, Problem, generated, scenario

Operation = Callable[[Any, Any], Any]
Program = list[tuple[str, int, int]]  # each step joins two earlier values, which it names by their places

_sizes = st.integers(1, 12).map(lambda quarters: quarters / 4)
_numbers = st.one_of(st.integers(2, 5).map(float), _sizes, _sizes.map(lambda size: -size))
_OPERATIONS: dict[str, tuple[str, list[Operation]]] = {
    "add": ("a + b", [lambda a, b: a + b]),
    "mul": ("a * b", [lambda a, b: a * b]),
    "sub": ("a - b and -a", [lambda a, b: a - b, lambda a, b: -a]),
    "div": ("a / b", [lambda a, b: a / b]),
    "pow": ("a ** k", [lambda a, b: a**3, lambda a, b: a**-2, lambda a, b: (a**2) ** 0.75]),
    "relu": ("a.relu()", [lambda a, b: a.relu()]),
    "numbers": (
        "plain numbers on either side",
        [
            lambda a, b: (a + 7) * (2 + b),
            lambda a, b: (a - 7) * (2 - b),
            lambda a, b: a * 3 + 5 * b,
            lambda a, b: a / 4 + 3 / b,
        ],
    ),
}


def _value_of(operation: Operation) -> Callable[..., Any]:
    def steps(student: Any, x: float, y: float) -> Any:
        a, b = student.Value(x), student.Value(y)
        c = operation(a, b)
        return c.data, a.data, b.data, c.grad

    return steps


def _slopes_of(operation: Operation) -> Callable[..., Any]:
    def steps(student: Any, x: float, y: float) -> Any:
        a, b = student.Value(x), student.Value(y)
        c = operation(a, b)
        (c * student.Value(3.0)).backward()
        return a.grad, b.grad

    return steps


def one_product(student: Any, x: float, y: float) -> Any:
    a, b = student.Value(x), student.Value(y)
    c = a * b
    c.backward()
    return c.grad, a.grad, b.grad


def two_products(student: Any, x: float, y: float, z: float) -> Any:
    a, b, c = student.Value(x), student.Value(y), student.Value(z)
    (a * b * c).backward()
    return a.grad, b.grad, c.grad


def used_twice(student: Any, x: float) -> Any:
    a, b = student.Value(x), student.Value(x)
    (a + a).backward()
    (b * b).backward()
    return a.grad, b.grad


def _used_elsewhere(operation: Operation) -> Callable[..., Any]:
    def steps(student: Any, x: float, y: float) -> Any:
        a, b = student.Value(x), student.Value(y)
        (operation(a, b) + operation(a, b)).backward()
        return a.grad, b.grad

    return steps


def shared_step(student: Any, x: float, y: float) -> Any:
    a, b = student.Value(x), student.Value(y)
    c = a * b
    (c + c).backward()
    return a.grad, c.grad


def any_graph(student: Any, x: float, program: Program) -> Any:
    values = [student.Value(x)]
    for sign, i, j in program:
        values.append(values[i] + values[j] if sign == "+" else values[i] * values[j])
    values[-1].backward()
    return [value.grad for value in values]


def tower(student: Any, levels: int) -> Any:
    a = top = student.Value(1.0)
    for _ in range(levels):
        top = top + top
    top.backward()
    return a.grad


def chain(student: Any, length: int) -> Any:
    a = top = student.Value(1.0)
    for _ in range(length):
        top = top * student.Value(1.01)
    top.backward()
    return a.grad


def _program(steps: Program) -> Program:
    """Places are drawn as distances back, so that a step can be dropped without spoiling those after it."""
    return [(sign, max(0, last - i), max(0, last - j)) for last, (sign, i, j) in enumerate(steps)]


# Few enough steps that nothing overflows. With a positive x, nothing cancels either.
_steps = st.tuples(st.sampled_from("+*"), st.integers(0, 4), st.integers(0, 4))
_programs = st.lists(_steps, min_size=1, max_size=8).map(_program)
_NO_START = Mistake(
    "no-start",
    "Every slope stays 0",
    "What is the slope of a result against itself? Everything else is a multiple of that.",
    lambda x, y: (0.0, 0.0, 0.0),
)
_OWN_OPERAND = Mistake(
    "own-operand",
    "A product's slope uses the wrong operand",
    "The slope against one factor is the other factor.",
    lambda x, y: (1.0, x, y),
)
_NOT_CHAINED = Mistake(
    "not-chained",
    "The slopes are only the local ones",
    "A local slope reaches one step ahead. Multiply it by the grad of the step's result.",
    lambda x, y, z: (y, x, x * y),
)
_OVERWRITTEN = Mistake(
    "overwritten-slope",
    "A second contribution replaces the first",
    "A Value that is used twice gets a contribution from each use. Do you add to grad, or assign to it?",
    lambda x: (1.0, x),
)
_PASSED_ON_TWICE = Mistake(
    "counted-twice",
    "A shared step passes its slope back twice",
    "c is reached by two paths. It should hand its grad to its operands once, after both contributions have arrived.",
    lambda x, y: (4 * y, 2.0),
)


def _each(steps_of: Callable[[Operation], Callable[..., Any]], operations: list[Operation]) -> list[Any]:
    """Random numbers, and then a small positive and a negative one, which no seed may miss."""
    every = [steps_of(operation) for operation in operations]
    random = [generated(steps, _numbers, _numbers, count=8) for steps in every]
    return [*random, *(scenario(steps, x, y) for steps in every for x, y in [(0.5, -1.5), (-1.5, 0.5)])]


VALUES = [Check(id, title, _each(_value_of, operations)) for id, (title, operations) in _OPERATIONS.items()]
SLOPES = [
    Check(
        "backward",
        "backward() on one product",
        generated(one_product, _numbers, _numbers, count=10),
        2,
        ["mul"],
        [_NO_START, _OWN_OPERAND],
    ),
    Check(
        "chain-rule",
        "one product inside another",
        generated(two_products, _numbers, _numbers, _numbers, count=10),
        2,
        ["backward"],
        [_NOT_CHAINED],
    ),
    *(
        Check(f"{id}-slopes", f"the slopes of {title}", _each(_slopes_of, operations), needs=[id, "chain-rule"])
        for id, (title, operations) in _OPERATIONS.items()
        if id != "mul"
    ),
]
ACCUMULATION = [
    Check(
        "used-twice", "a Value used twice", generated(used_twice, _numbers, count=10), 3, ["add-slopes"], [_OVERWRITTEN]
    ),
    Check(
        "shared-step",
        "a result used twice",
        generated(shared_step, _numbers, _numbers, count=10),
        2,
        ["used-twice"],
        [_PASSED_ON_TWICE],
    ),
    Check(
        "every-operation",
        "an operand of two steps, for every operation",
        [scenario(_used_elsewhere(op), 1.5, 2.5) for _, operations in _OPERATIONS.values() for op in operations],
        2,
        builds_on=["used-twice", *(check.id for check in SLOPES)],
    ),
    Check(
        "graphs",
        "paths of unequal length",
        [
            generated(any_graph, st.sampled_from([1.0, 1.5, 0.5]), _programs, count=60),
            scenario(any_graph, 1.5, [("*", 0, 0), ("+", 1, 1), ("*", 2, 2), ("+", 1, 3)]),
            scenario(any_graph, 1.5, [("*", 0, 0), ("+", 1, 1), ("*", 2, 2), ("+", 3, 1)]),
        ],
        3,
        ["shared-step"],
    ),
]
SIZE = [
    Check("tower", "a result used twice, 60 times over", scenario(tower, 60), needs=["shared-step"]),
    Check("chain", "a chain of 200 steps", scenario(chain, 200), needs=["chain-rule"]),
]
PROBLEM = Problem(
    title="A Value that remembers",
    goals=[
        Goal("values", "Arithmetic gives the right data", VALUES, points=25),
        Goal("slopes", "backward() applies the chain rule", SLOPES, points=35),
        Goal("accumulation", "Contributions add up", ACCUMULATION, points=30),
        Goal("size", "Each Value is visited once", SIZE, points=10),
    ],
)
