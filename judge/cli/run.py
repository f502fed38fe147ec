"""`judge run`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.console import VerboseOption
from judge.cli.options import ConfigOption, NoSandboxOption, OutputOption, ProblemOption, SeedOption
from judge.common.errors import JudgeError
from judge.course.catalog import built_in_names
from judge.formats import github, terminal
from judge.formats.markdown import as_markdown
from judge.formats.registry import FORMATS
from judge.grader.api import Grader
from judge.grading.report import Report
from judge.stress.replay import replaying_grader


def run(
    file: Annotated[
        Path, typer.Argument(metavar="FILE|FOLDER", help="A Python file or a notebook; or a folder or zip of several.")
    ],
    problem: ProblemOption = None,
    seed: SeedOption = None,
    format: Annotated[str | None, typer.Option(help=f"{', '.join(FORMATS)}. [default: by --output, or text]")] = None,
    output: OutputOption = None,
    fixtures: Annotated[
        Path | None, typer.Option(help="Replay these fixtures instead of the problem's checks.")
    ] = None,
    config: ConfigOption = None,
    no_sandbox: NoSandboxOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Exits with 0 if it is accepted, 1 if it is not, and 2 if no grade could be given."""
    format = options.format_for(format, output, list(FORMATS))
    # A course's platform runs in the student's checkout, so a judge.toml that lies there is the student's.
    for_course = format in ("gradescope", "classroom50")
    no_sandbox = no_sandbox or options.agreed_to_no_sandbox()
    settings = options.settings_from(config, problem, no_sandbox, local=not for_course)
    if fixtures and set(problem or ()) - {"gradient"}:
        raise JudgeError("--fixtures are always for gradient, so leave out --problem")
    if fixtures:
        grader = replaying_grader(fixtures, settings)
    else:
        grader = Grader(settings, seed, resubmissions=format == "gradescope")
    with grader:
        options.protect(output, [file, fixtures, config], settings=settings)
        submission = grader.read(file)
        report = grader.grade(submission)
    on_screen = format == "text" and not output and console.STDOUT.isatty()
    text = _in_colour(report) if on_screen else FORMATS[format](report, submission)
    console.emit([text], output, for_people=format == "text")
    if not report.score and file.stem not in report.problem.split("+") and file.stem in built_in_names():
        print(f"If this is for the problem {file.stem}, add --problem {file.stem}.", file=sys.stderr)
    if github.is_running():
        github.append_summary(as_markdown(report))
        # The runner reads both streams, and standard output may hold a format that must stay whole.
        stream = console.STDOUT if output or format == "text" else sys.stderr
        stream.writelines(f"{line}\n" for line in github.annotations(report, str(file)))
    raise typer.Exit(0 if report.accepted else 1)


def _in_colour(report: Report) -> str:
    width = min(120, os.get_terminal_size().columns or 80)
    return terminal.as_text(report, colour=not os.environ.get("NO_COLOR"), width=max(40, width))
