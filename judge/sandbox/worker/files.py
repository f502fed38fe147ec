"""Files that exist only in memory: the data that the teacher provides, and a script's standard streams.

So they can be opened under any back end, also where no real file can.
"""

import builtins
import io
import os
import stat
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

_provided: dict[str, bytes] = {}  # by the path that the problem gives
streams: dict[int, io.RawIOBase] = {}  # by descriptor, while a script runs
_DEVICES = {"/dev/stdin": 0, "/dev/stdout": 1}


def provide(files: Mapping[str, bytes]) -> None:
    _provided.update(files)


def modules() -> dict[str, Callable[[dict[str, Any]], None]]:
    """What runs each provided module in a namespace."""

    def run(path: str, namespace: dict[str, Any]) -> None:
        namespace["__file__"] = path
        exec(compile(_provided[path], path, "exec", dont_inherit=True), namespace)

    return {path: partial(run, path) for path in _provided if path.endswith(".py")}


def install() -> None:
    open_file, stat_of, fstat, read, write = io.open, os.stat, os.fstat, os.read, os.write

    def open_any(file: Any, mode: str = "r", buffering: int = -1, *args: Any, **options: Any) -> Any:
        binary = _in_memory(file, mode)
        if binary is None:
            return open_file(file, mode, buffering, *args, **options)
        chosen = dict(zip(("encoding", "errors", "newline"), args, strict=False)) | options
        text = chosen.get("encoding") or "utf-8", chosen.get("errors"), chosen.get("newline")
        return binary if "b" in mode else io.TextIOWrapper(binary, *text)

    def stat_any(path: Any, **options: Any) -> os.stat_result:
        return stat_of(path, **options) if (data := _data_at(path)) is None else _as_file(len(data))

    vars(builtins)["open"] = vars(io)["open"] = open_any
    vars(os).update(
        stat=stat_any,
        fstat=lambda fd: _as_file(getattr(streams[fd], "size", 0)) if fd in streams else fstat(fd),
        read=lambda fd, count: streams[fd].read(count) if fd in streams else read(fd, count),
        write=lambda fd, data: streams[fd].write(data) if fd in streams else write(fd, data),
    )


def _in_memory(file: Any, mode: str) -> Any:
    descriptor = _DEVICES.get(file) if isinstance(file, str) else file
    if isinstance(descriptor, int) and descriptor in streams:
        return (io.BufferedWriter if descriptor else io.BufferedReader)(streams[descriptor])
    data = _data_at(file) if set(mode) <= set("rbt") else None
    return None if data is None else io.BytesIO(data)


def _data_at(path: Any) -> bytes | None:
    if not _provided or not isinstance(path, str | os.PathLike) or not isinstance(name := os.fspath(path), str):
        return None
    return _provided.get(os.path.relpath(name or ".").replace(os.sep, "/"))


def _as_file(size: int) -> os.stat_result:
    return os.stat_result((stat.S_IFREG | 0o444, 0, 0, 1, 0, 0, size, 0, 0, 0))
