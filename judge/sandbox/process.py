"""One confined process, watched from outside. Whatever it does, `ask` ends with a reply or with `Stopped`.

The clock is kept here because a child can ignore timers, and signal handlers never run inside hash().
"""

import contextlib
import json
import marshal
import math
import os
import re
import select
import signal
import socket
import sys
import time
from dataclasses import dataclass
from typing import Any, Literal

from judge.common.errors import JudgeError
from judge.sandbox import usage
from judge.sandbox.forkserver import ForkServer
from judge.sandbox.worker import wire

Reason = Literal["time", "idle", "threads", "died", "garbled"]
_MAX_THREADS = 256
_LOOK_EVERY = 0.02  # seconds
_HOG_GRACE = 5.0  # seconds
_STUDENT_LINE = re.compile(rf'File "{re.escape(wire.FILENAME)}", line (\d{{1,9}}) in '.encode())


@dataclass(frozen=True)
class Stopped:
    """The process is gone."""

    reason: Reason
    line: int = 0
    status: int = 0


class Process:
    def __init__(
        self, server: ForkServer, mentions: list[str], memory_bytes: int, cpu_seconds: float, output_cap: int
    ) -> None:
        self.output = bytearray()
        self.cpu_seconds = 0.0
        self.idle_seconds = 0.0
        self.alive = True
        self._server = server
        self._output_cap = output_cap
        self._inbox = bytearray()
        self._channel, their_channel = socket.socketpair()
        self._printed, their_output = os.pipe()
        self._dump, their_dump = os.pipe()
        theirs = [their_channel.detach(), their_output, their_dump]
        # Names of standard modules only: what passes through the server stays in the next student's memory.
        mentions = [word for word in mentions if word in sys.stdlib_module_names]
        request = {
            "mentions": mentions,
            "memory_bytes": memory_bytes,
            "cpu_seconds": math.ceil(cpu_seconds) + 5,
        }
        try:
            self._pid = server.fork(request, theirs)
        finally:
            for fd in theirs:
                os.close(fd)
        self._channel.setblocking(False)
        os.set_blocking(self._printed, False)
        self._poll = select.poll()
        self._poll.register(self._channel, select.POLLIN)
        self._poll.register(self._printed, select.POLLIN)
        self._looked_at, self._snapshot = time.monotonic(), usage.snapshot(self._pid)
        # This first message is sent before the child has seen any submission, so it can be believed.
        ready = self._exchange(b"", cpu_limit=30.0, idle_limit=30.0, joint_limit=60.0, most_bytes=1 << 16)
        if ready != {"ready": True}:
            self.close()
            cause = ready.reason if isinstance(ready, Stopped) else ready.get("fault")
            raise JudgeError(
                f"this machine cannot confine a process ({cause}). "
                "To run a file that you trust without isolation, pass --no-sandbox."
            )

    def ask(
        self, message: tuple[Any, ...], cpu_limit: float, idle_limit: float, joint_limit: float, most_bytes: int
    ) -> dict[str, Any] | Stopped:
        """`joint_limit` is on CPU and idle time together. CPU that was spent since the last reply counts too."""
        return self._exchange(wire.frame(marshal.dumps(message)), cpu_limit, idle_limit, joint_limit, most_bytes)

    def close(self) -> int:
        if not self.alive:
            return 0
        self.alive = False
        try:
            return self._server.reap()
        finally:
            self._drain_output()
            self._channel.close()
            os.close(self._printed)
            os.close(self._dump)

    def _exchange(
        self, outgoing: bytes, cpu_limit: float, idle_limit: float, joint_limit: float, most_bytes: int
    ) -> dict[str, Any] | Stopped:
        deadline, idle_deadline = self.cpu_seconds + cpu_limit, self.idle_seconds + idle_limit
        joint_deadline = self.cpu_seconds + self.idle_seconds + joint_limit
        grace, before = 0.0, self._snapshot
        unsent = memoryview(outgoing)
        while True:
            try:
                unsent = self._send(unsent) if unsent else unsent
                reply = self._receive(min(_LOOK_EVERY, max(0.001, deadline + grace - self.cpu_seconds)), most_bytes)
            except (EOFError, ConnectionError):
                return self._stop("died")
            except (ValueError, RecursionError):
                return self._stop("garbled")
            self.cpu_seconds = self._cpu_now()
            if reply is not None and (self.cpu_seconds <= deadline or reply.get("error") == "memory"):
                return reply
            if reply is not None or self.cpu_seconds > deadline + grace:
                if reply is not None or grace or not usage.snapshot(self._pid).is_filling_memory(before):
                    return self._stop("time")
                grace = _HOG_GRACE  # it has failed; let it run on, to learn whether memory is the real cause
            if (waited := time.monotonic() - self._looked_at) >= _LOOK_EVERY:
                self._looked_at += waited
                asleep, threads, *_ = self._snapshot = usage.snapshot(self._pid)
                # The cap keeps the judge's own wait for a core from counting against the student.
                self.idle_seconds += min(waited, 2 * _LOOK_EVERY) if asleep else 0.0
                if threads > _MAX_THREADS or self.idle_seconds > idle_deadline:
                    return self._stop("threads" if threads > _MAX_THREADS else "idle")
                if self.cpu_seconds + self.idle_seconds > joint_deadline:
                    return self._stop("idle" if asleep else "time")

    def _cpu_now(self) -> float:
        try:
            return usage.cpu_seconds(self._pid)
        except OSError:
            raise JudgeError("the sandbox stopped unexpectedly") from None

    def _send(self, unsent: memoryview) -> memoryview:
        with contextlib.suppress(BlockingIOError):
            unsent = unsent[self._channel.send(unsent) :]
        self._poll.modify(self._channel, select.POLLIN | select.POLLOUT if unsent else select.POLLIN)
        return unsent

    def _receive(self, wait: float, most_bytes: int) -> dict[str, Any] | None:
        for fd, event in self._poll.poll(wait * 1000):
            if fd == self._printed:
                if not self._drain_output():
                    self._poll.unregister(fd)
            elif event != select.POLLOUT:
                if not (chunk := self._channel.recv(1 << 16)):
                    raise EOFError
                self._inbox += chunk
        end = wire.HEADER + int.from_bytes(self._inbox[: wire.HEADER])
        if end > most_bytes or len(self._inbox) > end:
            raise ValueError
        if len(self._inbox) < end:
            return None
        reply = json.loads(self._inbox[wire.HEADER :].decode())
        self._inbox.clear()
        if not isinstance(reply, dict):
            raise ValueError
        return reply

    def _drain_output(self) -> bool:
        """Keep what fits under the cap, and one byte more. False once the pipe has closed."""
        try:
            chunk = os.read(self._printed, 1 << 16)
        except BlockingIOError:
            return True
        self.output += chunk[: max(0, self._output_cap + 1 - len(self.output))]
        return bool(chunk)

    def _stop(self, reason: Reason) -> Stopped:
        if reason != "died":
            os.kill(self._pid, signal.SIGUSR1)  # asks for a traceback
        return Stopped(reason, self._dumped_line(), self.close())

    def _dumped_line(self) -> int:
        dump = b""
        poll = select.poll()
        poll.register(self._dump, select.POLLIN)
        give_up = time.monotonic() + 1.0
        while time.monotonic() < give_up and self._cpu_now() < self.cpu_seconds + 0.05:
            if poll.poll(5):
                if not (chunk := os.read(self._dump, 1 << 16)):
                    break
                dump += chunk
                if found := _STUDENT_LINE.search(dump):
                    return int(found[1])
                if b"<string>" in dump or len(dump) > 1 << 20:
                    break  # the bottom of the stack, with none of the student's code above it
        return 0
