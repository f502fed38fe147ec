"""The parts of a problem that improve its feedback. Without any, a failure still gets its facts and a reproducer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from judge.authoring import Case, Failure, Mistake, Problem
from judge.authoring.structure import AsPython, Diagnose, Shrink


@dataclass(frozen=True)
class Hooks:
    mistakes: Mapping[str, Sequence[Mistake]] = field(default_factory=dict)  # by check
    returns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    shrink: Shrink | None = None
    diagnose: Diagnose | None = None
    describe: Callable[..., str] | None = None
    as_python: AsPython | None = None
    draw: Callable[[Failure], str] | None = None
    # For a generated case of a check: the simplest that its strategies give of which something is true.
    simplest: Callable[[str, Case, Callable[[Case], bool]], Case | None] | None = None


def hooks_of(problem: Problem) -> Hooks:
    mistakes = {check.id: check.mistakes for check in problem.checks}
    return Hooks(
        mistakes, problem.returns, problem.shrink, problem.diagnose, problem.describe, problem.as_python, problem.draw
    )
