"""The facts of a failure in plain words: the input, what was expected, and what came back."""

import ast
from typing import Any

from judge.authoring import Case, Failure, Fault, Mismatch, Verdict
from judge.authoring.comparing import Listed, Place, as_array
from judge.authoring.literals import is_short, show
from judge.common.text import one_line
from judge.course.settings import Limits
from judge.feedback import steps
from judge.feedback.hints import is_swapped
from judge.feedback.hooks import Hooks
from judge.grading.faults import what_it_did
from judge.sandbox.worker.packing import is_numpy

_SHOWN_LINES, _SHOWN_WIDTH = 12, 200
_FORMS: dict[type, str] = {
    dict: "a dict", list: "a list", tuple: "a tuple", set: "a set", frozenset: "a set", str: "text", bytes: "bytes",
    bool: "True or False", int: "an int", float: "a float", complex: "a complex number", type(None): "None",
}  # fmt: skip


def facts(failure: Failure, hooks: Hooks, limits: Limits) -> str:
    if failure.outcome.fault is Fault.TOTAL:
        return f"Your file used up the {limits.total_seconds:g} s that it has for all checks together."
    if failure.outcome.fault is Fault.WAITING:
        return f"Your file used up the {limits.waiting_seconds:g} s that it has for all its loading and sleeping."
    before = [(case, i) for case in failure.earlier for i in range(len(case.expected))]
    before += [(failure.case, i) for i in range(failure.index)]
    lines = [f"An earlier call: {describe(*before[-1], hooks)}", "And then:"] if before else []
    return "\n".join([*lines, describe(failure.case, failure.index, hooks), what_went_wrong(failure, hooks, limits)])


def describe(case: Case, index: int, hooks: Hooks) -> str:
    args, kwargs = case.turns[index]
    if case.kind == "scenario":
        return steps.shown(case)
    if case.kind == "stdio":
        return _block("Input", args[0])
    if hooks.describe:
        return hooks.describe(*args, **kwargs)
    return f"{case.function}({', '.join([*map(show, args), *(f'{name}={show(v)}' for name, v in kwargs.items())])})"


def what_went_wrong(failure: Failure, hooks: Hooks, limits: Limits) -> str:
    case, mismatch = failure.case, failure.mismatch
    if not mismatch:
        step = steps.step_at(case, failure.outcome.step) if case.steps else ""
        wanted = f" It should raise {' or '.join(case.judging.raises)}." if case.judging.raises else ""
        return f"{f'At the step `{step}`, your' if step else 'Your'} code {_fault_text(failure, limits)}.{wanted}"
    if case.kind == "stdio" and isinstance(mismatch.expected, str) and isinstance(mismatch.got, str):
        outputs = (
            [] if case.judging.has_checker or case.judging.raises else [_block("Expected output", mismatch.expected)]
        )
        return "\n".join([*outputs, _block("Your output", mismatch.got), mismatch.why])
    if failure.verdict is Verdict.MALFORMED_ANSWER and is_swapped(failure):
        mismatch = Mismatch("shape", (), failure.expected, failure.outcome.answer)
        if not hooks.returns.get(case.function):
            return f"The answer should be {show(mismatch.expected)}, but you returned {show(mismatch.got)}."
    return mismatch.why or _mismatch_text(mismatch, failure, hooks)


def _block(title: str, text: str) -> str:
    lines = text.rstrip("\n").split("\n", _SHOWN_LINES) if text.strip() else ["(nothing)"]
    more = [f"(and {lines.pop().count(chr(10)) + 1:,} more lines)"] if len(lines) > _SHOWN_LINES else []
    return "\n    ".join([f"{title}:", *(one_line(line, _SHOWN_WIDTH) for line in lines), *more])


