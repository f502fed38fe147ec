"""The worker: one message in, one reply out.

The submission shares this process, so the judge trusts nothing that is sent once it is loaded.
"""

import gc
import inspect
import json
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from types import ModuleType
from typing import Any

from . import files, imports, loading, printing, scenarios, scripts, surroundings, tracing
from .answers import FRAMES_NEEDED, to_plain
from .errors import describe_error
from .faults import Fault
from .messages import ATTACHMENT, Call, Load, Recall, Rescue, Take, decode
from .turns import Turns

Reply = dict[str, Any]
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_get_recursion_limit, _set_recursion_limit = sys.getrecursionlimit, sys.setrecursionlimit


@dataclass
class _Held:
    """What lasts from one message to the next."""

    clock: Callable[[], float] = float
    student: ModuleType = ModuleType("submission")
    script: Callable[[str, int], Reply] | None = None
    cases: list[Turns] = field(default_factory=list)
    attached: list[Any] = field(default_factory=list)  # the arrays of this reply
    # Freed after a MemoryError, to make room for reporting it.
    reserve: bytes = field(default_factory=lambda: bytes(4 << 20))


_held = _Held()


def prepare(write: Callable[[bytes], int], clock: Callable[[], float]) -> None:
    """Once, in an interpreter that has no other use. `write` takes what is printed; `clock` gives CPU seconds."""
    _held.clock = clock
    surroundings.install()
    printing.install(write)
    files.install()
    scenarios.remember_builtins()
    gc.set_threshold(20_000)  # inputs are built to be kept, so collecting every 700 objects finds nothing


def answer(data: bytes | bytearray) -> bytes:
    message = decode(data)
    printing.set_cap(message.output_room)
    _held.attached = []
    match message:
        case Load():
            reply = _load(message)
        case Take():
            reply = _take(message)
        case Call():
            reply = _call(message)
        case Recall():
            reply = _recall(message)
    printing.flush()
    with _frames_of_our_own():
        return b"".join([_encode(reply).encode(), ATTACHMENT, *_held.attached])


@contextmanager
def _frames_of_our_own() -> Iterator[None]:
    """Sending a deeply nested answer is not the student's recursion."""
    limit = _get_recursion_limit()
    _set_recursion_limit(limit + FRAMES_NEEDED)
    try:
        yield
    finally:
        _set_recursion_limit(limit)


def _load(message: Load) -> Reply:
    rescues = Rescue(message.rescues)
    # `_call` will stand as deep in the stack as this function does.
    base = len(list(traceback.walk_stack(sys._getframe())))
    surroundings.count_frames_from(base, message.recursion)
    surroundings.skip_sleeps(message.longest_pause if Rescue.NO_PAUSES in rescues else 0)
    files.provide(message.provided or {})
    _held.student, predefined = ModuleType("submission"), _helpers(message.helpers)
    imports.preload_ahead(message.source)
    surroundings.seed_chance(0)
    try:
        if message.is_script:
            surroundings.count_frames_from(base + scripts.FRAMES, message.recursion)
            _held.script = partial(scripts.run, scripts.compiled(message), predefined)
            return {"functions": [], "skipped": [], "silenced": [], "stopped": False}
        _held.student, facts = loading.load(message, predefined)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return describe_error(error)
    return facts


def _helpers(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "helpers"}
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, "helpers.py", "exec"), namespace)
    public = {name: thing for name, thing in namespace.items() if not name.startswith("_")}
    return {name: thing for name, thing in public.items() if getattr(thing, "__module__", None) == "helpers"}


def _take(message: Take | Call) -> Reply:
    if _held.cases:
        _held.cases[-1].let_go()
    _held.cases.append(Turns(message.payload, message.options))
    return {"answer": None}


def _call(message: Call) -> Reply:
    if message.payload:
        _take(message)
    turns, reply = _held.cases[-1], Reply()
    args, kwargs = turns.arguments(message.turn)
    surroundings.seed_chance(message.chance)
    function: Any = vars(_held.student).get(message.function)
    try:
        if message.kind == "stdio" and _held.script:
            return _held.script(args[0], message.max_items)
        if message.kind == "scenario":
            function = partial(scenarios.steps_of(message.function), _held.student)
        with tracing.counting(reply, _held.clock) if message.trace else nullcontext():
            turns.answers.append(function(*args, **kwargs))
        if "keeps-answers" in message.options and isinstance(turns.answers[-1], Iterator):  # it can be read only once
            turns.answers[-1] = list(islice(turns.answers[-1], message.max_items + 1))
        reply["answer"] = _plain(turns.answers[-1], message)
    except BaseException as error:
        if isinstance(error, MemoryError):
            _held.reserve = b""
        reply, _held.attached = describe_error(error), []
        if message.kind == "scenario":
            reply |= scenarios.describe_step(error, _held.student)
        elif message.kind == "call" and isinstance(error, TypeError) and not _accepts(function, args, kwargs):
            line = getattr(getattr(function, "__code__", None), "co_firstlineno", 0)
            reply |= {"fault": Fault.SIGNATURE, "line": line}
    return reply


def _recall(message: Recall) -> Reply:
    turns = _held.cases[-1]
    try:
        return {"answer": _plain(turns.latest if message.what == "arguments" else turns.answers[0], message)}
    except Exception as error:
        return describe_error(error)


def _plain(thing: object, message: Call | Recall) -> Any:
    with _frames_of_our_own():
        return to_plain(thing, message.max_items, _held.attached if message.typed else None)


def _accepts(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    except ValueError:
        pass  # it has no signature to go by
    return True
