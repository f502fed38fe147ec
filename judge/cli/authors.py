"""Commands about problems and courses: list, show, start, write, verify and export."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from judge.cli import options
from judge.cli.options import ConfigOption, NoSandboxOption, ProblemOption, SeedOption
from judge.common.errors import JudgeError

ProblemArgument = Annotated[str | None, typer.Argument(metavar="[PROBLEM]", help="A built-in problem or a folder.")]
_TARGETS = {"github": ".", "gitlab": ".", "gradescope": "autograder.zip", "classroom50": "classroom50"}
_NEXT_STEP = {
    "github": "Commit these files to a private repository, and add a secret JUDGE_SEED: a long random whole number.",
    "gitlab": "Commit these files to a private project, and add a masked variable JUDGE_SEED: a long random number.",
    "gradescope": "Upload it to an assignment worth {points} points. Keep it private: it holds the seed.",
    "classroom50": "Copy these to <classroom>/autograders/<assignment>/. They will be public, and hold no seed.",
}


def problems() -> None:
    """List the built-in problems."""
    from judge.course.catalog import built_in_names, load_problem

    for name in built_in_names():
        problem = load_problem(name).problem
        print(f"{name:<10} {problem.title} (goals: {', '.join(goal.id for goal in problem.goals)})")


def show(problem: ProblemArgument = None, config: ConfigOption = None) -> None:
    """Print a problem's statement, goals and limits."""
    from judge.course.catalog import load_problem
    from judge.grading.scoring import goal_points

    settings = options.settings_from(config, problem)
    folder, limits = load_problem(settings.problem), settings.limits
    ours = problem is None or problem == options.settings_from(config, None).problem
    points = goal_points(folder.problem, settings.points if ours else {})
    text = "\n".join(
        [
            folder.read("statement.md"),
            "## Points and limits\n",
            *(f"- `{goal.id}`, {points[goal.id]} points: {goal.title}" for goal in folder.problem.goals),
            f"- CPU time: {limits.call_seconds:g} s a call, plus {limits.seconds_per_item * 1000:g} ms for each item "
            f"of input. Loading has {limits.load_seconds:g} s, and the whole file {limits.total_seconds:g} s, "
            f"of which loading and sleeping may take {limits.waiting_seconds:g} s.",
            f"- Memory: {limits.memory_mb} MB. Recursion: {min(1000, limits.recursion):,} free frames, which "
            f"`sys.setrecursionlimit` can raise to {limits.recursion:,}.",
            f"- Imports: the standard library, {', '.join(['numpy', *settings.allowed_imports])}.\n",
        ]
    )
    if not sys.stdout.isatty():
        options.emit([text], None)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(text), width=110)


def init(
    file: Annotated[Path | None, typer.Argument(help="Where to write it. [default: PROBLEM.py]")] = None,
    problem: ProblemOption = None,
    config: ConfigOption = None,
) -> None:
    """Write a starter file to fill in."""
    import shlex

    from judge.course.catalog import built_in_names, load_problem

    if file and str(file) in built_in_names() and not problem:
        file, problem = None, str(file)  # `judge init backprop`, as in `judge show backprop`
    folder = load_problem(options.settings_from(config, problem).problem)
    file = file or Path(f"{folder.name}.py")
    _write_new({file: folder.read("starter.py").encode()})
    read = shlex.join(["judge", "show", *filter(None, [problem])])
    check = shlex.join(["judge", "run", str(file), *(["--problem", problem] if problem else [])])
    print(f"Wrote {file}. Read the problem with `{read}`, and grade your work with `{check}`.")


def new(name: Annotated[Path, typer.Argument(help="The folder to create.")]) -> None:
    """Write a small working problem, to turn into your own."""
    import shlex

    from judge.course.catalog import built_in_names

    if str(name) in built_in_names():
        raise JudgeError(f"{name} is the name of a built-in problem; choose another")
    template = Path(__file__).parent.parent / "course" / "new_problem"
    paths = [path for path in template.rglob("*") if path.suffix in (".py", ".md", ".toml")]
    _write_new({name / path.relative_to(template): path.read_bytes() for path in paths})
    folder = shlex.quote(str(name))
    print(f"Wrote {name}. Begin with its problem.py, and check your work with `judge verify {folder}`.")


def _write_new(files: dict[Path, bytes], *, force: bool = False, advice: str = "", permissions: int = 0o666) -> None:
    from judge.common.files import replacing

    for path, data in files.items():
        if not force and path.exists() and (not path.is_file() or path.read_bytes() != data):
            raise JudgeError(f"{path} already exists, and was left as it is{advice}")
    for path, data in files.items():
        with replacing(path, "wb", permissions=permissions) as file:
            file.write(data)


