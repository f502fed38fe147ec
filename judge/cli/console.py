"""The two streams. Standard output carries results alone; progress, logs and all else go to standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from judge.common.files import replacing
from judge.common.text import one_line
from judge.formats.escaping import for_log

STDOUT = sys.stdout


@contextmanager
def other_prints_aside() -> Iterator[None]:
    """Around a whole command, so that a debug print in a problem's own code cannot land in a report."""
    with redirect_stdout(sys.stderr):
        yield


def say(*lines: str) -> None:
    emit([f"{line}\n" for line in lines], None, for_people=True)


def emit(pieces: Iterable[str], output: Path | None, *, for_people: bool = False) -> None:
    """Text for people follows the terminal's encoding. Every other format is UTF-8."""
    if output:
        with replacing(output) as file:
            file.writelines(pieces)
    elif for_people:
        STDOUT.writelines(pieces)
    else:
        STDOUT.buffer.writelines(piece.encode(errors="replace") for piece in pieces)
    STDOUT.flush()


@contextmanager
def progress_bar(label: str) -> Iterator[Any]:
    """Yields `update(done, total)`, which draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console  # slow to import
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


class _LogLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        worker = "" if record.processName == "MainProcess" else f"[{record.process}] "
        part = worker + record.name.split(".")[1]
        return for_log(one_line(f"{record.relativeCreated / 1000:7.3f} s  {part}: {record.getMessage()}", 1000))


def _start_logging(wanted: bool) -> None:
    if wanted and not (logger := logging.getLogger("judge")).handlers:
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(_LogLine())
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)


VerboseOption = Annotated[
    bool, typer.Option("--verbose", "-v", callback=_start_logging, help="Log each step to standard error.")
]
