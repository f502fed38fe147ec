"""The list of commands, and how a failure becomes an exit status: 2 always means that there is no result."""

import io
import signal
import sys
from typing import Annotated

import typer

from judge import __version__
from judge.cli import authors, grading, lessons, stress
from judge.common.errors import JudgeError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (grading.run, grading.grade, authors.problems, authors.show, authors.init):
    app.command()(command)
for lesson in (lessons.explain, lessons.descend):
    app.command(context_settings={"ignore_unknown_options": True})(lesson)  # a formula may begin with a minus
for tool in (stress.generate, authors.new, authors.verify, authors.export):
    app.command()(tool)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gradient-judge {__version__}")
        raise typer.Exit


@app.callback()
def judge(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Grade Python solutions against proven answers, in a sandbox, and say what is wrong."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        app(prog_name="judge")
    except Exception as error:
        print(f"judge: {_cause(error)}", file=sys.stderr)
        sys.exit(2)


def _cause(error: Exception) -> str:
    import traceback

    from judge.common.text import visible
    from reference.formula import FormulaError

    if isinstance(error, OSError):
        return visible(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    if isinstance(error, JudgeError | FormulaError):
        return visible(str(error))
    return f"{''.join(traceback.format_exception(error))}This is a fault in the judge, so no grade is given."
