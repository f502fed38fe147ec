"""For back ends that talk through pipes or sockets: each message is a 4-byte length and a body."""

import os
from io import FileIO

HEADER = 4
_LARGE = 1 << 16


def framed(body: bytes) -> list[memoryview]:
    """The pieces to write. A large body is not copied."""
    header = len(body).to_bytes(HEADER)
    return [memoryview(piece) for piece in ([header + body] if len(body) < _LARGE else [header, body])]


def send(fd: int, body: bytes) -> None:
    for piece in framed(body):
        while piece:
            piece = piece[os.write(fd, piece) :]


def receive(fd: int) -> bytearray:
    """Waits for the next body. Raises EOFError once the other end has gone."""
    with FileIO(fd, closefd=False) as source:
        return _read(source, int.from_bytes(_read(source, HEADER)))


def _read(source: FileIO, size: int) -> bytearray:
    room = memoryview(data := bytearray(size))
    while room:
        if not (count := source.readinto(room)):
            raise EOFError
        room = room[count:]
    return data
