"""Why a file did not load, lacks the function, or is not run because of what it uses."""

from collections.abc import Iterable

from judge.authoring import Diagnosis, Fault, Outcome
from judge.common.text import did_you_mean
from judge.grading.faults import what_it_did
from judge.grading.session import Session


def load_trouble(outcome: Outcome, session: Session) -> tuple[Diagnosis, str, int]:
    """The diagnosis, the facts and the line."""
    if outcome.fault is Fault.MISSING:
        return _missing_function(outcome.text, session)
    if outcome.fault is Fault.FORBIDDEN:
        hint = "Checks that would run this line earn nothing until it is written another way."
        diagnosis = Diagnosis("forbidden", f"{outcome.text} is not allowed", hint, outcome.text)
        return diagnosis, f"This problem does not allow `{outcome.text}`, and your code uses it.", outcome.line
    cause = session.loading.failure or outcome
    if cause.type.endswith(("SyntaxError", "IndentationError", "TabError")):
        return (
            Diagnosis("syntax-error", "Python cannot read the file"),
            f"{cause.type}: {cause.text}",
            cause.line,
        )
    hint = 'Put code that tries things out under `if __name__ == "__main__":`, where the judge does not run it.'
    slow = f"was still running after {session.limits.load_seconds:g} s of CPU time"
    text = f"While the file was being loaded, your code {slow if cause.fault is Fault.TIME else what_it_did(cause)}."
    return Diagnosis("load-error", "The file never finishes loading", hint), text, cause.line


def why_undefined(outcome: Outcome, session: Session) -> str:
    """For a NameError: the top-level statement that should have defined the name, if one failed."""
    for skipped in session.skipped if outcome.type == "NameError" else ():
        for name in skipped.defines:
            if f"'{name}'" in outcome.text:
                where = session.submission.where(skipped.line)
                return f"{name} would have come from {where}, but {skipped.reason.rstrip('.')}."
    return ""


def _missing_function(name: str, session: Session) -> tuple[Diagnosis, str, int]:
    diagnosis = Diagnosis(
        "missing-function",
        f"There is no {'class' if name[:1].isupper() and not name.isupper() else 'function'} named {name}",
        subject=name,
    )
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
