"""The same worker under a second back end, and the judge on a system that has only that one."""

import subprocess
import sys

import pytest

from judge import Grader, Limits, Settings
from judge.authoring import Fault
from judge.grading.faults import MEANINGS
from judge.intake.submission import Submission
from judge.sandbox.plain.backend import PlainBackend
from tests.awkward import BROKEN, ORDINARY
from tests.support import BOB, SUBMISSIONS, descendants, judge, line_of, living_processes, wait_until, write_files

AS_ON_MACOS = [
    sys.executable,
    "-c",
    "import psutil, sys, sysconfig; from judge.cli.app import main; sysconfig.get_config_vars();"
    "sys.platform = 'darwin'; main()",
]


def plainly(code):
    with Grader(Settings(limits=Limits(load_seconds=1, memory_mb=100)), seed=7, backend=PlainBackend()) as grader:
        return grader.grade(Submission("student", code))


def test_a_wrong_file_gets_the_same_report(grade):
    plain, native = plainly(code := f"print('loaded')\n{BOB}"), grade(code)
    assert (plain.isolation, plain.output) == ("none", "loaded\n")
    assert (plain.goals, plain.findings) == (native.goals, native.findings)


@pytest.mark.parametrize("name", ["thread", "numpy", "logging", "null-device"])
def test_an_ordinary_file_works(name):
    assert plainly(ORDINARY[name]).accepted


@pytest.mark.parametrize("name", ["loop-at-import", "hard-exit", "input", "runaway", "huge-answer"])
def test_a_broken_file_gets_the_same_finding(name):
    code, expected, words, on_line = BROKEN[name]
    finding = plainly(code).findings[0]
    assert (finding.code, words in finding.message) == (expected, True), finding.message
    assert finding.line == (line_of(code, on_line) if on_line else None)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import threading\nthreading.Event().wait()", "slept"),
        ("import time\nblock = b'x' * (150 << 20)\ntime.sleep(0.5)", "ran out of memory"),
        ("sum(range(10**12))", "still running"),
        ("import ctypes\nctypes.string_at(0)", "Segmentation fault"),
    ],
)
def test_the_limits_hold(code, words):
    assert words in plainly(code).findings[0].message


def test_it_is_told_what_the_course_allows():
    with Grader(Settings(allowed_imports=("yaml",)), seed=7, backend=PlainBackend()) as grader:
        assert grader.grade(Submission("student", "import yaml\nprint(yaml.safe_load('[1]'))")).output == "[1]\n"


def test_every_fault_has_a_meaning():
    assert MEANINGS.keys() == set(Fault)


def test_without_linux_a_bundle_is_exported_and_its_settings_are_still_tried(tmp_path):
    judge("new", "intervals", code=0)
    for problem in ("gradient", "intervals"):
        subprocess.run([*AS_ON_MACOS, "export", "gradescope", "--problem", problem, "--force"], check=True)
    write_files(tmp_path, {"judge.toml": "limits.recursion = 100"})
    refused = subprocess.run([*AS_ON_MACOS, "export", "gradescope", "--force"], capture_output=True, text=True)
    assert "nobody was graded" in refused.stderr


def test_without_linux_a_file_runs_only_when_it_is_trusted():
    command = [*AS_ON_MACOS, "run", SUBMISSIONS / "alice.py"]
    assert "--no-sandbox" in subprocess.run(command, capture_output=True, text=True, input="").stderr
    assert "Isolation: none" in subprocess.run([*command, "--no-sandbox"], capture_output=True, text=True).stdout


def test_a_plain_process_ends_with_the_judge(tmp_path):
    code = f"open({str(tmp_path / 'running')!r}, 'w')\nwhile True: pass\n"
    write_files(tmp_path, {"a.py": code})
    with subprocess.Popen([*AS_ON_MACOS, "run", "a.py", "--no-sandbox"]) as command:
        wait_until((tmp_path / "running").exists)
        family = descendants(command.pid)
        command.kill()
    assert family
    wait_until(lambda: family.isdisjoint(living_processes()), seconds=20)
