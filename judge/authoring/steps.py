"""A scenario as source that stands alone: its function, after whatever else it uses.

Only that enters the sandbox. The rest of problem.py, which may hold answers, stays outside.
"""

import ast
import copy
import functools
import inspect
import linecache
import symtable
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

from judge.authoring.literals import as_literal
from judge.sandbox.worker import loading
from judge.sandbox.worker.messages import STEPS_FUNCTION
from judge.sandbox.worker.packing import is_numpy

_NO_SOLUTION = "a scenario runs beside the student's code, so it must use nothing of solution.py"
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef


def as_steps(function: Callable[..., Any]) -> tuple[str, tuple[str, ...]]:
    """The source, and the student's names that it uses."""
    if not isinstance(function, FunctionType) or not function.__code__.co_argcount:
        raise TypeError("a scenario must be a function whose first parameter is the student's module")
    if hasattr(function, "__wrapped__"):
        raise TypeError("a scenario must not be decorated; call the decorated function from a plain one")
    gathering = _Gathering(function.__module__.partition(".")[0])
    node: Any = gathering.standing_alone(function)
    body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body[bool(ast.get_docstring(node)) :]
    steps: Any = ast.parse(f"def {STEPS_FUNCTION}(): pass").body[0]
    steps.args, steps.body = node.args, body or steps.body
    gathering.need_all(text := ast.unparse(steps), function)
    student = function.__code__.co_varnames[0]
    used = [part for part in ast.walk(steps) if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Load)]
    names = [part.attr for part in used if isinstance(part.value, ast.Name) and part.value.id == student]
    return "\n".join([*dict.fromkeys(gathering.lines), text]), tuple(dict.fromkeys(names))


class _Gathering:
    """Statements that define what the steps use, each after those that it needs in turn."""

    def __init__(self, package: str) -> None:
        self.lines: list[str] = []
        self._package = package
        self._known: dict[str, object] = {}

    def standing_alone(self, thing: Any) -> Definition:
        """A copy of its definition, without what would be worked out where it was defined."""
        node: Definition = _without_annotations(_definition(thing))
        if not isinstance(node, ast.ClassDef):
            named = thing.__kwdefaults__ or {}
            node.args.defaults = [self._node(value) for value in thing.__defaults__ or ()]
            node.args.kw_defaults = [self._node(named[a.arg]) if a.arg in named else None for a in node.args.kwonlyargs]
        return node

    def need_all(self, text: str, owner: Any) -> None:
        """Define the names that the text uses, as `owner` sees them."""
        members = vars(owner).values() if isinstance(owner, type) else [owner]
        enclosed = {name: value for member in members for name, value in _enclosed(member)}
        at_top = vars(sys.modules[owner.__module__]) if isinstance(owner, type) else owner.__globals__
        written = _written_in(_text_of(at_top.get("__file__", "")))
        for name in sorted(_free_names(text)):
            if name in _taken_from_the_solution(_text_of(at_top.get("__file__", ""))):
                raise TypeError(_NO_SOLUTION)
            if name in enclosed:
                self._need(name, enclosed[name])
            elif name in at_top and not name.startswith("__"):
                self._need(name, at_top[name], written.get(name, ()), owner)

    def _need(self, name: str, value: Any, written: Sequence[ast.stmt] = (), owner: Any = None) -> None:
        """`written` are the top-level statements that bind the name in the file of `owner`."""
        if name in self._known:
            if self._known[name] is not value:
                raise TypeError(f"a scenario uses two different things named {name}; rename one")
            return
        self._known[name] = value
        if written and all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in written):
            self.lines += map(ast.unparse, written)
        elif written and getattr(written[-1], "decorator_list", None):  # its value is whatever the decorators made
            self._copy(written[-1], owner)
        else:
            try:
                self.lines.append(self._statement(name, value))
            except (TypeError, OSError):  # such as an object, or a named tuple's class: make it again as the file does
                if len(written) != 1:
                    raise
                self._copy(written[0], owner)

    def _copy(self, statement: ast.stmt, owner: Any) -> None:
        self.need_all(text := ast.unparse(_without_annotations(statement)), owner)
        self.lines.append(text)

    def _statement(self, name: str, value: Any) -> str:
        if isinstance(value, ModuleType):  # one of the problem's own can be imported if the problem provides it
            module = value.__name__.partition(".")[2] if self._is_own(value.__name__) else value.__name__
            return f"import {module} as {name}"
        if self._is_defined_here(value) and (thing := inspect.unwrap(value)).__name__ == name:
            self.need_all(text := ast.unparse(self.standing_alone(thing)), thing)
            return text
        return f"{name} = {self._expression(value)}"

    def _expression(self, value: Any) -> str:
        if type(value) in (dict, list, tuple, set, frozenset):
            parts = [*value, *value.values()] if type(value) is dict else value
            return as_literal(value, {id(part): self._expression(part) for part in parts})
        if is_numpy(value):
            self.lines.append("import numpy as np")
        if is_numpy(value) or value is None or type(value) in (bool, int, float, complex, str, bytes, range):
            return as_literal(value)
        name, home = getattr(value, "__name__", ""), getattr(value, "__module__", None) or ""
        if self._is_defined_here(value) and name == "<lambda>":
            self.need_all(text := f"({ast.unparse(self.standing_alone(value))})", value)
            return text
        if self._is_defined_here(value):
            self._need(name, value)
        elif name and getattr(sys.modules.get(home), name, None) is value:
            self._need(name, value, ast.parse(f"from {home} import {name}").body)
        else:
            raise TypeError(f"a scenario uses a {type(value).__name__} that was made outside it; make it inside")
        return name

    def _node(self, value: Any) -> ast.expr:
        return ast.parse(self._expression(value), mode="eval").body

    def _is_defined_here(self, value: Any) -> bool:
        return isinstance(inspect.unwrap(value), FunctionType | type) and self._is_own(value.__module__)

    def _is_own(self, module: str) -> bool:
        if module == f"{self._package}.solution":
            raise TypeError(_NO_SOLUTION)
        return module.partition(".")[0] == self._package


