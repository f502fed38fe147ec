"""Ways of being wrong that need no knowledge of the problem: printed, transposed, out of order, off by a factor.

Each is claimed only if the submission's answers bear it out.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from judge.authoring import Case, Diagnosis, Failure, Lab, Tolerance, compare
from judge.authoring.comparing import Place
from judge.authoring.values import is_within
from judge.sandbox.worker.packing import is_numpy

_OTHER_CASES = 20
_ROUGHLY = Tolerance(1e-5, 1e-9)
_MOST_ITEMS = 100_000
_WORD = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?|\w+")


def recognised(failure: Failure, general: Diagnosis, cases: Sequence[Case], lab: Lab) -> Diagnosis:
    """The `general` diagnosis, with a better title and a hint if a pattern fits. `cases` are those of the check."""
    case, mismatch, answer = failure.case, failure.mismatch, failure.outcome.answer
    if not mismatch or case.judging.raises or not is_within([failure.expected, answer], _MOST_ITEMS):
        return general
    if answer is None and _is_printed(failure, lab):
        hint = "The right answer was printed, and the function returned None. Use return in place of print."
        return replace(general, title="The answer is printed, not returned", hint=hint)
    if case.judging.has_checker or mismatch.kind in ("keys", "type"):
        return general
    place = collection_around(failure.expected, mismatch.place)
    expected, got = (_as_lists(at(whole, place), case) for whole in (failure.expected, answer))
    if (
        _is_table(expected)
        and _is_table(got)
        and compare(expected, got, tolerance=_ROUGHLY)
        and not compare(expected, _transposed(got), tolerance=_ROUGHLY)
    ):
        hint = "Your rows are the columns of the right answer: it is transposed."
        return replace(general, title="The answer is transposed", hint=hint)
    if isinstance(expected, list) and isinstance(got, list) and sorted(map(_key, expected)) == sorted(map(_key, got)):
        hint = "You have exactly the right items. Read again in what order they are asked for."
        return (
            replace(general, title="The right items, in the wrong order", hint=hint)
            if mismatch.kind == "value"
            else general
        )
    return _scaled(failure, place, general, cases, lab) if mismatch.kind == "value" else general


def collection_around(expected: Any, place: Place) -> Place:
    """The outermost list, array or dict of single values on the way to a place. A tuple only bundles them."""
    for depth, key in enumerate(place):
        is_flat = isinstance(expected, dict) and all(isinstance(item, int | float | str) for item in expected.values())
        if is_flat or not isinstance(expected, tuple | dict):
            return place[:depth]
        expected = expected[key]
    return place


def at(thing: Any, place: Place) -> Any:
    for key in place:
        thing = thing[key]
    return thing


def _is_printed(failure: Failure, lab: Lab) -> bool:
    """Whether its words and numbers come in what the call prints, in their order."""
    wanted = _WORD.findall(str(_as_lists(failure.expected, failure.case)))
    printed = iter(_WORD.findall(lab.observe(failure.case.only(failure.index), listen=True).printed))
    return bool(wanted) and all(any(_is_same_word(word, other) for other in printed) for word in wanted)


def _is_same_word(wanted: str, printed: str) -> bool:
    try:
        return math.isclose(float(wanted), float(printed), rel_tol=1e-6, abs_tol=1e-8)
    except ValueError:
        return wanted == printed


def _as_lists(thing: Any, case: Case) -> Any:
    """Arrays and tuples as lists, and a program's output as its words."""
    if case.kind == "stdio" and isinstance(thing, str):
        return [float(word) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", word) else word for word in thing.split()]
    if is_numpy(thing):
        return thing.tolist()
    return [_as_lists(item, case) for item in thing] if isinstance(thing, tuple | list) else thing


def _is_table(thing: Any) -> bool:
    is_rows = isinstance(thing, list) and bool(thing) and all(isinstance(row, list) for row in thing)
    return is_rows and len(set(map(len, thing))) == 1


def _transposed(table: list[list[Any]]) -> list[list[Any]]:
    return [list(column) for column in zip(*table, strict=True)]


def _key(item: Any) -> str:
    if isinstance(item, list):
        return f"[{','.join(map(_key, item))}]"
    if isinstance(item, set | frozenset | dict):
        parts = [[*pair] for pair in item.items()] if isinstance(item, dict) else item
        return f"{{{','.join(sorted(map(_key, parts)))}}}"
    if isinstance(item, int | float):
        return hex(int(item)) if isinstance(item, int) or item.is_integer() else f"{item:.9g}"
    return repr(item)


def _scaled(failure: Failure, place: Place, general: Diagnosis, cases: Sequence[Case], lab: Lab) -> Diagnosis:
    """One number is always some factor away from another, so the other cases of the check are asked too."""
    case = failure.case
    pairs = _number_pairs(failure.expected, failure.outcome.answer, place, case)
    if not pairs or (factor := _factor(pairs)) is None or math.isclose(factor, 1, rel_tol=1e-3):
        return general
    others = [other for other in cases if (other.function, other.steps) == (case.function, case.steps)]
    samples = [pairs]
    for other in others[:: max(1, len(others) // _OTHER_CASES)]:
        if not other.judging.raises and not other.judging.has_checker:
            samples.append(_number_pairs(other.expected[0], lab.observe(other).answer, place, other))
    together = [pair for sample in samples for pair in sample]
    if _factor(together) is not None and math.isclose(factor, -1, rel_tol=1e-4):
        hint = "Your numbers have the right size and the wrong sign. Is a subtraction the wrong way round?"
        return replace(general, title="The answer has the wrong sign", hint=hint)
    if _factor(together) is not None and _variety(together) > 1:
        hint = f"Your numbers are all {factor:.6g} times the right ones."
        return replace(general, title="The answer is off by a constant factor", hint=hint)
    telling = [sample for sample in samples if _variety(sample)]
    if all(_factor(sample) is not None for sample in telling) and any(
        _variety(sample) > 2 and not math.isclose(_factor(sample) or 1, 1, rel_tol=1e-3) for sample in telling
    ):
        hint = f"Here your numbers are {factor:.6g} times the right ones. On other input the factor is another."
        return replace(general, title="The answer is off by a factor", hint=hint)
    return general


def _number_pairs(expected: Any, got: Any, place: Place, case: Case) -> list[tuple[float, float]]:
    """Each right number with the submission's. Empty unless the two are all numbers, in the same form."""
    try:
        waiting = [(_as_lists(at(expected, place), case), _as_lists(at(got, place), case))]
        for want, have in waiting:
            if isinstance(want, list):
                waiting += zip(want, have, strict=True)
            elif isinstance(want, dict):
                waiting += [(want[key], have[key]) for key in want]
        leaves = [pair for pair in waiting if not isinstance(pair[0], list | dict)]
        is_numbers = all(type(leaf) in (int, float) and math.isfinite(leaf) for pair in leaves for leaf in pair)
        return [(float(want), float(have)) for want, have in leaves] if is_numbers else []
    except (LookupError, TypeError, ValueError, OverflowError):
        return []


def _factor(pairs: Sequence[tuple[float, float]]) -> float | None:
    want, have = max(pairs, key=lambda pair: abs(pair[0]))
    factor = have / want if want and have else None
    fits = factor and all(math.isclose(h, factor * w, rel_tol=1e-4, abs_tol=1e-9 * abs(factor)) for w, h in pairs)
    return factor if fits else None


def _variety(pairs: Sequence[tuple[float, float]]) -> int:
    """How many different sizes the right numbers have, other than 0."""
    return len({f"{abs(want):.4g}" for want, _ in pairs if abs(want) > 1e-6})