def _fault_text(failure: Failure, limits: Limits) -> str:
    if failure.outcome.fault is Fault.EXIT and failure.case.kind == "stdio":
        return f"ended the program with {failure.outcome.text}, where only the status 0 means success"
    seconds, count = limits.seconds_for(failure.case.size, failure.case.seconds), len(failure.args)
    named = "".join(f" and {name}=" for name in failure.kwargs)
    return {
        Fault.TIME: f"was still running at the limit of {seconds:.2g} s of CPU time",
        Fault.RECURSION: "ran out of stack frames (RecursionError)",
        Fault.MEMORY: f"needed more than the limit of {limits.memory_mb} MB of memory",
        Fault.SIGNATURE: f"cannot be called with {count} argument(s){named}: {failure.outcome.text}",
    }.get(failure.outcome.fault, what_it_did(failure.outcome))


def name_of(place: Place, failure: Failure, hooks: Hooks) -> str:
    """A part of the answer, as the student knows it."""
    if failure.case.steps and (result := steps.result_of(steps.steps_of(failure.case))):
        whole = place
        while (
            place
            and isinstance(result, ast.Tuple | ast.List)
            and not any(isinstance(e, ast.Starred) for e in result.elts)
        ):
            result, place = result.elts[place[0]], place[1:]
        start, place = (name, place) if (name := steps.name_for(result)) else ("", whole)
    elif place and failure.case.kind == "call" and (names := hooks.returns.get(failure.case.function)):
        start, place = names[place[0]], place[1:]
    else:
        start = ""
    return (start or ("answer" if place else "The answer")) + "".join(f"[{show(key)}]" for key in place)


def _mismatch_text(mismatch: Mismatch, failure: Failure, hooks: Hooks) -> str:
    expected, got, part = mismatch.expected, mismatch.got, name_of(mismatch.place, failure, hooks)
    but = "but is" if failure.case.steps else "but you returned"
    if mismatch.kind == "keys":
        missing, extra = [key for key in expected if key not in got], [key for key in got if key not in expected]
        faults = [f"has no entry for {listed(missing)}"] * bool(missing)
        return f"{part} {' and '.join(faults + [f'should not have an entry for {listed(extra)}'] * bool(extra))}."
    if mismatch.kind == "type":
        return f"{part} should be {_type_of(expected)}, {but} {_type_of(got)}{f': {show(got)}' * is_short(got)}."
    if mismatch.kind == "value":
        wanted, found = (
            (_rounded(expected), _rounded(got)) if _rounded(expected) != _rounded(got) else map(show, (expected, got))
        )
        return f"{part} should be {wanted}, {but} {found}."
    if (
        is_numpy(expected)
        and (array := as_array(got)) is not None
        and array.shape != expected.shape
        and not isinstance(got, str)
    ):
        return f"{part} should have shape {expected.shape}, but has shape {array.shape}."
    names = hooks.returns.get(failure.case.function) if failure.case.kind == "call" else None
    wanted = f"({', '.join(names)})" if names and not mismatch.place else _form(expected)
    got = tuple(got) if isinstance(got, list) and isinstance(expected, tuple) else got
    if is_numpy(expected) and is_numpy(got):
        return f"{part} should be {_type_of(expected)}, {but} {_type_of(got)}."
    kind = "the text " if isinstance(got, str) else "the complex number " * isinstance(got, complex)
    return f"{part} should be {wanted}, {but} {kind}{_rounded(got)}."


def _rounded(thing: Any) -> str:
    return repr(float(f"{thing:.9g}")) if isinstance(thing, float) else show(thing)


def _form(expected: Any) -> str:
    if isinstance(expected, tuple):
        return f"a tuple of {len(expected)}"
    if is_numpy(expected) and expected.ndim:
        return f"an array of shape {expected.shape}"
    return _FORMS[type(expected)] if isinstance(expected, dict | list | bool) else "a number"


def _type_of(thing: Any) -> str:
    if is_numpy(thing):
        return f"an array of {thing.dtype}" if thing.ndim else f"a numpy {thing.dtype}"
    if isinstance(thing, Listed):
        return "an array" if thing.kind == "ndarray" else f"a {thing.kind}"
    return "a bool" if isinstance(thing, bool) else _FORMS.get(type(thing), "something else")


def listed(keys: list[Any]) -> str:
    return ", ".join(map(show, keys[:4])) + (f" and {len(keys) - 4} more" if len(keys) > 4 else "")
