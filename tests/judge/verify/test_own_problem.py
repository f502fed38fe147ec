import json
import shutil
import zipfile

import pytest

from tests.support import ROOT, judge, results, write_files


@pytest.fixture
def edit(tmp_path):
    shutil.copytree(ROOT / "tests/released/course/intervals", "intervals")

    def replace(name, old, new):
        path = tmp_path / "intervals" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return replace


def test_a_new_problem_gets_everything():
    judge("new", "intervals", code=0)
    judge("verify", "intervals", "--seeds", 2, code=0)
    wrong = ("run", "intervals/examples/wrong/unsorted.py", "--problem", "intervals", "--format")
    report = json.loads(judge(*wrong, "json", code=1).stdout)
    assert (report["score"], report["max_score"], report["isolation"]) == (6, 10, "landlock+seccomp")
    for format in ("text", "html", "markdown", "junit", "gradescope"):
        assert "merge([" in judge(*wrong, format, code=1).stdout.replace("&#40;&#91;", "([")
    judge("grade", "intervals/examples/correct", "--out", "out", "--problem", "intervals", code=0)
    assert results("out")["sweep"]["accepted"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("problem.py", 'needs=["sorted"]', 'needs=["sortd"]', "needs 'sortd', which is not an earlier check"),
        ("problem.py", "size=len(intervals)", "size=intervals", "size must be a whole number"),
        ("problem.py", 'needs=["sorted"]', "needs=[SORTED]", "must be a list of ids"),
        ("problem.py", "points=6", "points=6.5", "Check(...): points must be a whole number"),
        ("problem.py", "points=6", "point=6", "did you mean points?"),
        ("problem.py", "in_order, points", "7, points", "cases: they must be a list of cases"),
        (
            "problem.py",
            ", size=",
            ", axis=0, size=",
            "line 10: in the cases of check 'sorted': TypeError: a case has no keyword axis",
        ),
        (
            "problem.py",
            "title=",
            "forbid=['def'], title=",
            "line 29: ValueError: Problem(...): forbid cannot understand 'def'",
        ),
        ("problem.py", "title=", "provides=['solution.py'], title=", "solution.py holds answers"),
        ("problem.py", "[SORTED]", "SORTED", "checks must be a list of Check"),
        ("problem.py", 'Check("shuffled"', 'Check("sorted"', "two checks are named 'sorted'"),
        (
            "problem.py",
            "def case",
            "import judge.authoring as a\na.scenario(lambda s: merge)\ndef case",
            "of solution.py",
        ),
        ("problem.py", "PROBLEM =", "problem =", "must set PROBLEM"),
        ("problem.py", "def case(intervals):", "def case(intervals)", "problem.py, line 8"),
        ("solution.py", "merged = []", "merged = [1 / 0]", "solution.py, line 2: in the cases of check 'sorted'"),
        ("problem.py", "expect=merge(list(intervals))", "expect=object()", "must be plain data"),
        ("examples/expected.toml", '["order"]', '["ordr"]', "expected.toml: wrong/unsorted.py names the goal 'ordr'"),
    ],
)
def test_a_mistake_in_the_folder_names_the_file_and_the_cause(edit, name, old, new, cause):
    edit(name, old, new)
    assert cause in judge("verify", "intervals", code=2).stderr


def test_a_fault_in_the_problem_withholds_the_grade(edit):
    edit("problem.py", 'title="Merge intervals",', 'title="", diagnose=lambda failure, lab: 1 / 0,')
    done = judge("run", "intervals/starter.py", "--problem", "intervals", code=2)
    assert "ZeroDivisionError" in done.stderr and not done.stdout
    judge("grade", "intervals/examples", "--out", "out", "--problem", "intervals", code=2)
    assert list(results("out")) == ["correct"]


def test_verify_finds_a_weak_suite(edit):
    edit("problem.py", "    yield case([(1, 2), (2, 3)])\n", "")
    edit("problem.py", "rng.randint(0, 5)", "0")
    assert "the mutant `if merged and start < merged[-1][1]:` passes" in judge("verify", "intervals", code=1).stdout


def test_verify_finds_a_misfiled_example(edit):
    edit("examples/wrong/unsorted.py", "in intervals", "in sorted(intervals)")
    assert "wrong/unsorted.py: it should not be accepted" in judge("verify", "intervals", code=1).stdout


def test_verify_finds_a_tight_limit(edit):
    burn = "    end = time.process_time() + 0.05 * (not intervals)\n    while time.process_time() < end: pass\n"
    edit("examples/correct/sweep.py", "def merge(intervals):\n", f"import time\ndef merge(intervals):\n{burn}")
    assert "FAILED Time limits" in judge("verify", "intervals", code=1).stdout


def test_settings_that_the_solution_fails_grade_nobody(tmp_path, edit):
    edit("solution.py", "    merged = []", "    merged = [] if down(150) else None")
    edit("solution.py", "def merge", "def down(n):\n    return not n or down(n - 1)\n\n\ndef merge")
    write_files(tmp_path, {"judge.toml": "problem = 'intervals'\nlimits.recursion = 100"})
    for command in ("run intervals/starter.py", "grade intervals/examples/correct --out out", "export gradescope"):
        assert "solution.py scores 0 of 10" in judge(*command.split(), code=2).stderr
    assert not (tmp_path / "out").exists() and not (tmp_path / "autograder.zip").exists()


def test_a_wrong_expected_answer_is_shown_with_its_place(edit):
    edit("problem.py", "expect=merge(list(intervals))", "expect=[]")
    stderr = judge("run", "intervals/starter.py", "--problem", "intervals", code=2).stderr
    assert "problem.py, line 10" in stderr and "merge([(1, 3), (5, 6)])" in stderr and "limit" not in stderr


def test_export_takes_a_problems_subpackages_and_no_other_folder(tmp_path, edit):
    edit("problem.py", "from .solution", "from . import (\n    named,\n)\nfrom .loose.deep import part\nfrom .solution")
    parts = ["lib/__init__.py", "lib/table.json", "loose/deep/part.py", "named/a.py", "data/a.txt"]
    write_files(tmp_path / "intervals", dict.fromkeys([*parts, "submissions/ada.py", ".venv/a.py"], ""))
    judge("export", "gradescope", "--problem", "intervals", code=0)
    sent = [name.removeprefix("problem/intervals/") for name in zipfile.ZipFile("autograder.zip").namelist()]
    assert {name for name in sent if "/" in name} == set(parts)


def test_export_refuses_a_problem_that_needs_a_file_which_is_not_sent(tmp_path, edit):
    edit("problem.py", "def case", "open(__file__.replace('problem.py', 'cases.json')).close()\n\n\ndef case")
    write_files(tmp_path, {"intervals/cases.json": "[]"})
    stderr = judge("export", "gradescope", "--problem", "intervals", code=2).stderr
    assert "cases.json" in stderr and "data/" in stderr
