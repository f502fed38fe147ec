"""Fixtures: formulas with proven answers, as JSON lines or as a Python module."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from reference.formula import Answer, Formula, FormulaError, operands, rooted_at
from reference.legality import check_values, is_number, shape_fault
from reference.notation import as_python

SCHEMA = 1
MAX_LINE = 64 << 20  # characters; the largest fixture that can be generated takes under half


@dataclass(frozen=True, repr=False)
class Fixture(Formula):
    answer: Answer
    family: str = ""

    @property
    def value(self) -> float:
        return self.answer.value

    @property
    def grads(self) -> dict[str, float]:
        return self.answer.grads

    def __repr__(self) -> str:
        return f"<{self.family} fixture of {len(self.steps):,} tuples>"


def as_json_lines(fixtures: Iterable[Fixture]) -> Iterator[str]:
    for fixture in fixtures:
        record = {
            "schema": SCHEMA,
            "family": fixture.family,
            "nodes": fixture.steps,
            "values": fixture.values,
        }
        yield json.dumps(record | fixture.answer._asdict(), allow_nan=False, check_circular=False) + "\n"


def as_module(fixtures: Iterable[Fixture]) -> Iterator[str]:
    yield '"""Formulas with proven answers. Never print, hash or compare an expr: that expands its sharing."""\n'
    yield "\nFIXTURES = []\n"
    for index, fixture in enumerate(fixtures):
        fields = {"family": fixture.family, "values": fixture.values, **fixture.answer._asdict()}
        yield f"\n\ndef formula_{index}():\n"
        yield "".join(f"    {line}\n" for line in [*as_python(fixture.steps), "return expr"])
        yield f"\n\nFIXTURES.append({{\n    'expr': formula_{index}(),\n"
        yield "".join(f"    {key!r}: {field!a},\n" for key, field in fields.items()) + "})\n"


def load(path: str | os.PathLike[str]) -> Iterator[Fixture]:
    """Read a file of JSON lines. A damaged line raises FormulaError with its number and the reason."""
    with open(path, encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE + 1), ""), start=1):
            if len(line) > MAX_LINE:
                raise FormulaError(f"{path}, line {number}: it is longer than the limit of {MAX_LINE >> 20} MB")
            if line.strip():
                try:
                    yield _from_record(json.loads(line))
                except json.JSONDecodeError as error:
                    reason = f"not valid JSON, or cut short ({error.msg}, column {error.colno})"
                    raise FormulaError(f"{path}, line {number}: {reason}") from None
                except (ValueError, RecursionError) as error:
                    raise FormulaError(f"{path}, line {number}: {error}") from None


def _from_record(record: Any) -> Fixture:
    if not isinstance(record, dict):
        raise FormulaError("a fixture must be a JSON object")
    if record.get("schema") != SCHEMA:
        raise FormulaError(f"unknown schema {record.get('schema')!r}; this version reads schema {SCHEMA}")
    if missing := [key for key in ("nodes", "values", "value", "grads") if key not in record]:
        raise FormulaError(f"{', '.join(missing)} is missing")
    nodes, values, value, grads = record["nodes"], record["values"], record["value"], record["grads"]
    check_values(values)
    check_values(grads, "grads")
    if grads.keys() != values.keys():
        raise FormulaError("grads must have exactly the names of values")
    if not is_number(value):
        raise FormulaError("value must be a finite number")
    if not isinstance(nodes, list) or not nodes:
        raise FormulaError("nodes must be a list, and not be empty")
    steps: list[Any] = [tuple(node) if isinstance(node, list) else node for node in nodes]
    for index, step in enumerate(steps):
        if fault := shape_fault(step, values):
            raise FormulaError(f"node {index}: {fault}")
        for operand in operands(step):
            if type(operand) is not int or not 0 <= operand < index:
                raise FormulaError(f"node {index}: operand {operand!r} is not the index of an earlier node")
    answer = Answer(float(value), {name: float(slope) for name, slope in grads.items()})
    return Fixture(rooted_at(steps, len(steps) - 1), values, answer, str(record.get("family", "")))
