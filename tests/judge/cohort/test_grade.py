import json
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.awkward import BROKEN, ORDINARY
from tests.support import (
    ALICE,
    BOB,
    CANVAS,
    EXAMPLES,
    JUDGE,
    NOTHING,
    judge,
    read_csv,
    results,
    untimed,
    wait_until,
    write_files,
)  # fmt: skip

GRADE = ("grade", "class", "--seed", "7", "--out")


def finished_lines(out):
    path = Path(out, "results.jsonl")
    return path.read_text().split("\n")[:-1] if path.exists() else []


@pytest.fixture
def undisturbed(tmp_path):
    """A class of 40, and what it must end with."""
    write_files(tmp_path / "class", {f"s{n:02}.py": f"{[ALICE, BOB][n % 2]}# {n}\n" for n in range(40)})
    judge(*GRADE, "calm", code=0)
    return lambda out: [untimed(r) for r in results(out).values()] == [untimed(r) for r in results("calm").values()]


@pytest.mark.parametrize("jobs", [1, 3])
def test_every_awkward_file_gets_what_it_gets_alone(tmp_path, grader, jobs):
    files = {name: case[0] for name, case in BROKEN.items() if name != "loop-at-import"} | ORDINARY
    files["a-vandal"] = "import builtins, math\nmath.cos = math.sin\nbuiltins.float = str\n"
    write_files(tmp_path / "class", {f"{name}.py": code for name, code in files.items()})
    judge(*GRADE, "out", "--jobs", jobs, code=0)
    graded = results("out")
    assert graded.keys() == files.keys()
    for name, record in graded.items():
        alone = json.loads(grader.grade(tmp_path / "class" / f"{name}.py").to_json())
        assert [record[key] for key in ("score", "goals", "notes")] == [
            alone[key] for key in ("score", "goals", "notes")
        ]
        assert [f["code"] for f in record["findings"]] == [f["code"] for f in alone["findings"]]


def test_a_rerun_grades_only_what_changed_and_says_who_moved(tmp_path):
    write_files(tmp_path / "class", {"ada.py": ALICE, "bo.py": BOB})
    again = ("grade", "class", "--out", "out")
    assert "(2 in this run)" in judge(*again).stdout
    assert "(0 in this run)" in judge(*again).stdout
    write_files(tmp_path / "class", {"bo.py": ALICE})
    stdout = judge(*again).stdout
    assert "(1 in this run)" in stdout and "bo       83      100" in stdout
    assert "accepted" in (tmp_path / "out/feedback/bo.html").read_text()
    assert "(2 in this run)" in judge(*again, "--seed", 1).stdout
    write_files(tmp_path, {"judge.toml": "points.robustness = 4"})
    assert "(2 in this run)" in judge(*again).stdout and results("out")["ada"]["score"] == 104


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_stopped_loses_and_repeats_nothing(undisturbed, how):
    with subprocess.Popen([JUDGE, *GRADE, "out", "--jobs", "1"], stderr=subprocess.PIPE) as process:
        wait_until(lambda: len(finished_lines("out")) >= 3)
        process.send_signal(signal.SIGSTOP)
        second = judge(*GRADE, "out")
        process.send_signal(how)
        process.send_signal(signal.SIGCONT)
        assert b"Traceback" not in process.stderr.read()
    assert second.returncode == 2 and "already running" in second.stderr
    done = finished_lines("out")
    assert f"({40 - len(done)} in this run)" in judge(*GRADE, "out", code=0).stdout
    assert undisturbed("out") and set(done) <= set(finished_lines("out"))


def test_a_write_that_fails_midway_loses_nothing(undisturbed):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    stopped = subprocess.run([JUDGE, *GRADE, "out"], preexec_fn=small_files, capture_output=True, text=True)
    assert (stopped.returncode, stopped.stderr) == (2, "judge: File too large\n")
    done = len(finished_lines("out"))
    assert done and f"({40 - done} in this run)" in judge(*GRADE, "out", code=0).stdout
    assert undisturbed("out")


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(tmp_path, undisturbed):
    from distributed import Client

    dask, file = Path(sys.executable).with_name("dask"), tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
            stack.callback(process.kill)
            return process

        start(dask, "scheduler", "--port", "0", *local)
        workers = [start(dask, "worker", "--no-nanny", "--nthreads", "1", *local, cwd="/") for _ in range(2)]
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        run = start(JUDGE, *GRADE, "out", "--scheduler", address, stdout=subprocess.DEVNULL)
        wait_until(lambda: len(finished_lines("out")) >= 5)
        workers[0].kill()
        assert run.wait(120) == 0 and undisturbed("out")
        judge("new", "own")
        judge("grade", "own/examples", "--out", "own-out", "--problem", "own", "--scheduler", address, code=0)
        assert [record["score"] for record in results("own-out").values()] == [10, 6]


def test_copies_are_flagged_at_no_cost(tmp_path):
    shipped = (EXAMPLES / "correct/reverse_tape.py").read_text().replace("adjoint", "bar") + "# all my own work\n"
    files = {"ada.py": ALICE, "bo.py": ALICE.replace("known", "memo"), "cy.py": shipped, "di.py": BOB, "ed.py": NOTHING}
    judge("grade", write_files(tmp_path / "class", files), "--out", "out", code=0)
    rows = {row["id"]: row for row in read_csv("out/grades.csv")}
    assert rows["ada"]["review"] == rows["bo"]["review"] != "" and "reverse_tape" in rows["cy"]["review"]
    assert (rows["di"]["review"], rows["cy"]["score"]) == ("", "100")


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    judge("grade", write_files(tmp_path / "class", {"=1+1.py": NOTHING, "@x/a.pdf": ""}), "--out", "out", code=0)
    assert [(row["id"], row["score"]) for row in read_csv("out/grades.csv")] == [("'=1+1", "0"), ("'@x", "")]


def test_a_students_settings_are_never_used(tmp_path):
    write_files(
        tmp_path / "class",
        {"bo/hw.py": BOB, "bo/judge.toml": "points.chain-rule = 0", "judge.toml": "points.sharing = 0"},
    )
    judge(*GRADE, "out", code=0)
    assert results("out")["bo"]["max_score"] == 100
    assert "may be a student's" in judge("grade", ".", "--out", "../out", cwd="class", code=2).stderr


def test_results_of_a_newer_judge_are_left_alone(tmp_path):
    write_files(tmp_path, {"class/ada.py": ALICE, "out/results.jsonl": '{"schema": 2}\n'})
    assert "newer judge" in judge(*GRADE, "out", code=2).stderr
    assert finished_lines("out") == ['{"schema": 2}']


def test_the_gradebook_never_goes_stale(tmp_path):
    write_files(tmp_path, {"class/41.py": BOB, "roster.csv": CANVAS})
    judge(*GRADE, "out", "--roster", "roster.csv", code=0)
    assert read_csv("out/gradebook.csv")[1]["HW 3 (77)"] == "16.60"
    write_files(tmp_path, {"class/41.py": ALICE})
    judge(*GRADE, "out", code=0)
    assert read_csv("out/gradebook.csv")[1]["HW 3 (77)"] == "20.00"
