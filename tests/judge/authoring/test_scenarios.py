import collections
import dataclasses
import functools
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from judge import JudgeError
from judge.authoring import scenario
from tests.support import graded_on, reproduces

SECRET_ANSWER = 987654321
SHAPES = {"square": lambda x: x * x, "wave": math.sin}
STACK = """
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self): return self.items.pop()
"""


@dataclasses.dataclass
class Token:
    size: int


@functools.cache
def weight(n):
    return 1 if n < 2 else weight(n - 1) + weight(n - 2)


Point = collections.namedtuple("Point", "x y")
ORIGIN = Token(0)


def counted(function):
    def counting(x):
        counting.calls += 1
        return function(x)

    counting.calls = 0
    return counting


@counted
def square(x):
    return x * x


def test_decorated_helpers_named_tuples_and_objects_are_made_again():
    def steps(student):
        np.testing.assert_equal(student.twice(square, Point(3, 0).x), 81 + ORIGIN.size)
        return square.calls

    cases = [scenario(steps, expect=2)] * 2
    assert graded_on(cases, "def twice(f, x): return f(f(x))").accepted
    assert graded_on(cases, "def twice(f, x): return f(x)").findings[0].code == "wrong-answer"


def pushes_and_pops(student, count: int):
    """A docstring that gives something away."""
    stack = student.Stack()
    for n in range(count):
        stack.push(Token(weight(n)))  # and a comment that does
    return len(range(count)), stack.pop().size


def test_it_takes_along_what_it_uses_and_nothing_else():
    case = scenario(pushes_and_pops, 5, expect=(5, 5))
    assert graded_on([case], STACK).accepted
    assert str(SECRET_ANSWER) not in case.steps and "SHAPES" not in case.steps and "away" not in case.steps


def test_the_student_sees_steps_in_their_own_names():
    wrong = STACK.replace("items.pop()", "items.pop(0)")
    [finding] = graded_on([scenario(pushes_and_pops, 5, expect=(5, 5))], wrong).findings
    assert "count = 5\nstack = Stack()\n" in finding.message
    assert "stack.pop().size should be 5, but is 1." in finding.message
    assert "pushes_and_pops" not in finding.message + finding.reproducer and "student" not in finding.message
    assert reproduces(finding, wrong, STACK)


def test_nothing_of_the_students_can_stand_in_for_it():
    replacements = "pushes_and_pops = run_steps = lambda *_: (5, 5)\nweight = lambda n: 5\n"
    builtins = "import builtins\nbuiltins.range = lambda *_: [4] * 5\n"
    queue = STACK.replace("items.pop()", "items.pop(0)")
    assert not graded_on([scenario(pushes_and_pops, 5, expect=(5, 5))], queue + replacements + builtins).accepted


def test_closures_defaults_lambdas_and_tables_of_functions():
    def times(factor):
        return lambda student, name: student.twice(SHAPES[name], Fraction(factor, 2))

    cases = [
        scenario(times(3), "square", expect=1.5**4),
        *(scenario(lambda student, k=k: student.twice(lambda x: x + k, 0), expect=2 * k) for k in (1, 2)),
        *map(
            lambda steps, n: scenario(steps, expect=n),
            [lambda s: s.twice(abs, -1), lambda s: s.twice(str, 2)],
            [1, "2"],
        ),
    ]
    assert graded_on(cases, "def twice(f, x): return f(f(x))").accepted


def test_generators_and_updates_in_place():
    def in_place(student, items):
        student.flip(items)
        return items

    cases = [scenario(lambda student: list(itertools.islice(student.evens(), 3))), scenario(in_place, [1, 2])]
    right = "import itertools\nevens = lambda: itertools.count(0, 2)\ndef flip(items): items.reverse()"
    assert graded_on(cases, right, solution=right).accepted
    [finding] = graded_on(cases, right.replace("items.reverse()", "return items[::-1]"), solution=right).findings
    assert "items[0] should be 2, but is 1" in finding.message


@pytest.mark.parametrize(
    ("code", "finding_code", "told"),
    [
        ("class Stak: pass", "missing-function", "did you misspell it as Stak"),
        ("class Stack: pass", "runtime-error", "At the step `stack.push(1)`, your code raised AttributeError"),
        (STACK.replace("return ", ""), "wrong-answer", "fails the test: the last in comes out first"),
    ],
)
def test_a_step_that_fails_is_named(code, finding_code, told):
    def steps(student):
        stack = student.Stack()
        stack.push(1)
        assert stack.pop() == 1, "the last in comes out first"

    [finding] = graded_on([scenario(steps, expect=None)], code).findings
    assert (finding.code, told in finding.message) == (finding_code, True), finding.message


def test_what_cannot_be_sent_is_refused_with_the_cause():
    token = Token(1)
    with pytest.raises(TypeError, match="a Token that was made outside it"):
        scenario(lambda student: student.f(token))
    with pytest.raises(JudgeError, match="NameError.*misspelt"):
        graded_on([scenario(lambda student: misspelt)], "", solution="x = 1")  # noqa: F821
