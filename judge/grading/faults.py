"""What follows from each fault: its verdict, the rescues worth trying, and what the student is told."""

from dataclasses import dataclass

from judge.authoring import Diagnosis, Fault, Outcome, Verdict
from judge.sandbox.worker.messages import Rescue

_ANY_RESCUE = ~Rescue.NONE
_LESS_WORK = Rescue.QUIET | Rescue.NO_TRIALS


@dataclass(frozen=True)
class Meaning:
    deed: str = "raised {error}"  # completes "Your code ..."
    diagnosis: Diagnosis = Diagnosis("runtime-error", "A call fails with an error")
    verdict: Verdict = Verdict.RUNTIME_ERROR
    rescues: Rescue = Rescue.NO_TRIALS  # anything can come of what the file's own tests left behind
    is_self_reported: bool = False  # by the worker. A reply that names any other fault is forged


MEANINGS = {
    Fault.NONE: Meaning(),
    Fault.EXCEPTION: Meaning(rescues=_LESS_WORK, is_self_reported=True),
    Fault.SIGNATURE: Meaning(
        diagnosis=Diagnosis(
            "wrong-signature", "The function has the wrong parameters", "Compare with the starter file."
        ),
        is_self_reported=True,
    ),
    Fault.ASSERTION: Meaning(
        "fails the test{reason}",
        Diagnosis("wrong-answer", "A wrong answer"),
        Verdict.WRONG_ANSWER,
        is_self_reported=True,
    ),
    Fault.RECURSION: Meaning(
        diagnosis=Diagnosis("recursion-limit", "The recursion goes too deep"),
        verdict=Verdict.RECURSION_LIMIT,
        rescues=_LESS_WORK,
        is_self_reported=True,
    ),
    Fault.MEMORY: Meaning(
        "ran out of memory",
        Diagnosis("memory-limit", "A call uses too much memory"),
        Verdict.MEMORY_LIMIT,
        _LESS_WORK,
        is_self_reported=True,
    ),
    Fault.EXIT: Meaning(
        "tried to end the program",
        Diagnosis("exit", "A call ends the program", "Return the answer instead of exiting."),
        is_self_reported=True,
    ),
    Fault.INPUT: Meaning(
        "called input(), and nobody is there to type",
        Diagnosis("input", "A call waits for typing", "All that you need arrives in the arguments."),
        is_self_reported=True,
    ),
    Fault.TIME: Meaning(
        "took too long", Diagnosis("time-limit", "A call takes too long"), Verdict.TIME_LIMIT, _LESS_WORK
    ),
    Fault.IDLE: Meaning(
        "slept or waited for too long",
        Diagnosis("sleeping", "A call sleeps or waits", "Nothing here needs to wait. Remove the sleep or lock."),
        Verdict.TIME_LIMIT,
        _ANY_RESCUE,
    ),
    Fault.THREADS: Meaning("started too many threads"),
    Fault.DIED: Meaning("{death}", Diagnosis("crash", "Python itself stopped")),
    Fault.GARBLED: Meaning("wrote to the judge's own channel"),
    Fault.TOTAL: Meaning(
        "took too long", Diagnosis("total-time-limit", "The whole file takes too long"), Verdict.TIME_LIMIT, Rescue.NONE
    ),
    Fault.WAITING: Meaning(
        "took too long",
        Diagnosis(
            "total-time-limit",
            "Loading and sleeping take too long",
            'Remove any sleep, and put slow top-level code under `if __name__ == "__main__":`.',
        ),
        Verdict.TIME_LIMIT,
        _ANY_RESCUE,
    ),
    Fault.CHANGED_ARGS: Meaning(
        "changed its arguments",
        Diagnosis("changed-arguments", "A call changes its arguments", "The caller still needs them. Work on a copy."),
        Verdict.WRONG_ANSWER,
    ),
    Fault.CHANGED_ANSWER: Meaning(
        "changed the answer that it had returned from the call before",
        Diagnosis("aliased-answer", "Two calls return the same object", "Build a new answer in each call."),
        Verdict.WRONG_ANSWER,
    ),
    Fault.LOAD: Meaning(verdict=Verdict.LOAD_ERROR, rescues=_ANY_RESCUE),
    Fault.MISSING: Meaning(verdict=Verdict.LOAD_ERROR, rescues=Rescue.NONE, is_self_reported=True),
    Fault.FORBIDDEN: Meaning(verdict=Verdict.FORBIDDEN, rescues=Rescue.NONE),
    Fault.REBINDING: Meaning("would have replaced your function {text}", is_self_reported=True),
    Fault.TRIAL: Meaning("calls your function, and grading failed with such tests left in", is_self_reported=True),
    Fault.LENGTHY: Meaning("takes long, and grading failed with it left in", is_self_reported=True),
}
OUT_OF_TIME = (Fault.TOTAL, Fault.WAITING)


def what_it_did(outcome: Outcome) -> str:
    """Completes "Your code ...", without quoting any limit."""
    return MEANINGS[outcome.fault].deed.format(
        text=outcome.text,
        reason=f": {outcome.text}" if outcome.text else "",
        error=f"{outcome.type}: {outcome.text}" if outcome.text else outcome.type,
        death=f"crashed Python itself ({outcome.text})" if outcome.text else "ended the whole program",
    )
