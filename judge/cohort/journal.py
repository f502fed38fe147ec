"""A file of JSON lines that only grows, so that a run can stop anywhere."""

import os
from collections.abc import Iterator
from pathlib import Path


def lines_of(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line, with where it starts."""
    if path.exists():
        with open(path, "rb") as file:
            offset = 0
            for line in file:
                yield offset, line
                offset += len(line)


def line_at(path: Path, offset: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(offset)
        return file.readline().rstrip(b"\r\n") + b"\n"


def append(path: Path, line: str) -> int:
    """Returns where the line starts."""
    with open(path, "a+b") as file:
        offset = file.seek(0, os.SEEK_END)
        file.seek(max(0, offset - 1))
        gap = b"" if file.read(1) in (b"", b"\n") else b"\n"  # the last run was cut off in the middle of a line
        file.write(gap + line.encode() + b"\n")
    return offset + len(gap)
