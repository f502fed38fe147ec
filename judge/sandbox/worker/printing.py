"""A submission's standard output: it is capped, and `print` gives large data in outline.

Data with shared parts can be small in memory and endless as text, so a debug print must not expand it.
"""

import builtins
import dataclasses
import io
import reprlib
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

_PRINTABLE_ITEMS = 300
_real_print = print


class _CappedOutput(io.RawIOBase):
    room = 0
    sink: Callable[[bytes], int]

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """It stays open, since a student's own wrapper closes it when the wrapper is dropped."""

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.room -= self.sink(bytes(data[: self.room]))
        return len(data)


_output: Any = _CappedOutput()


def install(write: Callable[[bytes], int]) -> None:
    _output.sink = write
    for name in ("stdout", "stderr"):
        stream = io.TextIOWrapper(_output, encoding="utf-8", errors="backslashreplace", line_buffering=True)
        vars(sys).update({name: stream, f"__{name}__": stream})
    vars(builtins).update(print=_print, display=_print)


def set_cap(size: int) -> None:
    _output.room = size


def flush() -> None:
    try:
        sys.stdout.flush()
    except Exception:
        return  # the student may have put anything there


def _print(*things: object, **options: Any) -> None:
    if (options.get("file") or sys.stdout) not in (sys.__stdout__, sys.__stderr__):
        _real_print(*things, **options)  # the program may go on to use this text
    elif _output.room > 0:
        _real_print(*map(summarise, things), **options)


class _Outline(reprlib.Repr):
    def repr_instance(self, x: Any, level: int) -> str:
        return super().repr_instance(x, level) if _is_small(x) else f"<a large {type(x).__name__}>"


_outline = _Outline()
_outline.maxlevel = 3


def summarise(thing: object) -> object:
    """`thing` itself if it is cheap to turn into text, or else an outline of it."""
    return thing if _is_small(thing) else _outline.repr(thing)


def _is_small(thing: object) -> bool:
    waiting = [thing]
    for part in waiting:
        if isinstance(part, str | float | int):
            continue
        if isinstance(part, tuple | list | set | frozenset | deque):
            waiting += part
        elif isinstance(part, dict):
            waiting += part.items()
        elif isinstance(part, BaseException):
            waiting += part.args
        elif dataclasses.is_dataclass(part):
            waiting += [getattr(part, field.name, None) for field in dataclasses.fields(part) if field.repr]
        if len(waiting) > _PRINTABLE_ITEMS:
            return False
    return True
