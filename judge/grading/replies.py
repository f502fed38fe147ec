"""Read what a submission's process sent, or how it was stopped. Nothing in a reply is trusted."""

import signal
from dataclasses import dataclass
from typing import Any

from judge.authoring import Case, Outcome
from judge.authoring.comparing import compare, decode
from judge.intake.submission import Skipped
from judge.sandbox.process import Stopped

Reply = dict[str, Any] | Stopped
_REPORTED_FAULTS = {"exception", "recursion", "memory", "exit", "input", "signature", "rebinding", "trial", "lengthy"}
# The submission can write to its own channel, so a reply of any other form is its doing, not a fault of ours.
_FORGED = (TypeError, ValueError, LookupError, RecursionError, OverflowError)


@dataclass(frozen=True)
class Loading:
    """What came of running the file's top level."""

    seconds: float = 0.0  # computing and asleep
    failure: Outcome | None = None
    functions: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    silenced: tuple[int, ...] = ()  # the first few lines whose output was left out
    stopped_a_trial: bool = False


def read_loading(reply: Reply, seconds: float) -> Loading:
    try:
        if isinstance(reply, Stopped) or "error" in reply:
            return Loading(seconds, _fault(reply))
        return Loading(
            seconds,
            functions=tuple(map(str, reply["functions"])),
            skipped=tuple(map(_skipped, reply["skipped"][:10])),
            silenced=tuple(map(_line, reply["silenced"][:20])),
            stopped_a_trial=bool(reply["stopped"]),
        )
    except _FORGED:
        return Loading(seconds, Outcome(fault="garbled"))


def read_outcome(reply: Reply, case: Case) -> Outcome:
    try:
        if isinstance(reply, Stopped) or "error" in reply:
            return _fault(reply)
        if reply.get("args_changed"):
            return Outcome(fault="changed-args")
        if "first_answer" in reply and compare(case.expected[0], decode(reply["first_answer"])):
            return Outcome(fault="changed-answer")
        if "lines" in reply:
            lines = {int(line): int(count) % 10**12 for line, count in reply["lines"]}
            frames, seconds = int(reply["frames"]) % 10**6, float(reply["seconds"])
            return Outcome(decode(reply["answer"]), lines=lines, frames=frames, cpu_seconds=seconds)
        return Outcome(decode(reply["answer"]))
    except _FORGED:
        return Outcome(fault="garbled")


def _fault(reply: Reply) -> Outcome:
    if isinstance(reply, Stopped):
        cause = signal.strsignal(-reply.status) if reply.reason == "died" and reply.status < 0 else ""
        return Outcome(fault=reply.reason, text=cause or "", line=reply.line)
    if reply["error"] not in _REPORTED_FAULTS:
        raise ValueError
    kind, text = str(reply["type"])[:80], str(reply["text"])[:300]
    return Outcome(fault=reply["error"], type=kind, text=text, line=_line(reply["line"]))


def _line(number: Any) -> int:
    return int(number) % 10**7


def _skipped(record: dict[str, Any]) -> Skipped:
    outcome = _fault(record)
    reason = f"it {what_it_did(outcome)}"
    return Skipped(outcome.line, reason, (str(record["defines"]),), in_part=outcome.fault == "rebinding")


def what_it_did(outcome: Outcome) -> str:
    """Completes "Your code ..." for a fault that needs no limit quoted."""
    if outcome.fault == "died":
        return f"crashed Python itself ({outcome.text})" if outcome.text else "ended the whole program"
    return {
        "exit": "tried to end the program",
        "input": "called input(), and nobody is there to type",
        "rebinding": f"would have replaced your function {outcome.text}",
        "trial": "calls your function, and grading failed with such tests left in",
        "lengthy": "takes long, and grading failed with it left in",
        "memory": "ran out of memory",
        "threads": "started too many threads",
        "garbled": "wrote to the judge's own channel",
        "idle": "slept or waited for too long",
        "changed-args": "changed its arguments",
        "changed-answer": "changed the answer that it had returned from the call before",
    }.get(outcome.fault, f"raised {outcome.type}{': ' if outcome.text else ''}{outcome.text}")
