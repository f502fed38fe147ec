"""The worker: one message in, one reply out.

The submission shares this process, so the judge trusts nothing that is sent once it is loaded.
"""

import gc
import inspect
import json
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from . import printing, surroundings, tracing
from .answers import FRAMES_NEEDED, to_plain
from .errors import describe_error
from .faults import Fault
from .loading import load
from .messages import Call, Load, Rescue, decode
from .packing import pack, unpack

Args = tuple[Any, ...]
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_get_recursion_limit, _set_recursion_limit = sys.getrecursionlimit, sys.setrecursionlimit


@dataclass
class _Held:
    """What lasts from one message to the next."""

    clock: Callable[[], float] = float
    namespace: dict[str, Any] = field(default_factory=dict)
    cases: list[list[Args]] = field(default_factory=list)  # all: recycled ids would make a stale cache fail at random
    answers: list[Any] = field(default_factory=list)  # to the last case
    # Freed after a MemoryError, to make room for reporting it.
    reserve: bytes = field(default_factory=lambda: bytes(4 << 20))


_held = _Held()


def prepare(write: Callable[[bytes], int], clock: Callable[[], float]) -> None:
    """Once, in an interpreter that has no other use. `write` takes what is printed; `clock` gives CPU seconds."""
    _held.clock = clock
    surroundings.install()
    printing.install(write)
    gc.set_threshold(20_000)  # inputs are built to be kept, so collecting every 700 objects finds nothing


def answer(data: bytes) -> bytes:
    message = decode(data)
    printing.set_cap(message.output_room)
    reply = _load(message) if isinstance(message, Load) else _call(message)
    printing.flush()
    with _frames_of_our_own():
        return _encode(reply).encode()


@contextmanager
def _frames_of_our_own() -> Iterator[None]:
    """Sending a deeply nested answer is not the student's recursion."""
    limit = _get_recursion_limit()
    _set_recursion_limit(limit + FRAMES_NEEDED)
    try:
        yield
    finally:
        _set_recursion_limit(limit)


def _load(message: Load) -> dict[str, Any]:
    rescues = Rescue(message.rescues)
    # `_call` will stand as deep in the stack as this function does.
    surroundings.count_frames_from(len(list(traceback.walk_stack(sys._getframe()))), message.recursion)
    surroundings.skip_sleeps(message.longest_pause if Rescue.NO_PAUSES in rescues else 0)
    _held.namespace = {}
    predefined = _helpers(message.helpers)
    try:
        _held.namespace, facts = load(message.source, message.modules, predefined, message.graded, rescues)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return describe_error(error)
    return facts


def _helpers(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "helpers"}
    exec(compile(source, "helpers.py", "exec"), namespace)
    public = {name: thing for name, thing in namespace.items() if not name.startswith("_")}
    return {name: thing for name, thing in public.items() if getattr(thing, "__module__", None) == "helpers"}


def _call(message: Call) -> dict[str, Any]:
    function: Any = _held.namespace.get(message.function)
    args, reply = _arguments(message), dict[str, Any]()
    before = pack(args) if "keeps-args" in message.options else None
    try:
        with tracing.counting(reply, _held.clock) if message.trace else nullcontext():
            _held.answers.append(function(*args))
        with _frames_of_our_own():
            reply["answer"] = to_plain(_held.answers[-1], message.max_items)
            if before:
                reply["args_changed"] = unpack(before) != args
            if "keeps-answers" in message.options and len(_held.answers) > 1:
                reply["first_answer"] = to_plain(_held.answers[0], message.max_items)
    except BaseException as error:
        if isinstance(error, MemoryError):
            _held.reserve = b""
        reply = describe_error(error)
        if isinstance(error, TypeError) and not _accepts(function, args):
            line = getattr(getattr(function, "__code__", None), "co_firstlineno", 0)
            reply |= {"fault": Fault.SIGNATURE, "line": line}
    return reply


def _arguments(message: Call) -> Args:
    if message.payload:
        _held.cases.append(unpack(message.payload))
        _held.answers = []
    turns = _held.cases[-1]
    if message.turn and "reuse-args" in message.options:
        return tuple(map(_refilled, turns[0], turns[message.turn]))
    return turns[message.turn]


def _refilled(first: Any, later: Any) -> Any:
    """The argument stays one object and changes in place, as a loop's own variable would."""
    if first is later or type(first) is not type(later) or type(first) not in (list, dict, set):
        return later
    first.clear()
    (first.extend if type(first) is list else first.update)(later)
    return first


def _accepts(function: Callable[..., Any], args: Args) -> bool:
    try:
        inspect.signature(function).bind(*args)
    except TypeError:
        return False
    except ValueError:
        pass  # it has no signature to go by
    return True
