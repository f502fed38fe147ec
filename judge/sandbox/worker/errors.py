"""An exception in a student's code, as plain data."""

import traceback
import types
from typing import Any

from . import imports, printing
from .faults import Fault
from .messages import FILENAME


class AskedForInput(EOFError):
    pass


class Interrupted(BaseException):
    """Ends a top-level statement. Its argument is the Fault."""


_FAULTS = {
    RecursionError: Fault.RECURSION,
    MemoryError: Fault.MEMORY,
    SystemExit: Fault.EXIT,
    AskedForInput: Fault.INPUT,
}


def describe_error(error: BaseException) -> dict[str, Any]:
    """An exception as plain data. Its own __str__ is never called: that could expand shared data without end."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if is_students(frame)]
    if isinstance(error, SyntaxError):
        text, lines = error.msg, [*lines, error.lineno or 1] if error.filename == FILENAME else lines
    elif isinstance(error, ModuleNotFoundError) and (refusal := imports.why_not(error.name)):
        text = refusal
    elif isinstance(error, OSError) and isinstance(error.strerror, str):
        text = error.strerror
        if isinstance(error, FileNotFoundError | PermissionError) and isinstance(error.filename, str):
            text += f": {error.filename[:100]!r}. Only files that the problem provides can be opened, and only to read"
    else:
        text = ", ".join(_show(part, quoted=isinstance(error, KeyError)) for part in error.args[:4])
    return {
        "fault": _fault(error),
        "type": type(error).__name__,
        "bases": [kind.__name__ for kind in type(error).__mro__[1:20]],
        "text": (" ".join(text.split()) if isinstance(error, AssertionError) else text)[:300],
        "line": (lines or [0])[-1],
    }


def _show(part: object, quoted: bool) -> str:
    return repr(part) if quoted and isinstance(part, str) else str(printing.summarise(part))


def is_students(frame: types.FrameType) -> bool:
    return frame.f_code.co_filename == FILENAME


def _fault(error: BaseException) -> Fault:
    if isinstance(error, Interrupted):
        return Fault(error.args[0])
    return next((fault for kind, fault in _FAULTS.items() if isinstance(error, kind)), Fault.EXCEPTION)
