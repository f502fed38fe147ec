"""The subprocess's side. Its standard input and output become the channel, and each frame begins with its kind."""

import _thread
import marshal
import os
import queue
import sys
import time
import traceback
from typing import NoReturn

from ..worker import answering, imports, wire
from ..worker.errors import is_students

REPLY, PRINTED, LINE = b"r", b"p", b"l"  # what it sends
WHERE = b""  # the message that asks for a LINE
_leave = os._exit  # the worker replaces os._exit


def main() -> NoReturn:
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull, "r+b") as null:
        for standard in (0, 1):
            os.dup2(null.fileno(), standard)
    one_writer = _thread.allocate_lock()

    def send(kind: bytes, body: bytes) -> int:
        with one_writer:
            wire.send(outgoing, kind + body)
        return len(body)

    def listen(worker: int) -> NoReturn:
        """In a thread of its own, to notice in the middle of a call that the judge has asked, or has gone."""
        try:
            while True:
                if (message := wire.receive(incoming)) == WHERE:
                    send(LINE, str(_line_of(worker)).encode())
                else:
                    messages.put(message)
        finally:
            _leave(0)

    imports.allow(marshal.loads(wire.receive(incoming)))
    answering.prepare(write=lambda text: send(PRINTED, text), clock=time.process_time)
    messages: queue.SimpleQueue[bytearray] = queue.SimpleQueue()
    _thread.start_new_thread(listen, (_thread.get_ident(),))
    send(REPLY, b'{"ready": true}')
    while True:
        send(REPLY, answering.answer(messages.get()))


def _line_of(thread: int) -> int:
    return next((line for frame, line in traceback.walk_stack(sys._current_frames()[thread]) if is_students(frame)), 0)
