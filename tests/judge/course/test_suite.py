import shutil
from pathlib import Path

import pytest

from judge import Grader, JudgeError, Settings
from judge.authoring import call, calls
from judge.course.suite import Suite, SuiteCheck, SuiteGoal
from judge.intake.submission import Submission
from tests.support import ROOT, SUBMISSIONS


def suite_of(*cases):
    return Suite("own", (SuiteGoal("goal", "", (SuiteCheck("check", "", cases),), 1),))


def graded(suite, code):
    with Grader(suite=Suite.from_bytes(suite.to_bytes())) as grader:
        return grader.grade(Submission("student", code))


def test_a_stored_suite_grades_with_its_problem_gone():
    shutil.copytree(ROOT / "tests/released/course/intervals", "intervals")
    code = Path("intervals/examples/wrong/unsorted.py").read_text()
    with Grader(Settings(problem="intervals"), seed=3) as grader:
        whole = grader.grade(Submission("student", code))
    shutil.rmtree("intervals")
    alone = graded(grader.suite, code)
    assert (alone.problem, alone.goals, alone.findings) == (whole.problem, whole.goals, whole.findings)


@pytest.mark.parametrize("path", sorted(SUBMISSIONS.glob("*.py")), ids=lambda path: path.stem)
def test_the_stored_gradient_suite_gives_the_same_verdicts(grader, path):
    def verdicts(report):
        return report.score, [check.verdict for goal in report.goals for check in goal.checks]

    assert verdicts(graded(grader.suite, path.read_text())) == verdicts(grader.grade(path))


def test_no_flipped_bit_goes_unnoticed():
    stored = suite_of(call("f", 1, expect=2.5)).to_bytes()
    for place in range(len(stored)):
        with pytest.raises(JudgeError, match="damaged"):
            Suite.from_bytes(stored[:place] + bytes([stored[place] ^ 1]) + stored[place + 1 :])


@pytest.mark.parametrize(
    ("tolerance", "expected", "near", "far"),
    [
        ({"rtol": 0.01}, 1e-8, 1.009e-8, 1.011e-8),
        ({"atol": 0.5}, 1e9, 1e9 + 0.4, 1e9 + 0.6),
        ({"atol": 0}, 0.1, 0.1, 0.1 + 2e-17),
    ],
)
def test_each_case_has_its_own_tolerance(tolerance, expected, near, far):
    suite = suite_of(call("g", expect=1.0), call("f", expect=expected, **tolerance))
    assert graded(suite, f"def g(): return 1 + 9e-7\ndef f(): return {near}").accepted
    [finding] = graded(suite, wrong := f"def g(): return 1\ndef f(): return {far}").findings
    exec(f"def f(): return {near}\n{finding.reproducer}", {})
    with pytest.raises(AssertionError):
        exec(f"{wrong}\n{finding.reproducer}", {})


@pytest.mark.parametrize("kind", [list, set])
def test_any_container_can_be_reused_between_calls(kind):
    suite = suite_of(calls("f", [((kind([1]),), 1), ((kind([2, 3]),), 5)], options=["reuse-args"]))
    by_identity = "seen = {}\ndef f(items): return seen.setdefault(id(items), sum(items))"
    assert graded(suite, "f = lambda items: sum(items)").accepted
    with pytest.raises(AssertionError):
        exec(f"{by_identity}\n{graded(suite, by_identity).findings[0].reproducer}", {})


def test_an_argument_can_nest_to_any_depth():
    chain = None
    for _ in range(5000):
        chain = [chain]
    code = "def f(chain):\n    n = 0\n    while chain: [chain], n = chain, n + 1\n    return n"
    assert graded(suite_of(call("f", chain, expect=5000)), code).accepted


def shared_deep_and_circular():
    tower, chain, ring, row = (1.5,), None, {"next": []}, [0]
    for _ in range(300):
        tower, chain = (tower, tower), [chain]
    ring["next"].append(ring)
    return tower, chain, ring, [row, row]


def test_a_reproducer_keeps_what_the_arguments_share():
    right = "def f(t, c, ring, rows): return t[0] is t[1] and ring['next'][0] is ring and rows[0] is rows[1]"
    [finding] = graded(suite_of(call("f", *shared_deep_and_circular(), expect=True)), "f = lambda *_: False").findings
    exec(f"{right}\n{finding.reproducer}", {})


def test_reusing_arguments_spoils_no_later_call():
    a, b = [1], [2, 3]
    suite = suite_of(
        calls("f", zip([(a, b), (b, a), (a, a)], [[1, 2, 3], [2, 3, 1], [1, 1]], strict=True), options=["reuse-args"])
    )
    assert graded(suite, "def f(a, b): return a + b").accepted
