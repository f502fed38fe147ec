"""Several problems as one homework, and one student's work in several files."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge import Settings
from judge.course.assignment import load_assignment
from tests.support import ALICE, BOB, ROOT, column, judge, notebook, results, write_files, write_zip

DESCENT = (ROOT / "problems/descent/solution.py").read_text()
HOMEWORK = "[problems]\ngradient = 50\ndescent = 25\n"


def report_of(*arguments, code):
    return json.loads(judge("run", *arguments, "--seed", 1, "--format", "json", code=code).stdout)


def test_one_file_gets_one_mark_and_each_problems_hints():
    write_files(
        ".",
        {
            "judge.toml": HOMEWORK,
            "hw.py": f"{DESCENT.replace('guess - number', 'number - guess')}\nprint('loaded')\n{BOB}",
        },
    )
    report = report_of("hw.py", code=1)
    assert (report["problem"], report["max_score"], report["output"]) == ("gradient+descent", 75, "loaded\n")
    assert [goal["max_score"] for goal in report["goals"]] == [20, 15, 15, 0, 8, 7, 10]
    blamed = {goal["id"]: {check["finding"] for check in goal["checks"]} - {None} for goal in report["goals"]}
    assert [report["findings"][min(blamed[id])]["subject"] for id in ("gradient/chain-rule", "descent/tangent")] == [
        "cos",
        "tangent",
    ]
    assert report_of("hw.py", "--problem", "descent", code=1)["max_score"] == 25


def test_a_repeated_problem_is_never_dropped():
    write_files(".", {"hw.py": ALICE, "class/ada.py": DESCENT + ALICE, "broken.py": "def f(:"})
    both = "--problem", "gradient", "--problem", "descent"
    assert report_of("hw.py", *both, code=1)["score"] == 100
    assert len(report_of("broken.py", *both, code=1)["findings"]) == 1
    judge("grade", "class", "--out", "out", *both, code=0)
    assert column("out/grades.csv", "mark") == {"ada": "200"} and column("out/grades.csv", "descent/curve") == {
        "ada": "30"
    }
    judge("export", "github", *both, code=0)
    assert "--problem gradient --problem descent" in Path(".github/workflows/grade.yml").read_text()


def test_a_homework_can_gain_a_problem_and_keep_its_results_folder():
    write_files(".", {"class/ada.py": DESCENT + ALICE, "judge.toml": "[problems]\ndescent = 25"})
    judge("grade", "class", "--out", "out", code=0)
    write_files(".", {"judge.toml": HOMEWORK})
    judge("grade", "class", "--out", "out", code=0)
    assert results("out")["ada"]["score"] == 75


@given(st.integers(3, 500))
def test_a_problems_points_are_shared_out_whole(worth):
    points = list(load_assignment(Settings(problems={"gradient": worth})).points.values())
    assert sum(points) == worth and min(points[:3]) > 0 == points[3]
    assert all(abs(got - share * worth) < 1 for got, share in zip(points, (0.4, 0.3, 0.3), strict=False))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("problem = 'descent'\n" + HOMEWORK, "both problem and problems"),
        ("[problems]\ngradient = 2", "at least that many points"),
        ("[problems]\ngradient = 0", "problems.gradient"),
        ("[problems]\ngradeint = 5", "did you mean gradient"),
        (HOMEWORK + "[points]\nsharing = 1", "gradient/"),
        ("[problems]\none = 5\ntwo = 5", "one and two each ask for merge"),
    ],
)
def test_a_homework_that_cannot_be_graded_names_the_cause(settings, cause):
    for name in ("one", "two"):
        judge("new", name, code=0) if name in settings else None
    write_files(".", {"judge.toml": settings, "hw.py": ALICE})
    assert cause in judge("run", "hw.py", code=2).stderr


def test_the_starter_notebook_has_every_problem_and_is_graded():
    write_files(".", {"judge.toml": HOMEWORK})
    judge("init", "hw.ipynb", code=0)
    cells = json.loads(Path("hw.ipynb").read_text())["cells"]
    assert [cell["cell_type"] for cell in cells] == ["markdown", "code"] * 2 and "def descend" in cells[3]["source"]
    assert "cell 4, line" in judge("run", "hw.ipynb", code=1).stdout


def test_a_bundle_carries_the_whole_homework():
    judge("new", "own", code=0)
    write_files(
        ".",
        {
            "judge.toml": "[problems]\nown = 5\ndescent = 25",
            "upload/hw.py": DESCENT + Path("own/solution.py").read_text(),
        },
    )
    judge("export", "gradescope", code=0)
    zipfile.ZipFile("autograder.zip").extractall("bundle")
    subprocess.run(
        [sys.executable, "-m", "judge.export.hosted", "gradescope", "bundle", "upload", "out.json"], check=True
    )
    assert json.loads(Path("out.json").read_text())["score"] == 30


SPREAD = {
    "hw.py": "from one import gradient\nfrom lib.two import squared_error, tangent, descend",
    "one.py": ALICE,
    "lib/two.py": DESCENT,
}


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"], ["--config", "seccomp.toml"]])
def test_a_folder_or_a_zip_of_several_files(flags):
    write_files(".", {"seccomp.toml": "isolation = 'seccomp'"})
    for work in (write_files("ada", SPREAD), write_zip("ada.zip", SPREAD)):
        assert report_of(work, "--problem", "gradient", "--problem", "descent", *flags, code=0)["submission"] == "ada"


def test_a_file_for_each_problem_is_one_homework():
    write_files("class/ada", {"1 gradient.py": ALICE, "lib/q2.ipynb": notebook(DESCENT), "main.py": "print(1)"})
    write_files(".", {"judge.toml": HOMEWORK, "class/bo.py": BOB})
    judge("grade", "class", "--out", "out", code=0)
    assert results("out")["ada"]["score"] == report_of("class/ada", code=0)["score"] == 75


def test_copies_of_the_starter_that_each_fill_in_a_part_are_one_student():
    write_files(".", {"judge.toml": HOMEWORK})
    judge("init", code=0)
    starter = Path("homework.py").read_text()
    copies = {"slopes.py": f"import math  # for descend\n{starter}\n{ALICE}", "steps.py": f"{starter}\n{DESCENT}"}
    for student in ("ada", "bo"):
        write_files(f"class/{student}", copies)
    judge("grade", "class", "--out", "out", code=0)
    assert [record["score"] for record in results("out").values()] == [75, 75]
    assert "graded together" in results("out")["ada"]["notes"][0]


def test_a_solution_can_import_its_neighbours():
    judge("new", "own", code=0)
    Path("own/solution.py").rename("own/merging.py")
    write_files("own", {"solution.py": "import merging\ndef merge(intervals): return merging.merge(intervals)"})
    judge("verify", "own", "--seed", 1, code=0)


def test_a_class_is_not_taken_for_one_student_nor_a_problems_solution_for_their_work():
    assert "judge grade" in judge("run", write_files("class", {"ada.py": ALICE, "bo.py": BOB}), code=2).stderr
    judge("new", "course/own", code=0)
    write_files("course", {"mine.py": "def merge(intervals): return []"})
    assert report_of("course", "--problem", "course/own", code=1)["score"] == 0
