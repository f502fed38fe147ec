"""Hold a process of the operating system to its limits. A back end supplies the `Child`, and gets a `Process`.

The clock is kept out here because a child can ignore timers, and signal handlers never run inside hash().
"""

import json
import time
from typing import Any, NamedTuple, Protocol

from judge.sandbox.backend import Allowance, Bounds, Exchange, Reply, Stopped
from judge.sandbox.worker.faults import Fault
from judge.sandbox.worker.messages import ATTACHMENT, Message, encode

_MAX_THREADS = 256
_LOOK_EVERY = 0.02  # seconds
_HOG_GRACE = 5.0  # seconds
_TO_START = Allowance(cpu_seconds=30.0, idle_seconds=30.0, joint_seconds=60.0, reply_bytes=1 << 16)


class Snapshot(NamedTuple):
    asleep: bool  # a process that waits for a busy core is not asleep
    threads: int
    memory_bytes: int
    kernel_lead: float = 0  # time in the kernel, less time in the program, in any unit

    def is_filling_memory(self, before: "Snapshot") -> bool:
        """Where new pages are slow to come by, a hog shows as a little growth and much time in the kernel."""
        grown = self.memory_bytes - before.memory_bytes
        return grown > 64 << 20 or (grown > 2 << 20 and self.kernel_lead > before.kernel_lead)


class Child(Protocol):
    """Before any message, it sends {"ready": true} or {"trouble": "why it cannot serve"}."""

    printed: bytearray  # up to the bound on output; the reader empties it

    def send(self, message: bytes) -> None:
        """Without waiting for the child to take it."""

    def receive(self, wait: float, most_bytes: int) -> bytes | bytearray | None:
        """The reply, if it is whole in time. Raises EOFError if the child has gone, and ValueError on a bad frame."""

    def cpu_seconds(self) -> float: ...

    def snapshot(self) -> Snapshot: ...

    def line(self, has_died: bool) -> int:
        """Where it is in the submission, or 0."""

    def end(self) -> str:
        """Returns what made it crash, if it had."""


class Watched:
    def __init__(self, child: Child, isolation: str, bounds: Bounds) -> None:
        self.isolation = isolation
        self.child = child
        self._is_alive = True
        self._cpu_seconds = self._idle_seconds = 0.0
        self._looked_at, self._snapshot = time.monotonic(), child.snapshot()
        self._most_memory = float("inf")
        # This is sent before the child has seen any submission, so it can be believed.
        greeting = self._await_reply(_TO_START)
        self.trouble: str = greeting.fault if isinstance(greeting, Stopped) else greeting.get("trouble", "")
        if self.trouble:
            self.close()
        else:
            self._most_memory = child.snapshot().memory_bytes + bounds.memory_bytes

    def ask(self, message: Message, allowance: Allowance) -> Exchange:
        cpu_before, idle_before = self._cpu_seconds, self._idle_seconds
        self.child.send(encode(message))
        reply = self._await_reply(allowance)
        printed = bytes(self.child.printed)
        self.child.printed.clear()
        return Exchange(reply, printed, self._cpu_seconds - cpu_before, self._idle_seconds - idle_before)

    def close(self) -> None:
        if self._is_alive:
            self._is_alive = False
            self.child.end()

    def _await_reply(self, allowance: Allowance) -> Reply:
        deadline = self._cpu_seconds + allowance.cpu_seconds
        idle_deadline = self._idle_seconds + allowance.idle_seconds
        joint_deadline = self._cpu_seconds + self._idle_seconds + allowance.joint_seconds
        grace, before = 0.0, self._snapshot
        while True:
            try:
                wait = min(_LOOK_EVERY, max(0.001, deadline + grace - self._cpu_seconds))
                reply = _parsed(self.child.receive(wait, allowance.reply_bytes))
            except (EOFError, ConnectionError):
                return self._stop(Fault.DIED)
            except (ValueError, RecursionError):
                return self._stop(Fault.GARBLED)
            self._cpu_seconds = self.child.cpu_seconds()
            if reply is not None and (self._cpu_seconds <= deadline or reply.get("fault") == Fault.MEMORY):
                return reply
            if reply is not None or self._cpu_seconds > deadline + grace:
                if reply is not None or grace or not self.child.snapshot().is_filling_memory(before):
                    return self._stop(Fault.TIME)
                grace = _HOG_GRACE  # it has failed; let it run on, to learn whether memory is the real cause
            if time.monotonic() - self._looked_at >= _LOOK_EVERY and (
                fault := self._look(idle_deadline, joint_deadline)
            ):
                return self._stop(fault)

    def _look(self, idle_deadline: float, joint_deadline: float) -> Fault:
        waited = time.monotonic() - self._looked_at
        self._looked_at += waited
        now = self._snapshot = self.child.snapshot()
        # The cap keeps the judge's own wait for a core from counting against the student.
        self._idle_seconds += min(waited, 2 * _LOOK_EVERY) if now.asleep else 0.0
        if now.threads > _MAX_THREADS:
            return Fault.THREADS
        if now.memory_bytes > self._most_memory:  # where the system does not refuse it the memory
            return Fault.MEMORY
        if self._idle_seconds > idle_deadline:
            return Fault.IDLE
        if self._cpu_seconds + self._idle_seconds > joint_deadline:
            return Fault.IDLE if now.asleep else Fault.TIME
        return Fault.NONE

    def _stop(self, fault: Fault) -> Stopped:
        has_died = fault is Fault.DIED
        line, self._is_alive = self.child.line(has_died), False
        crash = self.child.end()
        return Stopped(fault, line, crash if has_died else "")


def _parsed(reply: bytes | bytearray | None) -> dict[str, Any] | None:
    if reply is None:
        return None
    end = len(reply) if (mark := reply.find(ATTACHMENT)) < 0 else mark
    fields = json.loads(reply[:end].decode())
    if not isinstance(fields, dict):
        raise ValueError
    return fields | {"attached": memoryview(reply)[end + 1 :]}
