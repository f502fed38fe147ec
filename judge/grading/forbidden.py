"""Find where a submission uses what its problem forbids. It goes by what each name is bound to, never by the text."""

import ast
import builtins
import graphlib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from judge.authoring.bans import SYNTAX, Ban, read_ban
from judge.grading.reach import reached
from judge.intake.parsing import parsed
from judge.intake.submission import Submission
from judge.sandbox.worker.loading import by_file
from judge.sandbox.worker.rescues.scopes import GLOBAL, Symbol, resolve
from judge.sandbox.worker.rescues.silencing import is_main_block

_BUILT_IN_VALUES = ast.List | ast.ListComp | ast.Dict | ast.DictComp | ast.Set | ast.SetComp | ast.JoinedStr
_IMPORTERS = {"builtins.__import__", "importlib.import_module"}


class Breach(NamedTuple):
    line: int
    entry: str  # as the problem wrote it


class Inspection:
    """Of one file. `provided` are the teacher's modules, whose copies are not the student's work."""

    def __init__(
        self, submission: Submission, forbid: Sequence[str], provided: Collection[str], is_script: bool
    ) -> None:
        self._bans = {entry: read_ban(entry) for entry in forbid}
        tree = parsed(submission.code)
        files = {} if isinstance(tree, SyntaxError) else by_file(tree, submission.modules)
        self._files = {
            path: [statement for statement in body if (is_script and not path) or not is_main_block(statement)]
            for path, body in files.items()
            if path not in provided
        }
        self._statements = [statement for body in self._files.values() for statement in body]
        self._names = resolve(ast.Module(self._statements, []))
        self._own_modules = {part for path in files for part in path.removesuffix(".py").split("/")} | {"None"}

    def first_breach(self, used: Collection[str], *, with_all_imports: bool) -> Breach | None:
        """In the code that the `used` names depend on. With none, in the whole file."""
        statements = reached(self._files, self._names, used) if used else self._statements
        nodes = [node for statement in statements for node in ast.walk(statement)]
        everywhere = [node for statement in self._statements for node in ast.walk(statement)]
        breaches = [
            Breach(line, entry)
            for entry, ban in self._bans.items()
            for line in self._lines(ban, everywhere if with_all_imports and ban.kind == "import" else nodes)
        ]
        return min(breaches, default=None)

    def _lines(self, ban: Ban, nodes: Sequence[ast.AST]) -> Iterator[int]:
        if ban.kind == "recursion":
            yield from self._recursive_calls(nodes)
        for node in nodes:
            if isinstance(node, ast.stmt | ast.expr) and self._breaks(ban, node):
                yield (node.end_lineno if isinstance(node, ast.Attribute) else None) or node.lineno

    def _breaks(self, ban: Ban, node: ast.AST) -> bool:
        if ban.kind == "syntax":
            parts = [node, getattr(node, "op", None), *getattr(node, "ops", ())]
            return any(isinstance(part, SYNTAX[ban.target]) for part in parts) and not is_main_block(node)
        if ban.kind == "import":
            return any(_is_within(path, ban.target) for path in self._imported(node) if not self._is_own(path))
        paths = [path for path in self._paths(node) if not self._is_own(path)]
        if ban.kind == "path":
            return any(_is_within(path, ban.target) for path in paths)
        if ban.kind == "name" and any(ban.target in (path.split(".")[0], path.split(".")[-1]) for path in paths):
            return True
        return ban.kind != "recursion" and self._is_foreign_attribute(node, ban.target)

    def _paths(self, node: ast.AST) -> list[str]:
        """The full names of the library's things that an expression may stand for."""
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            return []
        if isinstance(node, ast.Attribute):
            return [f"{path}.{node.attr}" for path in self._paths(node.value)]
        if not isinstance(node, ast.Name):
            return []
        # `sorted = sorted` does not make it the student's own.
        bindings = [binding for binding in self._names.bound_to(node) if binding is not node]
        if bindings:
            return [binding for binding in bindings if isinstance(binding, str)]
        starred = [path for path in self._names.bindings.get(Symbol(GLOBAL, "*"), ()) if isinstance(path, str)]
        name = "builtins" if node.id == "__builtins__" else f"builtins.{node.id}"
        return [name] if hasattr(builtins, node.id) or name == "builtins" else [path[:-1] + node.id for path in starred]

    def _imported(self, node: ast.AST) -> list[str]:
        match node:
            case ast.Import():
                return [alias.name for alias in node.names]
            case ast.ImportFrom(module=str(module), level=0) if module != "__future__":
                return [f"{module}.{alias.name}" for alias in node.names]
            case ast.Call(args=[ast.Constant(str(module)), *_]) if _IMPORTERS.intersection(self._paths(node.func)):
                return [module]
        return []

    def _is_own(self, path: str) -> bool:
        return path.partition(".")[0] in self._own_modules

    def _is_foreign_attribute(self, node: ast.AST, name: str) -> bool:
        """Where the student has a method of that name, only what is plainly Python's own counts."""
        if not (isinstance(node, ast.Attribute) and node.attr == name and isinstance(node.ctx, ast.Load)):
            return False
        if paths := self._paths(node.value):
            return not all(map(self._is_own, paths))
        if not any(isinstance(binding, ast.FunctionDef) for binding in self._names.bound_to(node)):
            return True
        values = self._names.bound_to(node.value) or [node.value]
        return all(isinstance(value, _BUILT_IN_VALUES) or self._is_made_by_python(value) for value in values)

    def _is_made_by_python(self, value: object) -> bool:
        makers = {"builtins.list", "builtins.dict", "builtins.set", "builtins.str"}
        return isinstance(value, ast.Call) and not makers.isdisjoint(self._paths(value.func))

    def _recursive_calls(self, nodes: Sequence[ast.AST]) -> Iterator[int]:
        """One call of a circle of functions that call each other, by name or through `self`."""
        calls: dict[ast.AST, dict[ast.AST, int]] = {}
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)):
            callees = [part.func for part in ast.walk(function) if isinstance(part, ast.Call)]
            plain = [
                f for f in callees if isinstance(f, ast.Name) or getattr(getattr(f, "value", f), "id", "") == "self"
            ]
            calls[function] = {
                target: callee.lineno
                for callee in plain
                for target in self._names.bound_to(callee)
                if isinstance(target, ast.FunctionDef | ast.Lambda)
            }
        try:
            graphlib.TopologicalSorter(calls).prepare()
        except graphlib.CycleError as error:
            callee, caller = error.args[1][:2]
            yield calls[caller][callee]


def _is_within(path: str, prefix: str) -> bool:
    return not prefix or f"{path}.".startswith(f"{prefix}.")
