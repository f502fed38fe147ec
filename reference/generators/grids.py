"""Formulas that cover whole kinds of input by construction, so that no seed is lucky.

Each function lists small terms, and `packed` adds them up. Every term has variables of its own, so each slope still
tests one term. Shapes, signs and special values are fixed, and the other numbers come from `rng`.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import cycle, product
from typing import Any

from reference.autodiff import BINARY, Expr, flatten
from reference.formula import OPERATORS, Formula, FormulaError, nest
from reference.generators.sketch import variable_names
from reference.legality import evaluate

# In a term, a variable holds its value in place of a name: ("var", 2.5).
Term = Expr
MANY_VARIABLES = 200
_PER_FORMULA = 20  # variables
_BINARY = [op for op in OPERATORS if op in BINARY]
_UNARY = [op for op in OPERATORS if op not in BINARY and op != "pow"]
_SPECIAL = (0.0, 1.0, -1.0)
_EXPONENTS = (0, 1, -1, 2, -2, 3, -3, 4, 0.5, -0.5, 1.5, 1 / 3, 0.0, 1.0, 2.0, -3.0)
_NESTED_EXPONENTS = (2, 3, -1, 0.5)


def packed(terms: Iterable[Term], per_formula: int = _PER_FORMULA) -> list[Formula]:
    """Sums of the terms. Those that leave an operator's domain are dropped."""
    groups: list[list[Term]] = [[]]
    variables = 0
    for term in filter(_is_legal, terms):
        needed = sum(step[0] == "var" for step in flatten(term))
        if variables + needed > per_formula:
            groups.append([])
            variables = 0
        groups[-1].append(term)
        variables += needed
    return [_named(_sum(group)) for group in groups]


def operand_kinds(rng: random.Random) -> list[Formula]:
    """Each operator with each kind of operand on each side, at 0, 1, -1, equal and negative values."""

    def terms() -> Iterator[Term]:
        for op in _BINARY:
            for left, right in product(_KINDS, _KINDS):
                a, b = _ordinary(rng), _ordinary(rng) + 2
                points = [(a, b), (a, a), (-a, b), (a, -b), (-b, -a)]
                points += [point for special in _SPECIAL for point in [(special, b), (a, special)]]
                yield from ((op, left(x), right(y)) for x, y in points)
            yield from ((op, _variable(x), _variable(y)) for x, y in [*product(_SPECIAL, _SPECIAL), (a, -a)])
            for other in (_variable(a), _constant(7), _variable(7)):
                yield from _both_ways(op, _constant(2), _copy(other))
            yield from _both_ways(op, ("mul", _constant(a), _constant(-b)), _variable(b))
        for kind, x in product(_KINDS, (*_SPECIAL, _ordinary(rng), -_ordinary(rng))):
            yield from ((op, kind(x)) for op in _UNARY)
            yield from (("pow", kind(x), k) for k in _EXPONENTS if x or k >= 1)

    return packed(terms())


def operator_pairs(rng: random.Random) -> list[Formula]:
    """Each operator inside each other, also on the signs where rules such as log(ab) = log a + log b are false."""

    def inner_terms(signs: Iterable[tuple[int, int]], left: Any = _variable, right: Any = _variable) -> Iterator[Term]:
        for first, second in signs:
            a, b = first * _ordinary(rng), second * (_ordinary(rng) + 2) / 4
            yield from ((op, left(a), right(b)) for op in _BINARY)
            if second > 0 and left is right:
                yield from ((op, left(a)) for op in _UNARY)
                yield from (("pow", left(a), k) for k in _NESTED_EXPONENTS)

    def with_a_constant(signs: Iterable[tuple[int, int]]) -> list[Term]:
        return [*inner_terms(signs, left=_constant), *inner_terms(signs, right=_constant)]

    def terms() -> Iterator[Term]:
        for outer in [*((op,) for op in _UNARY), *(("pow", k) for k in _NESTED_EXPONENTS)]:
            inner = [*inner_terms([(1, 1), (1, -1), (-1, 1), (-1, -1)]), *with_a_constant([(-1, -1)])]
            yield from ((outer[0], term, *outer[1:]) for term in inner)
        for op in _BINARY:
            for term in inner_terms([(-1, 1), (0, 1)]):
                yield from _both_ways(op, term, _variable(-_ordinary(rng)))
            yield from _both_ways(op, ("log", _variable(_ordinary(rng) + 1)), _variable(_ordinary(rng)))
            for term in with_a_constant([(1, -1)]):
                yield from _both_ways(op, term, _constant(_ordinary(rng)))
            yield from ((op, *twins) for twins in zip(inner_terms([(1, 1)]), inner_terms([(1, 1)]), strict=True))

    return packed(terms())


