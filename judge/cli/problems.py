"""`judge problems`, `show`, `init` and `new`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.options import ConfigOption, ProblemArgument, ProblemOption
from judge.common.errors import JudgeError
from judge.course.catalog import NEW_PROBLEM, built_in_names, load_problem
from judge.course.statement import statement


def problems() -> None:
    for name in built_in_names():
        problem = load_problem(name).problem
        console.say(f"{name:<10} {problem.title} (goals: {', '.join(goal.id for goal in problem.goals)})")


def show(problem: ProblemArgument = None, config: ConfigOption = None) -> None:
    settings = options.settings_from(config, problem)
    ours = problem is None or problem == options.settings_from(config, None).problem
    text = statement(load_problem(settings.problem), settings if ours else replace(settings, points={}))
    if not console.STDOUT.isatty():
        console.emit([text], None)
        return
    from rich.console import Console  # slow to import
    from rich.markdown import Markdown

    Console(file=console.STDOUT).print(Markdown(text), width=110)


def init(
    file: Annotated[Path | None, typer.Argument(help="Where to write it. [default: PROBLEM.py]")] = None,
    problem: ProblemOption = None,
    config: ConfigOption = None,
) -> None:

    if file and str(file) in built_in_names() and not problem:
        file, problem = None, str(file)  # `judge init backprop`, as in `judge show backprop`
    folder = load_problem(options.settings_from(config, problem).problem)
    file = file or Path(f"{folder.name}.py")
    options.write_new({file: folder.read("starter.py").encode()})
    read = shlex.join(["judge", "show", *filter(None, [problem])])
    check = shlex.join(["judge", "run", str(file), *(["--problem", problem] if problem else [])])
    console.say(f"Wrote {file}. Read the problem with `{read}`, and grade your work with `{check}`.")


def new(name: Annotated[Path, typer.Argument(help="The folder to create.")]) -> None:

    if str(name) in built_in_names():
        raise JudgeError(f"{name} is the name of a built-in problem; choose another")
    paths = [path for path in NEW_PROBLEM.rglob("*") if path.suffix in (".py", ".md", ".toml")]
    options.write_new({name / path.relative_to(NEW_PROBLEM): path.read_bytes() for path in paths})
    folder = shlex.quote(str(name))
    console.say(f"Wrote {name}. Begin with its problem.py, and check your work with `judge verify {folder}`.")
