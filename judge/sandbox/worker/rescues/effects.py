"""What running a piece of a file can do: give output, assign to variables, or change something else.

A call is judged by what its name is bound to, so a student's own `pprint` is whatever their code makes it.
"""

import ast
from collections.abc import Iterator

from .scopes import ATTRIBUTE, Binding, Comprehension, Function, Names, Symbol, walk

OUTPUT, UNKNOWN = Symbol("effect", "output"), Symbol("effect", "unknown")
Effects = set[Symbol]

_OUTPUT_MODULES = {"logging", "pprint", "traceback", "icecream", "loguru", "rich", "termcolor", "IPython"}
_OUTPUT_PATHS = {"builtins.print", "warnings.warn", "sys.stdout", "sys.stderr", "sys.__stdout__", "sys.__stderr__"}
_OUTPUT_METHODS = {"write", "writelines", "flush", "debug", "info", "warning", "warn", "error", "critical", "exception"}
_PREDEFINED_OUTPUT = {"print", "display"}
_CHANGING_METHODS = {
    "add", "append", "appendleft", "clear", "discard", "extend", "extendleft", "insert", "pop", "popitem",
    "popleft", "remove", "reverse", "send", "setdefault", "sort", "update",
}  # fmt: skip
_CHANGING_FUNCTIONS = {"next", "setattr", "exec", "eval", "heappop", "heappushpop", "heapreplace"}
_CONTAINERS = {"list", "dict", "set", "deque", "defaultdict", "Counter", "OrderedDict", "StringIO"}


