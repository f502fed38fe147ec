"""Options that several commands share, and what they turn into."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judge.common.errors import JudgeError

if TYPE_CHECKING:
    from judge.course.settings import Settings

ProblemOption = Annotated[
    str | None,
    typer.Option("--problem", metavar="NAME|DIR", help="A built-in problem or a folder. [default: gradient]"),
]
ConfigOption = Annotated[Path | None, typer.Option("--config", help="Settings. [default: ./judge.toml, if there]")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Fixes the cases. JUDGE_SEED does the same.")]
OutputOption = Annotated[Path | None, typer.Option("--output", help="Write to this file, whole or not at all.")]
NoSandboxOption = Annotated[bool, typer.Option("--no-sandbox", help="Run without isolation. Only for code you trust.")]
LOCAL_CONFIG = Path("judge.toml")


def settings_from(
    config: Path | None, problem: str | None, no_sandbox: bool = False, *, local: bool = True
) -> "Settings":
    from dataclasses import replace

    from judge.course.settings import Settings, read_settings

    config = config or (LOCAL_CONFIG if local and LOCAL_CONFIG.is_file() else None)
    settings = read_settings(config) if config else Settings()
    return replace(
        settings, problem=problem or settings.problem, isolation="none" if no_sandbox else settings.isolation
    )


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


def protect(output: Path | None, inputs: Iterable[Path | None], *, problem: str | None = None) -> None:
    """Refuse an output that would replace an input, the settings, or a file of the problem."""
    if not (output and output.is_file()):
        return
    kept = [path for path in (*inputs, LOCAL_CONFIG) if path]
    if problem:
        from judge.course.catalog import own_files

        kept += own_files(problem)
    if any(os.path.isfile(path) and output.samefile(path) for path in kept):
        raise JudgeError(f"the output would overwrite {output}, which is an input; choose another name")


def emit(pieces: Iterable[str], output: Path | None, *, for_people: bool = False) -> None:
    """Text for people follows the terminal's encoding. Every other format is UTF-8."""
    from judge.common.files import replacing

    if output:
        with replacing(output) as file:
            file.writelines(pieces)
    elif for_people:
        sys.stdout.writelines(pieces)
    else:
        sys.stdout.buffer.writelines(piece.encode(errors="replace") for piece in pieces)
    sys.stdout.flush()


@contextmanager
def progress_bar(label: str) -> Iterator[Any]:
    """Yields `update(done, total)`, which draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    import time

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No thread of its own, because the workers are forked while it is shown.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task, drawn = bar.add_task(label, total=None), 0.0

        def update(done: int, total: int) -> None:
            nonlocal drawn
            if time.monotonic() - drawn > 0.1 or done == total:
                drawn = time.monotonic()
                bar.update(task, completed=done, total=total, refresh=True)

        yield update
