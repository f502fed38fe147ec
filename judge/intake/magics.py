"""IPython's syntax as plain Python, line for line. IPython's own transformer says what is a magic.

A magic that only runs Python is replaced by that Python. All others, and shell commands, do nothing.
"""

import ast
import contextlib
import re
from dataclasses import dataclass
from typing import Any

from judge.common.errors import JudgeError
from judge.intake.parsing import syntax_error

RUNS_ITS_BODY = {"time", "capture", "prun"}
# What %pylab imports, less the plotting.
_PYLAB = ["import numpy, numpy as np", *(f"from numpy{part} import *" for part in (".random", ".linalg", ""))]
# IPython runs these without their %, when they are alone in a cell.
BARE_MAGIC = re.compile(r"(pip3?|conda|cd|ls|cat|mkdir|matplotlib|pylab|load_ext|run) +[^=(\s]")
_CHARACTERS_PER_LINE = 20  # what starting a line costs IPython, beyond its text
_LINE_BREAKS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")  # to str.splitlines, but not to Python


@dataclass
class Effort:
    """IPython reads a whole cell again for each magic in it, so there is a limit for each file."""

    filename: str
    characters_left: int = 4 << 20

    def spend(self, characters: int) -> None:
        self.characters_left -= characters
        if self.characters_left < 0:
            raise JudgeError(f"{self.filename} has too many lines that are not Python; remove its magics and scratch")


def as_python(cell: str, effort: Effort) -> str:
    """The result can still hold a syntax error, at the line where the cell has it."""
    lines = _transformed(cell, effort) if syntax_error(cell) else cell.split("\n")
    code = "\n".join(_without_ipython(line, effort) for line in lines)
    number = (error := syntax_error(code)) and error.lineno
    if number and number <= len(lines := code.split("\n")) and BARE_MAGIC.match(lines[number - 1]):
        lines[number - 1] = f"%{lines[number - 1]}"
        return as_python("\n".join(lines), effort)
    return code


def cell_magic(cell: str) -> tuple[str, str] | None:
    """The name of the magic that a cell begins with, and the cell with that line blanked."""
    if found := re.match(r"(\s*)%%(\w+).*", cell):
        return found[2], found[1] + cell[found.end() :]
    # Jupyter's export to Python has turned such a cell into one call.
    if found := re.fullmatch(r"(\s*)get_ipython\(\)\.run_cell_magic(\(.*\))(\s*)", cell):
        with contextlib.suppress(SyntaxError, ValueError, TypeError):
            name, _, body = ast.literal_eval(found[2])
            return str(name), f"{found[1]}{body}{found[3]}"
    return None


def _transformed(cell: str, effort: Effort) -> list[str]:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and most files never need it

    manager: Any = TransformerManager()  # type: ignore[no-untyped-call]
    given = lines = [f"{line}\n" for line in _LINE_BREAKS.sub(" ", cell).split("\n")]
    for tidy in manager.cleanup_transforms:
        lines = tidy(lines)
    lines, changed = ["\n"] * (len(given) - len(lines)) + lines, True
    while changed:
        effort.spend(len(cell) + _CHARACTERS_PER_LINE * (len(lines) + 10))
        try:
            changed, after = manager.do_one_token_transform(lines)
        except (SyntaxError, ValueError, IndexError, RecursionError):
            break  # Python names the mistake better
        # A magic that went on over several lines has become one.
        place = next((n for n, (old, new) in enumerate(zip(lines, after, strict=False), 1) if old != new), 0)
        lines = [*after[:place], *["\n"] * (len(lines) - len(after)), *after[place:]]
    return [line.removesuffix("\n") for line in lines]


def _without_ipython(line: str, effort: Effort) -> str:
    """For a line as the transformer writes it, and as Jupyter's export to Python does."""
    start, found, rest = line.partition("get_ipython().")
    if not found or syntax_error(found + rest) or not (start.isspace() or start.rstrip()[-1:] in ("", "=")):
        return line
    indent = line[: len(line) - len(line.lstrip())]
    match ast.parse(found + rest).body:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name())), [*arguments]))]:
            words = [str(argument.value) for argument in arguments if isinstance(argument, ast.Constant)]
        case _:
            return line
    match words:
        case ["time", str(statement)]:
            return start + statement.removeprefix("--no-raise-error").strip()
        case ["pylab", str(options)]:
            return indent + "; ".join(_PYLAB[: 1 if "--no-import-all" in options else None])
        case [name, _, str(body)] if name in RUNS_ITS_BODY and not start:
            return "" if syntax_error(code := as_python(body, effort)) else code
    return f"{indent}pass  # not run: {' '.join(words)[:80]!r}"
