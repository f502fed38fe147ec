"""The judge's end of one forked process: its channel, its output, and the pipe on which it tells where it is."""

import contextlib
import math
import os
import re
import select
import signal
import socket
import sys
import time

from judge.common.errors import JudgeError
from judge.sandbox.backend import Bounds
from judge.sandbox.linux import usage
from judge.sandbox.linux.forkserver import ForkServer
from judge.sandbox.watching import Snapshot
from judge.sandbox.worker import wire
from judge.sandbox.worker.messages import FILENAME

_STUDENT_LINE = re.compile(rf'File "{re.escape(FILENAME)}", line (\d{{1,9}}) in '.encode())


class ForkedChild:
    def __init__(self, server: ForkServer, mentions: list[str], bounds: Bounds) -> None:
        self.printed = bytearray()
        self._server = server
        self._output_bytes = bounds.output_bytes
        self._inbox = bytearray()
        self._unsent: list[memoryview] = []
        self._channel, their_channel = socket.socketpair()
        self._output, their_output = os.pipe()
        self._dump, their_dump = os.pipe()
        theirs = [their_channel.detach(), their_output, their_dump]
        request = {
            # Names of standard modules only: what passes through the server stays in the next student's memory.
            "mentions": [word for word in mentions if word in sys.stdlib_module_names],
            "memory_bytes": bounds.memory_bytes,
            "cpu_seconds": math.ceil(bounds.cpu_seconds) + 5,
        }
        try:
            self.pid = server.fork(request, theirs)
        finally:
            for fd in theirs:
                os.close(fd)
        self._channel.setblocking(False)
        os.set_blocking(self._output, False)
        self._poll = select.poll()
        self._poll.register(self._channel, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)

    def send(self, message: bytes) -> None:
        self._unsent = wire.framed(message)

    def receive(self, wait: float, most_bytes: int) -> bytearray | None:
        if self._unsent:
            self._send_more()
        for fd, event in self._poll.poll(wait * 1000):
            if fd == self._output:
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
        reply, self._inbox = self._inbox, bytearray()
        del reply[: wire.HEADER]
        return reply

    def cpu_seconds(self) -> float:
        try:
            return usage.cpu_seconds(self.pid)
        except OSError:
            raise JudgeError("the sandbox stopped unexpectedly") from None

    def snapshot(self) -> Snapshot:
        return usage.snapshot(self.pid)

    def line(self, has_died: bool) -> int:
        if not has_died:
            os.kill(self.pid, signal.SIGUSR1)  # asks for a traceback, as a crash writes one
        dump = b""
        poll = select.poll()
        poll.register(self._dump, select.POLLIN)
        give_up, most_cpu = time.monotonic() + 1.0, self.cpu_seconds() + 0.05
        while time.monotonic() < give_up and self.cpu_seconds() < most_cpu:
            if poll.poll(5):
                if not (chunk := os.read(self._dump, 1 << 16)):
                    break
                dump += chunk
                if found := _STUDENT_LINE.search(dump):
                    return int(found[1])
                if b"<string>" in dump or len(dump) > 1 << 20:
                    break  # the bottom of the stack, with none of the student's code above it
        return 0

    def end(self) -> str:
        try:
            status = self._server.reap()
        finally:
            self._drain_output()
            self._channel.close()
            os.close(self._output)
            os.close(self._dump)
        return (signal.strsignal(-status) or "") if status < 0 else ""

    def _send_more(self) -> None:
        with contextlib.suppress(BlockingIOError):
            rest = self._unsent[0][self._channel.send(self._unsent[0]) :]
            self._unsent[:1] = [rest] if rest else []
        self._poll.modify(self._channel, select.POLLIN | select.POLLOUT if self._unsent else select.POLLIN)

    def _drain_output(self) -> bool:
        """False once the pipe has closed."""
        try:
            chunk = os.read(self._output, 1 << 16)
        except BlockingIOError:
            return True
        self.printed += chunk[: self._output_bytes - len(self.printed)]
        return bool(chunk)
