"""What each name in a file stands for, as far as its text tells.

The order of statements is ignored, and all attributes of one name count as one variable.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Binding = ast.AST | str | None  # a value or a definition, an imported path such as "sys.stderr", or unknown


class Symbol(NamedTuple):
    owner: ast.AST | str  # the function or comprehension that it is local to, or GLOBAL or ATTRIBUTE
    name: str


GLOBAL, ATTRIBUTE = "global", "attribute"


class Names(NamedTuple):
    symbols: dict[ast.AST, Symbol]  # of each name, attribute, parameter, definition and import
    bindings: dict[Symbol, list[Binding]]

    def bound_to(self, node: ast.AST) -> list[Binding]:
        return self.bindings.get(self.symbols[node], []) if node in self.symbols else []


def walk(node: ast.AST, enters: Callable[[ast.AST], bool]) -> Iterator[ast.AST]:
    """All that lies under `node`, without looking inside what `enters` refuses."""
    waiting = list(ast.iter_child_nodes(node))
    for part in waiting:
        yield part
        if enters(part):
            waiting += ast.iter_child_nodes(part)


def resolve(tree: ast.Module) -> Names:
    symbols: dict[ast.AST, Symbol] = {}
    waiting: list[tuple[ast.AST, dict[str, ast.AST | str]]] = [(tree, {})]
    for node, owners in waiting:
        if isinstance(node, ast.Attribute):
            symbols[node] = Symbol(ATTRIBUTE, node.attr)
        elif name := _name_of(node):
            symbols.setdefault(node, Symbol(owners.get(name, GLOBAL), name))
        if isinstance(node, ast.ClassDef):
            symbols |= {member: Symbol(ATTRIBUTE, _name_of(member)) for member in _bound_in(node)}
        elif isinstance(node, Function | Comprehension):
            owners = owners | _owners_within(node)
        waiting += [(child, owners) for child in ast.iter_child_nodes(node)]
    values = {target: value for node, _ in waiting for target, value in _assigned(node)}
    bindings = defaultdict(list)
    for node, symbol in symbols.items():
        if _binds(node):
            bindings[symbol].append(values.get(node))
    return Names(symbols, dict(bindings))


def _name_of(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name) | ast.arg(arg=name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return ""


def _binds(node: ast.AST) -> bool:
    return not isinstance(getattr(node, "ctx", None), ast.Load)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    return walk(scope, lambda node: not isinstance(node, Function | Comprehension | ast.ClassDef))


def _bound_in(scope: ast.AST) -> list[ast.AST]:
    return [node for node in _own_nodes(scope) if _name_of(node) and _binds(node)]


def _owners_within(scope: ast.AST) -> dict[str, ast.AST | str]:
    owners: dict[str, ast.AST | str] = {_name_of(node): scope for node in _bound_in(scope)}
    for node in _own_nodes(scope):
        if isinstance(node, ast.Global):
            owners |= dict.fromkeys(node.names, GLOBAL)
        elif isinstance(node, ast.Nonlocal):
            owners = {name: owner for name, owner in owners.items() if name not in node.names}
    return owners


def _assigned(node: ast.AST) -> Iterator[tuple[ast.AST, Binding]]:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            yield from zip(targets, values, strict=False)
        case ast.Assign():
            yield from ((target, node.value) for target in node.targets)
        case ast.AnnAssign() | ast.NamedExpr():
            yield node.target, node.value
        case ast.arguments():  # as in `log=print`; a default container says nothing of what callers pass
            positional = zip(reversed([*node.posonlyargs, *node.args]), reversed(node.defaults), strict=False)
            defaults = [*positional, *zip(node.kwonlyargs, node.kw_defaults, strict=True)]
            yield from ((name, value) for name, value in defaults if isinstance(value, ast.Name | ast.Attribute))
        case ast.withitem(optional_vars=ast.expr() as target):
            yield target, node.context_expr
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node, node
        case ast.Import():
            yield from ((alias, alias.name if alias.asname else _name_of(alias)) for alias in node.names)
        case ast.ImportFrom():
            yield from ((alias, f"{node.module}.{alias.name}") for alias in node.names)
