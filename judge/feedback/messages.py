"""The facts of a failure in plain words, and the diagnoses that hold for any problem."""

from collections.abc import Iterable, Sequence
from typing import Any

from judge.authoring import Case, Diagnosis, Failure, Outcome, Problem
from judge.authoring.comparing import Mismatch, compare, show
from judge.course.settings import Limits, did_you_mean
from judge.grading.replies import what_it_did
from judge.grading.report import Verdict
from judge.grading.session import Session

STALE_STATE = Diagnosis(
    "stale-state",
    "Something is left over from an earlier call",
    "The same call is right when it comes first. What outlives a call: a global, a class attribute, a default "
    "argument such as memo={}, or a cache on a function?",
)
_SWAPPED = Diagnosis("swapped-return", "The parts of the answer are in the wrong order")
_BY_FAULT = {
    "time": Diagnosis("time-limit", "A call takes too long"),
    "total": Diagnosis("total-time-limit", "The whole file takes too long"),
    "waiting": Diagnosis(
        "total-time-limit",
        "Loading and sleeping take too long",
        'Remove any sleep, and put slow top-level code under `if __name__ == "__main__":`.',
    ),
    "idle": Diagnosis("sleeping", "A call sleeps or waits", "Nothing here needs to wait. Remove the sleep or lock."),
    "recursion": Diagnosis("recursion-limit", "The recursion goes too deep"),
    "memory": Diagnosis("memory-limit", "A call uses too much memory"),
    "exit": Diagnosis("exit", "A call ends the program", "Return the answer instead of exiting."),
    "input": Diagnosis("input", "A call waits for typing", "All that you need arrives in the arguments."),
    "died": Diagnosis("crash", "Python itself stopped"),
    "signature": Diagnosis(
        "wrong-signature", "The function has the wrong parameters", "Compare with the starter file."
    ),
    "changed-args": Diagnosis(
        "changed-arguments", "A call changes its arguments", "The caller still needs them. Work on a copy."
    ),
    "changed-answer": Diagnosis(
        "aliased-answer", "Two calls return the same object", "Build a new answer in each call."
    ),
}


def general_diagnosis(failure: Failure) -> Diagnosis:
    mismatch, outcome = failure.mismatch, failure.outcome
    if not mismatch:
        return _BY_FAULT.get(outcome.fault, Diagnosis("runtime-error", "A call fails with an error"))
    if mismatch.kind == "value":
        return Diagnosis("wrong-answer", "A wrong answer")
    if mismatch.kind == "keys":
        if mismatch.expected.keys() - mismatch.got.keys():
            return Diagnosis("missing-keys", "Keys are missing from the answer")
        return Diagnosis("extra-keys", "The answer has keys that do not belong")
    if _is_swapped(failure):
        return _SWAPPED
    hint = "Does every path through the function end in a return?" if outcome.answer is None else ""
    return Diagnosis("malformed-return", "The answer has the wrong form", hint)


def _is_swapped(failure: Failure) -> bool:
    answer = failure.outcome.answer
    if not isinstance(answer, list) or not isinstance(failure.expected, tuple):
        return False
    mismatch = compare(failure.expected, answer[::-1])
    return mismatch is None or mismatch.kind != "shape"


def facts(failure: Failure, problem: Problem, limits: Limits) -> str:
    if failure.outcome.fault == "total":
        return f"Your file used up the {limits.total_seconds:g} s that it has for all checks together."
    if failure.outcome.fault == "waiting":
        return f"Your file used up the {limits.waiting_seconds:g} s that it has for all its loading and sleeping."
    before = [(case, i) for case in failure.earlier for i in range(len(case.expected))]
    before += [(failure.case, i) for i in range(failure.index)]
    lines = [f"An earlier call: {_describe(*before[-1], problem)}", "And then:"] if before else []
    lines.append(_describe(failure.case, failure.index, problem))
    names = problem.returns.get(failure.case.function, ())
    if not failure.mismatch:
        lines.append(f"Your code {_fault_text(failure, limits)}.")
    elif failure.verdict is Verdict.MALFORMED_ANSWER and _is_swapped(failure):
        lines.append(_mismatch_text(Mismatch("shape", (), failure.expected, failure.outcome.answer), names))
    else:
        lines.append(_mismatch_text(failure.mismatch, names))
    return "\n".join(lines)


