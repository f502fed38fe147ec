"""Files that exist only in memory: the data that the teacher provides, and a program's standard streams.

So they can be opened under any back end, also where no real file can.
"""

import builtins
import io
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Self

_DEVICES = {"/dev/stdin": 0, "/dev/stdout": 1}
_provided: dict[str, bytes] = {}  # by the path that the problem gives
_folders: dict[str, set[str]] = {}  # the names in each one that holds any of those
_streams: dict[int, io.RawIOBase] = {}  # by descriptor


class _Data(io.BytesIO):
    name, mode = "", "rb"


class _Entry:
    """As os.scandir gives them."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, **_: object) -> bool:
        return _key(self.path) in _folders

    def is_file(self, **_: object) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    def stat(self, **_: object) -> os.stat_result:
        return os.stat(self.path)

    is_junction = is_symlink


class _Listing:
    def __init__(self, folder: Any) -> None:
        self._entries = iter([_Entry(os.fspath(folder), name) for name in sorted(_folders[_key(folder)])])

    def __iter__(self) -> Iterator[_Entry]:
        return self._entries

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing is open."""

    close = __exit__


def install() -> None:
    """Before any package is imported, since one may keep its own reference to these functions."""
    open_file = io.open

    def open_any(file: Any, mode: str = "r", buffering: int = -1, *args: Any, **options: Any) -> Any:
        binary = _in_memory(file, mode)
        if binary is None:
            try:
                return open_file(file, mode, buffering, *args, **options)
            except PermissionError:
                if "r" in mode:  # where no file can be opened at all, one that is not there must still be missing
                    os.stat(file)
                raise
        if "b" in mode:
            return binary
        chosen = dict(zip(("encoding", "errors", "newline"), args, strict=False)) | options
        text = io.TextIOWrapper(binary, chosen.get("encoding") or "utf-8", chosen.get("errors"), chosen.get("newline"))
        vars(text)["mode"] = mode
        return text

    vars(builtins)["open"] = vars(io)["open"] = open_any
    for name in ("stat", "lstat"):
        _divert(name, _is_known, _status)
    _divert("chdir", lambda path: os.path.abspath(path) == os.getcwd(), lambda path: None)
    _divert("access", _is_known, lambda path, mode, **_: not mode & os.W_OK)
    _divert("listdir", _is_folder, lambda path: sorted(_folders[_key(path)]))
    _divert("scandir", _is_folder, _Listing)


def provide(files: Mapping[str, bytes]) -> None:
    _provided.update(files)
    for path in files:
        while path != ".":
            path, name = os.path.dirname(path) or ".", os.path.basename(path)
            _folders.setdefault(path, set()).add(name)


def connect(streams: Mapping[int, io.RawIOBase]) -> None:
    _streams.update(streams)
    _divert("fstat", _streams.__contains__, lambda fd: _as_file(stat.S_IFREG, getattr(_streams[fd], "size", 0)))
    _divert("read", _streams.__contains__, lambda fd, count: _streams[fd].read(count))
    _divert("write", _streams.__contains__, lambda fd, data: _streams[fd].write(data))

    class FileIO(io.FileIO):
        def __new__(cls, file: Any, *args: Any, **options: Any) -> Any:
            return _streams[file] if file in _streams else super().__new__(cls)

    vars(io)["FileIO"] = FileIO


def modules() -> dict[str, Callable[[dict[str, Any]], None]]:
    """What runs each provided module in a namespace."""

    def run(path: str, namespace: dict[str, Any]) -> None:
        namespace["__file__"] = path
        exec(compile(_provided[path], path, "exec", dont_inherit=True), namespace)

    return {path: partial(run, path) for path in _provided if path.endswith(".py")}


def module_names() -> Iterator[str]:
    return (path.removesuffix(".py").partition("/")[0] for path in modules())


def _divert(name: str, applies: Callable[[Any], bool], ours: Callable[..., Any]) -> None:
    """Have that function of `os` answered from memory, where its first argument is ours."""
    real = getattr(os, name)

    def either(*args: Any, **options: Any) -> Any:
        given = args or (options.pop("path", "."),)
        return (ours if applies(given[0]) else real)(*given, **options)

    vars(os)[name] = either


def _in_memory(file: Any, mode: str) -> Any:
    descriptor = _DEVICES.get(str(file), file) if _streams else None
    if isinstance(descriptor, int) and descriptor in _streams:
        return (io.BufferedWriter if descriptor else io.BufferedReader)(_streams[descriptor])
    if not set(mode) <= set("rbt") or _key(file) not in _provided:
        return None
    data = _Data(_provided[_key(file)])
    data.name = os.fspath(file)
    return data


def _key(path: Any) -> str:
    if not _provided:
        return ""
    is_path = isinstance(path, str | os.PathLike) and isinstance(os.fspath(path), str)
    return os.path.relpath(os.fspath(path) or ".").replace(os.sep, "/") if is_path else ""


def _is_folder(path: Any) -> bool:
    return _key(path) in _folders


def _is_known(path: Any) -> bool:
    return _is_folder(path) or _key(path) in _provided


def _status(path: Any, **_: object) -> os.stat_result:
    return _as_file(stat.S_IFDIR, 0) if _is_folder(path) else _as_file(stat.S_IFREG, len(_provided[_key(path)]))


def _as_file(kind: int, size: int) -> os.stat_result:
    return os.stat_result((kind | 0o555, 0, 0, 1, 0, 0, size, 0, 0, 0))
