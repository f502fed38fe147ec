"""A failure as plain Python that needs no judge: it fails after the student's code, and passes after a right one's."""

from collections.abc import Iterator
from typing import Any

from judge.authoring import Case, Failure, Fault, Verdict
from judge.authoring.comparing import Place
from judge.authoring.values import count_items
from judge.course.settings import Limits
from judge.feedback.hooks import Hooks
from judge.feedback.literals import as_literal
from judge.feedback.sharing import as_named_parts, can_be_filled, filling

_CHECKED_WHOLE = 40  # items; of a larger answer only the part that was wrong is checked


def write_reproducer(failure: Failure, hooks: Hooks, limits: Limits) -> str:
    body = [line for case in failure.earlier for line in _calls(case, len(case.expected), hooks)]
    body += _calls(failure.case, failure.index + 1, hooks)
    fault, expected = failure.outcome.fault, failure.expected
    if fault is Fault.CHANGED_ARGS:
        body[-1:] = [
            f"args = {as_literal(failure.args)}",
            f"{failure.case.function}(*args)",
            f"assert args == {as_literal(failure.args)}",
        ]
    elif fault is Fault.CHANGED_ANSWER:
        first = next(i for i, line in enumerate(body) if line.startswith("answer = "))
        body[first] = "first = " + body[first].removeprefix("answer = ")
        body += _asserts("first", failure.case.expected[0], None)
    else:
        focus = failure.mismatch.place if failure.mismatch and count_items(expected) > _CHECKED_WHOLE else None
        names = hooks.returns.get(failure.case.function)
        if names:
            body[-1] = ", ".join(names) + body[-1].removeprefix("answer")
        if fault is Fault.EXIT:
            body[:0] = ["import os, sys", "os._exit = sys.exit"]
            body[-1:] = ["try:", f"    {body[-1]}", "except SystemExit:", "    assert False, 'it ended the program'"]
        if names:
            for index, name in enumerate(names):
                if not focus or focus[0] == index:
                    body += _asserts(name, expected[index], focus and focus[1:])
        else:
            body += _asserts("answer", expected, focus)
    if failure.verdict is Verdict.RECURSION_LIMIT and failure.case.size > _CHECKED_WHOLE:
        body[:0] = ["import sys", f"sys.setrecursionlimit(min(sys.getrecursionlimit(), {limits.recursion}))"]
    if any("close(" in line for line in body):
        tolerance = failure.case.tolerance
        close = f"    return isclose(got, want, rel_tol={tolerance.relative}, abs_tol={tolerance.absolute})"
        body[:0] = ["from math import isclose", "", "def close(got, want):", close, ""]
    # Inside a function, its names cannot replace any of the student's own.
    return "\n".join(["def reproduce():", *(f"    {line}".rstrip() for line in body), "", "", "reproduce()", ""])


def _calls(case: Case, count: int, hooks: Hooks) -> list[str]:
    turns = case.args[:count]
    lines, texts = (hooks.as_python or as_named_parts)(turns)
    for turn, (args, arguments) in enumerate(zip(turns, texts, strict=True)):
        for position, argument in enumerate(args):
            kind = type(argument)
            if "reuse-args" in case.options and can_be_filled(argument) and kind is type(turns[0][position]):
                name, text = f"{kind.__name__}{position}", arguments[position]
                lines += [f"{name}.clear()", filling(name, argument, text)] if turn else [f"{name} = {text}"]
                arguments[position] = name
        lines.append(f"answer = {case.function}({', '.join(arguments)})")
    return lines


def _asserts(name: str, expected: Any, focus: Place | None) -> Iterator[str]:
    parts: Any = ()
    if isinstance(expected, float):
        yield f"assert close({name}, {as_literal(expected)}), {name}"
    elif isinstance(expected, dict):
        yield f"assert set({name}.keys()) == " + (f"{{{as_literal(list(expected))[1:-1]}}}" if expected else "set()")
        parts = expected.items()
    elif isinstance(expected, tuple | list):
        yield f"assert len({name}) == {len(expected)}"
        parts = enumerate(expected)
    else:
        yield f"assert {name} == {as_literal(expected)}"
    for key, part in parts:
        if focus is None or focus[:1] == (key,):
            yield from _asserts(f"{name}[{as_literal(key)}]", part, focus and focus[1:])
