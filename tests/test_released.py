"""What users stored with version 0.1.0, which is kept in `released/`, and the names that its manual gave."""

import shutil
from pathlib import Path

import pytest

import judge as package
from judge import Grader, Limits, Settings, read_settings
from judge.cohort.run import grade_cohort
from judge.intake.submission import Submission
from reference import gradient, log_loss_expr, mse_expr, validate
from reference.fixtures import load
from tests.support import ROOT, SUBMISSIONS, judge


@pytest.fixture(autouse=True)
def course(tmp_path):
    shutil.copytree(ROOT / "tests/released/course", tmp_path, dirs_exist_ok=True)


def test_its_settings_are_read_whole():
    points = {"chain-rule": 40, "accumulation": 30, "sharing": 30, "robustness": 0}
    assert read_settings("judge.toml") == Settings(points=points, limits=Limits())
    assert "bob: 83 / 100" in judge("run", SUBMISSIONS / "bob.py", "--seed", 1, code=1).stdout


def test_the_problem_that_it_wrote_verifies_and_grades():
    Path("judge.toml").unlink()
    judge("verify", "intervals", "--seed", 1, code=0)
    assert package.grade("intervals/examples/wrong/unsorted.py", problem="intervals", seed=1).score == 6


@pytest.mark.parametrize(
    ("body", "score", "code"),
    [
        ("return seen.setdefault(id(basket), sum(basket.values()))", 3, "stale-state"),
        ("return seen.setdefault(0, sum(basket.values()))", 3, "stale-state"),
        ("1 / 0", 0, "raises"),
    ],
)
def test_a_problem_with_its_rarer_keywords_grades_as_it_did(body, score, code):
    with Grader(Settings(problem="totals"), seed=1) as grader:
        report = grader.grade(Submission("student", f"seen = {{}}\ndef total(basket):\n    {body}\n"))
    assert (report.score, report.findings[0].code) == (score, code)


def test_its_fixtures_load_and_replay_and_come_again_from_their_seed():
    for fixture in load("fixtures.jsonl"):
        assert gradient(fixture.expr, fixture.values)[1] == pytest.approx(fixture.grads)
    judge("run", SUBMISSIONS / "alice.py", "--fixtures", "fixtures.jsonl", code=0)
    again = judge("generate", "dag", "--seed", 5, "--nodes", 40, "--count", 2, code=0).stdout
    assert again == Path("fixtures.jsonl").read_text()


def test_its_documented_names():
    summary = grade_cohort(Path("intervals/examples/correct"), Path("out"), Settings(problem="intervals"))
    assert [row.score for row in summary.rows] == [10]
    with pytest.raises(package.JudgeError):
        package.grade("missing.py")
    point = {"w0": 0.0, "b": 0.0}
    assert gradient(mse_expr([[1.0]], [3.0]), point)[0] == 9.0
    assert validate(log_loss_expr([[1.0]], [1.0]), point).names


def test_a_problem_whose_name_has_since_been_built_in_is_still_the_teachers():
    Path("intervals").rename("softmax")
    Path("judge.toml").write_text('problem = "softmax"')
    assert "10 / 10" in judge("run", "softmax/solution.py", code=0).stdout
    assert "./softmax" in judge("run", "softmax/solution.py", "--problem", "softmax", code=2).stderr
