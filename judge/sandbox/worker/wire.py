"""For back ends that talk through pipes or sockets: each message is a 4-byte length and a body."""

import os

HEADER = 4


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER) + body


def send(fd: int, body: bytes) -> None:
    data = memoryview(frame(body))
    while data:
        data = data[os.write(fd, data) :]


def receive(fd: int) -> bytes:
    """Waits for the next body. Raises EOFError once the other end has gone."""
    return _read(fd, int.from_bytes(_read(fd, HEADER)))


def _read(fd: int, size: int) -> bytes:
    parts = []
    while size:
        parts.append(os.read(fd, min(size, 1 << 20)))
        if not parts[-1]:
            raise EOFError
        size -= len(parts[-1])
    return b"".join(parts)
