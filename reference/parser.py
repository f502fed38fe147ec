"""Read ordinary notation, such as `s = x*y; sin(s) + s^2`. The text is parsed, never run."""

import difflib
import math
import re
from collections.abc import Container, Mapping
from typing import NoReturn

from reference.autodiff import Step
from reference.formula import Formula, FormulaError, rooted_at
from reference.legality import evaluate

_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[^\W\d²³][^\W²³]*|\*\*|\S")
_SPELLINGS = {"**": "^", "·": "*", "×": "*", "⋅": "*", "−": "-", "–": "-", "÷": "/"}
_INFIX = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_FUNCTIONS = {"exp": "exp", "log": "log", "ln": "log", "sin": "sin", "cos": "cos", "sigmoid": "sigmoid"}
_CONSTANTS = {"e": math.e, "pi": math.pi, "π": math.pi}
_MAX_NESTING = 100


def parse(text: str, *, merge_equal: bool = False, variables: Container[str] = ()) -> list[Step]:
    """The steps of a formula. Variables and named parts are shared; with `merge_equal`, equal parts too.

    `e` and `pi` are the constants, unless they are among the `variables`.
    """
    return _Parser(text, merge_equal, variables).program()


class MissingValues(FormulaError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(f"no value for {', '.join(names)}")
        self.names = names


def formula(text: str, /, **values: float) -> Formula:
    return at_point(parse(text, variables=values), values)


def at_point(steps: list[Step], values: Mapping[str, float]) -> Formula:
    result = Formula(steps, dict(values))
    if missing := [name for name in result.names if name not in values]:
        raise MissingValues(missing)
    return result


class _Parser:
    """Recursive descent. Each method reads one level of precedence and returns the place of its step."""

    def __init__(self, text: str, merge_equal: bool, variables: Container[str]) -> None:
        self.constants = {name: x for name, x in _CONSTANTS.items() if name not in variables}
        self.text = re.sub(r"\s", " ", text)
        self.tokens = [(_SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(self.text)]
        self.tokens += [("", len(self.text))] * 2
        self.position = 0
        self.nesting = 0
        self.merge_equal = merge_equal
        self.steps: list[Step] = []
        self.known: dict[Step, int] = {}
        self.named: dict[str, int] = {}

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead][0]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1][0]

    def fail(self, reason: str, position: int | None = None) -> NoReturn:
        column = self.tokens[self.position if position is None else position][1]
        start = max(0, column - 60)
        raise FormulaError(f"{reason}\n  {self.text[start : column + 15]}\n  {' ' * (column - start)}^")

    def add(self, *step: object) -> int:
        if step not in self.known or not (self.merge_equal or step[0] == "var"):
            self.known[step] = len(self.steps)
            self.steps.append(step)
        return self.known[step]

    def program(self) -> list[Step]:
        while True:
            name = ""
            if self.peek().isidentifier() and self.peek(1) == "=":
                name = self.take()
                self.take()
            root = self.named[name] = self.sum()
            if self.peek():
                self.expect(";", "an operator")
            if not self.peek():
                return rooted_at(self.steps, root)

    def expect(self, token: str, wanted: str) -> None:
        found = self.peek()
        if found != token:
            advice = "; write * to multiply" if token != "(" and (found[:1].isalnum() or found == "(") else ""
            self.fail(f"expected {wanted}, but found {repr(found) if found else 'the end'}{advice}")
        self.take()

    def sum(self) -> int:
        left = self.product()
        while self.peek() in ("+", "-"):
            left = self.add(_INFIX[self.take()], left, self.product())
        return left

    def product(self) -> int:
        left = self.signed()
        while self.peek() in ("*", "/"):
            left = self.add(_INFIX[self.take()], left, self.signed())
        return left

    def signed(self) -> int:
        self.nesting += 1
        if self.nesting > _MAX_NESTING:
            self.fail(f"the formula nests more than {_MAX_NESTING} deep; name its parts, as in s = x*y; s + s")
        sign = self.take() if self.peek() in ("+", "-") else ""
        result = self.signed() if sign else self.power()
        self.nesting -= 1
        if sign != "-":
            return result
        if self.steps[result][0] == "const":
            return self.add("const", -self.steps[result][1])
        return self.add("mul", self.add("const", -1), result)

    def power(self) -> int:
        base = self.atom()
        if self.peek() in ("²", "³"):
            return self.add("pow", base, 2 if self.take() == "²" else 3)
        if self.peek() != "^":
            return base
        self.take()
        start = self.position
        exponent = self.signed()
        fixed = Formula(rooted_at(self.steps, exponent), {})
        if not fixed.names:
            k = fixed.steps[0][1] if len(fixed.steps) == 1 else evaluate(fixed)[0][-1]
            return self.add("pow", base, k)
        if self.steps[base] == ("const", math.e):
            return self.add("exp", exponent)
        return self.fail("an exponent must be a plain number; write a^b as exp(b*log(a))", start)

    def atom(self) -> int:
        token = self.peek()
        if token == "(":
            return self.bracketed()
        if re.match(r"\.?[0-9]", token):
            if not math.isfinite(float(token)):
                self.fail("this number is too large")
            return self.add("const", int(self.take()) if token.isdigit() else float(self.take()))
        if not token.isidentifier():
            self.fail(f"expected a number, a name or '(', but found {repr(token) if token else 'the end'}")
        self.take()
        if token.lower() == "sqrt":
            return self.add("pow", self.bracketed(), 0.5)
        if token.lower() in _FUNCTIONS:
            return self.add(_FUNCTIONS[token.lower()], self.bracketed())
        if self.peek() == "(":
            close = difflib.get_close_matches(token, [*_FUNCTIONS, "sqrt"], 1)
            advice = f"did you mean {close[0]}?" if close else "to multiply, write *"
            known = ", ".join([*_FUNCTIONS, "sqrt"])
            self.fail(f"unknown function {token!r} (there are {known}); {advice}", self.position - 1)
        if token in self.named:
            return self.named[token]
        return self.add("const", self.constants[token]) if token in self.constants else self.add("var", token)

    def bracketed(self) -> int:
        self.expect("(", "'('")
        inside = self.sum()
        self.expect(")", "')'")
        return inside
