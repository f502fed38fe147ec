import ast
import subprocess
import sys
import tomllib

import pytest

from judge import Verdict
from tests.awkward import BROKEN
from tests.support import ALICE, BOB, EXAMPLES, in_call

WRONG = sorted(EXAMPLES.glob("wrong/*.py"))
ABOUT_SIZE = {"no-memo", "partial-memo", "tuple-as-key", "too-many-frames"}


def outcome(code, reproducer, seconds=60):
    try:
        done = subprocess.run(
            [sys.executable, "-"], input=f"{code}\n{reproducer}".encode(), capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return "runs on"
    return "fails" if done.returncode else "passes"


def test_every_mistake_that_can_be_named_has_an_example_that_gets_that_name():
    sources = [ast.parse(path.read_text()) for path in EXAMPLES.parent.glob("diagnosis/*.py")]
    made = [node for tree in sources for node in ast.walk(tree) if isinstance(node, ast.Call)]
    codes = {getattr(node.args[0], "value", None) for node in made if ast.unparse(node.func) == "Diagnosis"}
    examples = tomllib.loads((EXAMPLES / "expected.toml").read_text())["examples"].values()
    shown = {finding.partition(":")[0] for example in examples for finding in example["findings"]}
    assert "no-memo" in codes and codes - shown - {code for _, code, _, _ in BROKEN.values()} <= {None}


@pytest.mark.parametrize("path", WRONG, ids=lambda path: path.stem)
def test_each_finding_is_small_and_reproduces(grader, path):
    report = grader.grade(path)
    assert report.findings
    for index, finding in enumerate(report.findings):
        assert finding.size <= 8 or finding.code in ABOUT_SIZE
        slow = any(c.finding == index and c.verdict is Verdict.TIME_LIMIT for g in report.goals for c in g.checks)
        assert outcome(path.read_text(), finding.reproducer, 1 if slow else 60) == ("runs on" if slow else "fails")
        assert outcome(ALICE, finding.reproducer) == "passes"


@pytest.mark.parametrize(
    "name", ["exit", "hard-exit", "signature", "equals-all", "none", "nan", "strings", "extra-keys"]
)
def test_odd_answers_reproduce_too(grade, name):
    code = BROKEN[name][0]
    reproducer = grade(code).findings[0].reproducer
    assert (outcome(code, reproducer), outcome(ALICE, reproducer)) == ("fails", "passes")


def test_a_wrong_sign_is_shown_on_two_tuples(grade):
    [finding] = grade(BOB).findings
    assert (finding.code, finding.subject, finding.size) == ("wrong-slope", "cos", 2)
    assert finding.message.startswith("cos(x) at x = 0.") and "wrong sign" in finding.hint
    assert "your slope" in finding.picture


def test_a_failure_that_only_the_largest_case_meets_shrinks_to_a_few_tuples(grade):
    # Only the large graphs multiply by a constant between 0.03 and 0.04.
    code = ALICE.replace("return a * b, b, a", "return a * b, b, a * (1 + (0.03 < abs(a) < 0.04 and a == round(a, 5)))")
    report = grade(code)
    assert report.check("full-size").verdict is Verdict.WRONG_ANSWER
    assert report.findings[0].size <= 3 and report.findings[0].subject == "mul"


def test_two_mistakes_give_two_findings(grade):
    report = grade(BOB.replace("return a - b, 1, -1", "return b - a, -1, 1"))
    assert [finding.subject for finding in report.findings] == ["sub", "cos"]
    assert "swapped" in report.findings[0].hint


@pytest.mark.parametrize(
    "code",
    [
        in_call("value, grads = solve(expr, values)\nreturn value + 1, grads"),
        in_call("value, grads = solve(expr, values)\nreturn value, dict(zip(sorted(values), grads.values()))"),
        ALICE.replace("total.get(name, 0.0) for", "int(total.get(name, 0.0)) for"),
        ALICE.replace("total.get(name, 0.0) for", "abs(total.get(name, 0.0)) for"),
    ],
    ids=["every value", "order of names", "every slope", "every sign"],
)
def test_no_operator_is_blamed_for_a_general_mistake(grade, code):
    assert [(finding.subject, finding.hint) for finding in grade(code).findings] == [(None, "")]


def test_pruning_small_slopes_is_not_blamed_on_the_product_that_shows_it(grade):
    [finding] = grade(ALICE.replace("total[step] * slope", "total[step] * slope * (abs(total[step]) > 1e-12)")).findings
    assert (finding.subject, finding.title) == (None, "Very small slopes become 0")


def test_a_time_limit_shows_growth_and_repeats(grader):
    first, second = (grader.grade(EXAMPLES / "wrong/no_memo.py").findings for _ in range(2))
    assert "The time doubles with each shared level" in first[0].message
    assert first == second
