"""What the judge can ask of the worker. Code travels as source, so the two may run different versions of Python.

Messages are marshal. Replies are JSON, which is safe to read from a process that a submission shares.
"""

import enum
import marshal
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

FILENAME = "submission.py"  # what tracebacks call the student's file, whatever its real name
STEPS_FUNCTION = "run_steps"  # what a scenario's source defines last
STEPS_FILENAME = "steps.py"
ATTACHMENT = b"\0"  # ends a reply's JSON, where the raw bytes of arrays follow
MARSHAL_VERSION = 4  # every Python that we support reads it

Modules = Sequence[tuple[int, str]]  # the student's other files follow in the source: each one's first line, and path
Kind = Literal["call", "scenario", "stdio"]
Option = Literal[
    "keeps-args",  # a call must leave its arguments as they were
    "keeps-answers",  # a later call must leave the first call's answer as it was
    "reuse-args",  # every call gets the same lists, dicts and sets, refilled in place
    "reuse-dicts",  # the same, of dicts alone
]
REUSED: dict[str, tuple[type, ...]] = {"reuse-args": (list, dict, set), "reuse-dicts": (dict,)}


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
    provided: Mapping[str, bytes] | None  # the teacher's modules and data, by path; sent once to each process
    preload: Sequence[str]  # modules that the cases need, which are imported out of the time for loading
    graded: Sequence[str]  # the names that the cases use
    is_script: bool  # whether the top level is run only by "stdio" cases, and not now
    rescues: int  # the value of a Rescue
    recursion: int
    longest_pause: float
    output_room: int


class Take(NamedTuple):
    """Unpack a large case ahead of its first call, so that doing so takes none of the call's time."""

    payload: bytes
    options: Sequence[Option]
    output_room: int = 0


class Call(NamedTuple):
    """Make one call of a case. Replies with the `answer`, or with a `fault` and its `type`, `text` and `line`."""

    kind: Kind
    function: str  # or a scenario's source
    payload: bytes  # the packed arguments of all the case's calls; sent with the first one, unless it was taken
    turn: int
    options: Sequence[Option]
    max_items: int
    typed: bool  # whether arrays and unusual sequences are sent as what they are, and not as lists
    trace: bool
    chance: int  # seeds `random` and numpy's own generator
    output_room: int


class Recall(NamedTuple):
    """Replies with the last call's arguments, or its case's first answer, as they are now."""

    what: Literal["arguments", "first answer"]
    max_items: int
    typed: bool
    output_room: int = 0


Message = Load | Take | Call | Recall
_KINDS: dict[str, type[Message]] = {"Load": Load, "Take": Take, "Call": Call, "Recall": Recall}


def encode(message: Message) -> bytes:
    """A payload comes last and as it is, so that a large one need not be copied out again."""
    fields = message._asdict()
    payload = fields.pop("payload", None)
    size = None if payload is None else len(payload)
    return marshal.dumps((type(message).__name__, fields, size), MARSHAL_VERSION) + (payload or b"")


def decode(data: bytes | bytearray) -> Message:
    kind, fields, size = marshal.loads(data)
    if size is not None:
        fields["payload"] = memoryview(data)[len(data) - size :]
    return _KINDS[kind](**fields)