def _without_annotations(statement: Any) -> Any:
    node = copy.deepcopy(statement)
    for part in ast.walk(node):
        if isinstance(part, ast.arg):
            part.annotation = None
        elif isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef):
            part.returns = None
    return node


def _enclosed(function: Any) -> Iterator[tuple[str, object]]:
    if isinstance(function, FunctionType):
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        yield from ((name, cell.cell_contents) for name, cell in cells if name != "__class__")


@functools.lru_cache(1000)
def _free_names(text: str) -> set[str]:
    tables = [symtable.symtable(text, "a scenario", "exec")]
    for table in tables:
        tables += table.get_children()
    used = {s.get_name() for table in tables for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return used - {symbol.get_name() for symbol in tables[0].get_symbols() if symbol.is_assigned()}


def _text_of(filename: str) -> str:
    linecache.checkcache(filename)
    return "".join(linecache.getlines(filename))


@functools.lru_cache(100)
def _written_in(text: str) -> dict[str, list[ast.stmt]]:
    """The top-level statements that bind each name. Imports from the problem's own files are left out."""
    written: dict[str, list[ast.stmt]] = {}
    for statement in loading.one_import_each(ast.parse(text).body):
        if isinstance(statement, ast.ImportFrom):
            parts: list[ast.stmt] = [
                ast.ImportFrom(statement.module, [alias], 0) for alias in statement.names if not statement.level
            ]
        else:
            parts = [statement]
        for part in parts:
            for name in loading.names_bound(part):
                written.setdefault(name, []).append(part)
    return written


@functools.lru_cache(100)
def _taken_from_the_solution(text: str) -> set[str]:
    imports = [part for part in ast.parse(text).body if isinstance(part, ast.ImportFrom) and part.module == "solution"]
    return {name for part in imports for name in loading.names_bound(part)}


def _definition(thing: Any) -> Definition:
    by_line = _definitions_by_line(_text_of(inspect.getfile(thing)))
    if isinstance(thing, type):
        found = by_line.get((thing.__name__, inspect.getsourcelines(thing)[1]), [])
    else:
        code = thing.__code__
        found = [node for node in by_line.get((code.co_name, code.co_firstlineno), []) if _may_be(node, code)]
    if not found:
        raise TypeError(f"a scenario is sent as source, and that of {thing.__name__} is in no file")
    return found[-1]  # of lambdas inside each other, the innermost


def _may_be(node: Definition, code: CodeType) -> bool:
    """Several lambdas can begin on one line."""
    if not isinstance(node, ast.Lambda):
        return True
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    places = [(line, column or 0) for line, _, column, end_column in code.co_positions() if line and end_column]
    parameters = tuple(parameter.arg for parameter in [*node.args.posonlyargs, *node.args.args])
    return parameters == code.co_varnames[: code.co_argcount] and all(start <= place < end for place in places)


@functools.lru_cache(1000)
def _definitions_by_line(text: str) -> dict[tuple[str, int], list[Definition]]:
    found: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, Definition):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
            found.setdefault((getattr(node, "name", "<lambda>"), first), []).append(node)
    return found
