"""Arguments into the real sandbox, answers out of it, and the edge of the tolerance."""

import math

import numpy as np
import pytest

from judge import Verdict
from judge.authoring import call
from tests.support import graded_on

ECHO = "def f(thing): return thing"


def nested(depth, wrap):
    thing = 1
    for _ in range(depth):
        thing = wrap(thing)
    return thing


def graded(code, *args, expect):
    case = call("f", *args, expect=expect, size=10_000)
    return graded_on([case], code)


VALUES = {
    "long-text": ("ab" * 60_000, "ab" * 59_999 + "ac"),
    "text-past-16-mb": ("é" * 3_000_000, "é" * 3_000_001),
    "odd-text": ("\0\ud800😀\n", "\0\ud801😀\n"),
    "factorial": (math.factorial(1200), math.factorial(1200) + 1),
    "past-decimal": (-(10**9000), -(10**9000) - 1),
    "past-floats": (2**53 + 1, 2**53),
    "deep-list": (nested(200, lambda x: [x]), nested(199, lambda x: [x])),
    "deep-dict": (nested(200, lambda x: {"k": x}), nested(35, lambda x: {"k": x})),
    "keys": ({(1, "a"): None, 10**5000: {2, 3}}, {(1, "a"): None, 10**5000 + 1: {2, 3}}),
    "infinite": ([math.inf, 5e-324], [-math.inf, 5e-324]),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_value_crosses_whole(name):
    thing, other = VALUES[name]
    assert graded(ECHO, thing, expect=thing).accepted
    assert not graded(ECHO, other, expect=thing).accepted


def test_a_number_too_long_for_decimal_is_shown_and_reproduced():
    [finding] = graded("def f(n): return n + 1", 10**9000, expect=10**9000).findings
    assert "9,001 digits that ends in 000000001" in finding.message
    exec(f"{ECHO}\n{finding.reproducer}", {})
    with pytest.raises(AssertionError):
        exec(f"def f(n): return n + 1\n{finding.reproducer}", {})


def test_text_is_never_cut_to_fit():
    report = graded("def f(): return 'a' * 10**7", expect="a" * 100_000)
    assert "far too large" in report.findings[0].message


@pytest.mark.parametrize("thing", [np.array([None]), [range(3)], {"a": (len,)}, bytearray(2)], ids=repr)
def test_an_argument_that_cannot_be_sent_is_refused(thing):
    with pytest.raises(TypeError, match="must be plain data"):
        call("f", thing, expect=0)


def test_an_expected_answer_that_cannot_be_sent_is_refused():
    with pytest.raises(TypeError, match="at most 200 deep"):
        call("f", expect=nested(201, lambda x: [x]))


@pytest.mark.parametrize(
    ("want", "allowed"), [(0.0, 1e-6), (1e-9, 1e-6), (-0.5, 1e-6), (1.0, 1e-6), (-1000.0, 1e-3), (1e300, 1e294)]
)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_edge_of_the_tolerance(want, allowed, sign):
    assert graded(ECHO, want + sign * allowed * 0.999999, expect=want).accepted
    report = graded(ECHO, want + sign * allowed * 1.000001, expect=want)
    assert report.check("check").verdict is Verdict.WRONG_ANSWER


@pytest.mark.parametrize("got", [math.nan, math.inf, 10**400], ids=["nan", "inf", "huge"])
def test_nothing_unbounded_is_close(got):
    assert not graded(ECHO, got, expect=1e308).accepted
