"""What a problem forbids, hides, provides and ranks by."""

import pytest

from judge import Verdict
from judge.authoring import Check, call, scenario, stdio
from judge.formats.registry import FORMATS
from judge.grading.forbidden import Inspection, Use
from judge.intake.submission import Submission
from judge.intake.work import as_submission
from tests.support import graded_on, problem_grader, write_files

FORBID = ["sorted", ".sort", "import numpy", "while", "math.sqrt", "heappush", "**", "recursion", "int"]
ALLOWED = [
    "# sorted(x).sort() while\ndef f(x):\n    'import numpy'\n    return 'sorted'",
    "def sorted(x): return x\ndef f(x): return sorted(x)",
    "def f(x):\n    sorted = x\n    return sorted",
    "def f(x, sorted=False): return sorted",
    "class Box:\n    def sort(self): pass\ndef f(x): return Box().sort()",
    "def f(x): return x\nassert f([1]) == sorted([1])\ndef test(): return f(sorted([]))\ntest()",
    "def f(x): return sorted(x)\nf([])\ndef f(x): return x",
    "def f(x): return x\nif __name__ == '__main__':\n    import numpy\n    while 0: pass",
    "def sqrt(x): return x\ndef heappush(x): pass\ndef f(*x, **k): return sqrt(heappush(x))",
    "class A(list):\n    def append(self, x): self.items.append(x)\ndef f(x): return A()",
    "class A:\n    def run(self): pass\n    def test(self): sorted([])\ndef f(x): return A().run()",
    "class A:\n    def __repr__(self): return str(sorted([]))\ndef f(x): return A()",
    "def f(x):\n    if x: pass\n" + "    elif x: pass\n" * 300,
    "n = {}\ndef f(x): n[0] += 1\nfor t in []:\n    n[0] = 0\n    assert f(t) == sorted(t)",
    "f = lambda x: sorted(x)\n@staticmethod\ndef f(x): sorted(x)\ndef f(x): return x",
    "def f(x: int) -> int:\n    n: int = 0\n    print(sorted(x), 2**3)\n    return isinstance(x, int)",
    "class A:\n    def a(self): self.b()\n    def b(self): pass\n"
    "class B:\n    def b(self): self.a()\n    def a(self): pass\ndef f(x): A().a(), B().b()",
]
BREACHES = [  # each on its last line
    ("def f(x):\n    return sorted(x)", "sorted"),
    ("def f(x): return g(x)\ng = sorted", "sorted"),
    ("def f(x): return sorted(x)\nsorted = sorted", "sorted"),
    ("def f(x): return g(x)\ndef other(sorted): pass\ndef g(x): return sorted(x)", "sorted"),
    ("import builtins as b\ndef f(x): return b.sorted(x)", "sorted"),
    ("if __name__ == '__main__':\n    sorted = 1\ndef f(x): return sorted(x)", "sorted"),
    ("ways = {}\ndef f(x): return ways[0](x)\nways[0] = lambda x: sorted(x)", "sorted"),
    ("def f(x):\n    x.sort()", ".sort"),
    ("def sort(x): pass\nf = list.sort", ".sort"),
    ("class Box:\n    def sort(self): pass\ndef f(x):\n    y = list(x)\n    y.sort()", ".sort"),
    ("def f(x): pass\nfrom numpy.linalg import norm", "import numpy"),
    ("def f(x):\n    return __import__('numpy')", "import numpy"),
    ("from math import sqrt as root\ndef f(x): return root(x)", "math.sqrt"),
    ("from heapq import *\ndef f(x): heappush(x, 1)", "heappush"),
    ("def f(x):\n    while x: pass", "while"),
    ("def f(x):\n    x **= 2", "**"),
    ("def f(x):\n    return f(x)", "recursion"),
    ("def f(x): return S.go(x)\nclass S:\n    def go(x): return S.go(x)", "recursion"),
    ("def f(x):\n    return map(f, x)", "recursion"),
    ("def f(x): return A().run()\nclass A:\n    def run(self): self.go()\n    def go(self): sorted([])", "sorted"),
    ("def f(x): return A().sort(x)\nclass A:\n    def sort(self, a):\n        b = a[:]\n        b.sort()", ".sort"),
]


def breach(submission):
    return Inspection(submission).first_breach(Use(frozenset("f")), FORBID, with_all_imports=True)


@pytest.mark.parametrize("code", ALLOWED)
def test_no_false_alarm(code):
    assert breach(Submission("", code)) is None


@pytest.mark.parametrize(("code", "entry"), BREACHES)
def test_a_breach_gets_its_line(code, entry):
    assert breach(Submission("", code)) == (code.count("\n") + 1, entry)


def test_a_breach_in_a_module_is_found_and_its_own_sort_is_none():
    helpers = b"def sort(x): return x\ndef quick(x): return sorted(x)\n"
    work = [
        {"hw.py": f"import helpers\ndef f(x): return helpers.{name}(x)".encode(), "helpers.py": helpers}
        for name in ("sort", "quick")
    ]
    honest, hiding = (as_submission(files, "") for files in work)
    assert breach(honest) is None and hiding.where(breach(hiding).line) == "helpers.py, line 2"


@pytest.mark.parametrize(
    ("main", "helpers", "is_found"),
    [
        ("import lib.helpers\ndef f(x): return x", "def f(x): return sorted(x)", False),
        ("from lib.helpers import *\ndef f(x): return sorted(x)", "def sorted(x): return x", False),
        ("import lib.helpers\ndef f(x): return sorted(x)", "def sorted(x): return x", True),
        ("from lib.helpers import g as f", "from .deep import h\ndef g(x): return h(x)", True),
        ("from lib import helpers\ndef f(x): return helpers.g(x)", "from .deep import *\ndef g(x): return h(x)", True),
    ],
)
def test_each_file_has_names_of_its_own(main, helpers, is_found):
    work = {"hw.py": main.encode(), "lib/helpers.py": helpers.encode(), "lib/deep.py": b"def h(x): return sorted(x)"}
    assert bool(breach(as_submission(work, ""))) == is_found


