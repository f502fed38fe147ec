"""Simpler formulas for the judge to try. Each is legal, fair, and strictly simpler than the one it came from."""

from collections.abc import Iterator, Mapping, Sequence

from judge.authoring import Case
from reference.autodiff import LEAVES, Step
from reference.formula import Formula, FormulaError, depths, operands, relink, rooted_at, use_counts
from reference.generators.sketch import variable_names
from reference.legality import evaluate

from .cases import fair_case

_CUT_FINELY_UP_TO = 100  # tuples; a larger formula is cut in big pieces, since each try costs a proof


def simpler_cases(case: Case) -> Iterator[Case]:
    formula = Formula.of(*case.args[0])
    try:
        value, _ = evaluate(formula)
    except FormulaError:
        return
    bound = _complexity(formula)
    tried = set()
    for candidate in _candidates(formula, value):
        key = repr(candidate)
        if key not in tried and _complexity(candidate) < bound:
            tried.add(key)
            if simpler := fair_case(candidate):
                yield simpler


def _complexity(formula: Formula) -> tuple[int, ...]:
    """Smaller is simpler. Sharing, constants and odd names stay only if the failure needs them."""
    numbers = [*formula.values.values(), *(step[-1] for step in formula.steps if step[0] in ("const", "pow"))]
    return (
        sum(step[0] not in LEAVES for step in formula.steps),
        sum(uses - 1 for uses in use_counts(formula.steps) if uses),
        sum(step[0] in LEAVES for step in formula.steps) - len(formula.names),
        len(formula.values),
        list(formula.values) != variable_names(len(formula.values)),
        sum(len(repr(number)) + isinstance(number, int) * 3 for number in numbers),
    )


def _candidates(formula: Formula, value: Sequence[float]) -> Iterator[Formula]:
    steps = formula.steps
    root = len(steps) - 1
    inner = [index for index, step in enumerate(steps) if step[0] not in LEAVES]
    small = len(steps) <= _CUT_FINELY_UP_TO
    # A part alone, the smallest first.
    for index in [0, *inner[:-1]] if small else _spread(inner[:-1]):
        yield _edited(formula, {}, root=index)
    # The top few levels alone, with what lay below them turned into variables.
    for levels in (1, 2, 3, 5):
        yield _as_variables(formula, value, _at_distance(steps, levels))
    if not small:
        depth = depths(steps)
        for share in (2, 4, 8, 16):
            low = [i for i in inner if depth[i] <= depth[-1] // share]
            yield _as_variables(formula, value, low, most_names=20)
        for index in operands(steps[root]):
            yield _edited(formula, {}, root=index)
        inner = _spread(inner[::-1])
    for index in reversed(inner):
        yield _as_variables(formula, value, [index])
        for operand in operands(steps[index]):
            yield _bypassed(formula, index, operand)
    if small:
        yield from _tidier(formula, value)


def _tidier(formula: Formula, value: Sequence[float]) -> Iterator[Formula]:
    steps, values = formula.steps, formula.values
    uses = use_counts(steps)
    for index, step in enumerate(steps):
        for position, operand in enumerate(operands(step), start=1):
            if uses[operand] > 1:
                yield _unshared(formula, index, position, value[operand])
        if step[0] in LEAVES:
            yield _as_variables(formula, value, [index], leaves_too=True)
    for name in sorted(values.keys() - set(formula.names)):
        yield Formula(steps, {other: number for other, number in values.items() if other != name})
    order = [*formula.names, *sorted(values.keys() - set(formula.names))]
    plain = dict(zip(order, variable_names(len(order)), strict=True))
    renamed = [("var", plain[step[1]]) if step[0] == "var" else step for step in steps]
    yield Formula(renamed, {plain[name]: values[name] for name in order})
    for digits in (1, 2, 3):
        rounded = {name: float(f"{number:.{digits}g}") for name, number in values.items()}
        # Equal values, or a value of 1, would leave the student unsure which number is which.
        if len(set(rounded.values())) == len(rounded) and 1 not in map(abs, rounded.values()):
            yield Formula(steps, rounded)


def _spread(indices: Sequence[int]) -> list[int]:
    """A few of the first, then ever fewer, and then ever closer to the last."""
    count = len(indices)
    powers = [1 << n for n in range(count.bit_length())]
    return [indices[i] for i in sorted({p - 1 for p in powers} | {count - p for p in powers})]


def _at_distance(steps: Sequence[Step], levels: int) -> set[int]:
    frontier = {len(steps) - 1}
    for _ in range(levels):
        frontier = {operand for index in frontier for operand in operands(steps[index])}
    return frontier


def _fresh_names(values: Mapping[str, float], count: int) -> list[str]:
    return [name for n in range(len(values) + count) if (name := f"v{n}") not in values][:count]


def _as_variables(
    formula: Formula,
    value: Sequence[float],
    indices: set[int] | list[int],
    most_names: int = 0,
    leaves_too: bool = False,
) -> Formula:
    """Each step becomes a new variable that holds its value, or past `most_names`, a constant."""
    chosen = sorted((i for i in indices if leaves_too or formula.steps[i][0] not in LEAVES), reverse=True)
    named = dict(zip(chosen, _fresh_names(formula.values, most_names or len(chosen)), strict=False))
    edits: dict[int, Step] = {i: ("var", named[i]) if i in named else ("const", value[i]) for i in chosen}
    return _edited(formula, edits, {name: value[i] for i, name in named.items()})


def _bypassed(formula: Formula, index: int, operand: int) -> Formula:
    """Whatever used step `index` uses its operand instead."""
    target = [*range(index), operand, *range(index + 1, len(formula.steps))]
    edits = {i: relink(formula.steps[i], target) for i in range(index + 1, len(formula.steps))}
    return _edited(formula, edits, root=target[-1])


def _unshared(formula: Formula, index: int, position: int, number: float) -> Formula:
    """One use of a shared step becomes a new variable."""
    [name] = _fresh_names(formula.values, 1)
    shifted = range(1, len(formula.steps) + 1)
    steps = [("var", name), *(relink(step, shifted) for step in formula.steps)]
    user = steps[index + 1]
    steps[index + 1] = (*user[:position], 0, *user[position + 1 :])
    return _edited(Formula(steps, {**formula.values, name: number}), {})


def _edited(
    formula: Formula,
    edits: Mapping[int, Step],
    more: Mapping[str, float] | None = None,
    root: int | None = None,
) -> Formula:
    """Apply the edits and drop what is no longer used. Names that never occurred stay: they may be the cause."""
    steps = [edits.get(index, step) for index, step in enumerate(formula.steps)]
    kept = Formula(rooted_at(steps, len(steps) - 1 if root is None else root), {})
    dropped = {*formula.names, *(more or ())} - set(kept.names)
    values = {**formula.values, **(more or {})}
    return Formula(kept.steps, {name: number for name, number in values.items() if name not in dropped})
