"""What a process has used, read from outside it."""

import os
import time

from judge.sandbox.watching import Snapshot


def cpu_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives


def snapshot(pid: int) -> Snapshot:
    threads = os.listdir(f"/proc/{pid}/task")
    whole = _stat(f"/proc/{pid}/stat")
    asleep = not any(_is_busy(f"/proc/{pid}/task/{thread}/stat") for thread in threads)
    return Snapshot(asleep, len(threads), int(whole[20]), int(whole[12]) - int(whole[11]))


def _is_busy(path: str) -> bool:
    try:
        return _stat(path)[0] in (b"R", b"D")
    except (OSError, IndexError):
        return True  # it has just ended


def _stat(path: str) -> list[bytes]:
    with open(path, "rb", buffering=0) as file:
        return file.read(4096).rpartition(b")")[2].split()
