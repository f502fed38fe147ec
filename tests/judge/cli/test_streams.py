"""What goes to standard output, and what to the log."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import judge as package
from tests.support import ALICE, BOB, SUBMISSIONS, judge, write_files

SEED = 918273645


@pytest.fixture
def chatty_problem():
    judge("new", "own", code=0)
    path = Path("own/problem.py")
    path.write_text(f"import time\nprint('debugging')\ntime.sleep(0.05)\n{path.read_text()}")


def test_an_authors_print_stays_out_of_the_report(chatty_problem):
    done = judge("run", "own/solution.py", "--problem", "own", "--format", "json", code=0)
    assert json.loads(done.stdout)["accepted"] and "debugging" in done.stderr


def test_grading_from_several_threads_leaves_standard_output_alone(chatty_problem):
    def grade(path):
        return package.grade(path, problem="own", seed=1).accepted, sys.stdout

    stdout = sys.stdout
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(grade, ["own/solution.py", "own/starter.py"] * 4))
    assert results == [(True, stdout), (False, stdout)] * 4 and sys.stdout is stdout


@pytest.mark.parametrize("words", ["--verbose run", "run --verbose"])
def test_verbose_logs_each_check_and_never_the_seed(words):
    arguments = SUBMISSIONS / "bob.py", "--seed", SEED
    quiet, verbose = judge("run", *arguments, code=1), judge(*words.split(), *arguments, code=1)
    assert (quiet.stderr, quiet.stdout) == ("", verbose.stdout)
    assert "check cos: wrong-answer" in verbose.stderr and str(SEED) not in verbose.stderr


def test_the_log_names_students_only_where_the_summary_may(tmp_path):
    write_files(tmp_path, {"class/zelda.py": ALICE, "class/##[error]yan.py": BOB})
    log = judge("grade", "class", "--out", "a", "-v", code=0).stderr
    assert "zelda: 100 of 100" in log and "##[" not in log
    assert "zelda" not in judge("grade", "class", "--out", "b", "-v", "--totals-only", code=0).stderr
