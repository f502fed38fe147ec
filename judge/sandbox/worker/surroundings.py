"""Make the worker look to a student's code as an ordinary script's world does."""

import builtins
import contextlib
import io
import operator
import os
import sys
import threading
import time
from typing import NoReturn

from .errors import AskedForInput
from .messages import FILENAME

FREE_FRAMES = 1000
_MAX_THREAD_STACK = 16 << 20  # ample for the recursion ceiling; the usual 512 MB would be all the memory
_real_sleep = time.sleep
_set_recursion_limit = sys.setrecursionlimit


def install() -> None:
    def refuse_input(*_: object) -> NoReturn:
        raise AskedForInput

    set_stack_size = threading.stack_size
    vars(threading)["stack_size"] = lambda size=0: set_stack_size(min(size, _MAX_THREAD_STACK))
    vars(builtins).update(input=refuse_input, exit=sys.exit, quit=sys.exit)
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    sys.argv = [FILENAME]
    sys.dont_write_bytecode = True
    vars(os)["_exit"] = sys.exit


def seed_chance(seed: int) -> None:
    """The same file must always get the same grade, also if it draws random numbers."""
    for name in sys.modules.keys() & ("random", "numpy.random"):
        with contextlib.suppress(Exception):  # it may be a module of the student's own
            sys.modules[name].seed(seed)


def skip_sleeps(shorter_than: float) -> None:
    def sleep(seconds: float, /) -> None:
        if seconds >= shorter_than:
            _real_sleep(seconds)

    vars(time)["sleep"] = sleep if shorter_than else _real_sleep


def count_frames_from(base: int, ceiling: int) -> None:
    """Make the recursion limit count the student's frames alone, and stop at the ceiling."""
    limit = 0

    def setrecursionlimit(frames: int, /) -> None:
        nonlocal limit
        if operator.index(frames) < 1:
            raise ValueError("recursion limit must be greater or equal than 1")
        limit = min(frames, ceiling)
        _set_recursion_limit(base + max(limit, 100))  # the worker itself needs a few

    vars(sys).update(setrecursionlimit=setrecursionlimit, getrecursionlimit=lambda: limit)
    setrecursionlimit(FREE_FRAMES)
