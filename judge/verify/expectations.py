"""examples/expected.toml: what the author says that each example must get."""

from collections.abc import Iterable, Iterator
from dataclasses import field

from judge.authoring import Verdict
from judge.common.errors import JudgeError
from judge.common.records import checked
from judge.common.tomlfiles import read_toml
from judge.course.catalog import ProblemFolder
from judge.grading.report import Report, Status


@checked(JudgeError)
class Expected:
    unmet: list[str] | None = None  # of the goals worth points: all that fail, and any that wait
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # of some checks
    findings: list[str] | None = None  # exactly these, in order, each "code" or "code:subject"


@checked(JudgeError)
class Expectations:
    mutate: list[str] | None = None  # by default, the solution and the first correct example
    examples: dict[str, Expected] = field(default_factory=dict)
    equivalent: dict[str, dict[str, str]] = field(default_factory=dict)  # by file and mutant: the reason


def example_names(folder: ProblemFolder) -> list[str]:
    paths = [path for kind in ("correct", "wrong") for path in sorted(folder.path.glob(f"examples/{kind}/*.py"))]
    return [f"{path.parent.name}/{path.name}" for path in paths]


def read_expectations(folder: ProblemFolder) -> Expectations:
    path = folder.path / "examples" / "expected.toml"
    expectations = read_toml(path, Expectations) if path.exists() else Expectations()

    def require(kind: str, names: Iterable[str], known: list[str], where: str = "it") -> None:
        for name in names:
            if name not in known:
                raise JudgeError(f"{path}: {where} names the {kind} {name!r}; choose from {', '.join(known)}")

    files = example_names(folder)
    require(
        "file",
        [*expectations.examples, *(expectations.mutate or ()), *expectations.equivalent],
        ["solution", *files],
    )
    for name, expected in expectations.examples.items():
        require("goal", expected.unmet or (), [goal.id for goal in folder.problem.goals], name)
        require("check", expected.verdicts, [check.id for check in folder.problem.checks], name)
    return expectations


def surprises(report: Report, accepted: bool, expected: Expected) -> Iterator[str]:
    if report.accepted != accepted:
        causes = "".join(f"; {finding.message}".replace("\n", ": ") for finding in report.findings[:1])
        yield f"it should {'' if accepted else 'not '}be accepted, and scored {report.score}{causes}"
    unmet = {goal.id: goal.status for goal in report.goals if goal.max_score and not goal.met}
    failed = {goal for goal, status in unmet.items() if status is Status.FAILED}
    if expected.unmet is not None and not failed <= set(expected.unmet) <= unmet.keys():
        actual = ", ".join(f"{goal} ({status})" for goal, status in unmet.items()) or "none"
        yield f"the unmet goals should be {expected.unmet}, and are {actual}"
    for check, verdict in expected.verdicts.items():
        if report.check(check).verdict is not verdict:
            yield f"the check {check} should be {verdict}, and is {report.check(check).verdict}"
    found = [f"{finding.code}:{finding.subject}" if finding.subject else finding.code for finding in report.findings]
    if expected.findings is not None and not (
        len(found) == len(expected.findings)
        and all(want in (got, got.partition(":")[0]) for want, got in zip(expected.findings, found, strict=True))
    ):
        yield f"the findings should be {expected.findings}, and are {found}"
