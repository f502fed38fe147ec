"""Run the file as a program, with given text as its standard input, and collect its standard output.

The process is used for nothing afterwards, so nothing is put back.
"""

import ast
import atexit
import builtins
import contextlib
import io
import sys
import threading
import warnings
from collections.abc import Mapping
from functools import partial
from types import CodeType, ModuleType
from typing import Any

from . import files, imports, loading
from .answers import BYTES_PER_ITEM
from .messages import FILENAME, Load

FRAMES = 3  # of ours, under the program's own
_real_print = print


class _TooMuchOutput(BaseException):
    pass


class _Stream(io.RawIOBase):
    mode = ""

    @property
    def name(self) -> int:
        return self.fileno()

    def close(self) -> None:
        """It stays open, since a wrapper closes it when the wrapper is dropped."""


class _Input(_Stream):
    mode = "rb"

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
    mode = "wb"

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


def compiled(message: Load) -> dict[str, CodeType]:
    """By path, where the file itself is the first. What it imports is imported now, outside the time of its run."""
    tree = loading.parsed(message.source)
    own = {part for _, path in message.modules for part in path.removesuffix(".py").split("/")} | {
        *files.module_names()
    }
    imports.preload(name for name in loading.imported_in(tree) if name.partition(".")[0] not in own)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}

    def is_needless(statement: ast.stmt) -> bool:
        """An import that is not allowed and not used either, as at the top of many a notebook."""
        modules = [name for name in loading.imported_in(statement) if name.partition(".")[0] not in own]
        is_refused = isinstance(statement, ast.Import | ast.ImportFrom) and not getattr(statement, "level", 0)
        return is_refused and any(map(imports.why_not, modules)) and used.isdisjoint(loading.names_bound(statement))

    with warnings.catch_warnings(action="ignore"):
        return {
            path: compile(
                ast.Module([part for part in loading.one_import_each(body) if not is_needless(part)], []),
                FILENAME,
                "exec",
                dont_inherit=True,
            )
            for path, body in loading.by_file(tree, message.modules).items()
        }


def run(program: Mapping[str, CodeType], predefined: Mapping[str, Any], text: str, max_items: int) -> dict[str, Any]:
    """The `answer` is what it printed, less the prompts of `input`. With them, it is `prompted`."""

    def run_file(code: CodeType, namespace: dict[str, Any]) -> None:
        namespace.update(predefined, __file__=FILENAME)
        exec(code, namespace)

    (_, main), *modules = program.items()
    imports.offer_own({path: partial(run_file, code) for path, code in modules} | files.modules())
    stdout = _connect(_Input(text.encode()), output := _Output(max_items * BYTES_PER_ITEM))
    module = sys.modules["__main__"] = ModuleType("__main__")
    with contextlib.suppress(_TooMuchOutput):
        try:
            run_file(main, vars(module))
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                raise
        _end_as_python_does(module, stdout)
    if output.is_too_long:
        return {"answer": {"other": "far too much text"}}
    reply = {"answer": output.without_prompts().decode(errors="replace")}
    return reply | ({"prompted": output.data.decode(errors="replace")} if output.prompts else {})


def _connect(source: _Input, output: _Output) -> Any:
    """Returns the new standard output."""

    def read_line(prompt: object = "") -> str:
        if prompt != "":
            sys.stdout.flush()
            start = len(output.data)
            _real_print(prompt, end="", flush=True)
            output.prompts.append((start, len(output.data)))
        if not (line := sys.stdin.readline()):
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")

    files.connect({0: source, 1: output})
    stdin, stdout = open(0), open(1, "w")  # noqa: SIM115
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)
    vars(builtins).update(input=read_line, print=_real_print)
    return stdout


def _end_as_python_does(module: ModuleType, stdout: Any) -> None:
    vars(threading)["_shutdown"]()  # waits for its threads
    atexit._run_exitfuncs()
    for stream in (sys.stdout, stdout):
        with contextlib.suppress(ValueError, AttributeError):  # the program may have closed or replaced it
            stream.flush()
    vars(module).clear()  # and so flush any writer of its own
