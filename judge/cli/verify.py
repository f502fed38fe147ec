"""`judge verify`."""

from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.console import VerboseOption
from judge.cli.options import ConfigOption, NoSandboxOption, ProblemArgument
from judge.course.seeds import new_seed
from judge.grader.api import Grader
from judge.grader.one_problem import ProblemGrader
from judge.verify.run import verify as parts


def verify(
    problem: ProblemArgument = None,
    seeds: Annotated[int, typer.Option(min=1, help="Repeat on this many seeds.")] = 1,
    seed: Annotated[int | None, typer.Option(help="The first seed. [default: drawn, and printed]")] = None,
    config: ConfigOption = None,
    no_sandbox: NoSandboxOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Checks its cases, its examples, its time margins, and mutants of correct solutions. Exits with 1 on a fault."""
    # The examples' expectations are written for the problem's own points, so a course's are used only on request.
    names = [problem] if problem else options.settings_from(config, []).problem_names
    settings = options.settings_from(config, names, no_sandbox or options.agreed_to_no_sandbox(), local=False)
    first = new_seed() % 10**6 if seed is None else seed
    faults = 0
    for number in range(first, first + seeds):
        with Grader(settings, number, vet=False) as grader:
            faults += sum(_verified(part, with_details=number == first) for part in grader.parts)
    console.say(f"Not verified: {faults} fault(s)." if faults else "Verified.")
    raise typer.Exit(bool(faults))


def _verified(grader: ProblemGrader, *, with_details: bool) -> int:
    """Returns the number of faults."""
    console.say(f"{grader.folder.name}, seed {grader.seed}")
    faults = 0
    for part in parts(grader):
        console.say(f"  {'FAILED' if part.faults else 'ok':<7}{part.title}: {part.result}")
        lines = [*(part.details if with_details else ()), *(f"FAULT: {fault}" for fault in part.faults)]
        console.say(*(f"           {line}" for line in lines))
        faults += len(part.faults)
    return faults
