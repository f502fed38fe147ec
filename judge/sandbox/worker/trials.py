"""Stop a file's own tests at the top level. This is a rescue, tried after a failure.

A statement is stopped by what it calls and by a count, never by a clock, so the same ones are stopped on every run.
"""

import ast
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import FrameType

from .errors import Interrupted, is_students

_MOST_CALLS = 200_000  # by one statement; ample for setting things up
_INTERRUPTED = "__interrupted__"
_real_sleep = time.sleep


def make_stoppable(tree: ast.Module, namespace: dict[str, object]) -> None:
    """A bare `except:` in a test's loop would otherwise catch the stop, and go on."""
    namespace[_INTERRUPTED] = Interrupted
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):
            node.handlers.insert(0, ast.ExceptHandler(ast.Name(_INTERRUPTED, ast.Load()), None, [ast.Raise()]))
    ast.fix_missing_locations(tree)


@contextmanager
def refused(graded: Collection[str]) -> Iterator[None]:
    calls = 0

    def watch(frame: FrameType, event: str, callee: object) -> None:
        nonlocal calls
        if event == "call" and frame.f_code.co_name in graded and is_students(frame):
            raise Interrupted("trial")
        caller = frame.f_back if event == "call" else frame if event == "c_call" else None
        calls += bool(caller and is_students(caller))
        if calls > _MOST_CALLS or callee is _real_sleep:
            raise Interrupted("lengthy")

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
