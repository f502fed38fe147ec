"""Run the file as a program, with given text as its standard input, and collect its standard output."""

import ast
import atexit
import builtins
import contextlib
import io
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import CodeType, ModuleType
from typing import Any

from . import files, imports
from .answers import BYTES_PER_ITEM
from .messages import FILENAME

FRAMES = 6  # of ours, under the program's own
_real_print = print


class _TooMuchOutput(BaseException):
    pass


class _Stream(io.RawIOBase):
    def close(self) -> None:
        """It stays open, since a wrapper closes it when the wrapper is dropped."""


class _Input(_Stream):
    def __init__(self, data: bytes) -> None:
        self.size = len(data)
        self._data = io.BytesIO(data)

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._data.readinto(buffer)


class _Output(_Stream):
    def __init__(self, most_bytes: int) -> None:
        self.data = bytearray()
        self.prompts: list[tuple[int, int]] = []  # where each one starts and ends
        self.is_too_long = False
        self._most_bytes = most_bytes

    def fileno(self) -> int:
        return 1

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if not self.is_too_long:
            self.data += data
            if len(self.data) > self._most_bytes:
                self.is_too_long = True
                raise _TooMuchOutput
        return len(data)

    def without_prompts(self) -> bytes:
        edges = [0, *(edge for span in self.prompts for edge in span), len(self.data)]
        return b"".join(self.data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def compiled(statements: Mapping[str, list[ast.stmt]]) -> dict[str, CodeType]:
    """By path, where the file itself is the first."""
    return {
        path: compile(ast.Module(body, []), FILENAME, "exec", dont_inherit=True) for path, body in statements.items()
    }


def run(program: Mapping[str, CodeType], predefined: Mapping[str, Any], text: str, max_items: int) -> dict[str, Any]:
    """The `answer` is what it printed, less the prompts of `input`. With them, it is `prompted`."""

    def run_file(code: CodeType, namespace: dict[str, Any]) -> None:
        namespace.update(predefined, __file__=FILENAME)
        exec(code, namespace)

    (_, main), *modules = program.items()
    imports.offer_own({path: partial(run_file, code) for path, code in modules} | files.modules())
    output = _Output(max_items * BYTES_PER_ITEM)
    with contextlib.suppress(_TooMuchOutput), _as_a_program(_Input(text.encode()), output) as namespace:
        _to_the_end(partial(run_file, main, namespace))
    if output.is_too_long:
        return {"answer": {"other": "far too much text"}}
    reply = {"answer": output.without_prompts().decode(errors="replace")}
    return reply | ({"prompted": output.data.decode(errors="replace")} if output.prompts else {})


def _to_the_end(main: Callable[[], None]) -> None:
    """As Python ends a program: after its threads, and its exit handlers."""
    before = set(threading.enumerate())
    try:
        main()
    except SystemExit as leaving:
        if leaving.code not in (None, 0):
            raise
    while others := [thread for thread in threading.enumerate() if thread not in before and not thread.daemon]:
        others[0].join()
    atexit._run_exitfuncs()


@contextlib.contextmanager
def _as_a_program(source: _Input, output: _Output) -> Iterator[dict[str, Any]]:
    def read_line(prompt: object = "") -> str:
        if prompt != "":
            sys.stdout.flush()
            start = len(output.data)
            _real_print(prompt, end="", flush=True)
            output.prompts.append((start, len(output.data)))
        if not (line := sys.stdin.readline()):
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")

    stdin, stdout = (
        io.TextIOWrapper(io.BufferedReader(source), "utf-8"),
        io.TextIOWrapper(io.BufferedWriter(output), "utf-8"),
    )
    module = ModuleType("__main__")
    changes: list[tuple[dict[Any, Any], dict[Any, Any]]] = [
        (vars(sys), {"stdin": stdin, "__stdin__": stdin, "stdout": stdout, "__stdout__": stdout}),
        (vars(builtins), {"input": read_line, "print": _real_print}),
        (sys.modules, {"__main__": module}),
    ]
    saved = [(place, {name: place[name] for name in new}) for place, new in changes]
    for place, new in changes:
        place.update(new)
    files.streams.update({0: source, 1: output})
    try:
        yield vars(module)
    finally:
        try:
            for stream in (sys.stdout, stdout):
                with contextlib.suppress(ValueError, AttributeError):  # the program may have closed or replaced it
                    stream.flush()
            vars(module).clear()  # and so flush any writer of its own
        finally:
            atexit._clear()
            files.streams.clear()
            for place, old in saved:
                place.update(old)
