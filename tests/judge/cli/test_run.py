import json
import signal
import subprocess

import pytest

import judge as api
from judge.course.catalog import load_problem
from judge.course.suite import build_suite
from tests.support import ALICE, BOB, JUDGE, SUBMISSIONS, in_call, judge, untimed, wait_until, write_files


def test_the_exit_status_tells_accepted_from_not():
    assert "alice: 100 / 100, accepted" in judge("run", SUBMISSIONS / "alice.py", code=0).stdout
    assert "The slope of cos is wrong" in judge("run", SUBMISSIONS / "bob.py", code=1).stdout
    assert judge("--version", code=0).stdout == f"gradient-judge {api.__version__}\n"


def test_the_api_returns_the_same_report():
    record = json.loads(judge("run", SUBMISSIONS / "bob.py", "--format", "json", JUDGE_SEED=5).stdout)
    assert untimed(record) == untimed(json.loads(api.grade(SUBMISSIONS / "bob.py", seed=5).to_json()))
    assert (record["schema"], record["submission"], record["isolation"]) == (1, "bob", "landlock+seccomp")


def test_the_machine_keeps_its_seed(tmp_path):
    def suite(state):
        return judge("generate", "suite", XDG_STATE_HOME=tmp_path / state).stdout

    assert suite("one") == suite("one") != suite("another")


@pytest.mark.parametrize("name", ["math.py", "hw [1]/Zoë (2).py"])
def test_any_file_name_works_under_any_locale(tmp_path, name):
    write_files(tmp_path, {name: "# Zoë\n" + in_call("print('∂')")})
    judge("run", name, code=0, LC_ALL="C", PYTHONUTF8=0, PYTHONCOERCECLOCALE=0)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[limits]\nmemory = 5", "limits.memory is not a known setting here (did you mean memory_mb?)"),
        ("limits.memory_mb = 'lots'", "limits.memory_mb: input should be a valid integer"),
        ("limits.call_seconds = -1", "limits.call_seconds: input should be greater than or equal to 0.001"),
        ("points.sharing = 1.5", "points.sharing"),
        ("points.sharing = -1", "points.sharing: input should be greater than or equal to 0"),
        ("points.shareing = 1", "did you mean sharing"),
        ("problem = 'nowhere'", "no problem named"),
        ("isolation = 'none'", "--no-sandbox"),
        ("points = [", "judge.toml"),
        ("limits.recursion = 100", "nobody was graded"),
        pytest.param("#" * 2_000_000, "limit of 1 MB", id="large"),
        pytest.param("points = " + "[" * 5000, "nest too deeply", id="deep"),
    ],
)
def test_a_bad_setting_exits_2_and_names_the_cause(tmp_path, settings, cause):
    write_files(tmp_path, {"judge.toml": settings})
    assert cause in judge("run", SUBMISSIONS / "alice.py", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.py", "missing.py: No such file"),
        (".", "judge grade"),
        ("a.py --format pdf", "one of text"),
        ("a.py --config missing.toml", "missing.toml"),
        ("a.py --output a.py", "would overwrite"),
        ("large.py", "limit of 1 MB"),
        ("cut.ipynb", "not a notebook"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(tmp_path, arguments, cause):
    write_files(tmp_path, {"a.py": ALICE, "large.py": "#" * 2_000_000, "cut.ipynb": '{"cells": ['})
    assert cause in judge("run", *arguments.split(), code=2).stderr


def test_init_never_overwrites_work(tmp_path):
    judge("init", code=0)
    assert "var is not written yet" in judge("run", "gradient.py", code=1).stdout
    write_files(tmp_path, {"gradient.py": BOB})
    assert "already exists" in judge("init", code=2).stderr
    assert (tmp_path / "gradient.py").read_text() == BOB


def test_the_generated_suite_is_every_call_and_replays(tmp_path):
    judge("generate", "suite", "--seed", 4, "--output", "suite.jsonl", code=0)
    written = [json.loads(line) for line in (tmp_path / "suite.jsonl").read_text().splitlines()]
    suite = build_suite(load_problem("gradient"), 4)
    assert [(w["value"], w["grads"]) for w in written] == [e for c in suite.cases for e in c.expected]
    judge("run", SUBMISSIONS / "alice.py", "--fixtures", "suite.jsonl", code=0)
    assert "The slope of cos" in judge("run", SUBMISSIONS / "bob.py", "--fixtures", "suite.jsonl", code=1).stdout


def test_a_fixture_past_the_problems_depth_replays():
    judge("generate", "chain", "--depth", 5000, "--seed", 1, "--output", "deep.jsonl", code=0)
    judge("run", load_problem("gradient").solution, "--fixtures", "deep.jsonl", code=0)


def test_a_run_that_is_cut_off_leaves_no_file(tmp_path):
    with subprocess.Popen(
        [JUDGE, "generate", "dag", "--seed", "1", "--count", "500", "--output", "f.jsonl"]
    ) as process:
        wait_until(lambda: any(path.stat().st_size for path in tmp_path.iterdir()))
        process.send_signal(signal.SIGTERM)
    assert not list(tmp_path.iterdir())
