import json

import pytest
from pydantic import TypeAdapter

from judge import Grader, JudgeError, Limits, Report, Settings, Verdict
from judge.intake.submission import Submission
from reference.formula import OPERATORS
from tests.support import ALICE, BOB, EXAMPLES, in_call

NO_SHARED_SUMS = """
def gradient(expr, values):
    assert expr != ("add", ("var", "x"), ("var", "x"))
    return solve(expr, values)
"""


def spoiled(*ops):
    """Alice's solution, with the first slope of these operators doubled."""
    return f"""{ALICE}
def rule(op, a, b, right=rule):
    value, first, *rest = right(op, a, b)
    return value, first * (1 + (op in {ops})), *rest
"""


@pytest.mark.parametrize("op", [op for op in OPERATORS if op != "add"])
def test_a_wrong_operator_leaves_the_later_goals_waiting(grade, op):
    report = grade(spoiled(op))
    assert [goal.status for goal in report.goals[:3]] == ["failed", "waiting", "waiting"]
    assert [(f.code, f.subject) for f in report.findings] == [("wrong-slope", op)]
    assert "2 times" in report.findings[0].hint
    assert report.score >= (50 if op == "mul" else 78)


def test_spoiling_another_operator_never_raises_a_score(grade):
    scores = [grade(spoiled(*OPERATORS[::-1][:count])).score for count in range(len(OPERATORS) + 1)]
    assert scores == sorted(scores, reverse=True) and scores[0] == 100 and scores[-1] <= 3


def test_a_blocked_check_says_what_it_waits_for(grade):
    report = grade(BOB)
    assert report.score >= 80
    assert (report.check("full-size").verdict, report.check("full-size").waits_for) == (Verdict.BLOCKED, ("cos",))


def test_finite_differences_lose_half_of_the_chain_rule(grader):
    assert grader.grade(EXAMPLES / "wrong/central_differences.py").goal("chain-rule").score <= 20


def test_a_file_that_computes_nothing_scores_nothing(grade):
    assert grade("def gradient(expr, values): return 0.0, dict.fromkeys(values, 0.0)").score == 0


def test_state_that_only_a_later_call_meets_is_charged_to_sharing(grade):
    report = grade("calls = []\n" + in_call("calls.append(0)\nif len(calls) > 20: return 0, solve(expr, values)[1]"))
    assert [check.id for goal in report.goals for check in goal.checks if check.failed] == ["fresh-calls"]
    assert report.findings[0].code == "stale-state"


def test_a_cache_keyed_by_the_values_object_is_caught(grade):
    code = "seen = {}\n" + in_call("return seen.setdefault((id(expr), id(values)), solve(expr, values))")
    assert [finding.code for finding in grade(code).findings] == ["stale-state"]


def test_robustness_counts_only_where_a_course_gives_it_points(grade):
    code = in_call("answer = solve(expr, values)\nvalues.clear()\nreturn answer")
    report = grade(code)
    assert report.accepted and not report.goal("robustness").met and not report.findings[0].counts
    with Grader(Settings(points={"robustness": 8}), seed=7) as grader:
        strict = grader.grade(Submission("x", code))
    assert (strict.score, strict.max_score, strict.accepted) == (106, 108, False)


def test_few_points_never_round_up_to_accepted():
    with Grader(Settings(points={"chain-rule": 1, "accumulation": 0, "sharing": 0}), seed=7) as grader:
        assert grader.grade(EXAMPLES / "wrong/unused_names_missing.py").score == 0


def test_a_course_can_lower_the_limits():
    slow = in_call("import time\nend = time.process_time() + 0.02\nwhile time.process_time() < end: pass")
    with Grader(Settings(limits=Limits(recursion=700, total_seconds=1)), seed=7) as grader:
        assert grader.grade(Submission("x", slow)).findings[0].code == "total-time-limit"
        deep = "import sys\nsys.setrecursionlimit(9999)\ndef down(n): return n and down(n - 1)\n" + in_call("down(800)")
        assert grader.grade(Submission("x", deep)).check("add").verdict is Verdict.RECURSION_LIMIT


def test_unknown_goals_are_refused():
    with Grader(Settings(points={"shareing": 1})) as grader, pytest.raises(JudgeError, match="did you mean sharing"):
        grader.grade(Submission("x", ALICE))


def test_a_report_survives_json(grade):
    report = grade(BOB)
    assert TypeAdapter(Report).validate_json(report.to_json()) == report


def test_a_stored_report_from_before_the_status_gets_one(grade):
    record = json.loads(grade(BOB).to_json())
    for goal in record["goals"]:
        goal["met"] = goal.pop("status") != "failed"
    goals = TypeAdapter(Report).validate_python(record).goals
    assert [(goal.status, goal.met) for goal in goals[:2]] == [("failed", False), ("waiting", False)]


def test_right_values_without_slopes_score_above_the_starter(grade, grader):
    values_only = grade(in_call("return solve(expr, values)[0], dict.fromkeys(values, 0.0)"))
    assert values_only.score > grader.grade(EXAMPLES.parent / "starter.py").score


@pytest.mark.parametrize("op", OPERATORS)
def test_unfinished_work_scores_below_any_rare_mistake(grade, op):
    assert grade(ALICE.replace("def rule(op, a, b):", f"def rule(op, a, b):\n    assert op != {op!r}")).score < 85


def test_a_file_without_a_memo_has_not_met_sharing(grade):
    report = grade((EXAMPLES / "wrong/no_memo.py").read_text().replace("def gradient", "def solve") + NO_SHARED_SUMS)
    assert [goal.status for goal in report.goals[:3]] == ["met", "failed", "waiting"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a * b, b, a", "(a * b, b, a) if b else (0, 0, 0)"),
        ("a - b, 1, -1", "(a - b, 1, -1) if a != b else (0, 0, 0)"),
        ("a / b, 1 / b, -a / b**2", "(a / b, 1 / b, -a / b**2) if a != b else (1, 0, 0)"),
        ("if b != 0 else 0", "if b != 0 and a != 1 else 0"),
    ],
)
def test_a_shortcut_at_a_special_value_is_caught_and_named(grade, old, new):
    report = grade(ALICE.replace(old, new))
    assert report.check("zeros").failed and report.findings[0].subject in OPERATORS
