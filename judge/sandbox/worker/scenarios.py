"""Run a teacher's steps beside the student's code.

The steps get a namespace of their own, with the built-in names as they were before any submission was loaded. So
nothing that a student defines or rebinds can stand in for a part of them.
"""

import builtins
import functools
import traceback
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from .faults import Fault
from .messages import FILENAME, STEPS_FILENAME, STEPS_FUNCTION

_builtins: dict[str, Any] = {}
_compile, _exec = compile, exec


def remember_builtins() -> None:
    _builtins.update(vars(builtins))


def steps_of(source: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"__builtins__": dict(_builtins), "__name__": "__main__"}
    _exec(_compiled(source), namespace)
    steps: Callable[..., Any] = namespace[STEPS_FUNCTION]
    return steps


@functools.cache
def _compiled(source: str) -> CodeType:
    return _compile(source, STEPS_FILENAME, "exec", dont_inherit=True)


def describe_step(error: BaseException, student: ModuleType) -> dict[str, Any]:
    """What to add to the description of an error: the `step` that it came from, and what it means there."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    ours = [line for code, line in frames if code.co_filename == STEPS_FILENAME and code.co_name == STEPS_FUNCTION]
    facts: dict[str, Any] = {"step": (ours or [0])[0]}
    innermost = [code.co_filename for code, _ in frames if code.co_filename in (STEPS_FILENAME, FILENAME)][-1:]
    if innermost == [STEPS_FILENAME] and isinstance(error, AssertionError):  # also from a library, such as np.testing
        facts["fault"] = Fault.ASSERTION
    elif innermost == [STEPS_FILENAME] and isinstance(error, AttributeError) and error.obj is student:
        facts |= {"fault": Fault.MISSING, "text": error.name}
    return facts
