"""Make a confined process look to a student's code as an ordinary script's world does."""

import builtins
import io
import operator
import os
import sys
import threading
import time
from typing import Any, NoReturn

from . import printing, wire
from .errors import AskedForInput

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
    sys.argv = [wire.FILENAME]
    sys.dont_write_bytecode = True
    printing.install()
    _offer_null_device()
    os.urandom(1)  # a Python built without getrandom(2) opens a device on first use, and keeps it open


def _offer_null_device() -> None:
    """No file can be opened for writing once the process is confined, so this one is opened beforehand."""
    null, open_file, open_descriptor = os.open(os.devnull, os.O_RDWR), io.open, os.open

    def is_null(path: object) -> bool:
        return isinstance(path, str | os.PathLike) and os.fspath(path) == os.devnull

    def file_or_null(file: Any, *args: Any, **options: Any) -> Any:
        return open_file(os.dup(null) if is_null(file) else file, *args, **options)

    def descriptor_or_null(path: Any, *args: Any, **options: Any) -> int:
        return os.dup(null) if is_null(path) else open_descriptor(path, *args, **options)

    vars(builtins)["open"] = vars(io)["open"] = file_or_null
    vars(os)["open"] = descriptor_or_null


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
        _set_recursion_limit(base + max(limit, 100))  # the host itself needs a few

    vars(sys).update(setrecursionlimit=setrecursionlimit, getrecursionlimit=lambda: limit)
    setrecursionlimit(FREE_FRAMES)
