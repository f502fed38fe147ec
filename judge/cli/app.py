"""The list of commands, and how a failure becomes an exit status: 2 always means that there is no result."""

import gc
import inspect
import io
import signal
import sys
import traceback
from importlib import import_module
from typing import Annotated

import typer

from judge.cli.console import VerboseOption, other_prints_aside
from judge.common.errors import JudgeError
from judge.common.text import visible
from judge.common.version import VERSION
from reference import FormulaError

# Each is the function of that name in a module here. Only the one that is used is imported, with the libraries that
# it needs, so its first line of help stands in this table.
_COMMANDS = {
    "run": ("run", "Grade one file, goal by goal."),
    "grade": ("grade", "Grade a whole class, and write a gradebook and feedback."),
    "problems": ("problems", "List the built-in problems."),
    "show": ("problems", "Print a problem's statement, goals and limits."),
    "init": ("problems", "Write a starter file to fill in."),
    "explain": ("lessons", "Show backpropagation through a formula, node by node."),
    "descend": ("lessons", "Run gradient descent on a formula, or fit a model to data."),
    "generate": ("generate", "Write hard formulas with proven answers, to test any autodiff."),
    "new": ("problems", "Write a small working problem, to turn into your own."),
    "verify": ("verify", "Prove that a problem grades fairly."),
    "export": ("export", "Set up GitHub Actions, GitLab CI, Gradescope or Classroom 50."),
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gradient-judge {VERSION}")
        raise typer.Exit


def _judge(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    verbose: VerboseOption = False,
) -> None:
    """Grade Python solutions against proven answers, in a sandbox, and say what is wrong."""


def _app(used: str | None) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_judge)
    for name, (module, summary) in _COMMANDS.items():
        command = getattr(import_module(f"judge.cli.{module}"), name) if name == used else lambda: None
        app.command(
            name,
            help=f"{summary}\n\n{inspect.getdoc(command) or ''}",
            context_settings={"ignore_unknown_options": module == "lessons"},  # a formula may begin with a minus
        )(other_prints_aside()(command))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        gc.disable()  # imports make many objects and no garbage; never collecting them saves a tenth of `judge run`
        app = _app(next((word for word in sys.argv[1:] if not word.startswith("-")), None))
        gc.freeze()
        gc.enable()
        app(prog_name="judge")
    except KeyboardInterrupt:  # while the command was being imported; later ones are typer's
        sys.exit(130)
    except Exception as error:
        print(f"judge: {_cause(error)}", file=sys.stderr)
        sys.exit(2)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return visible(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    if isinstance(error, JudgeError | FormulaError):
        return visible(str(error))
    return f"{''.join(traceback.format_exception(error))}This is a fault in the judge, so no grade is given."
