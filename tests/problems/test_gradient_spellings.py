"""The usual ways to write each rule all pass. The generator's own test of fairness knows only one of them."""

import pytest

from judge import Grader
from judge.intake.submission import Submission

# The value and slope of each operator, given operands a and b with slopes da and db.
SPELLINGS = {
    "mul": ["a * b, da * b + a * db"],
    "div": [
        "a / b, (da * b - a * db) / b**2",
        "a / b, (da * b - a * db) / (b * b)",
        "a / b, da / b - a * db / b**2",
        "a / b, (da - a / b * db) / b",
        "a * b**-1, da * b**-1 - a * b**-2 * db",
        "a * (1 / b), da * (1 / b) + a * (-1 / b**2 * db)",
    ],
    "pow": [
        "a**b, b * a ** (b - 1) * da",
        "pow(a, b), da * b * pow(a, b - 1)",
        "a**b, (b * a**b / a if a else b == 1) * da",
    ],
    "exp": ["exp(a), exp(a) * da", "e**a, da * e**a"],
    "log": ["log(a), da / a", "log(a), 1 / a * da", "log(a, e), a**-1 * da"],
    "sin": ["sin(a), cos(a) * da"],
    "cos": ["cos(a), -sin(a) * da"],
    "sigmoid": [
        "(s := 1 / (1 + exp(-a))), s * (1 - s) * da",
        "1 / (1 + exp(-a)), exp(-a) / (1 + exp(-a)) ** 2 * da",
        "(s := exp(a) / (1 + exp(a))), (s - s * s) * da",
        "(s := (1 + e**-a) ** -1), s * s * exp(-a) * da",
        "1 / (1 + exp(-a)), da / (2 + exp(a) + exp(-a))",
    ],
}
TEMPLATE = """
from math import *
RULES = dict(add=lambda a, b, da, db: (a + b, da + db), sub=lambda a, b, da, db: (a - b, da - db), {rules})

def gradient(expr, values):
    def walk(node, name, memo):
        op = node[0]
        if op in ("const", "var"):
            return (node[1], 0) if op == "const" else (values[node[1]], int(node[1] == name))
        if id(node) not in memo:
            a, da = walk(node[1], name, memo)
            b, db = walk(node[2], name, memo) if op in ("add", "sub", "mul", "div") else (node[-1], 0)
            memo[id(node)] = RULES[op](a, b, da, db)
        return memo[id(node)]

    return walk(expr, None, {{}})[0], {{name: walk(expr, name, {{}})[1] for name in values}}
"""


@pytest.mark.parametrize("choice", range(max(map(len, SPELLINGS.values()))))
def test_a_usual_spelling_is_accepted(choice):
    rules = ", ".join(f"{op}=lambda a, b, da, db: ({ways[choice % len(ways)]})" for op, ways in SPELLINGS.items())
    with Grader(seed=choice) as grader:
        report = grader.grade(Submission("student", TEMPLATE.format(rules=rules)))
    assert report.accepted, report.findings[0].message
