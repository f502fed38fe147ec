"""Where students can submit again, a report must not hand them the cases."""

import json

import pytest

from judge import Grader
from judge.intake.submission import Submission
from tests.support import BOB, EXAMPLES, in_call, judge, write_files

HOARD = "import math\nhoard = vars(math).setdefault('hoard', [])\n"


@pytest.fixture(scope="module")
def grade():
    with Grader(seed=7, resubmissions=True) as grader:
        yield lambda code: grader.grade(Submission("student", code))


def test_only_what_was_printed_while_loading_and_on_the_counterexample_is_shown(grade):
    assert grade("print('loaded')\n" + in_call("print(expr)")).output == "loaded\n"
    report = grade("print('loaded')\n" + BOB.replace("    known = {}", "    known = {}\n    print(expr)"))
    assert (report.score, report.output) == (83, "loaded\n('cos', ('var', 'x'))\n")


@pytest.mark.parametrize("when", ["expr[0] == 'sigmoid'", "len(hoard) > 40", "len(hoard) > 290"])
def test_cases_cannot_be_carried_into_an_error_or_a_note(grade, when):
    code = in_call(f"hoard.append('case')\nif {when}:\n    print(hoard)\n    raise ValueError(str(hoard))")
    report = grade(HOARD + "assert not hoard, str(hoard)\n" + code)
    assert report.to_json().count("'case'") <= 2 and report.to_json().count("gradient(") <= 2 and report.findings


def test_the_score_is_the_same_as_anywhere_else(grade, grader):
    for name in ("global_grads", "no_memo"):
        code = (EXAMPLES / f"wrong/{name}.py").read_text()
        assert grade(code).goals == grader.grade(Submission("student", code)).goals


def test_gradescope_shows_no_case_and_no_goal_as_passed_that_lost_points():
    write_files(".", {"hw.py": BOB.replace("    known = {}", "    known = {}\n    print(expr)")})
    result = json.loads(judge("run", "hw.py", "--format", "gradescope").stdout)
    assert "('add'" not in result["output"].partition("Your code printed")[2]
    assert {test["status"] for test in result["tests"] if test["score"] < test["max_score"]} == {"failed"}
