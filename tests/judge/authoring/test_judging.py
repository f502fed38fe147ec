"""Arrays, strict types, exceptions and checkers, through the real sandbox."""

import numpy as np
import pytest

from judge import JudgeError, Verdict
from judge.authoring import call
from tests.support import graded_on, reproduces

NP = "import numpy as np\n"
TABLE = np.arange(6.0).reshape(2, 3)


def returning(text):
    return f"{NP}from collections import *\ndef f(*args, **kwargs): return {text}"


@pytest.mark.parametrize(
    "thing",
    [
        TABLE.T, TABLE.astype("float32"), TABLE.astype(">i2"), np.zeros((0, 3)), np.array(2.5), np.array([True]),
        np.array(["é", "ab"]), np.array([1j, np.nan, np.inf]), np.float32(0.1), np.uint8(7), b"\0\xff", 1 - 2j,
        {"w": [TABLE, (np.int16(1), b"")]}, float("nan"),
    ],
    ids=repr,
)  # fmt: skip
def test_a_value_crosses_both_ways_with_its_type(thing):
    echo = "def f(*, thing): return thing"
    assert graded_on([call("f", kwargs={"thing": thing}, expect=thing, strict=True)], echo).accepted
    assert graded_on([call("f", thing, expect=repr(thing))], "f = repr").accepted


def test_a_matrix_is_a_table():
    assert graded_on([call("f", expect=[[1, 2]])], returning("np.matrix([[1, 2]])")).accepted


def test_arrays_arrive_writable_and_shared():
    code = "def f(a, rows):\n    a += 1\n    return rows[0]"
    assert graded_on([call("f", TABLE, [TABLE], expect=TABLE + 1)], code).accepted


@pytest.mark.parametrize(
    ("expected", "right", "wrong", "told"),
    [
        (TABLE, "[[0, 1, 2], [3, 4, 5]]", "np.arange(6.0)", "should have shape (2, 3), but has shape (6,)"),
        (TABLE, "np.arange(6).reshape(2, 3)", "[[0, 1, 2], [3]]", "should be an array of shape (2, 3)"),
        (np.ones(3), "np.ones(3, 'float32')", "1.0", "should have shape (3,), but has shape ()"),
        (np.float32([0.1]), "[0.100004]", "[0.1002]", "answer[0] should be 0.1"),
        (np.array([np.inf, np.nan]), "[np.inf, np.nan]", "[1e308, np.nan]", "should be inf"),
        (np.array([2**60]), "[2**60]", "[2**60 + 1]", "1152921504606846977"),
        ((1.5, TABLE), "np.float32(1.5), np.arange(6).reshape(2, 3)", "1.5, None", "answer[1] should be an array"),
        (b"ab", "bytearray(b'ab')", "'ab'", "should be b'ab', but you returned 'ab'"),
        (np.ones(2), "np.ones(2, np.longdouble)", "np.zeros(2, np.longdouble)", "answer[0] should be 1.0"),
        ([[1, 2]], "np.array([[1, 2]])", "np.array([[[1], [2]]])", "should be a number"),
        (["a", "b"], "iter('ab')", "'ab'", "should be a list"),
        (10**30, "__import__('fractions').Fraction(10**30)", "1e30 / 3", "should be 1000"),
        (np.zeros((0, 3072)), "np.zeros((0, 3072))", "[[], []]", "should have shape (0, 3072)"),
        (1j, "1j + 1e-9", "-1j", "should be 1j"),
    ],
)
def test_what_passes_and_what_is_said(expected, right, wrong, told):
    cases = [call("f", expect=expected)]
    assert graded_on(cases, returning(right)).accepted
    [finding] = graded_on(cases, returning(wrong)).findings
    assert told in finding.message and reproduces(finding, returning(wrong), returning(right))


@pytest.mark.parametrize(
    ("expected", "right", "loose", "told"),
    [
        ([1], "[np.int64(1)]", "(1,)", "should be a list, but you returned a tuple"),
        ([(1, 2)], "[namedtuple('P', 'x y')(1, 2)]", "[[1, 2]]", "answer[0] should be a tuple"),
        ([1], "[1]", "(x for x in [1])", "a generator"),
        ([1], "[1]", "np.array([1])", "an array of int64"),
        (2, "2", "2.0", "should be an int, but you returned a float"),
        (True, "True", "1", "should be a bool"),
        ({"a": 0.0}, "Counter(a=0)", "{'a': False}", "should be a float"),
        (np.float32([1]), "np.float32([1])", "np.ones(1)", "an array of float32, but you returned an array of float64"),
    ],
)
def test_strict_refuses_what_is_otherwise_accepted(expected, right, loose, told):
    assert graded_on([call("f", expect=expected)], returning(loose)).accepted
    cases = [call("f", expect=expected, strict=True)]
    assert graded_on(cases, returning(right)).accepted
    [finding] = graded_on(cases, returning(loose)).findings
    assert told in finding.message and reproduces(finding, returning(loose), returning(right))


