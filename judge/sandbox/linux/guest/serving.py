"""A confined child's whole life: it hands each message to the worker, and sends the reply."""

import faulthandler
import json
import signal
from typing import NoReturn

from ...worker import wire
from ...worker.answering import answer


def greet(channel: int, **fields: object) -> None:
    wire.send(channel, json.dumps(fields).encode())


def serve(channel: int, dump: int) -> NoReturn:
    # These handlers are C code, so they can name the student's line even from inside hash().
    faulthandler.enable(dump)
    faulthandler.register(signal.SIGUSR1, dump)
    greet(channel, ready=True)
    while True:
        wire.send(channel, answer(wire.receive(channel)))


# CPython keeps frames in 16 kB chunks, which it maps and unmaps as a recursion goes down and up. A frame that asks
# for just over half a megabyte gets a chunk of a whole one, and the student's frames use the rest.
serve.__code__ = serve.__code__.replace(co_stacksize=(1 << 19) // 8)
