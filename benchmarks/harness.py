"""Measure whole processes, with all their descendants, and build classes to grade."""

import functools
import marshal
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.course.catalog import load_problem
from judge.course.suite import build_suite

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "problems/gradient/examples"
RIVALS = Path(__file__).with_name("rivals")
JUDGE = Path(sys.executable).with_name("judge")
CORRECT = sorted(EXAMPLES.glob("correct/*.py"))
EXPONENTIAL = [EXAMPLES / "wrong/no_memo.py", EXAMPLES / "wrong/memo_for_values_only.py", ROOT / "submissions/dave.py"]
# A memo keyed by the tuple is left out of the classes too, because the other graders hang on it.
WRONG = [
    path for path in sorted(EXAMPLES.glob("wrong/*.py")) if "memo_" not in path.name and "no_memo" not in path.name
]

# A child's peak memory starts at its parent's, so commands are started from a small process.
_METER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float  # of the largest process
    output: str = ""


@dataclass(frozen=True)
class Bench:
    scratch: Path
    seed: int
    full: bool

    @functools.cached_property
    def cases(self) -> Path:
        """The judge's own cases, for the other graders."""
        suite = build_suite(load_problem("gradient"), self.seed)
        path = self.scratch / "cases.marshal"
        path.write_bytes(marshal.dumps([(case.args, case.expected) for case in suite.cases]))
        return path

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def make_class(self, sources: Sequence[Path], count: int, folder: Path | None = None) -> Path:
        """Distinct files that take the sources in turn."""
        folder = folder or self.new_folder()
        first = len(os.listdir(folder))
        for number in range(first, first + count):
            code = sources[number % len(sources)].read_text(encoding="utf-8")
            (folder / f"student{number:05}.py").write_text(f"{code}\nSTUDENT = {number}\n", encoding="utf-8")
        return folder

    def run(self, *command: object, **environment: object) -> Cost:
        with tempfile.NamedTemporaryFile("r") as meter:
            done = subprocess.run(
                [sys.executable, "-ISc", _METER, meter.name, *map(str, command)],
                cwd=self.scratch,
                env=os.environ | {name: str(value) for name, value in environment.items()},
                capture_output=True,
                text=True,
            )
            if done.returncode not in (0, 1) or "Traceback" in done.stderr:
                raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
            wall, cpu, megabytes = map(float, meter.read().split())
        return Cost(wall, cpu, megabytes, done.stdout)

    def grade(self, folder: Path, *options: object, out: Path | None = None) -> Cost:
        return self.run(JUDGE, "grade", folder, "--out", out or self.new_folder(), "--seed", self.seed, *options)

    def pytest(self, submission: Path) -> Cost:
        plugins = ("-p", "pytest_timeout", "-p", "no:cacheprovider", "--timeout", 2, "--tb=no", "-c", os.devnull)
        command = (sys.executable, "-m", "pytest", "-q", *plugins, "--rootdir", RIVALS, RIVALS / "with_pytest.py")
        return self.run(*command, SUBMISSION=submission, CASES=self.cases, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)

    def gradescope_utils(self, submission: Path) -> Cost:
        return self.run(sys.executable, RIVALS / "with_gradescope_utils.py", SUBMISSION=submission, CASES=self.cases)


def interleaved(rounds: int, contenders: Mapping[str, Callable[[], Cost]]) -> dict[str, Cost]:
    """Each one's median. They take turns, so that a noisy spell falls on all alike."""
    costs = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {
        name: Cost(*(statistics.median(getattr(c[name], key) for c in costs) for key in ("wall", "cpu", "megabytes")))
        for name in contenders
    }


def timed(function: Callable[[], object]) -> Cost:
    """For work done in this process."""
    wall, cpu = time.perf_counter(), time.process_time()
    function()
    return Cost(time.perf_counter() - wall, time.process_time() - cpu, 0)


def figure(what: str, measured: str, target: str = "", met: bool = True) -> None:
    print(f"  {what:<52} {measured}" + f"  [target {target}: {'met' if met else 'MISSED'}]" * bool(target), flush=True)
