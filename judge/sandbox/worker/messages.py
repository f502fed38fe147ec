"""What the judge can ask of the worker. Code travels as source, so the two may run different versions of Python.

Messages are marshal. Replies are JSON, which is safe to read from a process that a submission shares.
"""

import enum
import marshal
from collections.abc import Sequence
from typing import Literal, NamedTuple

FILENAME = "submission.py"  # what tracebacks call the student's file, whatever its real name
MARSHAL_VERSION = 4  # every Python that we support reads it

Modules = Sequence[tuple[int, str]]  # the student's other files follow in the source: each one's first line, and path
Option = Literal[
    "reuse-args",  # later calls get the first call's lists, dicts and sets, refilled in place
    "keeps-args",  # a call must leave its arguments as they were; for small arguments only
    "keeps-answers",  # a later call must leave the first call's answer as it was
]


class Rescue(enum.Flag):
    """The ways in which a file can be run other than as it is written."""

    NONE = 0
    QUIET = enum.auto()  # without its debug output
    NO_TRIALS = enum.auto()  # without the tests that it runs at the top level
    NO_PAUSES = enum.auto()  # without its short sleeps


class Load(NamedTuple):
    """Run the file's top level in a new namespace. Replies with `functions`, `skipped`, `silenced` and `stopped`."""

    source: str
    modules: Modules
    helpers: str  # source, whose public functions are predefined
    graded: Sequence[str]  # the names that will be called
    rescues: int  # the value of a Rescue
    recursion: int
    longest_pause: float
    output_room: int


class Call(NamedTuple):
    """Make one call of a case. Replies with the `answer`, or with a `fault` and its `type`, `text` and `line`."""

    function: str
    payload: bytes  # the packed arguments of all the case's calls; sent with the first one only
    turn: int
    options: Sequence[Option]
    max_items: int
    trace: bool
    output_room: int


Message = Load | Call
_KINDS: dict[str, type[Message]] = {"Load": Load, "Call": Call}


def encode(message: Message) -> bytes:
    return marshal.dumps((type(message).__name__, message._asdict()), MARSHAL_VERSION)


def decode(data: bytes) -> Message:
    kind, fields = marshal.loads(data)
    return _KINDS[kind](**fields)
