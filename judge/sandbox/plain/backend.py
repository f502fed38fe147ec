"""A new interpreter for each process, reached through pipes and watched with psutil."""

import contextlib
import marshal
import queue
import signal
import subprocess
import threading
import time

from judge.common.errors import JudgeError
from judge.sandbox import launching, packages
from judge.sandbox.backend import Bounds, Imports, Process
from judge.sandbox.plain import guest
from judge.sandbox.watching import Snapshot, Watched
from judge.sandbox.worker import wire

_TO_TELL_THE_LINE = 0.2  # seconds; inside a long built-in call it cannot answer at all
_TO_SEE_PROGRESS = 0.015  # seconds; the CPU clock can move in steps of 0.01


class PlainBackend:
    def prepare(self, imports: Imports) -> None:
        """Nothing is kept between processes."""

    def start(self, imports: Imports, bounds: Bounds) -> Process:
        child = _Subprocess(bounds)
        child.send(marshal.dumps(packages.locate(imports.allowed)))
        process = Watched(child, "none", bounds)
        if process.trouble:
            raise JudgeError(f"a Python process could not be started ({process.trouble})")
        return process

    def close(self) -> None:
        """Each process is closed by whoever started it."""


class _Subprocess:
    """Pipes cannot be polled on every system, so a thread waits on each."""

    def __init__(self, bounds: Bounds) -> None:
        try:
            import psutil  # not installed on Linux, which has a back end of its own
        except ImportError:
            raise JudgeError("the plain back end needs psutil: run `pip install psutil`") from None

        self.printed = bytearray()
        self._output_bytes = bounds.output_bytes
        self._ended = psutil.Error
        self._cpu_seconds = 0.0
        self._process = psutil.Popen(
            launching.command("plain.guest"),
            env=launching.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()  # None once it has gone
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        for carry in (self._write, self._read):
            threading.Thread(target=carry, daemon=True).start()

    def send(self, message: bytes) -> None:
        self._outbox.put(message)

    def receive(self, wait: float, most_bytes: int) -> bytes | None:
        try:
            reply = self._replies.get(timeout=wait)
        except queue.Empty:
            return None
        if reply is None:
            raise EOFError
        if len(reply) > most_bytes:
            raise ValueError
        return reply

    def cpu_seconds(self) -> float:
        with contextlib.suppress(self._ended):
            self._cpu_seconds = sum(self._process.cpu_times()[:2])
        return self._cpu_seconds

    def snapshot(self) -> Snapshot:
        with contextlib.suppress(self._ended):
            before = self.cpu_seconds()
            time.sleep(_TO_SEE_PROGRESS)
            return Snapshot(self.cpu_seconds() == before, self._process.num_threads(), self._process.memory_info().rss)
        return Snapshot(False, 0, 0)

    def line(self, has_died: bool) -> int:
        self.send(guest.WHERE)
        with contextlib.suppress(queue.Empty, ValueError):
            return int(self._lines.get(timeout=0 if has_died else _TO_TELL_THE_LINE))
        return 0

    def end(self) -> str:
        self._outbox.put(None)
        with contextlib.suppress(self._ended):
            for process in [*self._process.children(recursive=True), self._process]:
                process.kill()
        status = self._process.wait() or 0
        return (signal.strsignal(-status) or "") if status < 0 else ""

    def _write(self) -> None:
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (message := self._outbox.get()) is not None:
                wire.send(pipe.fileno(), message)

    def _read(self) -> None:
        with contextlib.suppress(EOFError, OSError), self._process.stdout as pipe:
            while True:
                frame = bytes(wire.receive(pipe.fileno()))
                kind, body = frame[:1], frame[1:]
                if kind == guest.PRINTED:
                    self.printed += body[: self._output_bytes - len(self.printed)]
                else:
                    (self._lines if kind == guest.LINE else self._replies).put(body)
        self._replies.put(None)
