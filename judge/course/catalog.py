"""Load a problem folder, built in or a teacher's own."""

import importlib.util
import io
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.authoring import Problem
from judge.common.digests import PACKAGES_ROOT, digest
from judge.common.errors import JudgeError
from judge.common.text import did_you_mean

_log = logging.getLogger(__name__)
NEW_PROBLEM = Path(__file__).with_name("new_problem")  # what `judge new` copies
_ALWAYS_BUILT_IN = ("gradient", "backprop", "descent")
_CASE_FILE = re.compile(r"(?i)\.(in|ans|out)$")
_MOST_PROVIDED_MB = 100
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
        return io.TextIOWrapper(io.BytesIO(self.read_bytes(name)), "utf-8-sig", "replace").read()

    def read_bytes(self, name: str | Path) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except OSError as error:
            raise JudgeError(f"{self.path / name}: {error.strerror}") from None

    def helpers(self) -> str:
        """The source of the functions that are predefined for students."""
        if not (path := self.problem.helpers):
            return ""
        source = self.read(path)
        with problem_faults(self.path):
            compile(source, self.path / path, "exec")  # in the sandbox, a syntax error would look like the student's
        return source

    def provided(self) -> dict[str, bytes]:
        """The modules and data that students get, by path. A folder stands for all that is in it."""
        travelling = grading_files(self.path) if self.problem.provides else {}
        chosen: dict[str, bytes] = {}
        with problem_faults(self.path, "provides: "):
            for given in self.problem.provides:
                wanted = Path(os.path.relpath(self.path / given, self.path))
                found = {name: data for name, data in travelling.items() if Path(name).is_relative_to(wanted)}
                if not found:
                    raise ValueError(f"there is no {given} among the problem's Python files, subpackages and data/")
                chosen |= found
            for name, data in chosen.items():
                if self.path / name in (self.path / "problem.py", self.solution) or _CASE_FILE.search(name):
                    raise ValueError(f"{name} holds answers or cases, and students could read it")
                if name.endswith(".py"):
                    compile(data, self.path / name, "exec")
            if sum(map(len, chosen.values())) > _MOST_PROVIDED_MB << 20:
                raise ValueError(f"the files are larger than the limit of {_MOST_PROVIDED_MB} MB")
        return chosen


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in _BUILT_IN.glob("*/problem.py"))


def may_be_own(name: str, folder: Path) -> bool:
    """Whether a built-in name could mean a teacher's problem in that folder, as it did before it was built in."""
    return name not in _ALWAYS_BUILT_IN and (folder / name / "problem.py").is_file()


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
    """A built-in name never means a folder of that name, which may be a student's. That is given as ./name."""
    names = built_in_names()
    path = (_BUILT_IN / name if name in names else Path(name)).resolve()
    if name in names and may_be_own(name, Path()) and Path(name).resolve() != path:
        raise JudgeError(f"{name} is a built-in problem, and also a folder here; write ./{name} for that, or rename it")
    if not path.is_dir():
        advice = f"{did_you_mean(Path(name).name, names)}; choose from {', '.join(names)}, or give a folder"
        raise JudgeError(f"no problem named {name!r}{advice}")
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
    _log.debug("problem %s loaded from %s", path.name, path)
    return ProblemFolder(path, problem, fingerprint)


@contextmanager
def problem_faults(path: Path, context: str = "") -> Iterator[None]:
    """A fault in a problem's own code withholds the grade, and names the file and the line."""
    try:
        yield
    except JudgeError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{frame.filename}, line {frame.lineno}" for frame in frames if frame.filename.startswith(str(path))]
        cause = f"{type(error).__name__}: {error}" if places else str(error)
        if isinstance(error, SyntaxError):
            places, cause = [f"{error.filename}, line {error.lineno}"], error.msg
        place = places[-1] if places else getattr(error, "written_at", path / "problem.py")
        raise JudgeError(f"{place}: {context}{' '.join([cause, *getattr(error, '__notes__', ())])}") from error
