"""Find where a submission uses what its problem forbids. It goes by what each name is bound to, never by the text."""

import ast
import builtins
import graphlib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from judge.authoring.bans import SYNTAX, Ban, read_ban
from judge.grading.reach import File, Reach
from judge.intake.parsing import parsed
from judge.intake.submission import Submission
from judge.sandbox.worker.loading import by_file
from judge.sandbox.worker.rescues.scopes import GLOBAL, Symbol
from judge.sandbox.worker.rescues.silencing import is_main_block

_BUILT_IN_VALUES = ast.List | ast.ListComp | ast.Dict | ast.DictComp | ast.Set | ast.SetComp | ast.JoinedStr
_MAKERS = {"builtins.list", "builtins.dict", "builtins.set", "builtins.str"}
_IMPORTERS = {"builtins.__import__", "importlib.import_module"}
Nodes = Sequence[tuple[File, ast.AST]]


class Breach(NamedTuple):
    line: int
    entry: str  # as the problem wrote it


class Use(NamedTuple):
    """How a case uses the file."""

    names: frozenset[str]
    attributes: frozenset[str] = frozenset()
    is_run: bool = False  # as a program


class Inspection:
    """`provided` are the paths of the teacher's files, whose copies are not the student's work."""

    def __init__(
        self,
        submission: Submission,
        provided: Collection[str] = (),
        *,
        is_script: bool = False,
        prints_count: bool = False,
    ) -> None:
        tree = parsed(submission.code)
        bodies = {"": []} if isinstance(tree, SyntaxError) else by_file(tree, submission.modules)
        self._files = {
            _module(path): File(_essentials(body, path, is_script and not path, prints_count))
            for path, body in bodies.items()
            if path not in provided
        }
        self._own = {_module(path).partition(".")[0] for path in [*bodies, *provided] if path.endswith(".py")}

    def first_breach(self, use: Use, forbid: Sequence[str], *, with_all_imports: bool) -> Breach | None:
        everywhere = [
            (file, node) for file in self._files.values() for part in file.statements for node in ast.walk(part)
        ]
        is_unknown = not use.names and not use.is_run  # a scenario that looks its names up as it runs
        nodes = everywhere if is_unknown else Reach(self._files, use.names, use.attributes, is_run=use.is_run).nodes
        breaches = [
            Breach(line, entry)
            for entry, ban in zip(forbid, map(read_ban, forbid), strict=True)
            for line in self._lines(ban, everywhere if with_all_imports and ban.kind == "import" else nodes)
        ]
        return min(breaches, default=None)

    def _lines(self, ban: Ban, nodes: Nodes) -> Iterator[int]:
        if ban.kind == "recursion":
            yield from _recursive_calls(nodes)
            return
        for file, node in nodes:
            if isinstance(node, ast.stmt | ast.expr) and self._breaks(ban, node, file):
                yield (node.end_lineno if isinstance(node, ast.Attribute) else None) or node.lineno

    def _breaks(self, ban: Ban, node: ast.AST, file: File) -> bool:
        if ban.kind == "syntax":
            parts = [node, getattr(node, "op", None), *getattr(node, "ops", ())]
            return any(isinstance(part, SYNTAX[ban.target]) for part in parts)
        found = self._imported(node, file) if ban.kind == "import" else self._paths(node, file)
        paths = [path for path in found if not self._is_own(path)]
        if ban.kind in ("import", "path"):
            return any(not ban.target or f"{path}.".startswith(f"{ban.target}.") for path in paths)
        if ban.kind == "name" and any(ban.target in (path.split(".")[0], path.split(".")[-1]) for path in paths):
            return True
        return isinstance(node, ast.Attribute) and node.attr == ban.target and self._is_foreign(node, file)

    def _paths(self, node: ast.AST, file: File) -> list[str]:
        """The full names of the built-in or imported things that an expression may stand for."""
        if not isinstance(node, ast.Name | ast.Attribute) or not isinstance(node.ctx, ast.Load):
            return []
        if isinstance(node, ast.Attribute):
            return [f"{path}.{node.attr}" for path in self._paths(node.value, file)]
        # `sorted = sorted` does not make it the student's own.
        if bindings := [binding for binding in file.names.bound_to(node) if binding is not node]:
            return [binding for binding in bindings if isinstance(binding, str)]
        starred = [str(path).removesuffix(".*") for path in file.names.bindings.get(Symbol(GLOBAL, "*"), ())]
        if any(module in self._files and node.id in self._files[module].shaping for module in starred):
            return []
        if node.id == "__builtins__":
            return ["builtins"]
        return [f"{module}.{node.id}" for module in ["builtins"] * hasattr(builtins, node.id) + starred]

    def _imported(self, node: ast.AST, file: File) -> list[str]:
        match node:
            case ast.Import():
                return [alias.name for alias in node.names]
            case ast.ImportFrom(module=str(module)) if module != "__future__":
                return [f"{module}.{alias.name}" for alias in node.names]
            case ast.Call(args=[ast.Constant(str(module)), *_]) if _IMPORTERS.intersection(
                self._paths(node.func, file)
            ):
                return [module]
        return []

    def _is_own(self, path: str) -> bool:
        return path.partition(".")[0] in self._own

    def _is_foreign(self, node: ast.Attribute, file: File) -> bool:
        """Where the student has a method of that name, only what is plainly Python's own counts."""
        if not isinstance(node.ctx, ast.Load):
            return False
        if paths := self._paths(node.value, file):
            return not all(map(self._is_own, paths))
        symbol = file.names.symbols[node]
        if not any(
            isinstance(b, ast.FunctionDef) for f in self._files.values() for b in f.names.bindings.get(symbol, ())
        ):
            return True
        return all(self._is_pythons(value, file) for value in file.names.bound_to(node.value) or [node.value])

    def _is_pythons(self, value: object, file: File) -> bool:
        if isinstance(value, ast.Call):
            return getattr(value.func, "attr", "") == "copy" or not _MAKERS.isdisjoint(self._paths(value.func, file))
        return isinstance(value, _BUILT_IN_VALUES) or isinstance(getattr(value, "slice", None), ast.Slice)


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _essentials(body: list[ast.stmt], path: str, is_script: bool, prints_count: bool) -> list[ast.stmt]:
    """Takes out what bears on no answer, and makes imports absolute."""

    def kept(statement: ast.stmt) -> list[ast.stmt]:
        if isinstance(statement, ast.If) and is_main_block(statement):
            return [part for inner in (statement.body if is_script else statement.orelse) for part in kept(inner)]
        match statement:
            case ast.Expr(ast.Call(ast.Name("print"), keywords=keywords)):
                is_to_stderr = any(getattr(word.value, "attr", "") == "stderr" for word in keywords)
                return [statement] if prints_count and not is_to_stderr else []
        return [statement]

    package, nodes = path.split("/")[:-1], list[ast.AST]([module := ast.Module(body, [])])
    for node in nodes:
        for field, content in ast.iter_fields(node):
            if field in ("annotation", "returns"):
                setattr(node, field, None)
            elif isinstance(content, list) and content and isinstance(content[0], ast.stmt):
                content[:] = [part for statement in content for part in kept(statement)]
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance":  # naming a type is not using it
            del node.args[1:]
        elif isinstance(node, ast.ImportFrom) and node.level:
            above = package[: len(package) + 1 - node.level]
            node.module, node.level = ".".join([*above, *filter(None, [node.module])]), 0
        nodes += ast.iter_child_nodes(node)
    return module.body


def _recursive_calls(nodes: Nodes) -> Iterator[int]:
    """One call of a circle of functions that use each other, by name or through `self`."""
    classes = [node for _, node in nodes if isinstance(node, ast.ClassDef)]
    members: dict[ast.AST, list[ast.stmt]] = {member: owner.body for owner in classes for member in owner.body}
    receivers = {"self", "cls", *(owner.name for owner in classes)}
    calls: dict[ast.AST, dict[ast.AST, int]] = {}
    for file, function in nodes:
        if isinstance(function, ast.FunctionDef | ast.Lambda):
            calls[function] = {}
            for call in (part for part in ast.walk(function) if isinstance(part, ast.Call)):
                for used in [call.func, *call.args]:  # as in map(f, items)
                    on_self = isinstance(used, ast.Attribute) and getattr(used.value, "id", "") in receivers
                    for target in file.names.bound_to(used):
                        is_meant = target in members.get(function, ()) if on_self else isinstance(used, ast.Name)
                        if is_meant and isinstance(target, ast.FunctionDef | ast.Lambda):
                            calls[function][target] = used.lineno
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        callee, caller = error.args[1][:2]
        yield calls[caller][callee]
