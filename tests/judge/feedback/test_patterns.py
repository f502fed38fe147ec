"""What is said of a wrong answer with no help from the problem's author."""

import numpy as np
import pytest

from judge.authoring import call
from tests.support import graded_on

LISTS = [call("f", items) for items in ([3.0, 1.0, 8.0], [5.0, 2.0], [7.0, -4.0, 6.0, 9.0])]
TABLES = [call("f", np.arange(float(rows * 3)).reshape(rows, 3)) for rows in (2, 3)]


def finding_for(cases, right, wrong):
    return graded_on(cases, f"def f(x): return {wrong}", solution=f"def f(x): return {right}").findings[0]


@pytest.mark.parametrize(
    ("cases", "right", "wrong", "title", "told"),
    [
        (TABLES, "x", "x.T", "transposed", "should have shape (2, 3), but has shape (3, 2)"),
        (TABLES[1:], "x.tolist()", "x.T.tolist()", "transposed", "answer[0][1] should be 1.0"),
        (TABLES, "1.0, x", "1.0, -x", "wrong sign", "5 of 6 elements differ"),
        (LISTS, "sum(x)", "-sum(x)", "wrong sign", "should be 12.0, but you returned -12.0"),
        (LISTS, "sum(x)", "sum(x) / 2", "constant factor", "0.5 times"),
        (LISTS, "[a / len(x) for a in x]", "x", "off by a factor", "3 times"),
        (LISTS, "x", "sorted(x)", "wrong order", "it should be [3.0, 1.0, 8.0], and yours is [1.0, 3.0, 8.0]"),
        (LISTS, "sorted(x)", "print('Result:', sorted(x))", "printed, not returned", "returned None"),
        (LISTS, "max(x)", "print(max(x))", "printed, not returned", "returned None"),
    ],
)
def test_a_pattern_is_named(cases, right, wrong, title, told):
    finding = finding_for(cases, right, wrong)
    assert title in finding.title and told in f"{finding.message} {finding.hint}", finding


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("sum(x)", "sum(x) + 12"),
        ("sum(x)", "sum(x) - 24"),
        ("sum(x)", "0"),
        ("x", "x[:1] * len(x)"),
        ("sum(x)", "print(x)"),
        ("x[:1]", "print(x)"),
        ("'big'", "print('not big')"),
    ],
)
def test_a_pattern_that_fits_one_case_by_chance_is_not_claimed(right, wrong):
    assert finding_for(LISTS, right, wrong).title in ("A wrong answer", "The answer has the wrong form")


def test_symmetry_of_the_first_case_is_not_taken_for_a_pattern():
    cases = [call("f", items) for items in ([1.0, -1.0], [1.0, 2.0, 6.0])]
    assert "sign" in finding_for(cases, "x", "[-a for a in x]").title
    assert finding_for(cases, "x", "[-a * abs(a) for a in x]").title == "A wrong answer"


def test_a_number_too_long_for_decimal_is_no_trouble():
    assert "None" in finding_for([call("f", 10**9000)], "{1: (x,)}", "None").message


def test_a_short_input_is_shown_whole_and_a_long_answer_by_its_first_difference():
    numbers, text = list(range(40)), "a long enough sentence " * 4
    assert finding_for([call("f", [numbers, text])], "1", "2").message.startswith(f"f({[numbers, text]})\n")
    message = finding_for([call("f", list(range(5000)))], "x", "[n + (n % 1000 == 777) for n in x]").message
    assert (
        "answer[777] should be 777, but you returned 778" in message and "5 of 5,000" in message and len(message) < 300
    )
    assert "differ at index 9" in finding_for([call("f", text)], "x", "x.replace('o', '0').replace('l0', 'lo')").message


def test_numbers_that_differ_are_not_shown_as_equal():
    finding = graded_on([call("f", expect=1 / 3, atol=0)], "def f(): return 0.333333333333").findings[0]
    assert "0.3333333333333333, but you returned 0.333333333333." in finding.message
