import subprocess
import sys

import pytest

from judge import Verdict
from judge.authoring import call, stdio
from judge.intake.submission import Submission
from tests.support import graded_on, judge, problem_grader, write_files

SUMS = [stdio("2 3\n", expect="5\n"), stdio("10 -4", expect="6")]
RIGHT = {
    "input": "print(sum(map(int, input().split())))",
    "prompt": "print(sum(map(int, input('Two numbers: ').split())))",
    "main": "import sys\ndef main():\n    print(sum(map(int, sys.stdin.read().split())))\n"
    "if __name__ == '__main__':\n    sys.exit(main())",
    "buffers": "import sys\nsys.stdout.buffer.write(b'%d' % sum(map(int, sys.stdin.buffer.readline().split())))",
    "open": "out = open(1, 'w')\nout.write(str(sum(map(int, open(0).read().split()))))",
    "descriptors": "import os\nos.write(1, b'%d' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
    "until-the-end": "while True:\n    try: print(sum(map(int, input().split())))\n    except EOFError: break",
    "thread": "import threading\nthreading.Thread(target=lambda: print(sum(map(int, input().split())))).start()",
    "at-exit": "import atexit\natexit.register(print, sum(map(int, input().split())))",
    "rebinds": "import builtins, sys\nbuiltins.input = sys.stdin.readline\n"
    "print(sum(map(int, input().split())))\nsys.stdout.close()",
    "numpy": "import numpy as np, sys\nprint(np.loadtxt(sys.stdin).sum())\nprint('debug', file=sys.stderr)",
    "unfinished": "import fileinput\nprint(sum(map(int, next(fileinput.input()).split())))",
    "logging": "import logging, sys\nlogging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
    "logging.error(sum(map(int, input().split())))",
    "modes": "import io, sys\nassert 'r' in sys.stdin.mode and 'w' in sys.stdout.mode\n"
    "print(sum(map(int, io.FileIO(0).read().split())))",
    "device": "import pathlib\nprint(sum(map(int, pathlib.Path('/dev/stdin').read_text().split())))",
    "pool": "from concurrent.futures import ThreadPoolExecutor as Pool\npool = Pool()\n"
    "pool.submit(print, sum(map(int, input().split())))",
    "notebook": "import matplotlib.pyplot as plt, sys\nprint(sum(map(int, input().split())))",
    "local-file": "import os, sys\nos.chdir(os.path.dirname(os.path.abspath(__file__)))\n"
    "try: sys.stdin = open('in.txt')\nexcept FileNotFoundError: print(sum(map(int, input().split())))",
    "fileinput": "import fileinput\nfor line in fileinput.input(): print(sum(map(int, line.split())))",
}


@pytest.mark.parametrize("level", ["landlock+seccomp", "seccomp"])
def test_every_usual_way_of_reading_and_printing(level):
    with problem_grader(SUMS, level=level) as grader:
        reports = {name: grader.grade(Submission(name, code)) for name, code in RIGHT.items()}
    assert {name: report.findings for name, report in reports.items() if not report.accepted or report.notes} == {}


@pytest.mark.parametrize(
    ("code", "verdict", "told"),
    [
        ("print(5)", Verdict.WRONG_ANSWER, "Input:\n    10 -4\nExpected output:\n    6\nYour output:\n    5\n"),
        ("def main(): print(5)", Verdict.WRONG_ANSWER, "You printed nothing"),
        ("print(5, 'done')", Verdict.WRONG_ANSWER, "should have ended before 'done'"),
        ("input()\ninput()", Verdict.RUNTIME_ERROR, "EOFError"),
        ("print(5)\nexit(1)", Verdict.RUNTIME_ERROR, "ended the program with 1"),
        ("while True: print(5)", Verdict.WRONG_ANSWER, "far too much"),
        ("while True: pass", Verdict.TIME_LIMIT, "limit of 1 s"),
        ("print(5", Verdict.LOAD_ERROR, "SyntaxError"),
    ],
)
def test_a_wrong_program(code, verdict, told):
    report = graded_on(SUMS, code)
    assert (report.check("check").verdict, told in report.findings[0].message) == (verdict, True), report.findings


