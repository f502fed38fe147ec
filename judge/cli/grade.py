"""`judge grade`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.console import VerboseOption
from judge.cli.options import ConfigOption, NoSandboxOption, ProblemOption, SeedOption
from judge.cohort import batch
from judge.cohort.run import grade_cohort
from judge.common.errors import JudgeError
from judge.formats import github, summary
from judge.formats.escaping import for_log


def grade(
    submissions: Annotated[
        Path, typer.Argument(metavar="FOLDER|ZIP", help="Files, folders, or a course site's download.")
    ],
    out: Annotated[Path, typer.Option(help="The results folder. Each run adds to it, and grades what has changed.")],
    problem: ProblemOption = None,
    seed: SeedOption = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=1024, help="Students at once. [default: all cores]")] = None,
    roster: Annotated[Path | None, typer.Option(help="A Canvas, Moodle or Brightspace grade sheet to fill in.")] = None,
    column: Annotated[str | None, typer.Option(help="The roster's column, if several could be meant.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace marks that a person entered there.")] = False,
    adjust: Annotated[
        Path | None, typer.Option(help="A CSV file: id, and score, add, due, excused or comment.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="ID", help="Regrade this student alone. Repeat it.")] = None,
    forget: Annotated[list[str] | None, typer.Option(metavar="ID", help="Take this student off the class.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="URL", help="Grade on this Dask cluster.")] = None,
    totals_only: Annotated[bool, typer.Option("--totals-only", help="Print no names. Always on in hosted CI.")] = False,
    config: ConfigOption = None,
    no_sandbox: NoSandboxOption = False,
    verbose: VerboseOption = False,
) -> None:
    if column and not roster:
        raise JudgeError("--column needs --roster")
    if not config and options.LOCAL_CONFIG.is_file() and Path.cwd().is_relative_to(submissions.resolve()):
        raise JudgeError(
            "judge.toml lies among the submissions, so it may be a student's. If it is yours, pass --config."
        )
    settings = options.settings_from(config, problem, no_sandbox or options.agreed_to_no_sandbox())
    totals_only = totals_only or github.is_running() or "GITLAB_CI" in os.environ
    batch.log_of_students.disabled = totals_only
    try:
        with console.progress_bar("Grading") as progress:
            result = grade_cohort(
                submissions,
                out,
                settings,
                seed=seed,
                jobs=jobs,
                scheduler=scheduler,
                roster=roster,
                column=column,
                overwrite=overwrite,
                adjust=adjust,
                only=only or (),
                forget=forget or (),
                keep_deadline=not (config or options.LOCAL_CONFIG.is_file()),
                progress=progress,
            )
    except KeyboardInterrupt:
        print("Stopped. Finished grades are kept; run the same command again to go on.", file=sys.stderr)
        raise
    console.say(summary.as_text(result, totals_only=totals_only))
    written = {
        "index.html": "the class at a glance",
        "grades.csv": "every score and final mark",
        "feedback/": "a page for each student",
    }
    written |= (
        {"not-graded.csv": f"{result.other_files:,} other file(s), with the reason"} if result.other_files else {}
    )
    for name, purpose in (written | dict(result.uploads)).items():
        console.say(for_log(f"{out}/{name:<15} {purpose}"))
    if github.is_running():
        github.append_summary(summary.as_markdown(result, totals_only=True))
