"""Messages are a 4-byte length and a body. The judge sends marshal; a submission's process sends only JSON."""

import enum
import marshal
import os
from typing import Any

FULL, SECCOMP, NONE = "landlock+seccomp", "seccomp", "none"  # the levels of isolation
HEADER = 4
FILENAME = "submission.py"  # what tracebacks call the student's file, whatever its real name


class Rescue(enum.Flag):
    """The ways in which a file can be run other than as it is written."""

    NONE = 0
    QUIET = enum.auto()  # without its debug output
    NO_TRIALS = enum.auto()  # without the tests that it runs at the top level
    NO_PAUSES = enum.auto()  # without its short sleeps


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER) + body


def send(fd: int, body: bytes) -> None:
    data = frame(body)
    while data:
        data = data[os.write(fd, data) :]


def receive(fd: int) -> Any:
    """The next message from a trusted process. Raises EOFError once it has gone."""
    return marshal.loads(_read(fd, int.from_bytes(_read(fd, HEADER))))


def _read(fd: int, size: int) -> bytes:
    parts = []
    while size:
        parts.append(os.read(fd, min(size, 1 << 20)))
        if not parts[-1]:
            raise EOFError
        size -= len(parts[-1])
    return b"".join(parts)
