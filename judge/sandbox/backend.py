"""What the grader asks of a sandbox. A back end runs the worker somewhere, and supplies its loop and its clock."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from judge.sandbox.worker.faults import Fault
from judge.sandbox.worker.messages import Message

Isolation = Literal["landlock+seccomp", "seccomp", "none"]


@dataclass(frozen=True)
class Imports:
    """What a process must be able to import, beyond the standard library and numpy, and what it seems to want."""

    allowed: tuple[str, ...]
    source: str  # only to see what it names. The code to run is sent later, in a message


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
    """For one thread, and any number of processes. Making one starts nothing, and it can be used after `close`."""

    def prepare(self, imports: Imports) -> None:
        """Begin whatever is slow about starting a process for these imports, without waiting for it."""

    def start(self, imports: Imports, bounds: Bounds) -> Process: ...

    def close(self) -> None: ...
