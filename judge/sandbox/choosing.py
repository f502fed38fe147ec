"""Which back end gives the isolation that the settings ask for, on this machine."""

import sys

from judge.common.errors import JudgeError
from judge.sandbox.backend import Backend, Isolation
from judge.sandbox.linux.backend import LinuxBackend
from judge.sandbox.plain.backend import PlainBackend


def can_isolate() -> bool:
    return sys.platform == "linux"


def backend_for(isolation: Isolation) -> Backend:
    if sys.platform == "win32":
        raise JudgeError("the judge cannot run submissions on Windows itself; run it under WSL")
    if can_isolate():
        return LinuxBackend(isolation)  # with no isolation too, since forking is so much quicker
    if isolation != "none":
        raise JudgeError("isolation needs Linux. To run a file that you trust without it, pass --no-sandbox.")
    return PlainBackend()