@pytest.mark.parametrize(
    ("raises", "right", "wrong", "told"),
    [
        (LookupError, "def f(x): {}[x]", "def f(x): x.y", "AttributeError"),
        (KeyError("k"), "def f(x): {}['k']", "def f(x): {}['j']", "message of the KeyError should be 'k'"),
        ("Own", "class Own(Exception): pass\ndef f(x): raise Own", "def f(x): return 'Own'", "should raise Own"),
        (TypeError, "def f(x): len(x)", "def f(): pass", "cannot be called with 1"),
        (Exception, "def f(x): 1 / 0", "def f(x): f(x)", "RecursionError"),
    ],
)
def test_an_exception_can_be_the_right_answer(raises, right, wrong, told):
    cases = [call("f", 1, raises=raises)]
    assert graded_on(cases, right).accepted
    assert told in graded_on(cases, wrong).findings[0].message


def test_a_message_can_be_held_to_a_pattern():
    cases = [call("f", raises=ValueError, match=".+")]
    right, wrong = "def f(): raise ValueError('no')", "def f(): raise ValueError"
    assert graded_on(cases, right).accepted and reproduces(graded_on(cases, wrong).findings[0], wrong, right)


@pytest.mark.parametrize(
    ("keywords", "accepted"), [({}, True), ({"expect": 0}, False), ({"expect": 0, "atol": 1e-9}, True)]
)
def test_an_int_is_exact_only_where_the_author_wrote_it_so(keywords, accepted):
    assert (
        graded_on([call("f", **keywords)], returning("5e-17"), solution=returning("max(0, -1.5)")).accepted == accepted
    )


@pytest.mark.parametrize(
    ("answer", "told"),
    [("[1, 0]", ""), ("np.array([0.5, 9.0])", "of finite int64"), ("[1]", "is not right"), ("[[1], 0]", "shape (2,)")],
)
def test_a_checker_gets_the_containers_that_it_was_written_for(answer, told):
    cases = [call("f", np.array([9.0, 0.5]), check=lambda args, got: got.size == 2 and args[0][got][0] == 0.5)]
    findings = graded_on(cases, returning(answer), solution=returning("np.argsort(args[0])")).findings
    assert told in findings[0].message if told else not findings


def is_a_factor(args, got):
    return None if got[0] * got[1] == args[0] and 1 not in got else "they are not its factors"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("4, 3", Verdict.ACCEPTED), ("1, 12", Verdict.WRONG_ANSWER), ("None", Verdict.MALFORMED_ANSWER)],
)
def test_a_checker_decides_and_the_solutions_answer_is_not_shown(answer, verdict):
    report = graded_on([call("f", 12, check=is_a_factor)], returning(answer), solution="def f(n): return 2, 6")
    assert report.check("check").verdict is verdict and "2, 6" not in report.to_json()


def test_a_checker_that_breaks_on_a_well_formed_answer_withholds_the_grade():
    cases = [call("f", check=lambda args, got: 1 / got > 0)]
    with pytest.raises(JudgeError, match="division by zero"):
        graded_on(cases, returning("0"), solution="def f(): return 1")


@pytest.mark.parametrize(
    ("solution", "cause"),
    [
        ("def f(x):\n    return x.y", r"solution.py, line 2: .*\nf\(1\)\n.*AttributeError"),
        ("def f(x):\n    return object()", "test_judging.py, line .*an object of type object"),
        ("def g(x): pass", "must define f"),
        ("import pandas\ndef f(x): return pandas", "pandas is not allowed"),
    ],
)
def test_a_solution_that_gives_no_answer_is_the_authors_mistake(solution, cause):
    with pytest.raises(JudgeError, match=cause):
        graded_on([call("f", 1)], "", solution=solution)


def test_checking_that_arguments_are_kept_takes_none_of_the_calls_time():
    pairs = [(n, n) for n in range(150_000)]
    cases = [call("f", pairs, TABLE, expect=150_000, options=["keeps-args"])]
    assert graded_on(cases, "def f(pairs, table): return len(pairs)").accepted
    changes = "def f(pairs, table):\n    table[0, 0] = 1e-9\n    return len(pairs)"
    assert graded_on(cases, changes).findings[0].code == "changed-arguments"
