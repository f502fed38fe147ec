"""A scenario as the student would have written it: with their own names, and the case's values."""

import ast
from dataclasses import dataclass

from judge.authoring import Case
from judge.authoring.literals import show
from judge.sandbox.worker.messages import STEPS_FUNCTION

_MOST_LINES = 40


@dataclass(frozen=True)
class Steps:
    prelude: list[ast.stmt]
    function: ast.FunctionDef  # without the parameter for the student's module
    module: str  # the name by which it still reaches the student's code, if it has to


def steps_of(case: Case) -> Steps:
    """Line numbers stay those of the case's source."""
    tree = ast.parse(case.steps)
    *prelude, function = tree.body
    assert isinstance(function, ast.FunctionDef)
    student = (function.args.posonlyargs or function.args.args).pop(0).arg
    taken = {_name_in(node) for node in ast.walk(tree)}

    class Unqualified(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            is_students = isinstance(node.value, ast.Name) and node.value.id == student
            if is_students and isinstance(node.ctx, ast.Load) and node.attr not in taken:
                return ast.copy_location(ast.Name(node.attr, ast.Load()), node)
            return self.generic_visit(node)

    Unqualified().visit(function)
    return Steps(prelude, function, student if student in map(_name_in, ast.walk(function)) else "")


def _name_in(node: ast.AST) -> str:
    return str(
        getattr(node, "id", None)
        or getattr(node, "arg", None)
        or getattr(node, "asname", None)
        or getattr(node, "name", "")
    )


def result_of(steps: Steps) -> ast.expr | None:
    """The expression whose value is judged, if the steps simply end by returning one."""
    last = steps.function.body[-1]
    exits = [node for node in _own_nodes(steps.function) if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom)]
    return last.value if isinstance(last, ast.Return) and exits == [last] else None


def name_for(expression: ast.expr) -> str:
    """Its own text, if that can stand for its value in a sentence."""
    text = ast.unparse(expression)
    return (
        text if isinstance(expression, ast.Name | ast.Attribute | ast.Call | ast.Subscript) and len(text) < 80 else ""
    )


def _own_nodes(function: ast.AST) -> list[ast.AST]:
    nodes = list(ast.iter_child_nodes(function))
    for node in nodes:
        nodes += () if isinstance(node, ast.FunctionDef | ast.Lambda) else ast.iter_child_nodes(node)
    return nodes


def shown(case: Case) -> str:
    steps = steps_of(case)
    result = result_of(steps)
    body = [*steps.function.body[:-1], ast.Expr(result)] if result else steps.function.body
    lines = [*_values(steps.function, case), *_lines(body)]
    if result and not all(map(name_for, getattr(result, "elts", None) or [result])):
        lines[-1] = f"answer = {lines[-1]}"
    helpers = _lines([part for part in steps.prelude if not isinstance(part, ast.Import | ast.ImportFrom)])
    lines = [*helpers, *lines] if len(helpers) + len(lines) <= _MOST_LINES else lines
    return "\n".join([*([f"# {steps.module} is your file"] if steps.module else []), *(line[:700] for line in lines)])


def step_at(case: Case, line: int) -> str:
    """The innermost statement there, or the first line of a block."""
    found = [node for node in ast.walk(steps_of(case).function) if isinstance(node, ast.stmt) and node.lineno == line]
    return ast.unparse(found[-1]).split("\n")[0].removeprefix("return ")[:300] if found else ""


def as_python(case: Case, arguments: str) -> tuple[list[str], str]:
    """Statements that define the steps, and the expression that runs them."""
    steps = steps_of(case)
    module = [f"{steps.module} = __import__('sys').modules[__name__]"] if steps.module else []
    for node in ast.walk(ast.Module([*steps.prelude, steps.function], [])):
        if isinstance(node, ast.Global):  # in a reproducer, all this stands inside a function
            module.insert(0, f"global {', '.join(node.names)}")
    return [*module, *_lines([*steps.prelude, steps.function])], f"{STEPS_FUNCTION}({arguments})"


def _lines(statements: list[ast.stmt]) -> list[str]:
    text = "\n".join(map(_without_brackets, statements))
    return [line for line in text.split("\n") if line]


def _without_brackets(statement: ast.stmt) -> str:
    """Unparsing puts them round every tuple."""
    text = ast.unparse(statement)
    if isinstance(statement, ast.Assign | ast.Expr) and len(getattr(statement.value, "elts", ())) > 1:
        value = ast.unparse(statement.value)
        return text.removesuffix(value) + value[1:-1] if isinstance(statement.value, ast.Tuple) else text
    return text


def _values(function: ast.FunctionDef, case: Case) -> list[str]:
    (args, kwargs), signature = case.turns[0], function.args
    names = [parameter.arg for parameter in [*signature.posonlyargs, *signature.args]]
    defaults = [*zip(reversed(names), reversed(signature.defaults), strict=False)]
    defaults += [
        (a.arg, default) for a, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if default
    ]
    given = {name: show(value) for name, value in [*zip(names, args, strict=False), *kwargs.items()]}
    given |= {signature.vararg.arg: show(args[len(names) :])} if signature.vararg else {}
    given |= {name: ast.unparse(default) for name, default in defaults if name not in given}
    return [f"{name} = {text}" for name, text in given.items()]
