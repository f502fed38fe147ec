"""What a problem's own diagnosis is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from judge.authoring.cases import Args, Case
from judge.authoring.comparing import Mismatch
from judge.sandbox.worker.faults import Fault


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong-answer"
    MALFORMED_ANSWER = "malformed-answer"
    RUNTIME_ERROR = "runtime-error"
    TIME_LIMIT = "time-limit"
    RECURSION_LIMIT = "recursion-limit"
    MEMORY_LIMIT = "memory-limit"
    LOAD_ERROR = "load-error"
    FORBIDDEN = "forbidden"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Outcome:
    """What one call did: an answer, or a `fault`."""

    answer: Any = None
    fault: Fault = Fault.NONE
    type: str = ""  # of the exception
    text: str = ""
    line: int = 0
    bases: tuple[str, ...] = ()  # the classes that the exception derives from
    step: int = 0  # the line of a scenario's source that it came from
    prompted: str | None = None  # a program's output with the prompts of input(), which `answer` lacks
    printed: str = ""  # if listened to
    cpu_seconds: float = 0.0  # if traced
    lines: Mapping[int, int] = field(default_factory=dict)  # if traced: how often each line ran
    frames: int = 0  # if traced: the most frames alive at once


@dataclass(frozen=True)
class Failure:
    case: Case
    index: int  # which of the case's calls failed
    verdict: Verdict
    outcome: Outcome
    mismatch: Mismatch | None = None
    check: str = ""
    earlier: tuple[Case, ...] = ()  # it fails only after these

    @property
    def args(self) -> Args:
        return self.case.args[self.index]

    @property
    def kwargs(self) -> dict[str, Any]:
        return self.case.turns[self.index][1]

    @property
    def expected(self) -> Any:
        return self.case.expected[self.index]


@dataclass(frozen=True)
class Diagnosis:
    """A mistake with a name. Failures with equal `code` and `subject` become one finding."""

    code: str
    title: str
    hint: str = ""
    subject: str | None = None
    evidence: str = ""


class Lab(Protocol):
    """Lets a diagnosis put more questions to the submission. They never change the score."""

    failures: Sequence[Failure]  # one for each failed check
    diagnoses: Sequence[Diagnosis]  # those made so far

    def observe(self, case: Case, *, trace: bool = False, listen: bool = False) -> Outcome:
        """Make the case's first call."""
