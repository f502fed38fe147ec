"""What `judge descend` goes down: a formula itself, or a model's squared error on a file of data."""

import re
from pathlib import Path

from judge.common.text import one_line
from judge.lessons.datafile import read_columns
from reference import descent
from reference.descent import Loss, Point
from reference.parser import parse


def formula_loss(formula: str, start: Point) -> Loss:
    return descent.formula_loss(parse(formula, merge_equal=True, variables=start), start)


def model_loss(model: str, start: Point, data: Path, target: str | None, *, mean: bool) -> tuple[Loss, str]:
    """The loss, and a sentence that says what is fitted. Every name that has no start is a column."""
    steps = parse(model, merge_equal=True, variables=start)
    named = re.match(r"\s*(\w+)\s*=", model.rstrip("; ").rpartition(";")[2])
    inputs = [name for name in descent.names_in(steps) if name not in start]
    columns, targets, heading = read_columns(data, inputs, target or (named[1] if named else None))
    fitted = f"Fitting the column {one_line(heading)}, over {len(targets):,} rows."
    return descent.squared_error(steps, start, columns, targets, mean=mean), fitted
