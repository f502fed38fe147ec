"""A failure as plain Python that needs no judge: it fails after the student's code, and passes after a right one's."""

import re

from judge.authoring import Case, Failure, Fault, Verdict
from judge.authoring.literals import as_literal
from judge.authoring.values import as_plain, count_items, is_within
from judge.course.settings import Limits
from judge.feedback import steps
from judge.feedback.asserting import asserts, closeness
from judge.feedback.hooks import Hooks
from judge.feedback.program_reproducer import write_program_reproducer
from judge.feedback.sharing import as_named_parts, filling
from judge.sandbox.worker.messages import STEPS_FUNCTION
from judge.sandbox.worker.packing import is_numpy
from judge.sandbox.worker.turns import reused_kinds

_CHECKED_WHOLE = 40  # items; of a larger answer only the part that was wrong is checked
_MOST_BYTES = 1 << 20  # of input, where the problem has no way of its own to write it


def write_reproducer(failure: Failure, hooks: Hooks, limits: Limits) -> str | None:
    """None if it would be too large to be of use."""
    case = failure.case
    if not hooks.as_python and sum(len(part.payload) for part in (*failure.earlier, case)) > _MOST_BYTES:
        return None
    if case.kind == "stdio":
        return write_program_reproducer(failure)
    body = [line for earlier in failure.earlier if earlier.kind != "stdio" for line in _earlier(earlier, hooks)]
    body += _calls(case, failure.index + 1, hooks)
    body = _with_the_test(body, failure, hooks)
    if failure.verdict is Verdict.RECURSION_LIMIT and case.size > _CHECKED_WHOLE:
        body[:0] = ["import sys", f"sys.setrecursionlimit(min(sys.getrecursionlimit(), {limits.recursion}))"]
    if any("assert close(" in line for line in body):
        body[:0] = closeness(case.judging)
    if any(re.search(r"\bnp\.", line) for line in body) and "import numpy as np" not in body[:1]:
        body[:0] = ["import numpy as np"]
    # Inside a function, its names cannot replace any of the student's own.
    return "\n".join(["def reproduce():", *(f"    {line}".rstrip() for line in body), "", "", "reproduce()", ""])


def _with_the_test(body: list[str], failure: Failure, hooks: Hooks) -> list[str]:
    """`body` ends with the call that failed."""
    case, fault, (*before, last) = failure.case, failure.outcome.fault, body
    if fault is Fault.CHANGED_ARGS:
        return [*before, *_keeping_its_arguments(failure)]
    if fault is Fault.CHANGED_ANSWER:
        first = [place for place, line in enumerate(body) if line.startswith("answer = ")][-1 - failure.index]
        body[first] = "first = " + body[first].removeprefix("answer = ")
        return [*body, *asserts("first", case.expected[0], None, case.judging)]
    if case.judging.raises:
        return [*before, *_expecting_an_exception(last, case)]
    names = hooks.returns.get(case.function) if case.kind == "call" and not case.judging.has_checker else None
    run = [", ".join(names) + last.removeprefix("answer") if names else last]
    if fault is Fault.EXIT:
        before[:0] = ["import os, sys", "os._exit = sys.exit"]
        run = ["try:", f"    {run[0]}", "except SystemExit:", "    assert False, 'it ended the program'"]
    if case.judging.has_checker:
        return [*before, *run, *_is_not(failure)]
    expected = failure.expected
    focus = failure.mismatch.place if failure.mismatch and count_items(expected) > _CHECKED_WHOLE else None
    if not failure.mismatch and not is_within(expected, 1000) and not names:
        return [*before, *run]  # the call itself fails
    if not names:
        may_be_lazy = isinstance(expected, list) and not case.judging.strict
        return [*before, *run, *_of_its_form(failure, may_be_lazy), *asserts("answer", expected, focus, case.judging)]
    chosen = [index for index in range(len(names)) if not focus or focus[0] == index]
    tests = [line for i in chosen for line in asserts(names[i], expected[i], focus and focus[1:], case.judging)]
    return [*before, *run, *tests]


