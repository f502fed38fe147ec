"""Every way in which a call can fail to give an answer. `judge/grading/faults.py` says what follows from each."""

from enum import StrEnum


class Fault(StrEnum):
    NONE = ""  # the call gave an answer

    # It raised.
    EXCEPTION = "exception"
    ASSERTION = "assertion"  # in a scenario
    SIGNATURE = "signature"
    RECURSION = "recursion"
    MEMORY = "memory"
    EXIT = "exit"
    INPUT = "input"

    # It was stopped.
    TIME = "time"
    IDLE = "idle"
    THREADS = "threads"
    DIED = "died"
    GARBLED = "garbled"

    # The whole file has used up its time, or its time for loading and sleeping.
    TOTAL = "total"
    WAITING = "waiting"

    # It broke the promise of one of the case's options.
    CHANGED_ARGS = "changed-args"
    CHANGED_ANSWER = "changed-answer"

    # It was never made: the file did not load, lacks the function, or uses what the problem forbids.
    LOAD = "load"
    MISSING = "missing"
    FORBIDDEN = "forbidden"

    # Only of a top-level statement that was skipped.
    REBINDING = "rebinding"
    TRIAL = "trial"
    LENGTHY = "lengthy"
