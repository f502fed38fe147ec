"""Read what a submission's process sent, or how it was stopped. Nothing in a reply is trusted."""

from dataclasses import dataclass, replace
from typing import Any

from judge.authoring import Case, Fault, Outcome
from judge.grading.answers import decode
from judge.grading.faults import MEANINGS, what_it_did
from judge.intake.submission import Skipped
from judge.sandbox.backend import Reply, Stopped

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
        if isinstance(reply, Stopped) or "fault" in reply:
            return Loading(seconds, _fault(reply))
        return Loading(
            seconds,
            functions=tuple(map(str, reply["functions"])),
            skipped=tuple(map(_skipped, reply["skipped"][:10])),
            silenced=tuple(map(_line, reply["silenced"][:20])),
            stopped_a_trial=bool(reply["stopped"]),
        )
    except _FORGED:
        return Loading(seconds, Outcome(fault=Fault.GARBLED))


def read_outcome(reply: Reply, case: Case) -> Outcome:
    try:
        if isinstance(reply, Stopped) or "fault" in reply:
            outcome = _fault(reply)
            # The name is shown even for a hidden case, so it must not be the submission's to choose.
            if outcome.fault is Fault.MISSING and outcome.text not in case.names:
                return replace(outcome, fault=Fault.EXCEPTION, text=f"your file has no {outcome.text}")
            return outcome
        answer = decode(reply["answer"], reply["attached"], case.max_items)
        if "prompted" in reply:
            prompted = str(reply["prompted"])
            return Outcome(prompted) if case.judging.strict else Outcome(answer, prompted=prompted)
        if "lines" in reply:
            lines = {int(line): int(count) % 10**12 for line, count in reply["lines"]}
            frames, seconds = int(reply["frames"]) % 10**6, float(reply["seconds"])
            return Outcome(answer, lines=lines, frames=frames, cpu_seconds=seconds)
        return Outcome(answer)
    except _FORGED:
        return Outcome(fault=Fault.GARBLED)


def _fault(reply: Reply) -> Outcome:
    if isinstance(reply, Stopped):
        return Outcome(fault=reply.fault, text=reply.cause, line=reply.line)
    if not MEANINGS[fault := Fault(reply["fault"])].is_self_reported:
        raise ValueError
    return Outcome(
        fault=fault,
        type=str(reply["type"])[:80],
        text=str(reply["text"])[:300],
        line=_line(reply["line"]),
        bases=tuple(map(str, reply.get("bases", ())[:20])),
        step=_line(reply.get("step", 0)),
    )


def _line(number: Any) -> int:
    return int(number) % 10**7


def _skipped(record: dict[str, Any]) -> Skipped:
    outcome = _fault(record)
    reason = f"it {what_it_did(outcome)}"
    return Skipped(
        outcome.line, reason, tuple(map(str, record["defines"][:20])), in_part=outcome.fault is Fault.REBINDING
    )
