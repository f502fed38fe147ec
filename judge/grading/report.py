"""The result of grading one submission. Every format only arranges this."""

import json
from dataclasses import dataclass, field
from enum import StrEnum

from judge.authoring import Verdict

SCHEMA = 1
RUNS_THE_FILE = (
    "# Save this as reproduce.py, and run: python reproduce.py YOUR_FILE.py"  # begins a program's reproducer
)


class Status(StrEnum):
    MET = "met"  # every check passed
    FAILED = "failed"
    WAITING = "waiting"  # no check failed, but some cannot count until another goal's failure is mended


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: str
    verdict: Verdict
    waits_for: tuple[str, ...] = ()  # the failed checks that block this one
    finding: int | None = None  # which of the report's findings explains a failure

    @property
    def failed(self) -> bool:
        return self.verdict not in (Verdict.ACCEPTED, Verdict.BLOCKED)


@dataclass(frozen=True)
class GoalResult:
    id: str
    title: str
    met: bool = field(init=False)
    status: Status = field(init=False)
    score: int
    max_score: int
    checks: tuple[CheckResult, ...]

    def __post_init__(self) -> None:
        status = Status.MET if all(check.verdict is Verdict.ACCEPTED for check in self.checks) else Status.WAITING
        status = Status.FAILED if any(check.failed for check in self.checks) else status
        vars(self).update(met=status is Status.MET, status=status)


@dataclass(frozen=True)
class Finding:
    code: str
    subject: str | None
    title: str
    message: str  # the facts: the input, what was expected and what came back
    hint: str = ""  # advice, given only on evidence
    size: int | None = None
    line: int | None = None  # in the code that was graded
    where: str = ""  # as the student sees it: "line 7", or "cell 3, line 2"
    line_text: str = ""
    reproducer: str | None = None
    picture: str = ""  # SVG, drawn by the problem
    counts: bool = True  # False if it bears only on goals that are worth no points


@dataclass(frozen=True)
class Report:
    problem: str
    submission: str
    accepted: bool
    score: int
    max_score: int
    isolation: str
    goals: tuple[GoalResult, ...]
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    output: str = ""
    output_cut: bool = False
    cpu_seconds: float = 0.0  # spent in the graded calls
    metric: float | None = None  # of an accepted file, if the problem has one; lower is better

    def goal(self, id: str) -> GoalResult:
        return {goal.id: goal for goal in self.goals}[id]

    def check(self, id: str) -> CheckResult:
        return {check.id: check for goal in self.goals for check in goal.checks}[id]

    def findings_of(self, goal: GoalResult) -> list[Finding]:
        return [self.findings[i] for i in sorted({c.finding for c in goal.checks if c.finding is not None})]

    def to_json(self, indent: int | None = None) -> str:
        return json.dumps({"schema": SCHEMA, **vars(self)}, default=vars, indent=indent, allow_nan=False)
