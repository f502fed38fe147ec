"""The top-level statements of a file that some of its names depend on.

A student's own tests, an earlier draft of a function, and the answer to another problem are not among them.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence

from judge.sandbox.worker.rescues.scopes import GLOBAL, Function, Names, walk

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def reached(files: Mapping[str, Sequence[ast.stmt]], names: Names, wanted: Iterable[str]) -> list[ast.stmt]:
    statements = [statement for body in files.values() for statement in body]
    shaping: dict[str, list[int]] = {}  # the statements that bind or change each name
    for place, statement in enumerate(statements):
        for name in set(_shaped_by(statement, names)):
            shaping.setdefault(name, []).append(place)
    drafts = {id(draft) for body in files.values() for draft in _redefined(body)}
    own_modules = {part for path in files for part in path.removesuffix(".py").split("/")}

    def final(name: str) -> list[int]:
        return [place for place in shaping.get(name, ()) if id(statements[place]) not in drafts]

    waiting = [place for name in wanted for place in final(name)]
    found = set(waiting)
    for place in waiting:
        statement = statements[place]
        more = [other for name in set(_used_in(ast.walk(statement), names, own_modules)) for other in final(name)]
        # What a statement uses as it runs is the definition before it, even if a later one replaces that.
        for name in set(_used_in(_run_at_once(statement), names, own_modules)):
            more += [other for other in shaping.get(name, ()) if other < place][-1:]
        waiting += set(more) - found
        found.update(more)
    return [statements[place] for place in sorted(found)]


def _redefined(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    definitions = [statement for statement in body if isinstance(statement, Definition)]
    last = {definition.name: definition for definition in definitions}
    return [old for old in definitions if last[old.name] is not old and not old.decorator_list]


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
            if isinstance(root, ast.Name) and not any(isinstance(binding, str) for binding in names.bound_to(root)):
                yield root.id


def _root(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node


def _run_at_once(statement: ast.stmt) -> Iterator[ast.AST]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        return (node for part in [*statement.decorator_list, statement.args] for node in ast.walk(part))
    return walk(statement, lambda node: not isinstance(node, Function))


def _used_in(nodes: Iterable[ast.AST], names: Names, own_modules: set[str]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and names.symbols[node].owner == GLOBAL:
            yield node.id
        elif isinstance(node, ast.ImportFrom) and (node.level or (node.module or "").split(".")[0] in own_modules):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute):
            paths = [binding for binding in names.bound_to(_root(node)) if isinstance(binding, str)]
            if any(not own_modules.isdisjoint(path.split(".")) for path in paths):
                yield node.attr
