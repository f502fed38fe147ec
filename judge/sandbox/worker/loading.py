"""Run a student's file, statement by statement. One that fails is skipped, with a note."""

import __future__

import ast
import contextlib
import linecache
import re
import sys
import types
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from . import files, imports
from .errors import Interrupted, describe_error
from .faults import Fault
from .messages import FILENAME, Load, Modules, Rescue
from .rescues import trials
from .rescues.silencing import silence

_MAX_NOTES = 10
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_INNER_IMPORT = re.compile(r"\bimport\b")
Trouble = dict[str, Any]  # as `describe_error` gives it


def parsed(source: str) -> ast.Module:
    linecache.cache[FILENAME] = (len(source), None, [line + "\n" for line in source.split("\n")], FILENAME)
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, FILENAME)


def by_file(tree: ast.Module, modules: Modules) -> dict[str, list[ast.stmt]]:
    """The statements of the file itself, under the path "", and then of each of its modules."""
    firsts, paths = [1, *(first for first, _ in modules)], ["", *(path for _, path in modules)]
    statements: dict[str, list[ast.stmt]] = {path: [] for path in paths}
    for statement in tree.body:
        statements[paths[bisect_right(firsts, statement.lineno) - 1]].append(statement)
    return statements


def load(message: Load, predefined: dict[str, Any]) -> tuple[types.ModuleType, dict[str, Any]]:
    """The file as a module, and what the judge should know of the loading. Raises SyntaxError."""
    graded, rescues, lines = message.graded, Rescue(message.rescues), message.source.split("\n")
    tree = parsed(message.source)
    silenced = silence(tree, graded) if Rescue.QUIET in rescues else []
    predefined = predefined | {"__file__": FILENAME}
    if Rescue.NO_TRIALS in rescues:
        trials.make_stoppable(tree, predefined)
    statements = by_file(tree, message.modules)
    faults: dict[ast.stmt, Trouble | None] = {}
    stops: dict[ast.stmt, list[Fault]] = {}

    def run_file(path: str, namespace: dict[str, Any]) -> None:
        namespace.update(predefined)
        flags = 0

        def run(statement: ast.stmt) -> Trouble | None:
            nonlocal flags
            watched = trials.refused(graded, stops.setdefault(statement, []))
            try:
                code = compile(ast.Module([statement], []), FILENAME, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & _LAZY_ANNOTATIONS
                with watched if Rescue.NO_TRIALS in rescues else contextlib.nullcontext():
                    exec(code, namespace)
            except BaseException as error:
                return describe_error(error)
            return None

        for statement in one_import_each(statements[path]):
            _import_early(statement, lines)
            defined = {name: namespace[name] for name in graded if callable(namespace.get(name))}
            fault = run(statement)
            if fault and not flags:
                # What a failed statement should have defined may be needed only as a type, which can be left unread.
                flags = _LAZY_ANNOTATIONS
                if isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.AnnAssign):
                    fault = run(statement)
            faults[statement] = _put_back(defined, namespace) or fault

    imports.offer_own({path: partial(run_file, path) for _, path in message.modules} | files.modules())
    imports.preload(message.preload)
    module = sys.modules["submission"] = types.ModuleType("submission")  # dataclasses look themselves up here
    run_file("", namespace := vars(module))
    # Only now, since a thread can be stopped after the statement that started it has ended.
    faults |= {statement: describe_error(Interrupted(kinds[0])) for statement, kinds in stops.items() if kinds}
    skipped = [
        fault | {"line": statement.lineno, "defines": names_bound(statement)}
        for statement, fault in faults.items()
        if fault
    ]
    return module, {
        "functions": [name for name, thing in namespace.items() if callable(thing)],
        "skipped": skipped[:_MAX_NOTES],
        "silenced": silenced[: _MAX_NOTES + 1],
        "stopped": any(stops.values()),
    }


def names_bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    if isinstance(statement, ast.Assign):
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    return [getattr(statement, "name", "")]


def _put_back(defined: dict[str, Any], namespace: dict[str, Any]) -> Trouble | None:
    """Undo what `merge = merge(...)` or `from numpy import *` did to a graded function."""
    fault = None
    for name, function in defined.items():
        now = namespace.get(name)
        if not callable(now) or (_is_exported(now, name) and not _is_exported(function, name)):
            namespace[name], fault = function, {"fault": Fault.REBINDING, "type": "", "text": name}
    return fault


def _is_exported(function: object, name: str) -> bool:
    """Whether it is some library's own function of that name."""
    home = getattr(function, "__module__", None)
    is_students = getattr(sys.modules.get(str(home)), "__file__", None) == FILENAME
    return not is_students and getattr(sys.modules.get(str(home)), name, None) is function


def one_import_each(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """In `import matplotlib, math`, the missing one must not take the other with it."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), statement) for alias in statement.names)
        else:
            yield statement


def _import_early(statement: ast.stmt, lines: Sequence[str]) -> None:
    """An import inside a function is paid for now, out of the time for loading."""
    # Walking the tree costs more than compiling it, so walk only where the text calls for it.
    text = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) and _INNER_IMPORT.search(text):
        imports.preload(imported_in(statement))


def imported_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
