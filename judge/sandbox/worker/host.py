"""A confined child's whole life: load one submission, as often as the judge asks, and make the calls that it sends.

The submission shares this process, so the judge trusts nothing that is sent once it is loaded.
"""

import faulthandler
import gc
import inspect
import json
import marshal
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import printing, surroundings, tracing, wire
from .errors import describe_error
from .loading import Modules, load
from .plain import FRAMES_NEEDED, to_plain

_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_get_recursion_limit, _set_recursion_limit = sys.getrecursionlimit, sys.setrecursionlimit
_reserve = [bytes(4 << 20)]  # freed after a MemoryError, to make room for reporting it


def reply(channel: int, message: dict[str, Any]) -> None:
    with _frames_of_our_own():
        wire.send(channel, _encode(message).encode())


@contextmanager
def _frames_of_our_own() -> Iterator[None]:
    """Sending a deeply nested answer is not the student's recursion."""
    limit = _get_recursion_limit()
    _set_recursion_limit(limit + FRAMES_NEEDED)
    try:
        yield
    finally:
        _set_recursion_limit(limit)


def prepare() -> None:
    surroundings.install()
    gc.set_threshold(20_000)  # graphs are built to be kept, so collecting every 700 objects finds nothing
    # CPython keeps frames in 16 kB chunks, which it maps and unmaps as a recursion goes down and up. A frame that
    # asks for just over half a megabyte gets a chunk of a whole one, and the student's frames use the rest.
    serve.__code__ = serve.__code__.replace(co_stacksize=(1 << 19) // 8)


def serve(channel: int, dump: int) -> None:
    # These handlers are C code, so they can name the student's line even from inside hash().
    faulthandler.enable(dump)
    faulthandler.register(signal.SIGUSR1, dump)
    vars(os)["_exit"] = sys.exit
    reply(channel, {"ready": True})
    base = len(list(traceback.walk_stack(sys._getframe()))) + 1  # this frame, those under it, and _call's
    namespace: dict[str, Any] = {}
    # Every case stays alive: recycled ids would make a stale cache fail at random.
    cases: list[list[tuple[Any, ...]]] = []
    answers: list[Any] = []
    while True:
        output_room, kind, *message = wire.receive(channel)
        printing.set_cap(output_room)
        if kind == "load":
            namespace, result = _load(base, *message)
        else:
            name, payload, index, max_items, options = message
            if payload:
                cases.append(marshal.loads(payload)[-1])
                answers = []
            args = cases[-1][index]
            if index and "reuse-dicts" in options:
                args = tuple(map(_refill, cases[-1][0], args))
            result = _call(namespace.get(name), args, answers, max_items, options)
        printing.flush()
        reply(channel, result)


def _load(
    base: int,
    source: str,
    modules: Modules,
    helpers: bytes,
    graded: list[str],
    flags: int,
    recursion: int,
    longest_pause: float,
) -> tuple[dict[str, Any], dict[str, Any]]:
    rescues = wire.Rescue(flags)
    surroundings.count_frames_from(base, recursion)
    surroundings.skip_sleeps(longest_pause if wire.Rescue.NO_PAUSES in rescues else 0)
    predefined: dict[str, Any] = {"__name__": "helpers"}
    exec(marshal.loads(helpers), predefined)
    offered = {name: thing for name, thing in predefined.items() if _is_helper(name, thing)}
    try:
        return load(source, modules, offered, graded, rescues)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return {}, describe_error(error)


def _is_helper(name: str, thing: object) -> bool:
    return not name.startswith("_") and getattr(thing, "__module__", None) == "helpers"


def _refill(first: Any, later: Any) -> Any:
    """A dict argument stays one object and is updated in place, as in a training loop."""
    if type(first) is not dict:
        return later
    first.clear()
    first.update(later)
    return first


def _call(
    function: Callable[..., Any] | Any,
    args: tuple[Any, ...],
    answers: list[Any],
    max_items: int,
    options: Any,
) -> dict[str, Any]:
    result: dict[str, Any] = {}
    before = marshal.dumps(args) if "keeps-args" in options else None
    try:
        if "trace" in options:
            with tracing.counting(result):
                answers.append(function(*args))
        else:
            answers.append(function(*args))
        with _frames_of_our_own():
            result["answer"] = to_plain(answers[-1], max_items)
            if before:
                result["args_changed"] = marshal.loads(before) != args
            if "keeps-answers" in options and len(answers) > 1:
                result["first_answer"] = to_plain(answers[0], max_items)
    except BaseException as error:
        if isinstance(error, MemoryError):
            _reserve.clear()
        result = describe_error(error)
        if isinstance(error, TypeError) and not _accepts(function, args):
            result["error"] = "signature"
            result["line"] = getattr(getattr(function, "__code__", None), "co_firstlineno", 0)
    return result


def _accepts(function: Callable[..., Any], args: tuple[Any, ...]) -> bool:
    try:
        inspect.signature(function).bind(*args)
    except TypeError:
        return False
    except ValueError:
        pass  # it has no signature to go by
    return True
