"""The fork server: a clean interpreter that forks one confined process at a time.

It never holds a submission, a case, an answer or the seed, so neither does the memory that a child inherits.
When the judge goes away, its socket closes, and the server ends the child and then itself.
"""

import contextlib
import gc
import marshal
import os
import signal
import socket
import sys
import time
from functools import partial
from typing import Any, NoReturn

from ...worker import answering, imports, wire
from . import confine, foresight, serving
from .levels import SECCOMP

_leave = os._exit  # the worker replaces os._exit


def main() -> NoReturn:
    control = socket.socket(fileno=int(sys.argv.pop()))
    imports.preload(foresight.COMMON)
    child = 0
    try:
        setup = marshal.loads(wire.receive(control.fileno()))
        # First, since a package can keep its own reference to what the worker replaces.
        # The thread's clock, since under a CPU limit that of the process moves only in ticks.
        answering.prepare(write=partial(os.write, 1), clock=time.thread_time)
        foresight.open_devices()
        imports.allow(setup["packages"])
        imports.preload(setup["preload"])
        os.environ.clear()  # only now, because numpy reads its thread count from there
        prison = confine.prepare(setup["level"], setup["filters"], setup["readable"])
        if prison.level == SECCOMP:
            imports.preload(foresight.lazy_parts(setup["preload"]))
        gc.freeze()  # a child's collector would otherwise touch, and so copy, every page
        wire.send(control.fileno(), marshal.dumps(prison.level))
        while True:
            message, fds, _, _ = socket.recv_fds(control, 1, 3)
            if not message:
                break
            request = marshal.loads(wire.receive(control.fileno()))
            server = os.getpid()
            child = os.fork()
            if not child:
                control.close()
                _become_child(prison, server, request, *fds)
            for fd in fds:
                os.close(fd)
            wire.send(control.fileno(), marshal.dumps(child))
            # The child stays unreaped until the judge says so: its id cannot pass to another process.
            wire.receive(control.fileno())
            status, child = _end(child), 0
            wire.send(control.fileno(), marshal.dumps(status))
    except (EOFError, ConnectionError):
        pass
    finally:
        if child:
            _end(child)
    _leave(0)


def _end(child: int) -> int:
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)  # without isolation it may have started others
    os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _become_child(
    prison: confine.Prison, server: int, request: dict[str, Any], channel: int, output: int, dump: int
) -> NoReturn:
    try:
        try:
            os.setpgid(0, 0)
            os.dup2(output, 1)
            os.dup2(output, 2)
            if prison.level == SECCOMP:
                imports.preload(foresight.harmless(request["mentions"]))
            confine.enter(prison, server, request["memory_bytes"], request["cpu_seconds"])
        except Exception as error:
            serving.greet(channel, trouble=str(error) or type(error).__name__)
        else:
            serving.serve(channel, dump)
    finally:
        _leave(0)
