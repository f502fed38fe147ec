"""Load a problem folder, built in or a teacher's own, and make its suite of cases."""

import importlib.util
import random
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from judge.authoring import Case, Check, Goal, Mistake, Problem
from judge.common.cache import PACKAGES_ROOT, cached, digest
from judge.common.errors import JudgeError
from judge.course.settings import did_you_mean

Suite = dict[str, tuple[Case, ...]]  # by check id
_BUILT_IN = PACKAGES_ROOT / "problems"


@dataclass(frozen=True)
class ProblemFolder:
    path: Path
    problem: Problem
    digest: str

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def solution(self) -> Path:
        return self.problem.solution or self.path / "solution.py"

    @property
    def is_built_in(self) -> bool:
        return self.path.parent == _BUILT_IN.resolve()

    def read(self, name: str | Path) -> str:
        try:
            return (self.path / name).read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise JudgeError(f"{self.path / name}: {error.strerror}") from None


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in _BUILT_IN.glob("*/problem.py"))


def grading_files(path: Path) -> dict[str, bytes]:
    """The files of a problem folder that a grade can depend on: its Python files, its subpackages, and data/.

    Any other folder may hold examples, results or students' work, which must not travel with the problem.
    """
    files = {file.name: file.read_bytes() for file in path.glob("*.py") if file.is_file()}
    others = {folder for folder in path.iterdir() if folder.is_dir() and folder.name.isidentifier()}
    while wanted := {folder for folder in others if _is_part(folder, files)}:
        others -= wanted
        for file in (file for folder in wanted for file in folder.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                files[file.relative_to(path).as_posix()] = file.read_bytes()
    return dict(sorted(files.items()))


def own_files(name: str) -> list[Path]:
    """All that the author of a problem wrote."""
    folder = load_problem(name)
    named: list[str | Path] = [*grading_files(folder.path), "statement.md", *folder.problem.also_correct]
    return [folder.solution, *(folder.path / name for name in named), *folder.path.glob("examples/**/*")]


def _is_part(folder: Path, files: Mapping[str, bytes]) -> bool:
    if folder.name == "data" or (folder / "__init__.py").is_file():
        return True
    imported = re.compile(rf"^\s*from +\.+(?: +import +(?:\([^)]*|.*)\b)?{folder.name}\b".encode(), re.MULTILINE)
    return any(imported.search(code) for name, code in files.items() if name.endswith(".py"))


def load_problem(name: str) -> ProblemFolder:
    """A built-in name wins over a folder of that name, which can be given as ./name."""
    names = built_in_names()
    path = (_BUILT_IN / name if name in names else Path(name)).resolve()
    if not path.is_dir():
        raise JudgeError(
            f"no problem named {name!r}{did_you_mean(name, names)}; choose from {', '.join(names)}, or give a folder"
        )
    if not (path / "problem.py").is_file():
        raise JudgeError(f"{path}: a problem folder needs a problem.py; `judge new` writes one")
    with problem_faults(path):
        fingerprint = digest(part for item in grading_files(path).items() for part in item)
        # As a package, so that it can import its own files with `from . import cases`.
        package = f"_problem_{digest([str(path), fingerprint])}"
        spec = importlib.util.spec_from_file_location(
            package, path / "problem.py", submodule_search_locations=[str(path)]
        )
        assert spec and spec.loader
        module = sys.modules[package] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        problem = getattr(module, "PROBLEM", None)
        if not isinstance(problem, Problem):
            raise ValueError("it must set PROBLEM = Problem(...)")
        _check_structure(problem)
    return ProblemFolder(path, problem, fingerprint)


@contextmanager
def problem_faults(path: Path, context: str = "") -> Iterator[None]:
    """A fault in a problem's own code withholds the grade, and names the file and the line."""
    try:
        with redirect_stdout(sys.stderr):  # an author's debug print must not land in a report
            yield
    except JudgeError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{frame.filename}, line {frame.lineno}" for frame in frames if frame.filename.startswith(str(path))]
        cause = f"{type(error).__name__}: {error}" if places else str(error)
        if isinstance(error, SyntaxError):
            places, cause = [f"{error.filename}, line {error.lineno}"], error.msg
        raise JudgeError(f"{places[-1] if places else path / 'problem.py'}: {context}{cause}") from error


def _is_list_of(kind: type, things: object) -> bool:
    return isinstance(things, list | tuple) and all(isinstance(thing, kind) for thing in things)


def _check_structure(problem: Problem) -> None:
    goals: set[str] = set()
    checks: set[str] = set()
    if not problem.goals or not _is_list_of(Goal, problem.goals):
        raise ValueError("a problem needs a list of Goal(...)")
    for goal in problem.goals:
        if not goal.checks or not _is_list_of(Check, goal.checks):
            raise ValueError(f"the goal {goal.id!r} needs a list of Check(...)")
        if goal.id in goals:
            raise ValueError(f"two goals are named {goal.id!r}")
        if goal.points is not None and (type(goal.points) is not int or goal.points < 0):
            raise ValueError(f"the points of goal {goal.id!r} must be a whole number, 0 or more")
        goals.add(goal.id)
        for check in goal.checks:
            if check.id in checks:
                raise ValueError(f"two checks are named {check.id!r}")
            if type(check.points) is not int or check.points < 1:
                raise ValueError(f"the points of check {check.id!r} must be a whole number, 1 or more")
            for field, ids in [("needs", check.needs), ("builds_on", check.builds_on)]:
                if not _is_list_of(str, ids):
                    raise ValueError(f"the {field} of check {check.id!r} must be a list of ids, such as ['first']")
            if not _is_list_of(Mistake, check.mistakes):
                raise ValueError(f"the mistakes of check {check.id!r} must be a list of Mistake(...)")
            for need in {*check.needs, *check.builds_on} - checks:
                advice = did_you_mean(need, checks)
                raise ValueError(f"the check {check.id!r} needs {need!r}, which is not an earlier check{advice}")
            checks.add(check.id)


def build_suite(folder: ProblemFolder, seed: int) -> Suite:
    suite = {}
    for check in folder.problem.checks:
        with problem_faults(folder.path, f"in the cases of check {check.id!r}: "):
            # Each check has its own stream, so adding one changes no other.
            cases = tuple(check.cases(random.Random(f"{seed}/{check.id}")))
            if not cases or not all(isinstance(case, Case) for case in cases):
                raise ValueError("it must yield at least one call(...), and nothing else")
        suite[check.id] = cases
    return suite


def cached_suite(folder: ProblemFolder, seed: int) -> Suite:
    if not folder.is_built_in:
        return build_suite(folder, seed)  # it may import or read anything, so no key could tell when it changes
    return cached(f"suite/{folder.digest}/{seed}", lambda: build_suite(folder, seed))
