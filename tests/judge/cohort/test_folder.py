"""A results folder keeps what it has, and takes nothing that is not its own."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support import ALICE, BOB, CANVAS, NOTHING, ROOT, column, judge, read_csv, results, write_files, write_zip

GRADE = ("grade", "class", "--out", "out")
HW = "HW 3 (77)"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def graded():
    write_files("class", {"ada.py": ALICE, "bo.py": BOB})
    judge(*GRADE, code=0)


@pytest.mark.parametrize("files", [{"index.html": "mine"}, {".judge/x.whl": ""}, {"results.jsonl": '{"schema": 1}\n'}])
def test_a_folder_that_holds_something_else_is_refused(files):
    write_files("class", {"ada.py": ALICE})
    before = contents(write_files("out", files))
    assert "not a results folder" in judge(*GRADE, code=2).stderr and contents("out") == before


def test_another_problem_or_site_is_refused(graded):
    judge("grade", write_zip("c.zip", {"examplezoe_410_901_hw.py": ALICE}), "--out", "out", code=0)
    before = contents("out")
    assert "another problem (gradient" in judge(*GRADE, "--problem", "descent", code=2).stderr
    moodle = write_zip("m.zip", {"Bo Example_410_assignsubmission_file/hw.py": BOB})
    assert "ids mean other people" in judge("grade", moodle, "--out", "out", code=2).stderr
    assert "would be replaced" in judge("grade", "out/feedback.zip", "--out", "out", code=2).stderr
    assert contents("out") == before


def test_folders_of_sections_are_refused_and_leave_nothing():
    write_files("class", {"a/ada.py": ALICE, "a/bo.py": BOB, "b/cy.py": ALICE, "b/di.py": BOB})
    assert "several students (ada.py, bo.py)" in judge(*GRADE, code=2).stderr and not Path("out").exists()
    write_files("drafts", {f"{who}/{name}.py": NOTHING for who in ("ada", "bo") for name in ("tape", "dual")})
    assert "2 students graded" in judge("grade", "drafts", "--out", "out", code=0).stdout


def test_only_the_flag_replaces_a_folders_seed(graded):
    stdout = judge(*GRADE, JUDGE_SEED=5).stdout
    assert "(0 in this run)" in stdout and "JUDGE_SEED was not used" in stdout
    assert "(2 in this run)" in judge(*GRADE, "--seed", 5).stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"goals"', '"gaols"'),
        ('"score": 83', '"score": 93'),
        ('"finding": 0', '"finding": 7'),
        ("wrong-answer", "x"),
        ("}", ""),
    ],
)
def test_a_damaged_record_is_graded_again_even_without_its_input(graded, old, new):
    ada, bo = Path("out/results.jsonl").read_text().splitlines()
    write_files("out", {"results.jsonl": f"{ada}\n[]\n{bo.replace(old, new)}\n"})
    Path("class/bo.py").unlink()
    assert "(1 in this run)" in judge(*GRADE, code=0).stdout and results("out")["bo"]["score"] == 83


@pytest.mark.parametrize("lost", [".judge", ".judge/work", "feedback"])
def test_marks_outlive_a_lost_part_of_the_folder(graded, lost):
    shutil.rmtree(f"out/{lost}")
    judge("grade", write_files("late", {"cy.py": NOTHING}), "--out", "out", code=0)
    assert column("out/grades.csv", "mark") == {"ada": "100", "bo": "83", "cy": "0"}
    assert "slope of cos" in Path("out/feedback/bo.html").read_text()


def test_an_edited_sheet_is_kept(graded):
    write_files("out", {"grades.csv": "my notes"})
    assert (
        "replaced/grades-1.csv" in judge(*GRADE).stdout and Path("out/replaced/grades-1.csv").read_text() == "my notes"
    )
    assert "replaced" not in judge(*GRADE).stdout


def test_a_file_name_that_is_not_text_is_one_student_on_every_run():
    write_files("class", {os.fsdecode(b"caf\xe9.py"): ALICE, os.fsdecode(b"caf\xe8.py"): BOB})
    judge(*GRADE, code=0)
    assert "2 students graded (0 in this run)" in judge(*GRADE, code=0).stdout
    assert len(Path("out/.judge/attempts.jsonl").read_text().splitlines()) == 2


def test_an_id_that_the_first_release_misread_gives_way_to_the_right_one():
    shutil.copytree(ROOT / "tests/released/results", "out")
    stored = Path("out/results.jsonl").read_text().replace("examplecy_43_903", "team_43_4105_88003")
    write_files("out", {"results.jsonl": stored})
    judge("grade", write_zip("c.zip", {"team_43_4105_88003_hw.py": NOTHING}), "--out", "out", code=0)
    assert list(results("out")) == ["41", "4105", "42", "44"]


def test_a_folder_of_the_first_release_opens_whole():
    """It has three grades, one more in absent.jsonl, a student without one, an excuse, and a mark typed into Canvas."""
    shutil.copytree(ROOT / "tests/released/results", "out")
    pages = contents("out/feedback")
    judge("grade", write_zip("late.zip", {"exampleflo_46_906_hw.py": BOB}), "--out", "out", code=0)
    scores = {"41": "100", "42": "85", "43": "0", "44": "85", "45": "", "46": "83"}
    cells = {"": "20.00", "41": "20.00", "42": "17.00", "43": "EX", "44": "17.00", "45": "12.00", "46": "16.60"}
    assert column("out/grades.csv", "score") == scores and column("out/gradebook.csv", HW, "ID") == cells
    assert column("out/grades.csv", "late")["42"] == "yes" and Path("out/feedback/44.html").exists()
    assert set(pages.values()) <= set(contents("out").values())
    assert json.loads(Path("out/.judge/state.json").read_text())["seed"] == 5
    # Its cells are known to be the judge's, so a regrade updates them.
    write_files(".", {"roster.csv": CANVAS.replace("3.00", "17.00")})
    judge("grade", write_zip("c.zip", {"examplebo_LATE_42_902_hw.py": BOB}), "--out", "out", "--roster", "roster.csv")
    assert column("out/gradebook.csv", HW, "ID")["42"] == "16.60"
    # Work that is given again takes the place of its old record, and so does not undo what came since.
    judge("grade", write_files("extension", {"41.py": BOB}), "--out", "out", code=0)
    judge("grade", write_zip("c.zip", {"examplezoë_41_901_hw.py": ALICE}), "--out", "out", code=0)
    assert [row["counts"] for row in read_csv("out/attempts.csv") if row["id"] in ("41", "42")] == ["no", "yes", "yes"]


@pytest.mark.parametrize(
    "command",
    [
        "run hw.py --output hw.py",
        "run hw.py --output judge.toml",
        "run hw.py --config other.toml --output link.toml",
        "run hw.py --problem own --output own/solution.py",
        "run hw.py --fixtures f.jsonl --output f.jsonl",
        "explain f.jsonl --output f.jsonl",
        "generate tree --output judge.toml",
        "descend y=a*x --at a=1 --data data.svg --plot data.svg",
        "export gradescope --force --output judge.toml",
        "export classroom50 --force --output .",
    ],
)
def test_no_output_replaces_an_input_or_the_settings(command):
    write_files(".", {"hw.py": ALICE, "judge.toml": "", "other.toml": "", "data.svg": "x,y\n1,2\n"})
    Path("link.toml").symlink_to("other.toml")
    judge(*(("new", "own") if "own" in command else ("generate", "tree", "--output", "f.jsonl")), code=0)
    before = contents(".")
    assert "would overwrite" in judge(*command.split(), code=2).stderr
    assert before.items() <= contents(".").items()
