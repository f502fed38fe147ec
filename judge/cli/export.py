"""`judge export`."""

from pathlib import Path
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.console import VerboseOption
from judge.cli.options import ConfigOption, ProblemOption, SeedOption
from judge.common.errors import JudgeError
from judge.common.files import zipped
from judge.course.catalog import built_in_names
from judge.course.seeds import chosen_seed
from judge.export import bundles
from judge.grader.api import Grader
from judge.sandbox.choosing import backend_for, can_isolate

_TARGETS = {"github": ".", "gitlab": ".", "gradescope": "autograder.zip", "classroom50": "classroom50"}
_NEXT_STEP = {
    "github": "Commit these files to a private repository, and add a secret JUDGE_SEED: a long random whole number.",
    "gitlab": "Commit these files to a private project, and add a masked variable JUDGE_SEED: a long random number.",
    "gradescope": "Upload it to an assignment worth {points} points. Keep it private: it holds the seed.",
    "classroom50": "Copy these to <classroom>/autograders/<assignment>/. They will be public, and hold no seed.",
}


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
    verbose: VerboseOption = False,
) -> None:
    target = options.choice(target, _TARGETS, "TARGET")
    output = output or Path(_TARGETS[target])
    if seed is not None and target != "gradescope":
        raise JudgeError(f"the files for {target} must hold no seed, so --seed is for gradescope alone")
    settings = options.settings_from(config, problem)
    # Only the problem's own solutions are run here, and they are trusted.
    backend = backend_for(settings.isolation if can_isolate() else "none")
    with Grader(settings, chosen_seed(seed), backend=backend) as grader:
        grader.vet_settings()
    assignment = grader.assignment
    points = sum(assignment.points.values())
    if target == "gradescope":
        output = output / _TARGETS[target] if output.is_dir() else output
        files = {output: zipped(bundles.gradescope(assignment, grader.seed))}
    elif target == "classroom50":
        if not all(folder.is_built_in for folder in assignment.folders) and not public_problem:
            raise JudgeError(
                "Classroom 50 publishes the bundle, your solution included. To accept that, pass --public-problem."
            )
        files = {output / name: data for name, data in bundles.classroom50(assignment).items()}
    else:
        config = config or (options.LOCAL_CONFIG if options.LOCAL_CONFIG.is_file() else None)
        arguments = [submissions, *(["--config", _inside(config, output)] if config else [])]
        for name in problem or ():
            arguments += ["--problem", name if name in built_in_names() else f"./{_inside(Path(name), output)}"]
        files = {output / name: data for name, data in bundles.workflow(target, settings, arguments).items()}
    for path in files:
        options.protect(path, [config], settings=settings)
    permissions = 0o600 if target == "gradescope" else 0o666
    options.write_new(files, force=force, advice="; pass --force to replace it", permissions=permissions)
    console.say(*(f"Wrote {path}" for path in files), _NEXT_STEP[target].format(points=points))
    if target in ("gradescope", "classroom50") and (settings.due or any(vars(settings.late).values())):
        console.say("The bundle gives the judge's score. `due` and [late] apply only in `judge grade`.")


def _inside(path: Path, repository: Path) -> str:
    if not path.resolve().is_relative_to(repository.resolve()):
        raise JudgeError(f"{path} lies outside {repository}, where the workflow could not find it; move it inside")
    return path.resolve().relative_to(repository.resolve()).as_posix()
