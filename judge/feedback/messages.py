"""The facts of a failure in plain words: the input, what was expected, and what came back."""

from collections.abc import Sequence
from typing import Any

from judge.authoring import Case, Failure, Fault, Mismatch, Verdict
from judge.course.settings import Limits
from judge.feedback.hints import is_swapped
from judge.feedback.hooks import Hooks
from judge.feedback.literals import show
from judge.grading.faults import what_it_did


def facts(failure: Failure, hooks: Hooks, limits: Limits) -> str:
    if failure.outcome.fault is Fault.TOTAL:
        return f"Your file used up the {limits.total_seconds:g} s that it has for all checks together."
    if failure.outcome.fault is Fault.WAITING:
        return f"Your file used up the {limits.waiting_seconds:g} s that it has for all its loading and sleeping."
    before = [(case, i) for case in failure.earlier for i in range(len(case.expected))]
    before += [(failure.case, i) for i in range(failure.index)]
    lines = [f"An earlier call: {_describe(*before[-1], hooks)}", "And then:"] if before else []
    lines.append(_describe(failure.case, failure.index, hooks))
    names = hooks.returns.get(failure.case.function, ())
    if not failure.mismatch:
        lines.append(f"Your code {_fault_text(failure, limits)}.")
    elif failure.verdict is Verdict.MALFORMED_ANSWER and is_swapped(failure):
        lines.append(_mismatch_text(Mismatch("shape", (), failure.expected, failure.outcome.answer), names))
    else:
        lines.append(_mismatch_text(failure.mismatch, names))
    return "\n".join(lines)


def _describe(case: Case, index: int, hooks: Hooks) -> str:
    args = case.args[index]
    return hooks.describe(*args) if hooks.describe else f"{case.function}({', '.join(map(show, args))})"


def _fault_text(failure: Failure, limits: Limits) -> str:
    return {
        Fault.TIME: f"was still running at the limit of {limits.seconds_for(failure.case.size):.2g} s of CPU time",
        Fault.RECURSION: "ran out of stack frames (RecursionError)",
        Fault.MEMORY: f"needed more than the limit of {limits.memory_mb} MB of memory",
        Fault.SIGNATURE: f"cannot be called with {len(failure.args)} argument(s): {failure.outcome.text}",
    }.get(failure.outcome.fault, what_it_did(failure.outcome))


def _mismatch_text(mismatch: Mismatch, names: Sequence[str]) -> str:
    place, expected, got = mismatch.place, mismatch.expected, mismatch.got
    named = bool(names and place)
    part = (names[place[0]] if named else "answer") + "".join(f"[{key!r}]" for key in place[named:])
    part = part if place else "The answer"
    if mismatch.kind == "keys":
        missing, extra = (
            [key for key in expected if key not in got],
            [key for key in got if key not in expected],
        )
        faults = [f"has no entry for {_listed(missing)}"] * bool(missing)
        return f"{part} {' and '.join(faults + [f'should not have an entry for {_listed(extra)}'] * bool(extra))}."
    if mismatch.kind == "value":
        return f"{part} should be {show(expected)}, but you returned {show(got)}."
    wanted = f"({', '.join(names)})" if names and not place else _form(expected)
    got = tuple(got) if isinstance(got, list) and isinstance(expected, tuple) else got
    return f"{part} should be {wanted}, but you returned {'the text ' * isinstance(got, str)}{show(got)}."


def _form(expected: Any) -> str:
    if isinstance(expected, tuple):
        return f"a tuple of {len(expected)}"
    return "a dict" if isinstance(expected, dict) else "a list" if isinstance(expected, list) else "a number"


def _listed(keys: list[Any]) -> str:
    return ", ".join(map(show, keys[:4])) + (f" and {len(keys) - 4} more" if len(keys) > 4 else "")
