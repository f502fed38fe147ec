"""What the grader asks of a sandbox. A back end runs the worker somewhere, and supplies its loop and its clock."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from judge.sandbox.worker.faults import Fault
from judge.sandbox.worker.messages import Message

Isolation = Literal["landlock+seccomp", "seccomp", "none"]


@dataclass(frozen=True)
class Bounds:
    """On a process's whole life."""

    memory_bytes: int
    cpu_seconds: float
    output_bytes: int  # kept from one exchange


@dataclass(frozen=True)
class Allowance:
    """For one exchange. CPU time that was spent since the last reply counts too."""

    cpu_seconds: float
    idle_seconds: float
    joint_seconds: float  # on the two together
    reply_bytes: int


@dataclass(frozen=True)
class Stopped:
    """The process is gone."""

    fault: Fault
    line: int = 0  # of the submission, if it is known
    cause: str = ""  # of a crash


Reply = dict[str, Any] | Stopped


@dataclass(frozen=True)
class Exchange:
    reply: Reply
    printed: bytes
    cpu_seconds: float
    idle_seconds: float


class Process(Protocol):
    """A worker that has met no other submission."""

    @property
    def isolation(self) -> str:
        """What it really got, as reports name it."""

    def ask(self, message: Message, allowance: Allowance) -> Exchange:
        """Whatever the submission does, this returns within the allowance. A fault of ours raises JudgeError."""

    def close(self) -> None: ...


class Backend(Protocol):
    """It serves one thread and one process at a time. Making one starts nothing, and it can be used after `close`."""

    def prepare(self, source: str) -> None:
        """Begin whatever is slow about starting a process for this code, without waiting for it."""

    def start(self, source: str, bounds: Bounds) -> Process:
        """`source` only shows what may be imported. It is sent later, in a message."""

    def close(self) -> None: ...
