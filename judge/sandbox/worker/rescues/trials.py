"""Stop a file's own tests at the top level. This is a rescue, tried after a failure.

A statement is stopped by what it calls and by a count, never by a clock, so the same ones are stopped on every run.
"""

import ast
import inspect
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import NoReturn

from ..errors import Interrupted, is_students
from ..faults import Fault
from .scopes import Function, walk

_MOST_CALLS = 200_000  # by one statement; ample for setting things up
_INTERRUPTED = "__interrupted__"
_real_sleep = time.sleep


def make_stoppable(tree: ast.Module, namespace: dict[str, object]) -> None:
    namespace[_INTERRUPTED] = Interrupted
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):  # a bare `except:` in a test's loop would otherwise catch the stop, and go on
            node.handlers.insert(0, ast.ExceptHandler(ast.Name(_INTERRUPTED, ast.Load()), None, [ast.Raise()]))
    for node in walk(tree, lambda node: not isinstance(node, Function)):
        if isinstance(node, ast.For):  # each turn counts as a call
            node.body.insert(0, ast.Expr(ast.Call(ast.Attribute(ast.Constant(0), "bit_length", ast.Load()), [], [])))
    ast.fix_missing_locations(tree)


def _is_graded(code: CodeType, graded: Collection[str]) -> bool:
    """A graded function, or a method of a graded class. Running a class's body is neither."""
    names = code.co_name, code.co_qualname.partition(".")[0]
    return bool(code.co_flags & inspect.CO_OPTIMIZED) and any(name in graded for name in names)


@contextmanager
def refused(graded: Collection[str], stops: list[Fault]) -> Iterator[None]:
    """Each stop is added to `stops`, because a test runner or a thread may swallow the exception."""
    calls = 0

    def stop(kind: Fault) -> NoReturn:
        stops.append(kind)
        sys.settrace(lambda *_: sys.setprofile(watch))  # Python drops a profiler that raises
        raise Interrupted(kind)

    def watch(frame: FrameType, event: str, callee: object) -> None:
        nonlocal calls
        if event == "call" and _is_graded(frame.f_code, graded) and is_students(frame):
            stop(Fault.TRIAL)
        caller = frame.f_back if event == "call" else frame if event == "c_call" else None
        is_counted = bool(caller and is_students(caller))
        calls += is_counted
        if (is_counted and calls > _MOST_CALLS) or (event == "c_call" and callee is _real_sleep):
            stop(Fault.LENGTHY)

    threading.setprofile(watch)
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.settrace(None)
        sys.setprofile(None)
        threading.setprofile(None)
