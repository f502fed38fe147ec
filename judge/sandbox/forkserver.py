"""The judge's end of the fork servers."""

import marshal
import os
import re
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.common.cache import cached
from judge.common.errors import JudgeError
from judge.sandbox import packages
from judge.sandbox.syscalls import compile_filter
from judge.sandbox.worker import wire
from judge.sandbox.worker.wire import FULL, NONE, SECCOMP

# The worker is loaded by path, under a name of its own, so nothing else of ours is importable there.
_BOOT = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("_worker", sys.argv.pop(1))
sys.modules["_worker"] = importlib.util.module_from_spec(spec)
importlib.import_module("_worker.server").main()
"""
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_INTERPRETER = {
    "PYTHONHASHSEED": "0",  # the order of a set of names must not change a grade
    "MALLOC_ARENA_MAX": "1",  # otherwise each thread reserves 64 MB of the memory limit
    "MIMALLOC_ARENA_RESERVE": "0",  # a free-threaded Python would reserve 1 GB before the limit is set
}


class ForkServer:
    """Starting one does not wait for it, so it boots while the judge does other work."""

    def __init__(self, level: str, allowed: dict[str, str], preload: Sequence[str]) -> None:
        filters = {} if level == NONE else cached(f"seccomp/{os.uname().machine}", _compile_filters)
        self._control, theirs = socket.socketpair()
        inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        worker = Path(wire.__file__).with_name("__init__.py")
        with theirs:
            # -S -s -P are -I, except that PYTHONHASHSEED is heard.
            self._process = subprocess.Popen(
                [sys.executable, "-SsP", "-Xutf8", "-c", _BOOT, worker, str(theirs.fileno())],
                env=_INTERPRETER | _ONE_THREAD | inherited,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._level = ""
        setup = {"level": level, "filters": filters, "packages": allowed, "preload": list(preload)}
        self._send(setup | {"readable": list(packages.readable_paths(allowed))})

    def level(self) -> str:
        """The isolation that this machine can give. The first call waits until the server is up."""
        self._level = self._level or self._receive()
        return self._level

    def fork(self, request: dict[str, Any], fds: Sequence[int]) -> int:
        self.level()
        self._send(request, fds)
        return int(self._receive())

    def reap(self) -> int:
        """End the child. Returns its exit code, or minus the signal that ended it."""
        if self._process.returncode is not None:
            return 0  # closing the server has ended it
        self._send(None)
        return int(self._receive())

    def close(self) -> None:
        self._control.close()
        self._process.wait()

    def _send(self, message: object, fds: Sequence[int] = ()) -> None:
        try:
            if fds:
                socket.send_fds(self._control, [b"f"], fds)
            wire.send(self._control.fileno(), marshal.dumps(message))  # type: ignore[arg-type]
        except OSError as error:
            raise JudgeError(f"the sandbox stopped unexpectedly ({error})") from None

    def _receive(self) -> Any:
        try:
            return wire.receive(self._control.fileno())
        except (EOFError, OSError):
            raise JudgeError("the sandbox stopped unexpectedly") from None


class Sandbox:
    """Fork servers for one thread: a lean one, and others for files that mention an allowed package."""

    def __init__(self, level: str = FULL, allowed_imports: Sequence[str] = ()) -> None:
        if sys.platform == "win32":
            raise JudgeError("the judge cannot run submissions on Windows itself; run it under WSL")
        if sys.platform != "linux" and level != NONE:
            raise JudgeError("isolation needs Linux. To run a file that you trust without it, pass --no-sandbox.")
        self._level = level
        self._allowed = allowed_imports
        self._packages = packages.locate(allowed_imports)
        self._servers: dict[tuple[str, ...], ForkServer] = {}

    def server_for(self, source: str) -> ForkServer:
        words = import_words(source)
        preload = tuple(name for name in self._allowed if name in words)
        if preload not in self._servers:
            self._servers[preload] = ForkServer(self._level, self._packages, preload)
        return self._servers[preload]

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()


def import_words(source: str) -> list[str]:
    """Every word on a line that may import something. Too many is harmless."""
    lines = [line for line in source.split("\n") if "import" in line]
    return sorted(set(re.findall(r"\w+", " ".join(lines))))


def _compile_filters() -> dict[str, bytes]:
    return {FULL: compile_filter(may_open=True), SECCOMP: compile_filter(may_open=False)}
