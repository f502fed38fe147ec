"""The judge's end of a fork server."""

import logging
import marshal
import os
import socket
import subprocess
from collections.abc import Sequence
from typing import Any

from judge.common.cache import cached
from judge.common.errors import JudgeError
from judge.sandbox import launching, packages
from judge.sandbox.linux.guest.levels import FULL, NONE, SECCOMP
from judge.sandbox.linux.syscalls import compile_filter
from judge.sandbox.worker import wire

_log = logging.getLogger(__name__)


class ForkServer:
    """Starting one does not wait for it, so it boots while the judge does other work."""

    def __init__(self, level: str, allowed: dict[str, str], preload: Sequence[str]) -> None:
        filters = {} if level == NONE else {FULL: _filter(may_open=True), SECCOMP: _filter(may_open=False)}
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*launching.command("linux.guest.server"), str(theirs.fileno())],
                env=launching.environment(),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        _log.debug("fork server %d started; it imports %s", self._process.pid, ", ".join(preload) or "no package")
        self._level = ""
        self.has_child = False  # it has one at a time
        setup = {"level": level, "filters": filters, "packages": allowed, "preload": list(preload)}
        self._send(setup | {"readable": list(packages.readable_paths(allowed))})

    def level(self) -> str:
        """The isolation that this machine can give. The first call waits until the server is up."""
        self._level = self._level or self._receive()
        return self._level

    def fork(self, request: dict[str, Any], fds: Sequence[int]) -> int:
        self.level()
        self._send(request, fds)
        self.has_child = True
        return int(self._receive())

    def reap(self) -> int:
        """End the child. Returns its exit code, or minus the signal that ended it."""
        self.has_child = False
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
            return marshal.loads(wire.receive(self._control.fileno()))
        except (EOFError, OSError):
            raise JudgeError("the sandbox stopped unexpectedly") from None


def _filter(may_open: bool) -> bytes:
    return cached(f"seccomp/{os.uname().machine}/{may_open}", lambda: compile_filter(may_open=may_open))