@pytest.mark.parametrize(
    ("expected", "keywords", "right", "wrong"),
    [
        ("0.333333 x", {}, "3.333333e-1\nx", "0.3333 x"),
        ("1000000007", {}, "1000000007.0", "1000000008"),
        ("0011", {}, " 0011", "11"),
        ("100000 2.5", {"rtol": 1e-4}, "100000.01 2.5001", "100007 2.5"),
        ("Yes", {}, "Yes", "yes"),
        ("3.14", {"atol": 0.01}, "3.1416", "3.2"),
        (" *\n***", {"strict": True}, " * \n***\n", "*\n***"),
    ],
)
def test_how_output_is_compared(expected, keywords, right, wrong):
    cases = [stdio(expect=expected, **keywords)]
    assert [graded_on(cases, f"print({text!r})").accepted for text in (right, wrong)] == [True, False]


def test_a_prompt_of_the_solutions_may_be_printed_in_another_way_or_left_out():
    ways = ["print(input('a: '))", "print('a:')\nprint(input())", "print(input())", "print('b:', input())"]
    assert [graded_on([stdio("5")], code, solution=ways[0]).accepted for code in ways] == [True, True, True, False]


def test_of_several_files_the_program_is_the_one_that_imports_the_others():
    write_files("own", {"problem.py": PROBLEM, "data/tests/1.in": "1 1", "data/tests/1.ans": "2"})
    files = {
        "z.py": "import solver\nsolver.run()",
        "solver.py": f"def run(): {RIGHT['input']}",
        "test_z.py": "import z",
    }
    files |= {"old/z.py": "print(1)", "a_try.py": "from statistics import z"}
    judge("run", write_files("ada", files), "--problem", "own", code=0)


def test_large_output_is_not_outlined_and_functions_can_be_graded_beside_it():
    code = "def f(n): return list(range(n))\nif __name__ == '__main__': print(f(int(input())))"
    assert graded_on([stdio("999", expect=str(list(range(999)))), call("f", 1, expect=[0])], code).accepted


PROBLEM = """from judge.authoring import *
PROBLEM = Problem("", [Goal("g", "", [Check("c", "", stdio_folder("data/tests"))])])
"""


def test_a_folder_of_cases_as_people_save_it():
    files = {
        "10.in": "1 1",
        "10.ans": "2",
        "2.IN": "\ufeff2 3\r\n",
        "2.OUT": "5\r\n\r\n",
        "more/a.in": "4 4",
        ".DS_Store": "",
    }
    write_files(
        "own",
        {"problem.py": PROBLEM, "solution.py": RIGHT["input"], **{f"data/tests/{n}": t for n, t in files.items()}},
    )
    write_files(".", {"zero.py": "print(0)", "small.py": "print(sum(map(int, input().split())) % 8)"})
    assert "Input:\n       2 3" in judge("run", "zero.py", "--problem", "own", code=1).stdout
    assert "4 4" in judge("run", "small.py", "--problem", "own", code=1).stdout
    write_files("own", {"data/tests/lost.ans": "1"})
    assert (
        "problem.py, line 2" in (stderr := judge("run", "zero.py", "--problem", "own", code=2).stderr)
        and "lost.ans" in stderr
    )


def test_the_reproducer_runs_the_file(tmp_path):
    [finding] = graded_on(SUMS, "print(5)").findings
    write_files(tmp_path, {"reproduce.py": finding.reproducer, "wrong.py": "print(5)", "right.py": RIGHT["numpy"]})
    runs = [
        subprocess.run([sys.executable, "reproduce.py", name], capture_output=True) for name in ("wrong.py", "right.py")
    ]
    assert [run.returncode for run in runs] == [1, 0]
