"""Ask a case's own checker about an answer.

A checker that breaks withholds the grade, unless the answer has not even the form of the solution's.
"""

import cmath
import copy
from typing import Any

from judge.authoring import Case, Mismatch
from judge.authoring.comparing import as_array
from judge.authoring.literals import show
from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.sandbox.worker.packing import is_numpy

_LARGEST = 1e150  # whose square is still a float


def checked(case: Case, answer: Any) -> Mismatch | None:
    if not case.code.checker:
        raise JudgeError("this suite has cases with check=..., so it cannot be used without its problem")
    example, said = case.expected[0], f"You {'printed' if case.kind == 'stdio' else 'returned'} {show(answer)}"
    given = answer if case.judging.strict else _in_the_containers_of(example, answer)
    try:
        verdict = case.code.checker(case.args[0], copy.deepcopy(given))
    except AssertionError as error:
        verdict = str(error) or False
    except Exception as error:
        if not case.packed_answers or _is_alike(example, given):
            error.add_note(f"The checker was given the arguments {show(case.args[0])} and the answer {show(answer)}.")
            raise
        return Mismatch("shape", (), example, answer, f"{said}, but the answer should be {_form(example)}.")
    verdict = verdict.item() if is_numpy(verdict) and not verdict.ndim else verdict
    if verdict is None or verdict is True or verdict == "":
        return None
    if verdict is not False and not isinstance(verdict, str):
        raise JudgeError(f"{case.code.place}: check must return None, True, False or a reason, not {show(verdict)}")
    reason = f": {one_line(' '.join(verdict.split()), 500).removesuffix('.')}" if verdict else ", which is not right"
    return Mismatch("value", (), None, answer, f"{said}{reason}.")


def _in_the_containers_of(example: Any, answer: Any) -> Any:
    """Any sequence will do for another, so the checker gets the kinds that it was written for."""
    if isinstance(example, dict) and isinstance(answer, dict):
        return {key: _in_the_containers_of(example.get(key), item) for key, item in answer.items()}
    is_array = is_numpy(answer) and answer.ndim
    if not (is_array or isinstance(answer, list | tuple)):
        return answer
    if is_numpy(example):
        return answer if (array := as_array(answer)) is None else array
    if not isinstance(example, list | tuple):
        return answer
    items = answer.tolist() if is_array else answer
    is_fixed = isinstance(example, tuple) and len(example) == len(items)
    samples = example if is_fixed else [example[0] if example else None] * len(items)
    return type(example)(map(_in_the_containers_of, samples, items))


def _is_alike(example: Any, answer: Any) -> bool:
    """Whether it is built of the same kinds of thing."""
    if is_numpy(example) or is_numpy(answer):
        is_same_shape = getattr(example, "shape", ()) == getattr(answer, "shape", ())
        return is_same_shape and _is_alike(
            *(thing.tolist() if is_numpy(thing) else thing for thing in (example, answer))
        )
    if isinstance(example, float | complex):
        return isinstance(answer, int | float | complex) and (_is_tame(answer) or not _is_tame(example))
    if isinstance(example, int):
        return isinstance(answer, int)
    if isinstance(example, str):  # as text is read, by its words
        return isinstance(answer, str) and _kinds_of_word(answer) == _kinds_of_word(example)
    if isinstance(example, dict):
        has_its_keys = isinstance(answer, dict) and answer.keys() == example.keys()
        return has_its_keys and all(_is_alike(example[key], answer[key]) for key in example)
    if isinstance(example, tuple):
        return isinstance(answer, tuple) and len(answer) == len(example) and all(map(_is_alike, example, answer))
    if isinstance(example, list | set | frozenset):
        samples = list({type(item): item for item in example}.values())
        is_same_kind = isinstance(answer, list if isinstance(example, list) else frozenset) and bool(answer) == bool(
            example
        )
        return is_same_kind and all(any(_is_alike(sample, item) for sample in samples) for item in answer)
    return type(answer) is type(example)


def _is_tame(number: complex) -> bool:
    return abs(number.real) < _LARGEST and abs(number.imag) < _LARGEST and cmath.isfinite(number)


def _kinds_of_word(text: str) -> set[bool]:
    return {word.lstrip("-").isdigit() for word in text.split()}


def _form(example: Any) -> str:
    """Without giving away its values."""
    if is_numpy(example):
        return f"an array of shape {example.shape}, of finite {example.dtype} numbers"
    if isinstance(example, tuple):
        return f"a tuple ({', '.join(map(_form, example[:5]))}{', ...' * (len(example) > 5)})"
    if isinstance(example, list | set | frozenset) and example:
        kind = "list" if isinstance(example, list) else "set"
        return f"a {kind} that is not empty, with each item {_form(next(iter(example)))}"
    forms = {bool: "True or False", int: "an int", float: "a finite number", str: "text in the form that is asked for"}
    return forms.get(type(example), "of the form that is asked for")
