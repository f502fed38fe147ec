"""`judge problems`, `show`, `init` and `new`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.options import ConfigOption, ProblemOption
from judge.common.errors import JudgeError
from judge.common.text import plural
from judge.course.assignment import Assignment, load_assignment
from judge.course.catalog import NEW_PROBLEM, built_in_names, load_problem
from judge.course.starter import starter_files
from judge.course.statement import statement


def problems() -> None:
    for name in built_in_names():
        problem = load_problem(name).problem
        console.say(f"{name:<10} {problem.title} (goals: {', '.join(goal.id for goal in problem.goals)})")


def show(
    problems: Annotated[list[str] | None, typer.Argument(metavar="[PROBLEM]...", help="Built in, or folders.")] = None,
    config: ConfigOption = None,
) -> None:
    text = "\n".join(map(statement, _assignment(config, problems).parts))
    if not console.STDOUT.isatty():
        console.emit([text], None)
        return
    from rich.console import Console  # slow to import
    from rich.markdown import Markdown

    Console(file=console.STDOUT).print(Markdown(text), width=110)


def init(
    file: Annotated[Path | None, typer.Argument(help="A .py file, or a .ipynb notebook. [default: PROBLEM.py]")] = None,
    problem: ProblemOption = None,
    config: ConfigOption = None,
) -> None:
    problems = problem or []
    if file and str(file) in built_in_names() and not problems:
        file, problems = None, [str(file)]  # `judge init backprop`, as in `judge show backprop`
    assignment = _assignment(config, problems)
    file = file or Path("homework.py" if len(assignment.parts) > 1 else f"{assignment.name}.py")
    files = starter_files(assignment, file)
    options.write_new(files)
    read = shlex.join(["judge", "show", *problems])
    check = shlex.join(["judge", "run", str(file), *(word for name in problems for word in ("--problem", name))])
    wrote = f"{file}, and {plural(len(files) - 1, 'file')} that it may use" if len(files) > 1 else file
    console.say(f"Wrote {wrote}. Read the problem with `{read}`, and grade your work with `{check}`.")


def _assignment(config: Path | None, problems: list[str] | None) -> Assignment:
    """Any problem can be looked at, and the course's points go with the course's own."""
    settings = options.settings_from(config, problems)
    is_the_courses = settings.problems or settings.problem == options.settings_from(config, []).problem
    return load_assignment(settings if is_the_courses else replace(settings, points={}))


def new(name: Annotated[Path, typer.Argument(help="The folder to create.")]) -> None:
    if str(name) in built_in_names():
        raise JudgeError(f"{name} is the name of a built-in problem; choose another")
    paths = [path for path in NEW_PROBLEM.rglob("*") if path.suffix in (".py", ".md", ".toml")]
    options.write_new({name / path.relative_to(NEW_PROBLEM): path.read_bytes() for path in paths})
    folder = shlex.quote(str(name))
    console.say(f"Wrote {name}. Begin with its problem.py, and check your work with `judge verify {folder}`.")
