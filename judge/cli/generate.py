"""`judge generate`."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.options import OutputOption, SeedOption
from judge.common.errors import JudgeError
from judge.course.seeds import default_seed, new_seed, seed_from_environment
from judge.stress.replay import suite_fixtures
from reference import fixtures
from reference.formula import OPERATORS
from reference.generators import families

_FAMILIES = ("tree", "chain", "dag", "tower", "twins", "mse", "log-loss", "edge", "suite")


def generate(
    family: Annotated[str, typer.Argument(help=f"One of {', '.join(_FAMILIES)}.")],
    seed: SeedOption = None,
    count: Annotated[int | None, typer.Option(min=1, help="How many fixtures. [default: 1]")] = None,
    nodes: Annotated[int | None, typer.Option(help="At most this many tuples. [default: 10000]")] = None,
    depth: Annotated[int | None, typer.Option(help="At most this deep. [default: 300]")] = None,
    variables: Annotated[int | None, typer.Option(help="Exactly this many variables. [default: up to 6]")] = None,
    operators: Annotated[str | None, typer.Option(help="Use only these, as in add,mul,sin. [default: all]")] = None,
    format: Annotated[str | None, typer.Option(help="jsonl, or py: a module. [default: by --output, or jsonl]")] = None,
    output: OutputOption = None,
) -> None:
    """The family `suite` is every call that `judge run` makes of a correct submission."""
    options.protect(output, [])
    family = options.choice(family, _FAMILIES, "FAMILY")
    write = (
        fixtures.as_module if options.format_for(format, output, ("jsonl", "py")) == "py" else fixtures.as_json_lines
    )
    if family == "suite":
        if any(option is not None for option in (count, nodes, depth, variables, operators)):
            raise JudgeError(
                "the seed alone fixes the suite; it takes no --count, --nodes, --depth, --variables or --operators"
            )
        console.emit(write(suite_fixtures(default_seed() if seed is None else seed)), output)
        return
    if seed is None and (seed := seed_from_environment()) is None:
        seed = new_seed() % 10**9
        print(f"To get these fixtures again, pass --seed {seed}.", file=sys.stderr)
    chosen = OPERATORS if operators is None else operators.lower().replace(",", " ").split()
    drawn = families.generate(family, seed, count or 1, nodes=nodes, depth=depth, variables=variables, operators=chosen)
    if not output and console.STDOUT.isatty():
        console.emit(write(drawn), None)  # a bar would be drawn through the fixtures
        return
    with console.progress_bar("Proving") as progress:

        def counted() -> Iterator[fixtures.Fixture]:
            for done, fixture in enumerate(drawn, start=1):
                yield fixture
                progress(done, count or 1)

        console.emit(write(counted()), output)
