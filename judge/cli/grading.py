"""`judge run` and `judge grade`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli import options
from judge.cli.options import ConfigOption, NoSandboxOption, OutputOption, ProblemOption, SeedOption
from judge.common.errors import JudgeError

if TYPE_CHECKING:
    from judge.grading.report import Report
    from judge.intake.submission import Submission

_FORMATS = ("text", "json", "html", "markdown", "junit", "gradescope", "classroom50", "reproducer")


def run(
    file: Annotated[Path, typer.Argument(help="A Python file or a notebook.")],
    problem: ProblemOption = None,
    seed: SeedOption = None,
    format: Annotated[str | None, typer.Option(help=f"{', '.join(_FORMATS)}. [default: by --output, or text]")] = None,
    output: OutputOption = None,
    fixtures: Annotated[
        Path | None, typer.Option(help="Replay these fixtures instead of the problem's checks.")
    ] = None,
    config: ConfigOption = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Grade one file, goal by goal.

    Exits with 0 if it is accepted, 1 if it is not, and 2 if no grade could be given.
    """
    from judge.course.catalog import built_in_names
    from judge.formats import github
    from judge.grader import Grader
    from judge.intake.submission import read_submission

    format = options.format_for(format, output, _FORMATS)
    submission = read_submission(file)
    # A course's platform runs in the student's checkout, so a judge.toml that lies there is the student's.
    for_course = format in ("gradescope", "classroom50")
    no_sandbox = no_sandbox or options.agreed_to_no_sandbox()
    settings = options.settings_from(config, problem, no_sandbox, local=not for_course)
    if fixtures:
        from judge.stress.replay import replaying_grader

        grader = replaying_grader(fixtures, settings)
    else:
        grader = Grader(settings, seed, resubmissions=format == "gradescope")
    with grader:
        options.protect(output, [file, fixtures, config], problem=settings.problem)
        report = grader.grade(submission)
    options.emit([_render(report, submission, format, not output)], output, for_people=format == "text")
    if not report.score and file.stem != report.problem and file.stem in built_in_names():
        print(f"If this is for the problem {file.stem}, add --problem {file.stem}.", file=sys.stderr)
    if github.is_running():
        from judge.formats.markdown import as_markdown

        github.append_summary(as_markdown(report))
        # The runner reads both streams, and standard output may hold a format that must stay whole.
        stream = sys.stdout if output or format == "text" else sys.stderr
        stream.writelines(f"{line}\n" for line in github.annotations(report, str(file)))
    raise typer.Exit(0 if report.accepted else 1)


def _render(report: "Report", submission: "Submission", format: str, on_screen: bool) -> str:
    from judge.formats import terminal

    if format == "text":
        if not (on_screen and sys.stdout.isatty()):
            return terminal.as_text(report, width=120)
        width = min(120, os.get_terminal_size().columns or 80)
        return terminal.as_text(report, colour=not os.environ.get("NO_COLOR"), width=max(40, width))
    if format == "html":
        from judge.formats.pages import student_page

        return student_page(report, submission)
    from judge.formats import escaping, junit, markdown, platforms

    return {
        "json": lambda: escaping.for_json_log(report.to_json(2)) + "\n",
        "markdown": lambda: markdown.as_markdown(report),
        "junit": lambda: junit.as_junit(report),
        "gradescope": lambda: platforms.as_gradescope(report),
        "classroom50": lambda: platforms.as_classroom50(report, os.environ),
        "reproducer": lambda: next((f.reproducer for f in report.findings if f.reproducer), "# No call went wrong.\n"),
    }[format]()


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
) -> None:
    """Grade a whole class, and write a gradebook and feedback."""
    from judge.cohort.run import grade_cohort
    from judge.formats import github, summary
    from judge.formats.escaping import for_log

    if column and not roster:
        raise JudgeError("--column needs --roster")
    if not config and options.LOCAL_CONFIG.is_file() and Path.cwd().is_relative_to(submissions.resolve()):
        raise JudgeError(
            "judge.toml lies among the submissions, so it may be a student's. If it is yours, pass --config."
        )
    settings = options.settings_from(config, problem, no_sandbox or options.agreed_to_no_sandbox())
    try:
        with options.progress_bar("Grading") as progress:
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
    totals_only = totals_only or github.is_running() or "GITLAB_CI" in os.environ
    print(summary.as_text(result, totals_only=totals_only))
    written = {
        "index.html": "the class at a glance",
        "grades.csv": "every score and final mark",
        "feedback/": "a page for each student",
    }
    written |= (
        {"not-graded.csv": f"{result.other_files:,} other file(s), with the reason"} if result.other_files else {}
    )
    for name, purpose in (written | dict(result.uploads)).items():
        print(for_log(f"{out}/{name:<15} {purpose}"))
    if github.is_running():
        github.append_summary(summary.as_markdown(result, totals_only=True))
