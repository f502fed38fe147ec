"""Options that several commands share, and what they turn into."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from judge.common.errors import JudgeError
from judge.common.files import replacing
from judge.course.assignment import choose_problems
from judge.course.catalog import own_files
from judge.course.settings import Settings
from judge.course.settings_file import read_settings
from judge.intake.entries import Entry
from judge.intake.students import is_code

ProblemOption = Annotated[
    list[str] | None,
    typer.Option(
        "--problem",
        metavar="NAME|DIR",
        help="A built-in problem or a folder. Repeat it for several. [default: gradient]",
    ),
]
ProblemArgument = Annotated[str | None, typer.Argument(metavar="[PROBLEM]", help="A built-in problem or a folder.")]
ConfigOption = Annotated[Path | None, typer.Option("--config", help="Settings. [default: ./judge.toml, if there]")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Fixes the cases. JUDGE_SEED does the same.")]
OutputOption = Annotated[Path | None, typer.Option("--output", help="Write to this file, whole or not at all.")]
NoSandboxOption = Annotated[bool, typer.Option("--no-sandbox", help="Run without isolation. Only for code you trust.")]
LOCAL_CONFIG = Path("judge.toml")


def settings_from(
    config: Path | None, problems: Sequence[str] | None, no_sandbox: bool = False, *, local: bool = True
) -> Settings:
    config = config or (LOCAL_CONFIG if local and LOCAL_CONFIG.is_file() else None)
    settings = choose_problems(read_settings(config) if config else Settings(), problems or ())
    return replace(settings, isolation="none") if no_sandbox else settings


def agreed_to_no_sandbox() -> bool:
    question = "This system cannot isolate code, so it could read or change your files. Run it anyway?"
    return sys.platform not in ("linux", "win32") and sys.stdin.isatty() and typer.confirm(question, err=True)


def choice(value: str, choices: Iterable[str], name: str) -> str:
    if value.lower() not in choices:
        raise JudgeError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value.lower()


def format_for(format: str | None, output: Path | None, choices: Sequence[str]) -> str:
    """The format that was asked for, or else the one that the output's name suggests, or else the first."""
    suffix = output.suffix[1:].lower() if output else ""
    if suffix in ("png", "jpg", "jpeg", "pdf"):
        raise JudgeError(f"--output cannot be a {suffix} file; the formats are {', '.join(choices)}")
    suggested = {"md": "markdown", "xml": "junit"}.get(suffix, suffix)
    return choice(format or (suggested if suggested in choices else choices[0]), choices, "--format")


def protect(output: Path | None, inputs: Iterable[Path | None], *, settings: Settings | None = None) -> None:
    """Refuse an output that would replace an input, the settings, or a file of the problem."""
    if not (output and output.is_file()):
        return
    kept = [path for path in (*inputs, LOCAL_CONFIG) if path]
    kept += [file for path in kept if path.is_dir() for file in path.rglob("*") if is_code(Entry(file.parts))]
    for problem in settings.problem_names if settings else ():
        kept += own_files(problem)
    if any(os.path.isfile(path) and output.samefile(path) for path in kept):
        raise JudgeError(f"the output would overwrite {output}, which is an input; choose another name")


def write_new(files: dict[Path, bytes], *, force: bool = False, advice: str = "", permissions: int = 0o666) -> None:
    for path, data in files.items():
        if not force and path.exists() and (not path.is_file() or path.read_bytes() != data):
            raise JudgeError(f"{path} already exists, and was left as it is{advice}")
    for path, data in files.items():
        with replacing(path, "wb", permissions=permissions) as file:
            file.write(data)