def test_only_the_checks_that_would_run_it_fail():
    with problem_grader([call("f", [1], expect=[1])], [call("g", expect=1)], forbid=["sorted"]) as grader:
        report = grader.grade(Submission("student", "def g(): return 1\ndef f(x):\n    return sorted(x)"))
    [finding] = report.findings
    assert (report.score, report.check("check").verdict) == (1, Verdict.FORBIDDEN)
    assert (finding.title, finding.line, finding.line_text) == ("sorted is not allowed", 3, "return sorted(x)")


def test_a_check_can_forbid_more():
    checks = [Check(name, "", call(name, expect=[1]), forbid=["for"] * (name == "fast")) for name in ("slow", "fast")]
    slow = "def slow(): return [n for n in [1]]\n"
    with problem_grader(*checks) as grader:
        assert [
            grader.grade(Submission("", f"{slow}def fast(): return {text}")).score for text in ("[1]", "slow()")
        ] == [2, 1]


def test_what_a_program_runs_counts():
    assert graded_on(
        [stdio(expect="[]")],
        "import sys\ndef test(): sorted([])\nprint(sorted([]), file=sys.stderr)\nprint([])",
        forbid=["sorted"],
    ).accepted
    report = graded_on([stdio(expect="[]")], "if __name__ == '__main__':\n    print(sorted([]))", forbid=["sorted"])
    assert (report.findings[0].line, report.isolation) == (2, "landlock+seccomp")


def test_an_import_that_is_blocked_says_so():
    report = graded_on([call("f", expect=1)], "import pytest as pt\ndef f(): return pt.approx(1)")
    assert "pytest is not allowed" in report.findings[0].message


TELLTALE = """import sys
kept = vars(sys).setdefault("kept", [])
print(kept)
def f(x):
    kept.append(x)
    print(kept)
    if x in FAILS: raise ValueError(kept)
    return x
"""


@pytest.mark.parametrize("fails", [[], [987001], [2], [987001, 2]])
def test_nothing_of_a_hidden_case_gets_out(fails):
    hidden = Check("secret", "", [call("f", n, expect=n) for n in (987000, 987001)], hidden=True)
    submission = Submission(
        "student", f"FAILS = {[hex(n) for n in fails]}; FAILS = [int(n, 16) for n in FAILS]\n{TELLTALE}"
    )
    with problem_grader([call("f", 1, expect=1)], hidden, [call("f", 2, expect=2)]) as grader:
        report = grader.grade(submission)
    assert report.score == 3 - len(fails) and "[1]" in report.output
    assert [name for name in FORMATS if name != "classroom50" and "98700" in FORMATS[name](report, submission)] == []


def test_a_file_that_does_not_load_is_told_so_by_a_hidden_check():
    assert graded_on(Check("check", "", call("f", expect=1), hidden=True), "def f(:").findings[0].code == "syntax-error"


@pytest.mark.parametrize("level", ["landlock+seccomp", "seccomp", "none"])
def test_provided_modules_and_data_can_be_used_at_every_level(level):
    def steps(student):
        import grids

        return isinstance(student.blank(), grids.Grid)

    write_files(
        "own", {"grids.py": "import textwrap\nclass Grid: pass", "data/n.txt": "1 2\n3 4\n", "data/secret.txt": "9"}
    )
    code = b"""import numpy as np, glob, os, pathlib, grids
from parts.reading import text
def blank(): return grids.Grid()
data = pathlib.Path(__file__).parent / "data"
def f(): return [text(), (data / "n.txt").read_text(), np.loadtxt("data/n.txt").sum(), (data / "secret.txt").exists()]
def listed(): return [glob.glob("data/*"), [path.name for path in data.glob("*.txt")], os.listdir("data")]
"""
    work = {"hw.py": code, "parts/reading.py": b"def text(): return open('./data/n.txt').read()", "grids.py": b"1 / 0"}
    cases = [scenario(steps, expect=True), call("f", expect=["1 2\n3 4\n"] * 2 + [10.0, False])]
    cases.append(call("listed", expect=[["data/n.txt"], ["n.txt"], ["n.txt"]]))
    with problem_grader(cases, level=level, provides=["grids.py", "data/n.txt"]) as grader:
        report = grader.grade(as_submission(work, "student"))
    assert (report.findings, report.notes) == ((), ())


def test_the_metric_is_summed_over_an_accepted_files_answers():
    cases = [call("f", n, check=lambda args, got: sum(got) == args[0]) for n in (4, 6)]
    answers = ["[n]", "[1] * n", "[]"]
    reports = [graded_on(cases, f"def f(n): return {text}", metric=lambda args, got: len(got)) for text in answers]
    assert [report.metric for report in reports] == [2, 10, None]
    assert graded_on([call("f", expect=3)], "def f(): return 3.0", metric=lambda args, got: got.bit_length()).accepted


def test_a_file_that_draws_random_numbers_gets_the_same_report_every_time():
    code = "import random as r, numpy as np\nfirst = r.random()\ndef f(): return [first, r.random(), np.random.rand()]"
    first, second = (graded_on([call("f", expect=[2])], code).findings for _ in range(2))
    assert first == second and first[0].code == "wrong-answer"
