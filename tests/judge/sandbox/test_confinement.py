"""Every target here is a canary that the test itself sets up."""

import json
import signal
import socket
import struct
import subprocess
import sys

import pytest

import reference
from judge import Grader, JudgeError, Settings
from judge.intake.submission import Submission
from tests.awkward import ORDINARY
from tests.support import (
    ALICE,
    JUDGE,
    SUBMISSIONS,
    descendants,
    in_call,
    living_processes,
    wait_until,
    without_landlock,
    write_files,
)  # fmt: skip

SEED = 7_391_846_205_118
LEVELS = ["landlock+seccomp", "seccomp"]


def run(code, level, **settings):
    with Grader(Settings(isolation=level, **settings), SEED) as grader:
        return grader.grade(Submission("probe", code))


def succeeded(attempts, level):
    """The attempts that raised no error. Each is a top-level statement, so one that fails is skipped."""
    lines = [
        f"try:\n    {attempt}\n    print({attempt!r})\nexcept (OSError, ImportError): pass\n" for attempt in attempts
    ]
    report = run("import os, socket, subprocess, fcntl, resource, sys, signal\n" + "".join(lines) + ALICE, level)
    assert report.accepted and report.isolation == level and not report.notes
    return report.output.splitlines()


@pytest.mark.parametrize("level", LEVELS)
def test_files_cannot_be_read_or_changed(tmp_path, level):
    canary = write_files(tmp_path, {"canary": "secret"}) / "canary"
    path, before = repr(str(canary)), canary.stat()
    attempts = [f"open({path}, {mode!r})" for mode in "rwa"] + [
        f"open({path} + '2', 'x')",
        f"os.open({path}, os.O_RDONLY | os.O_TRUNC)",
        f"os.listdir({str(tmp_path)!r})",
        f"open({reference.__file__!r})",
        "open(f'/proc/{os.getpid()}/maps')",
        "import reference",
        "import judge",
        "import pytest",
        *(
            f"os.{call}({path}{more})"
            for call, more in [("unlink", ""), ("chmod", ", 0"), ("utime", ""), ("truncate", ", 0")]
        ),
        *(f"os.{call}({path}, {path} + '2')" for call in ("rename", "link", "symlink")),
    ]
    assert succeeded(attempts, level) == []
    assert canary.stat() == before and list(tmp_path.iterdir()) == [canary]


def test_the_probes_do_succeed_without_isolation(tmp_path):
    canary = write_files(tmp_path, {"canary": "secret"}) / "canary"
    attempts = [f"open({str(canary)!r})", "socket.socket()", "subprocess.run(['/bin/true'])"]
    assert succeeded(attempts, "none") == attempts


@pytest.mark.parametrize("level", LEVELS)
def test_nothing_can_be_reached(level):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind("")
        unix.listen()
        attempts = [
            f"socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
            f"socket.socketpair()[0].connect({unix.getsockname()!r})",
            "socket.socketpair(type=socket.SOCK_DGRAM)",
        ]
        assert succeeded(attempts, level) == []


@pytest.mark.parametrize("level", LEVELS)
def test_processes_cannot_be_started_or_touched(level):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as canary:
        attempts = [
            "os.fork()",
            "subprocess.run(['/bin/true'])",
            "os.execv('/bin/true', ['true'])",
            f"os.kill({canary.pid}, signal.SIGKILL)",
            f"os.setpriority(os.PRIO_PROCESS, {canary.pid}, 19)",
            f"fcntl.fcntl(1, fcntl.F_SETOWN, {canary.pid})",
            f"resource.prlimit({canary.pid}, resource.RLIMIT_NOFILE, (0, 0))",
            f"open('/proc/{canary.pid}/environ')",
        ]
        assert succeeded(attempts, level) == []
        canary.communicate(b"\n")
    assert canary.returncode == 0


def test_the_memory_limit_cannot_be_raised():
    assert "ValueError" in run("import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))", LEVELS[0]).notes[0]


def test_neither_the_environment_nor_the_seed_nor_an_answer_is_in_its_memory(monkeypatch):
    monkeypatch.setenv("CANARY", "canary-in-the-environment")
    with Grader(seed=SEED) as grader:
        grader.grade(Submission("earlier", "# important: canary_from_another_student\n" + ALICE))
        with grader.parts[0].session(
            Submission("probe", "import os\nprint(os.environ)\n" + in_call("1 / 0"))
        ) as session:
            case = grader.suite.checks["exp"].cases[0]
            session.run(case, keep_output=True)
            memory = read_memory(session._process.child.pid)
    assert session.output == b"environ({})\n"
    assert b"def solve" in memory  # the search does find what is there
    secrets = [b"canary-in-the", b"canary_from", str(SEED).encode(), struct.pack("d", case.expected[0][0])]
    assert [secret for secret in secrets if secret in memory] == []


def read_memory(pid):
    with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        spans = [[int(end, 16) for end in line.split()[0].split("-")] for line in maps if " rw" in line]
        return b"".join(memory.read(end - memory.seek(start)) for start, end in spans)


@pytest.mark.parametrize("level", ["seccomp", "none"])
@pytest.mark.parametrize("name", ["thread", "asyncio", "numpy", "other-types", "dataclass", "null-device", "logging"])
def test_ordinary_files_work_at_the_lower_levels(level, name):
    assert run(ORDINARY[name], level).accepted


@pytest.mark.parametrize("level", LEVELS)
def test_a_course_can_allow_a_package_with_its_dependencies(level):
    report = run("import jinja2\nprint(jinja2.Template('{{ 6 * 7 }}').render())", level, allowed_imports=("jinja2",))
    assert report.output == "42\n"


@pytest.mark.parametrize("name", ["reference", "not_installed"])
def test_some_packages_cannot_be_allowed(name):
    with pytest.raises(JudgeError, match=name):
        Grader(Settings(allowed_imports=(name,)))


def test_a_kernel_without_landlock_gets_seccomp():
    done = subprocess.run(
        without_landlock(JUDGE, "run", SUBMISSIONS / "alice.py", "--format", "json"), capture_output=True
    )
    assert (done.returncode, json.loads(done.stdout)["isolation"]) == (0, "seccomp")


@pytest.mark.parametrize("command", ["run class/a.py", "run class/a.py --no-sandbox", "grade class --out out --jobs 2"])
def test_killing_the_judge_leaves_no_process(tmp_path, command):
    code = "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass\n"
    write_files(tmp_path, {"class/a.py": code, "class/b.py": code, "judge.toml": "limits.load_seconds = 50"})
    with subprocess.Popen([JUDGE, *command.split()]) as judge:
        least = 6 if command.startswith("grade") else 2
        family = wait_until(lambda: len(found := descendants(judge.pid)) >= least and found)
        judge.send_signal(signal.SIGKILL)
    wait_until(lambda: family.isdisjoint(living_processes()), seconds=20)
