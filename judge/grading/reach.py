"""The parts of a student's files that some of their names depend on.

Their own tests, an earlier draft of a function, and the answer to another problem are not among them.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from judge.sandbox.worker.rescues.scopes import GLOBAL, Function, Names, Symbol, resolve, walk

Def = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True, eq=False)
class File:
    statements: list[ast.stmt]  # with every import made absolute

    @cached_property
    def names(self) -> Names:
        return resolve(ast.Module(self.statements, []))

    @cached_property
    def shaping(self) -> dict[str, list[ast.stmt]]:
        """The top-level statements that bind or change each name."""
        found: dict[str, list[ast.stmt]] = {}
        for statement in self.statements:
            for name in dict.fromkeys(_shaped_by(statement, self.names)):
                found.setdefault(name, []).append(statement)
        return found

    def final(self, name: str) -> list[ast.stmt]:
        """Without definitions that a later one replaces."""
        definitions = [statement for statement in self.shaping.get(name, ()) if _defined_by(statement) == name]
        return [statement for statement in self.shaping.get(name, ()) if statement not in definitions[:-1]]


class Reach:
    """`files` are by their names as modules, and the graded one is "". `attributes` are those used from outside."""

    def __init__(
        self, files: Mapping[str, File], graded: Iterable[str], attributes: Iterable[str], *, is_run: bool
    ) -> None:
        self.nodes: list[tuple[File, ast.AST]] = []
        self._files, self._graded = files, set(graded)
        self._mentioned = set(attributes)
        self._waiting_methods: list[tuple[File, Def]] = []
        self._seen: set[object] = set()
        self._waiting: list[tuple[File, ast.stmt]] = []
        for name in self._graded:
            self._want(files[""], name)
        if is_run:
            self._mentioned |= {"repr", "str"}  # printing calls them
            self._waiting += [(files[""], part) for part in files[""].statements if not _is_inert(part)]
        for file, statement in self._waiting:
            if statement not in self._seen:
                self._seen.add(statement)
                self._enter(file, statement)

    def _want(self, file: File, name: str) -> None:
        if (file, name) not in self._seen:
            self._seen.add((file, name))
            self._waiting += [(file, part) for part in file.final(name) if not self._is_test(part, name)]
            for binding in file.names.bindings.get(Symbol(GLOBAL, name), ()):
                self._want_path(binding if isinstance(binding, str) else "")
            for starred in file.shaping.get("*", ()) if name not in file.shaping else ():
                self._waiting.append((file, starred))
                self._want_path(f"{getattr(starred, 'module', '')}.{name}")

    def _want_path(self, path: str) -> None:
        module, _, name = path.rpartition(".")
        if module and module in self._files:
            self._want(self._files[module], name)

    def _is_test(self, statement: ast.stmt, name: str) -> bool:
        """It only happens to touch that name, as a loop of tests may reset a counter."""
        calls = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
        tries_it = any(getattr(callee, "id", None) in self._graded for callee in calls)
        return tries_it and isinstance(statement, ast.For | ast.While | ast.Assert) and name not in self._graded

    def _enter(self, file: File, statement: ast.stmt) -> None:
        # A class with no base has no caller but the file's own code, so a method that nothing names is never run.
        is_plain_class = isinstance(statement, ast.ClassDef) and not statement.bases
        members = statement.body if isinstance(statement, ast.ClassDef) and is_plain_class else []
        methods = [member for member in members if isinstance(member, Def) and not _called_as(member).startswith("__")]
        self._waiting_methods += [(file, method) for method in methods]
        at_once = set(_run_at_once(statement))
        for node in [statement, *walk(statement, lambda part: part not in methods)]:
            if node not in methods:
                self.nodes.append((file, node))
                self._follow(file, node, statement if node in at_once else None)
        is_dynamic = "getattr" in self._mentioned
        self._waiting += [
            pair for pair in self._waiting_methods if is_dynamic or _called_as(pair[1]) in self._mentioned
        ]
        self._waiting_methods = [
            pair for pair in self._waiting_methods if not (is_dynamic or _called_as(pair[1]) in self._mentioned)
        ]

    def _follow(self, file: File, node: ast.AST, running: ast.stmt | None) -> None:
        if not isinstance(node, ast.Name | ast.Attribute) or not isinstance(node.ctx, ast.Load):
            return
        self._mentioned.add(node.id if isinstance(node, ast.Name) else node.attr)
        for path in imported_paths(node, file.names):
            self._want_path(path)
        if isinstance(node, ast.Name) and file.names.symbols[node].owner == GLOBAL:
            self._want(file, node.id)
            # What a statement uses as it runs is the definition before it, even if a later one replaces that.
            earlier = [part for part in file.shaping.get(node.id, ()) if running and part.lineno < running.lineno]
            self._waiting += [(file, part) for part in earlier[-1:]]


def imported_paths(node: ast.AST, names: Names) -> list[str]:
    """The full names of what an expression may stand for, if that is imported."""
    if isinstance(node, ast.Attribute):
        return [f"{path}.{node.attr}" for path in imported_paths(node.value, names)]
    return [binding for binding in names.bound_to(node) if isinstance(binding, str)]


def _called_as(method: Def) -> str:
    return {"__repr__": "repr", "__str__": "str"}.get(method.name, method.name)


def _is_inert(statement: ast.stmt) -> bool:
    """Whether it does nothing until the name that it binds is used."""
    is_definition = bool(_defined_by(statement)) and not getattr(statement, "decorator_list", None)
    return is_definition or isinstance(statement, ast.Import | ast.ImportFrom)


def _defined_by(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign(targets=[ast.Name(name)], value=ast.Lambda()):
            return name
    return statement.name if isinstance(statement, Def | ast.ClassDef) else ""


def _shaped_by(statement: ast.stmt, names: Names) -> Iterator[str]:
    for node in ast.walk(statement):
        symbol = names.symbols.get(node)
        if symbol and symbol.owner == GLOBAL and not isinstance(getattr(node, "ctx", None), ast.Load):
            yield symbol.name
    for node in [statement, *_run_at_once(statement)]:
        changed: list[ast.expr] = list(getattr(node, "decorator_list", ()))
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            changed.append(node)
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            changed += [call.func] if isinstance(call.func, ast.Attribute) else []
            changed += call.args[:1] if getattr(call.func, "id", "") == "setattr" else []
        for target in changed:
            root = _root(target.func if isinstance(target, ast.Call) else target)
            # A call into a library, such as np.testing.assert_equal(...), changes nothing of the student's.
            if isinstance(root, ast.Name) and not imported_paths(root, names):
                yield root.id


def _root(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node


def _run_at_once(statement: ast.stmt) -> Iterator[ast.AST]:
    if isinstance(statement, Def):
        return (node for part in [*statement.decorator_list, statement.args] for node in ast.walk(part))
    return walk(statement, lambda node: not isinstance(node, Function))
