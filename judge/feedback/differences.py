"""How much of a wrong answer is wrong. The message itself names only the first part that differs."""

import operator
from itertools import takewhile
from typing import Any

from judge.authoring import Failure
from judge.authoring.comparing import Place, as_array, wrong_elements
from judge.authoring.literals import is_short, show
from judge.common.text import plural
from judge.feedback.hooks import Hooks
from judge.feedback.messages import listed, name_of
from judge.feedback.patterns import at, collection_around
from judge.sandbox.worker.packing import is_numpy

_SHOWN_IN_FULL = 200  # characters
_CONTEXT = 20  # characters
_PLAIN_TO_SEE = 60


def differences(failure: Failure, hooks: Hooks) -> str:
    mismatch = failure.mismatch
    if not mismatch or mismatch.kind != "value" or mismatch.why:
        return ""
    place = collection_around(failure.expected, mismatch.place)
    expected, got = at(failure.expected, place), at(failure.outcome.answer, place)
    sentences = [_in_itself(mismatch.expected, mismatch.got, failure, mismatch.place, hooks)]
    wrong, total = _count(expected, got, failure) if place != mismatch.place else (1, 1)
    if total > 1:
        counted = f"{wrong:,} of {total:,} elements"
        sentences.append(
            f"That is the first difference: {counted} differ." if wrong > 1 else f"Only {counted} differs."
        )
        if all(is_short(whole) and len(show(whole)) <= _SHOWN_IN_FULL for whole in (expected, got)):
            name = name_of(place, failure, hooks).replace("The answer", "it")
            sentences.append(f"In full, {name} should be {show(expected)}, and yours is {show(got)}.")
    return " ".join(filter(None, sentences))


def _count(expected: Any, got: Any, failure: Failure) -> tuple[int, int]:
    """How many elements differ, and how many there are."""
    if is_numpy(expected):
        return int(wrong_elements(expected, as_array(got), failure.case.judging.tolerance).sum()), expected.size
    keys = expected if isinstance(expected, dict) else range(len(expected))
    return sum(bool(failure.case.difference(expected[key], got[key])) for key in keys), len(expected)


def _in_itself(expected: Any, got: Any, failure: Failure, place: Place, hooks: Hooks) -> str:
    """For two lists of different lengths, two sets or two texts, which differ as wholes."""
    if isinstance(expected, list) and isinstance(got, list | tuple):
        lengths = f"It should have {plural(len(expected), 'item')}, and has {len(got):,}."
        pairs = enumerate(zip(expected, got, strict=False))
        first = next((index for index, pair in pairs if failure.case.difference(*pair)), None)
        if first is None or len(show(expected)) < _PLAIN_TO_SEE:
            return lengths
        name = name_of((*place, first), failure, hooks)
        return (
            f"{lengths} The first to differ is {name}, which should be {show(expected[first])}, not {show(got[first])}."
        )
    if len(show(expected)) < _PLAIN_TO_SEE:
        return ""
    if isinstance(expected, set | frozenset) and isinstance(got, frozenset):
        parts = {"Missing": expected - got, "Not wanted": got - expected}
        return " ".join(f"{label}: {listed(sorted(items, key=show))}." for label, items in parts.items() if items)
    if isinstance(expected, str | bytes) and type(got) is type(expected):
        same = sum(1 for _ in takewhile(bool, map(operator.eq, expected, got)))
        wanted, found = (text[same : same + _CONTEXT] for text in (expected, got))
        return f"They first differ at index {same:,}, where {wanted!r} should come, and yours has {found!r}."
    return ""