def _keeping_its_arguments(failure: Failure) -> list[str]:
    case, args, kwargs = failure.case, as_literal(failure.args), as_literal(failure.kwargs)
    callee = STEPS_FUNCTION if case.steps else _reference_to(case.function)
    if not case.passes_arrays and not failure.kwargs:
        return [f"args = {args}", f"{callee}(*args)", f"assert args == {args}"]
    unchanged = f"np.testing.assert_equal((args, kwargs), ({args}, {kwargs}))"
    return [f"args, kwargs = {args}, {kwargs}", f"{callee}(*args, **kwargs)", unchanged]


def _of_its_form(failure: Failure, may_be_lazy: bool) -> list[str]:
    """Text passes for a list of letters, and an array of one for a number, until they are told apart."""
    mismatch, lines = failure.mismatch, ["answer = list(answer)"] * may_be_lazy
    if not mismatch or mismatch.kind != "shape" or is_numpy(mismatch.expected):
        return lines
    part = "answer" + "".join(f"[{as_literal(key)}]" for key in mismatch.place)
    if isinstance(mismatch.expected, int | float | complex):
        test = f"assert getattr({part}, 'ndim', 0) == 0, {part}"
    else:
        test = (
            f"assert not isinstance({part}, (str, set{', dict' * (not isinstance(mismatch.expected, dict))})), {part}"
        )
    return [*lines, test] if mismatch.place else [test, *lines]


def _expecting_an_exception(call: str, case: Case) -> list[str]:
    names, message, pattern = case.judging.raises, case.judging.message, case.judging.pattern
    return [
        "try:",
        f"    {call}",
        "except BaseException as error:",
        f"    assert any(kind.__name__ in {names!r} for kind in type(error).__mro__), repr(error)",
        *([f"    assert ', '.join(map(str, error.args)) == {message!r}, repr(error)"] if message is not None else []),
        *([f"    assert __import__('re').search({pattern!r}, str(error)), repr(error)"] if pattern else []),
        "else:",
        f"    assert False, {'it should raise ' + ' or '.join(names)!r}",
    ]


def _is_not(failure: Failure) -> list[str]:
    """The teacher's checker stays outside, so this only tells the one wrong answer from others."""
    if not failure.mismatch or not is_within(failure.mismatch.got, 10_000):
        return []
    try:
        tests = list(asserts("answer", as_plain(failure.mismatch.got), None, failure.case.judging))
    except TypeError:  # it cannot be written as Python
        return ["print(answer)"]
    return [
        "# Several answers are right, so this can only tell whether you still give the same wrong one.",
        "try:",
        *(f"    {line}" for line in tests),
        "except Exception:",
        "    return",
        f"assert False, {failure.mismatch.why!r}",
    ]


def _earlier(case: Case, hooks: Hooks) -> list[str]:
    *before, last = _calls(case, len(case.expected), hooks)
    return [*before, *(["try:", f"    {last}", "except Exception:", "    pass"] if case.judging.raises else [last])]


def _calls(case: Case, count: int, hooks: Hooks) -> list[str]:
    turns = case.turns[:count]
    flat = [(*args, *kwargs.values()) for args, kwargs in turns]
    lines, texts = (hooks.as_python if hooks.as_python and case.kind == "call" else as_named_parts)(flat)
    made = set()
    for (args, kwargs), written in zip(turns, texts, strict=True):
        for position, argument in enumerate(args):
            if type(argument) in reused_kinds(case.options):
                name, text = f"{type(argument).__name__}{position}", written[position]
                new = f"{name} = {text}{'.copy()' * text.isidentifier()}"
                lines += [f"{name}.clear()", filling(name, argument, text)] if name in made else [new]
                written[position] = name
                made.add(name)
        arguments = ", ".join([*written[: len(args)], *map("{}={}".format, kwargs, written[len(args) :])])
        definitions, run = (
            steps.as_python(case, arguments) if case.steps else ([], f"{_reference_to(case.function)}({arguments})")
        )
        lines += [*definitions, f"answer = {run}"]
    return lines


def _reference_to(function: str) -> str:
    """The reproducer has names of its own."""
    return f"globals()[{function!r}]" if function in ("answer", "close", "first", "args", "want", "error") else function
