"""Take a file's debug output out of it, with the work that is done only to produce that output.

This is a rescue, tried after a call has failed. It cannot pass a wrong file, since what remains must still give
every answer. Where it takes out too much or too little, the rescue does not help, and the failure stands.
"""

import ast
from collections.abc import Collection, Iterator

from .effects import OUTPUT, UNKNOWN, Analysis, Effects
from .scopes import GLOBAL, Symbol, resolve, walk

Cuts = dict[ast.AST, list[ast.expr]]  # each piece that goes, with the parts of it that must still run
_ASSIGNMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign
# Not `while`: a loop that never ends is a mistake, whatever it prints.
_BLOCKS = ast.If | ast.For | ast.With | ast.Try
_RUNS_ALL_ITS_PARTS = ast.Call | ast.keyword | ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.Tuple | ast.Starred


def silence(tree: ast.Module, graded: Collection[str]) -> list[int]:
    """Changes `tree`, and returns the lines that were silenced."""
    analysis = Analysis(tree, resolve(tree))
    pieces = dict(_pieces(tree, analysis))
    spare = _feeding_output(tree, pieces, analysis) - {Symbol(GLOBAL, name) for name in graded}
    # Suppose that all which feeds output feeds nothing else, and take back what the remaining code uses.
    while used := spare & _mentioned(tree, cuts := _cuts(pieces, spare | {OUTPUT}, analysis), analysis):
        spare -= used
    reached = walk(tree, lambda node: node not in cuts and not is_main_block(node))
    made = [node for node in reached if node in cuts and not is_main_block(node)]
    lines = sorted({node.lineno for node in made if isinstance(node, ast.stmt | ast.expr)})
    ast.fix_missing_locations(_Cutter(cuts).visit(tree))
    return lines


def is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _pieces(tree: ast.Module, analysis: Analysis) -> Iterator[tuple[ast.AST, Effects]]:
    """The statements and arguments that could go, with all that each one changes."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr | _ASSIGNMENTS):
            yield node, analysis.effects(node)
        elif isinstance(node, _BLOCKS) and not _steers(node):
            # A loop's own variables usually share their names with those of other loops.
            loops = [part for part in ast.walk(node) if isinstance(part, ast.For)]
            counters = {symbol for loop in loops for symbol in analysis.effects(loop.target)}
            files = [part.optional_vars for part in ast.walk(node) if isinstance(part, ast.withitem)]
            counters |= {symbol for file in files if file for symbol in analysis.effects(file)}
            yield node, analysis.effects(node) - counters
        elif isinstance(node, ast.Call):
            for argument, parameter in _passed(node, analysis):
                yield argument, analysis.effects(argument) | {parameter}


def _steers(block: ast.AST) -> bool:
    """Whether more depends on a block than its effects."""
    always = ast.Return | ast.Raise | ast.Assert | ast.Yield | ast.YieldFrom | ast.While | ast.Import | ast.ImportFrom
    if any(isinstance(node, always | ast.FunctionDef | ast.ClassDef) for node in ast.walk(block)):
        return True
    outside_loops = () if isinstance(block, ast.For) else walk(block, lambda node: not isinstance(node, ast.For))
    return any(isinstance(node, ast.Break | ast.Continue) for node in outside_loops)


def _passed(call: ast.Call, analysis: Analysis) -> Iterator[tuple[ast.expr, Symbol]]:
    """Each argument with its parameter, where it is plain which function is called."""
    functions = analysis.functions_behind(call.func)
    if len(functions) != 1 or any(isinstance(argument, ast.Starred) for argument in call.args):
        return
    signature, symbols = functions[0].args, analysis.names.symbols
    positional = [*signature.posonlyargs, *signature.args]
    positional = positional[1:] if positional and positional[0].arg in ("self", "cls") else positional
    yield from zip(call.args, (symbols[parameter] for parameter in positional), strict=False)
    named = {parameter.arg: symbols[parameter] for parameter in [*positional, *signature.kwonlyargs]}
    yield from ((word.value, named[word.arg]) for word in call.keywords if word.arg in named)


def _feeding_output(tree: ast.Module, pieces: dict[ast.AST, Effects], analysis: Analysis) -> set[Symbol]:
    """The variables whose values can reach output. Other unused work is none of our business."""
    reads = {piece: _mentioned(_head(piece), {}, analysis) for piece in pieces}
    shown = [part for node in filter(_is_description, ast.walk(tree)) for part in ast.iter_child_nodes(node)]
    feeding = {OUTPUT}.union(*(_mentioned(part, {}, analysis) for part in shown))
    while more := {symbol for piece in reads if pieces[piece] & feeding for symbol in reads[piece]} - feeding:
        feeding |= more
    return feeding - {OUTPUT}


def _head(piece: ast.AST) -> ast.AST:
    """A block's statements are pieces of their own."""
    if isinstance(piece, ast.If | ast.For):
        return piece.test if isinstance(piece, ast.If) else piece.iter
    return ast.Pass() if isinstance(piece, _BLOCKS) else piece


def _is_description(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name in ("__repr__", "__str__")


def _mentioned(root: ast.AST, cuts: Cuts, analysis: Analysis) -> set[Symbol]:
    """The variables that appear in what the `cuts` leave of `root`."""
    waiting = [root]
    for node in waiting:
        if not _is_description(node):
            waiting += [part for child in ast.iter_child_nodes(node) for part in cuts.get(child, [child])]
    return {analysis.names.symbols[node] for node in waiting if isinstance(node, ast.Name | ast.Attribute)}


def _cuts(pieces: dict[ast.AST, Effects], harmless: Effects, analysis: Analysis) -> Cuts:
    cuts: Cuts = {}
    for piece, effects in pieces.items():
        if effects and effects <= harmless:
            cuts[piece] = []
        elif isinstance(piece, ast.Expr) and OUTPUT in effects:
            remains = list(_remains(piece.value, harmless, analysis))
            cuts |= {} if remains == [piece.value] else {piece: remains}
    return cuts


def _remains(node: ast.AST, harmless: Effects, analysis: Analysis, is_shown: bool = False) -> Iterator[ast.expr]:
    """Of `print(expr, stack.pop())`, that is `stack.pop()`."""
    if analysis.effects(node) <= harmless:
        return
    own = analysis.own_effects(node) | (analysis.own_effects(node.func) if isinstance(node, ast.Call) else set())
    if is_shown and analysis.functions_behind(node.func if isinstance(node, ast.Call) else node):
        own -= {UNKNOWN}  # a helper whose result is shown is taken to change nothing but what it plainly does
    if isinstance(node, _RUNS_ALL_ITS_PARTS | ast.Name | ast.Attribute) and own <= harmless:
        for part in ast.iter_child_nodes(node):
            yield from _remains(part, harmless, analysis, is_shown or analysis.writes(node))
    elif isinstance(node, ast.expr):
        yield node


class _Cutter(ast.NodeTransformer):
    def __init__(self, cuts: Cuts) -> None:
        self._cuts = cuts

    def visit(self, node: ast.AST) -> ast.AST:
        if node not in self._cuts:
            return self.generic_visit(node)
        if not isinstance(node, ast.stmt):
            return ast.copy_location(ast.Constant(None), node)
        # It stays under `if False`, because an assignment also decides which scope a name belongs to.
        for part in self._cuts[node]:
            self.generic_visit(part)
        remains: list[ast.stmt] = [ast.Expr(part) for part in self._cuts[node]]
        return ast.copy_location(ast.If(ast.Constant(False), [node], remains), node)
