"""The seven assignments of docs/problems.md, as they are printed there, on right and wrong files."""

import re
from pathlib import Path

import pytest

from judge import Grader, Settings
from judge.intake.submission import Submission
from tests.support import ROOT, judge, reproduces, results, write_files

BLOCKS = dict(re.findall(r"```python\n# (\w+/\w+\.py)\n(.*?)```", (ROOT / "docs/problems.md").read_text(), re.DOTALL))
BELLMAN_FORD = """
def route(graph, start, end):
    best = {start: (0, (start,))}
    for _ in graph:
        for a in sorted(best, reverse=True):
            for b, step in graph[a].items():
                if b not in best or (best[a][0] + step, -len(best[a][1]) - 1) < (best[b][0], -len(best[b][1])):
                    best[b] = best[a][0] + step, (*best[a][1], b)
    return best[end][1]
"""
# For each: another right file, an edit that breaks the solution, and what the student is then told.
RECIPES = {
    "arrays": (
        "import numpy as np\ndef softmax(x, axis=1): return np.exp(x - np.logaddexp.reduce(x, axis, keepdims=True))",
        ("powers.sum(axis=axis, keepdims=True)", "powers.sum()"),
        ["softmax(np.array([[0.0], [0.0]]))", "answer[0][0] should be 1.0, but you returned 0.5", "2 of 2 elements"],
    ),
    "value": (
        BLOCKS["value/solution.py"].replace("inputs", "parents"),
        ("self.grad += slope", "self.grad = slope"),
        ["x = 3.0\nv = Value(x)\n(v * v).backward()\n", "v.grad should be 6.0, but is 3.0"],
    ),
    "routes": (BELLMAN_FORD, ("cost + distance", "cost + 1"), ["that is not a shortest route"]),
    "ages": (
        "class Bad(ValueError): pass\n" + BLOCKS["ages/solution.py"].replace("raise ValueError", "raise Bad"),
        ("    if int(text) < 0", "    if not text:\n        return None\n    if int(text) < 0"),
        ["parse_age('')", "should raise ValueError, but you returned None"],
    ),
    "slopes": (
        "def derivative(f, h=1e-7):\n    return lambda x: (f(x + h) - f(x)) / h",
        ("2e-5", "1e-5"),
        ["a = 1\nx = 1\nslope = derivative(lambda t: a * t * t)\n", "slope(x) should be 2.0, but is 4.0"],
    ),
    "sorting": (
        "def sorted(xs): return [xs.pop(xs.index(min(xs))) for _ in xs[:]]  # not .sort\n"
        "ordered = lambda x: sorted(x[:])",
        ("x >= first", "x > first"),
        ["ordered([0, 0])", "should be [0, 0], but you returned [0]"],
    ),
    "mean": (
        "import sys, statistics\nif __name__ == '__main__':\n"
        "    print(f'{statistics.fmean(map(int, sys.stdin.read().split()[1:])):.8f}')",
        (" / count", " // count"),
        ["Input:\n    2\n    2 3\n", "should have '2.5', but has '2'"],
    ),
}


@pytest.fixture(autouse=True)
def recipes():
    write_files(".", BLOCKS | {"mean/data/samples/1.in": "3\n1 2 2\n", "mean/data/samples/1.ans": "1.6666667\n"})


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_accepts_another_right_file_and_explains_a_wrong_one(name):
    right, (old, new), told = RECIPES[name]
    wrong = BLOCKS[f"{name}/solution.py"].replace(old, new)
    with Grader(Settings(problem=name), seed=1) as grader:
        assert grader.grade(Submission("right", right)).accepted
        finding = grader.grade(Submission("wrong", wrong)).findings[0]
    assert [words for words in told if words not in finding.message] == [], finding.message
    assert name == "mean" or reproduces(finding, wrong, right)
    assert BLOCKS[f"{name}/problem.py"].count("\n") <= 25, "a recipe must stay short"


def test_a_class_is_graded_on_all_of_them_as_one_homework():
    names = [name for name in RECIPES if name != "mean"]
    whole = "\n".join(BLOCKS[f"{name}/solution.py"] for name in names)
    careless = whole.replace("cost + distance", "cost + 1").replace("x >= first", "x > first")
    write_files(".", {"judge.toml": "[problems]\n" + "".join(f"{name} = 10\n" for name in names)})
    judge("grade", write_files("class", {"ada.py": whole, "bo.py": careless}), "--out", "out", "--seed", 1, code=0)
    ada, bo = results("out").values()
    assert (ada["score"], bo["score"]) == (60, 40)
    assert "ordered([0, 0])" in bo["findings"][1]["message"] and "shortest" in bo["findings"][0]["message"]
    assert not Path(".hypothesis").exists()
