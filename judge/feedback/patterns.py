"""Ways of being wrong that need no knowledge of the problem: printed, transposed, out of order, off by a factor.

Each is claimed only if the submission's answers bear it out.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from judge.authoring import Case, Diagnosis, Failure, Lab, Tolerance, compare
from judge.authoring.comparing import Place
from judge.authoring.literals import as_literal
from judge.authoring.values import is_within
from judge.sandbox.worker.packing import is_numpy

_OTHER_CASES = 20
_ROUGHLY = Tolerance(1e-5, 1e-9)
_MOST_ITEMS = 100_000
_WORD = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?|\w+")


Sample = tuple[Any, Any]  # the same part of a right answer and of the submission's


def recognised(failure: Failure, general: Diagnosis, cases: Sequence[Case], lab: Lab) -> Diagnosis:
    """The `general` diagnosis, with a better title and a hint if a pattern fits. `cases` are those of the check."""
    case, mismatch, answer = failure.case.only(failure.index), failure.mismatch, failure.outcome.answer
    if not mismatch or case.judging.raises or not is_within([failure.expected, answer], _MOST_ITEMS):
        return general
    # A shrunk case is so simple that much fits it by chance. So others of its kind must bear a pattern out too.
    alike = [
        other
        for other in cases
        if (other.function, other.steps, other.judging) == (case.function, case.steps, case.judging)
    ]
    others = [other for other in alike[:: max(1, len(alike) // _OTHER_CASES)] if is_within(other.expected, _MOST_ITEMS)]
    if answer is None:
        if all(
            _is_printed(each, lab)
            for each in [case, *others]
            if each is case or each.expected[0] is not None and _words(each.expected[0], each)
        ):
            hint = "The right answer was printed, and the function returned None. Use return in place of print."
            return replace(general, title="The answer is printed, not returned", hint=hint)
        return general
    if case.judging.has_checker or mismatch.kind in ("keys", "type"):
        return general
    place = collection_around(failure.expected, mismatch.place)

    def samples() -> Iterator[Sample]:
        """One at a time, since the first usually rules a pattern out."""
        yield _sample(case, answer, place)
        yield from (_sample(other, lab.observe(other).answer, place) for other in others)

    if mismatch.kind == "value" and (scaled := _scaled(samples())):
        return replace(general, title=scaled[0], hint=scaled[1])
    if _is_table(_sample(case, answer, place)[0]) and all(_is_transposed(*sample) for sample in samples()):
        hint = "Your rows are the columns of the right answer: it is transposed."
        return replace(general, title="The answer is transposed", hint=hint)
    if mismatch.kind == "value" and all(_has_the_same_items(*sample) for sample in samples()):
        hint = "You have exactly the right items. Read again in what order they are asked for."
        return replace(general, title="The right items, in the wrong order", hint=hint)
    return general


def _sample(case: Case, answer: Any, place: Place) -> Sample:
    try:
        return _as_lists(at(case.expected[0], place), case), _as_lists(at(answer, place), case)
    except (LookupError, TypeError):
        return None, None


def _is_transposed(want: Any, have: Any) -> bool:
    if want == []:  # no table, so it tells nothing
        return bool(have == [])
    return _is_table(want) and _is_table(have) and not compare(want, _transposed(have), tolerance=_ROUGHLY)


def _has_the_same_items(want: Any, have: Any) -> bool:
    return isinstance(want, list) and isinstance(have, list) and sorted(map(_key, want)) == sorted(map(_key, have))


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


def _is_printed(case: Case, lab: Lab) -> bool:
    """Whether it is all that the call prints, or all of the last line but a label."""
    wanted, printed = _words(case.expected[0], case), lab.observe(case, listen=True).printed.strip()
    last = printed.rpartition("\n")[2]
    numbers = [word for word in _WORD.findall(last) if word[-1].isdigit()] if wanted and wanted[0][-1].isdigit() else []
    readings = [
        _WORD.findall(printed),
        _WORD.findall(last),
        _WORD.findall(re.split("[:=]", last, maxsplit=1)[-1]),
        numbers,
    ]
    return bool(wanted) and any(
        len(words) == len(wanted) and all(map(_is_same_word, wanted, words)) for words in readings
    )


def _words(answer: Any, case: Case) -> list[str]:
    return _WORD.findall(answer if isinstance(answer, str) else as_literal(_as_lists(answer, case)))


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
    if isinstance(item, list | tuple):
        return f"[{','.join(map(_key, item))}]"
    if isinstance(item, set | frozenset | dict):
        parts = [[*pair] for pair in item.items()] if isinstance(item, dict) else item
        return f"{{{','.join(sorted(map(_key, parts)))}}}"
    if isinstance(item, int | float):
        return hex(int(item)) if isinstance(item, int) or item.is_integer() else f"{item:.9g}"
    return as_literal(item)


def _scaled(samples: Iterable[Sample]) -> tuple[str, str] | None:
    """A title and a hint. One number is always some factor away from another, so it takes several to tell."""
    factors, together, is_telling = [], [], False
    for want, have in samples:
        pairs = _number_pairs(want, have)
        if pairs is None or (_variety(pairs) and _factor(pairs) is None):
            return None
        factors.append(_factor(pairs) or 1.0 if _variety(pairs) else 1.0)
        if math.isclose(factors[0], 1, rel_tol=1e-3):
            return None
        together += pairs
        is_telling |= _variety(pairs) > 2 and not math.isclose(factors[-1], 1, rel_tol=1e-3)
    times = f"{factors[0]:.6g} times the right ones"
    if _factor(together) and math.isclose(factors[0], -1, rel_tol=1e-4):
        return (
            "The answer has the wrong sign",
            "Your numbers have the right size and the wrong sign. Is a subtraction the wrong way round?",
        )
    if _factor(together) and _variety(together) > 1:
        return "The answer is off by a constant factor", f"Your numbers are all {times}."
    hint = f"Here your numbers are {times}. That is not so for every input."
    return ("The answer is off by a factor", hint) if is_telling else None


def _number_pairs(expected: Any, got: Any) -> list[tuple[float, float]] | None:
    """Each right number with the submission's. None unless the two are all numbers, in the same form."""
    try:
        waiting = [(expected, got)]
        for want, have in waiting:
            if isinstance(want, list):
                waiting += zip(want, have, strict=True)
            elif isinstance(want, dict):
                waiting += [(want[key], have[key]) for key in want]
        leaves = [pair for pair in waiting if not isinstance(pair[0], list | dict)]
        is_numbers = all(type(leaf) in (int, float) and math.isfinite(leaf) for pair in leaves for leaf in pair)
        return [(float(want), float(have)) for want, have in leaves] if is_numbers else None
    except (LookupError, TypeError, ValueError, OverflowError):
        return None


def _factor(pairs: Sequence[tuple[float, float]]) -> float | None:
    want, have = max(pairs, key=lambda pair: abs(pair[0]))
    factor = have / want if want and have else None
    fits = factor and all(math.isclose(h, factor * w, rel_tol=1e-4, abs_tol=1e-9 * abs(factor)) for w, h in pairs)
    return factor if fits else None


def _variety(pairs: Sequence[tuple[float, float]]) -> int:
    """How many different sizes the right numbers have, other than 0."""
    return len({f"{abs(want):.4g}" for want, _ in pairs if abs(want) > 1e-6})