def same_operands(rng: random.Random) -> list[Formula]:
    """Each operator on one object twice, and on two parts that have an operand in common."""

    def terms() -> Iterator[Term]:
        for op in _BINARY:
            for kind, number in product(_KINDS, (*_SPECIAL, _ordinary(rng), -_ordinary(rng))):
                yield op, (operand := kind(number)), operand
            x, y = _variable(_ordinary(rng)), _variable(-_ordinary(rng) - 2)
            yield from (_copy((op, (inner, x, y), (inner, y, x))) for inner in _BINARY)
            x = _variable(_ordinary(rng) + 0.75)
            parts = [*((unary, x) for unary in _UNARY), *(("pow", x, k) for k in (2, -1, -2, 0.5)), x]
            yield from (_copy((op, part, other)) for part, other in zip(parts, [*parts[1:], parts[0]], strict=True))
            yield from (_copy((op, part, (*part,))) for part in parts[:-1])

    return packed(terms())


def three_leaves(rng: random.Random) -> list[Formula]:
    """Every way to join x, y and one of them again, side by side, so that a key which merges any two of them shows."""

    def all_of_them(a: float, b: float, shares_inner: bool) -> Formula:
        x, y, terms = _variable(a), _variable(b), []
        inners = [(op, *pair) for op in _BINARY for pair in product((x, y), repeat=2)]
        for inner, op, z in product(inners, _BINARY, (x, y)):
            left, right = (inner, inner) if shares_inner else ((*inner,), (*inner,))
            terms += [(op, left, z), (op, z, right)]
        return _named(_weighted(list(filter(_is_legal, terms))))

    a, b = _ordinary(rng), -_ordinary(rng) - 2
    return [all_of_them(a, b, shares_inner=True), all_of_them(b, a, False), all_of_them(0.0, a, False)]


def constants_only(rng: random.Random) -> list[Formula]:
    """With no variable there is no slope, so these ask for the value alone."""
    a, b = _ordinary(rng), _ordinary(rng) + 2
    terms = [*((op, _constant(a), _constant(b)) for op in _BINARY), *((op, _constant(b)) for op in _UNARY)]
    return packed([*terms, ("pow", _constant(b), 1.5)])


def many_variables(rng: random.Random) -> list[Formula]:
    """Every operator meets early names and late ones."""
    variables = [_variable(number / 100) for number in rng.sample(range(50, 300), MANY_VARIABLES)]
    terms: list[Term] = []
    for op in cycle(OPERATORS):
        if len(variables) < 2:
            break
        more = [variables.pop()] if op in BINARY else [2] if op == "pow" else []
        terms.append((op, variables.pop(), *more))
    return packed([*terms, *variables], MANY_VARIABLES)


def _ordinary(rng: random.Random) -> float:
    """Clear of 1, and of every value at which an inner operator gives 0 or changes its sign."""
    return rng.randint(125, 145) / 100


def _constant(number: float) -> Term:
    return ("const", int(number) if number in (0, 1, -1) else number)


def _variable(number: float) -> Term:
    return ("var", number)


def _compound(number: float) -> Term:
    """Halving is exact, so it comes to just that number."""
    return ("mul", _variable(2.0 * number), _constant(0.5))


_KINDS = (_constant, _variable, _compound)


def _both_ways(op: str, a: Term, b: Term) -> list[Term]:
    return [(op, a, b), _copy((op, b, a))]


def _copy(term: Term) -> Term:
    """With new variables, and the same sharing."""
    return nest(flatten(term))[-1]


def _sum(terms: list[Term]) -> Term:
    middle = len(terms) // 2
    return ("add", _sum(terms[:middle]), _sum(terms[middle:])) if middle else terms[0]


def _weighted(terms: list[Term]) -> Term:
    """A sum in which no term can make up for its mirror image."""
    middle = len(terms) // 2
    return (
        ("add", _weighted(terms[:middle]), ("mul", _constant(0.9), _weighted(terms[middle:]))) if middle else terms[0]
    )


def _named(term: Term) -> Formula:
    steps = flatten(term)
    places = [index for index, step in enumerate(steps) if step[0] == "var"]
    names = dict(zip(places, variable_names(len(places)), strict=True))
    values = {name: steps[index][1] for index, name in names.items()}
    return Formula([("var", names[index]) if index in names else step for index, step in enumerate(steps)], values)


def _is_legal(term: Term) -> bool:
    try:
        evaluate(_named(term))
    except FormulaError:
        return False
    return True
