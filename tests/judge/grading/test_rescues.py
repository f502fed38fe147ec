import textwrap

import pytest

from judge import Grader, Limits, Settings
from judge.intake.submission import Submission
from tests.awkward import TOWER
from tests.support import ALICE, BOB, EXAMPLES, in_call, in_cos

HELPERS = """
import functools, logging, pprint, sys, warnings
from sys import stderr as err
logger = logging.getLogger("mine")
shout = functools.partial(print, flush=True)
LINES, STEP = [], 0
def size(e): return 1 + sum(size(part) for part in e if isinstance(part, tuple))
def show(e, depth=0):
    print("  " * depth, e[0])
    for part in e[1:]:
        if isinstance(part, tuple): show(part, depth + 1)
def as_text(e):
    pieces = []
    def add(e):
        pieces.append(e[0])
        for part in e[1:]:
            if isinstance(part, tuple): add(part)
    add(e)
    return " ".join(pieces)
def eval(e): return str(e)
def lines_of(e, lines):
    lines.append(str(e))
    return lines
def tell(thing, to=print): to(f"{thing}")
def off(message): pass
def counted(message):
    global STEP
    STEP += 1
    print(STEP, message)
def traced(label, result):
    print(label)
    return result
class Log:
    def __init__(self, to): self.to = to
    def say(self, thing): self.to.write(f"{thing}")
"""
DEBUG_OUTPUT = [
    "logging.warning('expr %s', expr)",
    "logger.debug(f'{expr}')",
    "message = 'at ' + str(expr)\nshout(message)",
    "pprint.pprint(expr)",
    "warnings.warn(repr(expr))",
    "err.write('%r' % (expr,))",
    "show(expr)",
    "print(as_text(expr))",
    "if size(expr) < 5: print(expr)",
    "print(eval(expr))",
    "print(', '.join(lines_of(expr, [])))",
    "tell(expr)",
    "LINES.append(0)\nif len(LINES) % 100 == 0: print(values, file=open('debug.log', 'a'))",
    "off(f'{expr}')",
    "counted(f'{expr}')",
    "return traced(f'{expr}', solve(expr, values))",
    "LINES.append(str(expr))\nprint(*LINES)",
    "LINES.append(str(expr))\nfor line in LINES[-2:]: print(line)",
    "Log(sys.stderr).say(expr)",
    "with open('debug.log', 'a') as file: print(values, file=file)",
    "print(1 / len(values))",
    "stack = [values]\nprint(f'{expr}', stack.pop())\nassert not stack",
]
TRAINING = "for _ in range(10**9):\n    gradient(('var', 'x'), {'x': 1.0})\n"
MAIN = "def main():\n" + textwrap.indent(TRAINING, "    ")


@pytest.fixture(scope="module")
def impatient():
    with Grader(Settings(limits=Limits(load_seconds=0.5, idle_seconds=0.2)), seed=7) as grader:
        yield lambda code: grader.grade(Submission("student", code))


@pytest.mark.parametrize("statements", DEBUG_OUTPUT)
def test_debug_output_costs_no_points(grade, statements):
    report = grade(HELPERS + in_call(statements))
    assert (report.score, report.findings) == (100, ())
    assert "debug output" in report.notes[-1]


def test_a_file_that_passes_as_written_is_not_rescued(grade):
    report = grade(in_call("print(f'{len(values)} names')") + "print(gradient(('const', 2), {}))")
    assert (report.score, report.notes) == (100, ())
    assert report.output.startswith("0 names\n(2, {})\n2 names\n")


def test_printing_changes_neither_the_score_nor_the_finding_of_a_wrong_file(grade):
    plain, chatty = grade(BOB), grade(BOB.replace("    known = {}", "    known = {}\n    print(f'{expr}')"))
    assert (chatty.goals, chatty.findings) == (plain.goals, plain.findings) and chatty.notes


def test_a_rescue_gets_no_credit_for_what_loading_again_cures(grade):
    leak = "kept.append(bytearray(3 << 20))"
    quiet, chatty = (grade("kept = []\n" + in_call(statements)) for statements in (leak, f"{leak}\nprint('done')"))
    assert not quiet.accepted and (chatty.score, chatty.notes) == (quiet.score, ())


