"""What must be imported or opened while that is still possible, before a process is confined."""

import builtins
import io
import os
import sys
from collections.abc import Iterable
from typing import Any

from ...worker.imports import LAZY_NUMPY_PARTS

# Imported once in the server, rather than once for each student.
COMMON = ("__future__", "collections", "dataclasses", "functools", "math", "operator", "threading", "typing")
# Without Landlock no file can be opened, so what these modules would import later must be there already.
_LAZY_PARTS = (
    "_ast_unparse", "annotationlib", "tokenize",
    "_strptime", "cmath", "concurrent.futures.thread", "copy", "decimal", "encodings.ascii",
    "encodings.latin_1", "encodings.unicode_escape",
    "encodings.utf_8_sig", "encodings.cp437", "fractions", "heapq", "importlib.abc", "pprint",
    "random", "statistics", "string", "traceback", "unicodedata", "warnings", "weakref",
)  # fmt: skip
_USED_BY_NUMPY = (
    *(f"numpy.{part}" for part in (*LAZY_NUMPY_PARTS, "_core._methods")),
    "gzip",
    "urllib.parse",
    "zipfile",
)
_ACT_ON_IMPORT = {"antigravity", "this", "idlelib", "turtledemo", "readline", "rlcompleter", "site"}


def lazy_parts(packages: Iterable[str]) -> list[str]:
    return [*_LAZY_PARTS, *(_USED_BY_NUMPY if "numpy" in packages else ())]


def harmless(words: Iterable[str]) -> list[str]:
    """The standard modules among `words` that can be imported before the process is confined."""
    return [word for word in words if word in sys.stdlib_module_names - _ACT_ON_IMPORT and word[:2] != "__"]


def open_devices() -> None:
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