def verify(
    problem: ProblemArgument = None,
    seeds: Annotated[int, typer.Option(min=1, help="Repeat on this many seeds.")] = 1,
    seed: Annotated[int | None, typer.Option(help="The first seed. [default: drawn, and printed]")] = None,
    config: ConfigOption = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Prove that a problem grades fairly.

    Checks its cases, its examples, its time margins, and mutants of correct solutions. Exits with 1 on a fault.
    """
    from judge.common.cache import new_seed
    from judge.grader import Grader
    from judge.verify.run import verify as parts

    # The examples' expectations are written for the problem's own points, so a course's are used only on request.
    problem = problem or options.settings_from(config, None).problem
    settings = options.settings_from(config, problem, no_sandbox or options.agreed_to_no_sandbox(), local=False)
    first = new_seed() % 10**6 if seed is None else seed
    faults = 0
    for number in range(first, first + seeds):
        with Grader(settings, number, vet=False) as grader:
            print(f"{grader.folder.name}, seed {number}", flush=True)
            for part in parts(grader):
                print(f"  {'FAILED' if part.faults else 'ok':<7}{part.title}: {part.result}", flush=True)
                lines = [
                    *(part.details if number == first else ()),
                    *(f"FAULT: {fault}" for fault in part.faults),
                ]
                print("".join(f"           {line}\n" for line in lines), end="")
                faults += len(part.faults)
    print(f"Not verified: {faults} fault(s)." if faults else "Verified.")
    raise typer.Exit(bool(faults))


def export(
    target: Annotated[str, typer.Argument(help=f"One of {', '.join(_TARGETS)}.")],
    output: Annotated[
        Path | None, typer.Option("--output", "--out", help="The folder, or for Gradescope the zip.")
    ] = None,
    problem: ProblemOption = None,
    config: ConfigOption = None,
    seed: SeedOption = None,
    submissions: Annotated[str, typer.Option(help="For a workflow: where the repository keeps them.")] = "submissions",
    public_problem: Annotated[
        bool, typer.Option("--public-problem", help="Let Classroom 50 publish your own problem.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are there.")] = False,
) -> None:
    """Set up GitHub Actions, GitLab CI, Gradescope or Classroom 50."""
    from judge.common.cache import chosen_seed
    from judge.common.files import zipped
    from judge.export import bundles
    from judge.grader import Grader

    target = options.choice(target, _TARGETS, "TARGET")
    output = output or Path(_TARGETS[target])
    if seed is not None and target != "gradescope":
        raise JudgeError(f"the files for {target} must hold no seed, so --seed is for gradescope alone")
    settings = options.settings_from(config, problem)
    with Grader(settings, chosen_seed(seed)) as grader:
        grader.vet_settings()
    points = sum(grader.points.values())
    if target == "gradescope":
        output = output / _TARGETS[target] if output.is_dir() else output
        files = {output: zipped(bundles.gradescope(settings, grader.folder, grader.seed))}
    elif target == "classroom50":
        if not grader.folder.is_built_in and not public_problem:
            raise JudgeError(
                "Classroom 50 publishes the bundle, your solution included. To accept that, pass --public-problem."
            )
        files = {output / name: data for name, data in bundles.classroom50(settings, grader.folder).items()}
    else:
        config = config or (options.LOCAL_CONFIG if options.LOCAL_CONFIG.is_file() else None)
        arguments = [submissions, *(["--config", _inside(config, output)] if config else [])]
        if problem:
            arguments += [
                "--problem",
                problem if grader.folder.is_built_in else f"./{_inside(Path(problem), output)}",
            ]
        files = {output / name: data for name, data in bundles.workflow(target, settings, arguments).items()}
    for path in files:
        options.protect(path, [config], problem=settings.problem)
    permissions = 0o600 if target == "gradescope" else 0o666
    _write_new(files, force=force, advice="; pass --force to replace it", permissions=permissions)
    print(*(f"Wrote {path}" for path in files), _NEXT_STEP[target].format(points=points), sep="\n")
    if target in ("gradescope", "classroom50") and (settings.due or any(vars(settings.late).values())):
        print("The bundle gives the judge's score. `due` and [late] apply only in `judge grade`.")


def _inside(path: Path, repository: Path) -> str:
    if not path.resolve().is_relative_to(repository.resolve()):
        raise JudgeError(f"{path} lies outside {repository}, where the workflow could not find it; move it inside")
    return path.resolve().relative_to(repository.resolve()).as_posix()