def test_a_retry_prints_nothing_again(grade):
    assert grade("print('loaded')\n" + in_cos("print('cos'); 1 / 0")).output.count("loaded") == 1


@pytest.mark.parametrize(
    "statements",
    [
        "key = str(expr)\nprint(key)\nreturn {key: solve(expr, values)}[key]",
        "size(expr)",
        "unused = str(expr)",
        "assert size(expr)\nprint(expr)",
    ],
)
def test_slow_work_that_is_not_output_still_fails(grade, statements):
    assert grade(HELPERS + in_call(statements)).check("towers").verdict == "time-limit"


@pytest.mark.parametrize(
    "top_level",
    [
        TRAINING,
        TRAINING * 3,
        "for _ in range(10**9):\n    try: gradient(('var', 'x'), {'x': 1.0})\n    except: pass\n",
        "while True: sigmoid(1)\n",
        "for n in range(10**10): n += 1\n",
        "while True:\n    try: input()\n    except EOFError: print('again')\n",
        "import time\ntime.sleep(60)\n",
        TOWER + "print(f'{t}')\n" + TRAINING,
        MAIN + "import unittest as u\nu.TextTestRunner().run(u.TestSuite(map(u.FunctionTestCase, [main, main])))",
        MAIN + "import threading\nthread = threading.Thread(target=main)\nthread.start()\nthread.join()\n",
    ],
    ids=[
        "training",
        "thrice",
        "bare-except",
        "helper",
        "counting",
        "menu",
        "sleep",
        "printing-too",
        "unittest",
        "thread",
    ],
)
def test_a_slow_test_at_the_top_level_is_skipped(impatient, top_level):
    code = "def set_up(): return {}\nSHARED = set_up()\n" + in_call("SHARED.clear()") + top_level
    first, second = impatient(code), impatient(code)
    assert first.score == 100 and first.notes[0].startswith("Skipped line") and first.notes == second.notes


def test_a_slow_test_of_a_slow_solution_costs_nothing_more(impatient):
    slow = (EXAMPLES / "wrong/no_memo.py").read_text()
    assert impatient(slow + TOWER + "gradient(t, {'x': 1.0})\n").goals == impatient(slow).goals


def test_a_students_own_test_does_not_spread_a_mistake(grade):
    stale = (EXAMPLES / "wrong/global_grads.py").read_text()
    report = grade(stale + "print(gradient(('var', 'x'), {'x': 1.0}))\n")
    assert (report.score, report.findings[0].code) == (grade(stale).score, "stale-state")


def test_a_test_that_also_sets_things_up_is_kept_when_only_printing_was_the_trouble(grade):
    set_up = "def main():\n    global READY\n    gradient(('const', 1), {})\n    READY = True\nREADY = False\nmain()\n"
    assert grade(in_call("print(f'{expr}')\nassert READY or not values") + set_up).accepted


def test_what_an_exception_leaves_behind_is_not_a_second_mistake(grade):
    code = "busy = []\n" + in_call(
        "busy.append(0)\nvalue, grads = solve(expr, values)\nbusy.pop()\nreturn value + len(busy), grads"
    )
    report = grade(code.replace('if op == "cos":', 'if op == "cos" and 1 / 0:'))
    assert [check.id for goal in report.goals for check in goal.checks if check.failed] == ["cos"]


def test_short_pauses_are_skipped_once_they_add_up(impatient):
    report = impatient("from time import sleep\n" + in_call("sleep(0.1)"))
    assert report.accepted and "short sleeps" in report.notes[0]


def test_waiting_that_cannot_be_skipped_ends_at_a_limit(impatient):
    report = impatient("import threading\n" + in_call("threading.Event().wait(0.1)"))
    assert any("2 s that it has for all its loading and sleeping" in finding.message for finding in report.findings)


def test_a_slow_file_is_not_loaded_again_and_again(impatient):
    slow = "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass\n"
    assert impatient(slow + ALICE.replace("math.", "maths.")).goals == impatient(ALICE.replace("math.", "maths.")).goals