class Analysis:
    def __init__(self, tree: ast.Module, names: Names) -> None:
        self.names = names
        self._outlets: set[Symbol] = set()
        while found := {symbol for symbol in names.bindings.keys() - self._outlets if self._holds_outlet(symbol)}:
            self._outlets |= found
        self._direct = {node: set(self._directly(node)) for node in ast.walk(tree)}
        self._of_calling: dict[ast.AST, Effects] = {node: set() for node in self._direct if isinstance(node, Function)}
        # Functions call each other in circles, so go round until nothing is added.
        while grown := {f: now for f, known in self._of_calling.items() if (now := self._summary(f)) != known}:
            self._of_calling |= grown

    def effects(self, node: ast.AST) -> Effects:
        return {effect for part in [node, *_executed(node)] for effect in self.own_effects(part)}

    def own_effects(self, node: ast.AST) -> Effects:
        """Without those of the node's parts."""
        return self._direct[node].union(*(self._of_calling[function] for function in self.functions_behind(node)))

    def writes(self, node: ast.AST) -> bool:
        """Whether it is itself a call that gives output."""
        return isinstance(node, ast.Call) and OUTPUT in self._direct[node]

    def functions_behind(self, node: ast.AST) -> list[Function]:
        """The file's own functions that using this name may run."""
        if not isinstance(getattr(node, "ctx", None), ast.Load) or self._path(node):
            return []
        meanings = self._meanings(node)
        members = [member for meaning in meanings if isinstance(meaning, ast.ClassDef) for member in meaning.body]
        return [found for found in [*meanings, *filter(_is_constructor, members)] if isinstance(found, Function)]

    def _meanings(self, node: ast.AST) -> list[Binding]:
        """What a name is bound to, looking through other names and through `a if test else b`."""
        waiting, meanings = list(self.names.bound_to(node)), []
        for binding in waiting:
            further: list[Binding] = [binding.body, binding.orelse] if isinstance(binding, ast.IfExp) else []
            if isinstance(binding, ast.Name | ast.Attribute):
                further = [path] if (path := self._path(binding)) else self.names.bound_to(binding)
            waiting += [other for other in further if other not in waiting]
            meanings += [] if further else [binding]
        return meanings

    def _summary(self, function: ast.AST) -> Effects:
        assert isinstance(function, Function)
        body = function.body if isinstance(function.body, list) else [function.body]
        if all(map(_does_nothing, body)):
            return {OUTPUT}  # as a debug function is once it is switched off
        effects = {effect for part in body for effect in self.effects(part) if effect.owner is not function}
        # Setting up a new object changes nothing that was there before.
        return {e for e in effects if e.owner != ATTRIBUTE} if _is_constructor(function) else effects

    def _directly(self, node: ast.AST) -> Iterator[Symbol]:
        match node:
            case ast.Name(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                if not isinstance(self.names.symbols[node].owner, Comprehension):
                    yield self.names.symbols[node]
            case ast.Subscript(ctx=ast.Store() | ast.Del()):
                yield self._changing(node.value)
            case ast.Call():
                yield from self._of_call(node)
            case ast.Expr(ast.Call() as call) if not self.functions_behind(call.func) and not list(self._of_call(call)):
                yield UNKNOWN  # a library call whose result is not used is made for its effect

    def _of_call(self, call: ast.Call) -> Iterator[Symbol]:
        callee = call.func
        name = self.names.symbols[callee].name if callee in self.names.symbols else ""
        if self._is_outlet(callee):
            # Text that goes to a buffer of the program's own may be used again.
            targets = [word.value for word in call.keywords if word.arg == "file"] or ast.iter_child_nodes(callee)
            yield next((buffer for buffer in map(self._changing, targets) if buffer != UNKNOWN), OUTPUT)
        elif not name or (name in _CHANGING_FUNCTIONS and not self.functions_behind(callee)):
            yield UNKNOWN
        elif self._path(callee):
            return
        elif isinstance(callee, ast.Attribute) and name in _CHANGING_METHODS:
            yield self._changing(callee.value)
        elif not all(isinstance(meaning, Function | ast.ClassDef | str) for meaning in self._meanings(callee)):
            yield UNKNOWN

    def _changing(self, container: ast.AST) -> Symbol:
        """Changing a container is like assigning to its variable, if that variable only ever gets new ones."""
        while isinstance(container, ast.Subscript):
            container = container.value
        bindings = self.names.bound_to(container)
        return self.names.symbols[container] if bindings and all(map(self._is_new, bindings)) else UNKNOWN

    def _is_new(self, value: Binding) -> bool:
        if isinstance(value, ast.Call) and value.func in self.names.symbols:
            return self.names.symbols[value.func].name in _CONTAINERS
        return isinstance(value, ast.List | ast.Dict | ast.Set | Comprehension)

    def _path(self, node: ast.AST) -> str:
        """The imported thing that an expression names, such as "os.path.join"."""
        if isinstance(node, ast.Attribute):
            return (inner := self._path(node.value)) and f"{inner}.{node.attr}"
        return next((binding for binding in self.names.bound_to(node) if isinstance(binding, str)), "")

    def _holds_outlet(self, symbol: Symbol) -> bool:
        return any(map(self._is_outlet, self.names.bindings[symbol]))

    def _is_outlet(self, thing: Binding) -> bool:
        """Whether it is a stream, a logger, or a function of Python's that writes to one."""
        match thing:
            case str():
                return thing in _OUTPUT_PATHS or thing.partition(".")[0] in _OUTPUT_MODULES
            case ast.Name() | ast.Attribute() if self.names.symbols[thing] in self._outlets:
                return True
            case ast.Name():
                is_redefined = any(isinstance(binding, Function) for binding in self.names.bound_to(thing))
                return thing.id in _PREDEFINED_OUTPUT and not is_redefined
            case ast.Attribute():
                is_standard = thing.attr in _OUTPUT_METHODS and not self.names.bound_to(thing)
                return is_standard or self._is_outlet(self._path(thing)) or self._is_outlet(thing.value)
            case ast.Call(ast.Name("open") | ast.Attribute(attr="open")):
                modes = [*thing.args[1:2], *(word.value for word in thing.keywords if word.arg == "mode")]
                return any(isinstance(mode, ast.Constant) and mode.value in ("w", "a") for mode in modes)
            case ast.Call(args=[first, *_]) if self._path(thing.func) == "functools.partial":
                return self._is_outlet(first)
            case ast.Call():
                return self._is_outlet(thing.func)
            case ast.IfExp():
                return self._is_outlet(thing.body) or self._is_outlet(thing.orelse)
        return False


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """The parts that run with `node`. A function's body waits until the function is called."""
    definitions = ast.FunctionDef | ast.AsyncFunctionDef
    return iter(()) if isinstance(node, definitions) else walk(node, lambda part: not isinstance(part, definitions))


def _is_constructor(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name in ("__init__", "__post_init__")


def _does_nothing(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr | ast.Return):
        return node.value is None or _does_nothing(node.value)
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Constant) and not isinstance(node.value, int | float))
