import subprocess
import sys

import pytest
from hypothesis import strategies as st

from judge import JudgeError
from judge.authoring import generated
from tests.support import graded_on, judge, write_files

UNIQUE = "def unique(items): return list(dict.fromkeys(items))"


def test_a_unique_that_sorts_is_shown_on_two_items():
    cases = generated("unique", st.lists(st.integers(0, 1000), max_size=60))
    [finding] = graded_on(cases, "def unique(items): return sorted(set(items))", solution=UNIQUE).findings
    assert finding.message.startswith("unique([1, 0])\n") and "wrong order" in finding.title


def test_no_input_that_is_tried_breaks_the_strategys_constraints():
    rising = st.lists(st.integers(5, 500).filter(lambda n: n % 2), min_size=4, unique=True).map(sorted)
    cases = generated("find", args=rising.flatmap(lambda items: st.tuples(st.just(items), st.sampled_from(items))))
    solution = "def find(items, wanted): return items.index(wanted)"
    # On illegal input it would raise, and the finding would be about that.
    wrong = """def find(items, wanted):
    assert len(items) > 3 and wanted in items and all(5 <= a < b and b % 2 for a, b in zip(items, items[1:]))
    return min(items.index(wanted), 2)"""
    [finding] = graded_on(cases, wrong, solution=solution).findings
    assert finding.message.startswith("find([5, 7, 9, 11], 11)\nThe answer should be 3")


def test_a_crash_is_shrunk_with_its_keyword_arguments():
    cases = generated("f", st.integers(0, 10**6), kwargs={"text": st.text("ab")})
    [finding] = graded_on(
        cases, "def f(n, text): return 1 / (n < 77 or 'b' not in text)", solution="f = lambda n, text: 1"
    ).findings
    assert finding.message.startswith("f(77, text='b')\nYour code raised ZeroDivisionError")


def test_a_seed_gives_the_same_cases_whatever_modules_are_loaded():
    judge("new", "own", code=0)
    write_files(".", {"constants.py": f"NUMBERS = {list(range(7, 50, 3))}"})
    script = "import judge\nwith judge.Grader(judge.Settings('own'), 5) as g: print([c.args for c in g.suite.cases])"
    printed = [
        subprocess.run([sys.executable, "-c", first + script], capture_output=True, check=True).stdout
        for first in ("", "import constants\n")
    ]
    assert printed[0] == printed[1] and b"(" in printed[0]


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (st.integers().filter(lambda n: n is None), "let no example through"),
        (st.dates(), "hold a date"),
        (st.integers(3, 1), "max_value"),
    ],
    ids=["filter", "date", "bounds"],
)
def test_a_strategy_that_cannot_be_used_gets_its_line(strategy, cause):
    with pytest.raises(JudgeError, match=f"test_generated.py, line .*{cause}"):
        graded_on(generated("f", strategy), "", solution="f = id")
