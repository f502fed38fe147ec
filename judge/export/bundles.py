"""The files that `judge export` writes for each target, by relative path."""

import shlex
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from judge.common.errors import JudgeError
from judge.common.files import write_files
from judge.course.assignment import Assignment
from judge.course.catalog import ProblemFolder, grading_files, load_problem
from judge.course.settings import Settings
from judge.course.settings_file import as_toml
from judge.course.suite import build_suite
from judge.export.wheel import WHEEL_NAME, build_wheel

Files = dict[str, bytes]
WORKFLOWS = {"github": ".github/workflows/grade.yml", "gitlab": ".gitlab-ci.yml"}


def _template(name: str, **fields: str) -> bytes:
    text = (Path(__file__).with_name("templates") / name).read_text(encoding="utf-8")
    for key, value in fields.items():
        text = text.replace(f"@{key}@", value)
    return text.encode()


def _requirements(settings: Settings) -> bytes:
    """The allowed packages, no newer than the teacher's. The platform's Python may need older ones."""
    owners = metadata.packages_distributions() if settings.allowed_imports else {}
    names = sorted({name for module in settings.allowed_imports for name in owners.get(module, ())})
    lines = [
        "# Packages that submissions may import, beyond numpy.",
        *(f"{name}<={metadata.version(name).partition('+')[0]}" for name in names),
    ]
    return "\n".join([*lines, ""]).encode()


def workflow(target: str, settings: Settings, arguments: Sequence[str]) -> Files:
    """For a cohort's private repository. `arguments` follow `judge grade`."""
    return {
        WORKFLOWS[target]: _template(f"{target}.yml", WHEEL=WHEEL_NAME, ARGUMENTS=shlex.join(arguments)),
        f".judge/{WHEEL_NAME}": build_wheel(with_examples=True),  # copies of the examples are flagged
        ".judge/requirements.txt": _requirements(settings),
    }


def _own_problem(folder: ProblemFolder) -> Files:
    """Its files, once a copy of them alone has been seen to work."""
    files = grading_files(folder.path)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder.name).resolve()
        write_files(copy, files)
        try:
            build_suite(load_problem(str(copy)), 0)
        except JudgeError as error:
            raise JudgeError(
                f"the problem would not work on the platform ({str(error).replace(f'{copy}/', '')}). Only its "
                "Python files, its subpackages and data/ are sent; move what else it needs to data/."
            ) from None
    return files


def _place(folder: ProblemFolder) -> str:
    return folder.name if folder.is_built_in else f"problem/{folder.name}"


def _course(assignment: Assignment) -> Files:
    own = [folder for folder in assignment.folders if not folder.is_built_in]
    return {
        WHEEL_NAME: build_wheel(with_examples=False),
        "requirements.txt": _requirements(assignment.settings),
        "judge.toml": as_toml(assignment.settings_with(_place)).encode(),
        **{f"{_place(folder)}/{name}": data for folder in own for name, data in _own_problem(folder).items()},
    }


def gradescope(assignment: Assignment, seed: int) -> Files:
    scripts = {name: _template(name, WHEEL=WHEEL_NAME) for name in ("setup.sh", "run_autograder")}
    return scripts | _course(assignment) | {"seed": f"{seed}\n".encode()}


def classroom50(assignment: Assignment) -> Files:
    return {"autograder.py": _template("autograder.py", WHEEL=WHEEL_NAME)} | _course(assignment)
