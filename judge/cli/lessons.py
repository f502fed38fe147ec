"""`judge explain` and `judge descend`."""

import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from judge.cli import console, options
from judge.cli.options import OutputOption
from judge.common.errors import JudgeError
from judge.lessons import descent_report, fitting, walkthrough
from reference import descent
from reference.drawing.plot import plot_descent
from reference.parser import MissingValues

AtOption = Annotated[
    list[str] | None, typer.Option("--at", metavar="NAME=NUMBER", help="A variable's value. Repeat it.")
]


def explain(
    formula: Annotated[str, typer.Argument(help="Such as 'x*sin(y) + x^2', or a file of fixtures.")],
    at: AtOption = None,
    format: Annotated[str | None, typer.Option(help="text, json, svg or html. [default: by --output, or text]")] = None,
    output: OutputOption = None,
    fixture: Annotated[int, typer.Option(min=1, help="Which of the file's fixtures.")] = 1,
) -> None:
    format = options.format_for(format, output, walkthrough.FORMATS)
    options.protect(output, [Path(formula)])
    with _advice_on_missing_values():
        text = walkthrough.render(walkthrough.read_formula(formula, _point(at), fixture), format)
    console.emit([text], output, for_people=format == "text")


def descend(
    formula: Annotated[str, typer.Argument(help="The loss; or with --data, the model, such as 'y = a + b*x'.")],
    at: AtOption = None,
    rate: Annotated[float, typer.Option(help="The learning rate.")] = 0.01,
    epochs: Annotated[int, typer.Option(min=0, max=100_000, help="How many steps to take.")] = 100,
    data: Annotated[
        Path | None, typer.Option("--data", "--csv", help="Fit the model to this CSV file's columns.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="The column to predict, if several could be meant.")] = None,
    mean: Annotated[bool, typer.Option("--mean", help="Average the squared errors, instead of adding them.")] = False,
    format: Annotated[str, typer.Option(help="text or json.")] = "text",
    plot: Annotated[Path | None, typer.Option(help="Draw the descent in this SVG file.")] = None,
) -> None:
    """Every variable given with --at is a parameter. Exits with 1 if the descent diverges or leaves the domain."""
    format = options.choice(format, ("text", "json"), "--format")
    if not 0 < rate < math.inf:
        raise JudgeError(f"--rate must be a number above 0, not {rate}")
    if plot and plot.suffix.lower() != ".svg":
        raise JudgeError(f"--plot draws an SVG picture, so name it {plot.with_suffix('.svg')}")
    if not data and (target or mean):
        raise JudgeError("--target and --mean need --data")
    options.protect(plot, [data])
    start = _point(at)
    with _advice_on_missing_values():
        if data:
            loss, fitted = fitting.model_loss(formula, start, data, target, mean=mean)
            print(fitted, file=sys.stderr)
        else:
            loss = fitting.formula_loss(formula, start)
    if not start:
        raise JudgeError("there is nothing to change; give each parameter a start, as in --at a=0")
    result = descent.descend(loss, start, rate, epochs)
    if plot:
        console.emit([plot_descent(result, loss)], plot)
    text = (descent_report.as_json if format == "json" else descent_report.as_text)(
        result, descent.tangent_at(loss, start)
    )
    console.emit([text], None, for_people=format == "text")
    if result.stopped:
        print(f"judge: {result.stopped}", file=sys.stderr)
        raise typer.Exit(1)


@contextmanager
def _advice_on_missing_values() -> Iterator[None]:
    try:
        yield
    except MissingValues as error:
        raise JudgeError(f"{error}; give one as in --at {error.names[0]}=1.5") from None


def _point(assignments: list[str] | None) -> dict[str, float]:
    point: dict[str, float] = {}
    for assignment in [part for text in assignments or () for part in re.split(r"[,;](?=[^,;]*=)", text)]:
        name, _, text = (part.strip() for part in assignment.rpartition("="))
        try:
            number = float(text.replace("−", "-"))
        except ValueError:
            number = math.nan
        if not name or not math.isfinite(number):
            raise JudgeError(f"--at takes NAME=NUMBER, such as x=0.5, not {assignment!r}")
        if point.setdefault(name, number) != number:
            raise JudgeError(f"--at gives {name} two values")
    return point