def _describe(case: Case, index: int, problem: Problem) -> str:
    args = case.args[index]
    return problem.describe(*args) if problem.describe else f"{case.function}({', '.join(map(show, args))})"


def _fault_text(failure: Failure, limits: Limits) -> str:
    return {
        "time": f"was still running at the limit of {limits.seconds_for(failure.case.size):.2g} s of CPU time",
        "recursion": "ran out of stack frames (RecursionError)",
        "memory": f"needed more than the limit of {limits.memory_mb} MB of memory",
        "signature": f"cannot be called with {len(failure.args)} argument(s): {failure.outcome.text}",
    }.get(failure.outcome.fault, what_it_did(failure.outcome))


def _mismatch_text(mismatch: Mismatch, names: Sequence[str]) -> str:
    place, expected, got = mismatch.place, mismatch.expected, mismatch.got
    named = bool(names and place)
    part = (names[place[0]] if named else "answer") + "".join(f"[{key!r}]" for key in place[named:])
    part = part if place else "The answer"
    if mismatch.kind == "keys":
        missing, extra = (
            [key for key in expected if key not in got],
            [key for key in got if key not in expected],
        )
        faults = [f"has no entry for {_listed(missing)}"] * bool(missing)
        return f"{part} {' and '.join(faults + [f'should not have an entry for {_listed(extra)}'] * bool(extra))}."
    if mismatch.kind == "value":
        return f"{part} should be {show(expected)}, but you returned {show(got)}."
    wanted = f"({', '.join(names)})" if names and not place else _form(expected)
    got = tuple(got) if isinstance(got, list) and isinstance(expected, tuple) else got
    return f"{part} should be {wanted}, but you returned {'the text ' * isinstance(got, str)}{show(got)}."


def _form(expected: Any) -> str:
    if isinstance(expected, tuple):
        return f"a tuple of {len(expected)}"
    return "a dict" if isinstance(expected, dict) else "a list" if isinstance(expected, list) else "a number"


def _listed(keys: list[Any]) -> str:
    return ", ".join(map(show, keys[:4])) + (f" and {len(keys) - 4} more" if len(keys) > 4 else "")


def load_trouble(outcome: Outcome, session: Session) -> tuple[Diagnosis, str, int]:
    """For a file that does not load, or lacks the function: the diagnosis, the facts and the line."""
    if outcome.fault == "missing":
        return _missing_function(outcome.text, session)
    cause = session.loading.failure or outcome
    if cause.type.endswith(("SyntaxError", "IndentationError", "TabError")):
        return (
            Diagnosis("syntax-error", "Python cannot read the file"),
            f"{cause.type}: {cause.text}",
            cause.line,
        )
    hint = 'Put code that tries things out under `if __name__ == "__main__":`, where the judge does not run it.'
    slow = f"was still running after {session.limits.load_seconds:g} s of CPU time"
    text = f"While the file was being loaded, your code {slow if cause.fault == 'time' else what_it_did(cause)}."
    return Diagnosis("load-error", "The file never finishes loading", hint), text, cause.line


def _missing_function(name: str, session: Session) -> tuple[Diagnosis, str, int]:
    diagnosis = Diagnosis("missing-function", f"There is no function named {name}", subject=name)
    for skipped in session.skipped:
        if name in skipped.defines:
            return diagnosis, f"The definition of {name} did not run: {skipped.reason}.", skipped.line
    if not session.submission.code.strip():
        return diagnosis, f"The file is empty. It must define {name}; `judge init` writes a starter file.", 0
    advice = _similar(name, session.loading.functions)
    return diagnosis, f"The file must define {name} at its top level, outside any class or `if`{advice}.", 0


def _similar(name: str, functions: Iterable[str]) -> str:
    close = did_you_mean(name, [function[:80] for function in functions][:200])
    return close.replace("did you mean", "did you misspell it as")
