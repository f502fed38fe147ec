"""The four parts of `judge verify`: cases, examples, time margins and mutants."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.authoring import Case, compare
from judge.authoring.comparing import EXACT
from judge.common.errors import JudgeError
from judge.common.text import plural
from judge.course.catalog import ProblemFolder, problem_faults
from judge.course.suite import TWO_SUITES
from judge.grader.one_problem import ProblemGrader
from judge.intake.reading import read_submission
from judge.intake.submission import Submission
from judge.verify.expectations import Expectations, Expected, example_names, read_expectations, surprises
from judge.verify.mutants import mutants

LEAST_MARGIN = 3.0


@dataclass(frozen=True)
class Part:
    title: str
    result: str
    faults: Sequence[str] = ()
    details: Sequence[str] = ()


def verify(grader: ProblemGrader) -> Iterator[Part]:
    grader, folder = grader.openly(), grader.folder
    for name in ("statement.md", "starter.py"):
        folder.read(name)
    expectations = read_expectations(folder)
    files = {"solution": grader.own_file(folder.solution)}
    files |= {name: read_submission(folder.path / "examples" / name) for name in example_names(folder)}
    correct = {name: file for name, file in files.items() if not name.startswith("wrong/")}
    if len(correct) < 2:
        raise JudgeError(f"{folder.path / 'examples/correct'}: add a solution built differently from solution.py")
    yield _cases(grader, folder)
    yield _examples(
        grader, files | {"starter": read_submission(folder.path / "starter.py")}, set(correct), expectations
    )
    yield _margins(grader, correct)
    yield _mutants(grader, {name: files[name] for name in expectations.mutate or list(correct)[:2]}, expectations)


def _cases_by_check(grader: ProblemGrader) -> list[tuple[str, Sequence[Case]]]:
    return [(check.id, check.cases) for check in grader.suite.checks.values()]


def _are_the_same(cases: Sequence[Case], again: Sequence[Case]) -> bool:
    return not compare([case.expected for case in cases], [case.expected for case in again], tolerance=EXACT)


def _cases(grader: ProblemGrader, folder: ProblemFolder) -> Part:
    faults = []
    again = grader.new_suite()
    audit = folder.problem.audit
    for check, cases in _cases_by_check(grader):
        if not _are_the_same(cases, again.checks[check].cases):
            faults.append(f"check {check}: {TWO_SUITES}")
        with problem_faults(folder.path):
            audits = [audit(check, case) for case in cases] if audit else []
        faults += [f"check {check}, case {number}: {fault}" for number, fault in enumerate(audits, 1) if fault]
    count = sum(len(case.expected) for case in grader.suite.cases)
    audited = ", each one audited by the problem" if audit else ""
    return Part("Cases", f"{plural(count, 'call')} in {plural(len(grader.suite.checks), 'check')}{audited}", faults)


def _examples(
    grader: ProblemGrader, files: dict[str, Submission], correct: set[str], expectations: Expectations
) -> Part:
    faults = [
        f"{name}: {surprise}"
        for name, file in files.items()
        for surprise in surprises(grader.grade(file), name in correct, expectations.examples.get(name, Expected()))
    ]
    return Part(
        "Examples",
        f"{len(correct) - 1} correct, {len(files) - len(correct) - 1} wrong, solution and starter",
        faults,
    )


def _first_failed_check(grader: ProblemGrader, submission: Submission) -> str | None:
    with grader.session(submission) as session:
        return next((check for check, cases in _cases_by_check(grader) if any(map(session.run, cases))), None)


def _time_used(grader: ProblemGrader, submission: Submission) -> dict[str, float]:
    """For each limit, the largest share of it that the file takes."""
    limits = grader.settings.limits
    shares = dict.fromkeys(grader.suite.checks, 0.0)
    with grader.session(submission) as session:
        for check, cases in _cases_by_check(grader):
            for case in cases:
                before = session.seconds_in_calls
                session.run(case, keep_output=True)
                seconds = (session.seconds_in_calls - before) / len(case.expected)
                shares[check] = max(shares[check], seconds / limits.seconds_for(case.size, case.seconds))
    loading = session.loading.seconds
    whole = loading + session.seconds_in_calls
    return shares | {"(loading)": loading / limits.load_seconds, "(whole file)": whole / limits.total_seconds}


def _margins(grader: ProblemGrader, correct: dict[str, Submission]) -> Part:
    slowest: dict[str, tuple[float, str]] = {}
    for name, file in correct.items():
        for limit, share in _time_used(grader, file).items():
            slowest[limit] = max(slowest.get(limit, (1e-6, name)), (share, name))
    margins = sorted((1 / share, limit, name) for limit, (share, name) in slowest.items())
    lines = [f"{margin:7,.1f}x  {limit}, against {name}" for margin, limit, name in margins]
    faults = [line.strip() for line, (margin, _, _) in zip(lines, margins, strict=True) if margin < LEAST_MARGIN]
    return Part(
        "Time limits",
        f"the tightest margin is {margins[0][0]:,.1f}x (at least {LEAST_MARGIN:g}x)",
        faults,
        lines,
    )


def _main_of(file: Submission) -> str:
    """Without the modules that follow it."""
    return "\n".join(file.code.split("\n")[: file.modules[0][0] - 1 if file.modules else None])


def _with_main(file: Submission, code: str) -> Submission:
    main = _main_of(file)
    moved = code.count("\n") - main.count("\n")
    return Submission(
        file.name, code + file.code[len(main) :], modules=tuple((first + moved, path) for first, path in file.modules)
    )


def _mutants(grader: ProblemGrader, files: dict[str, Submission], expectations: Expectations) -> Part:
    faults = ["`mutate` in expected.toml must name at least two correct solutions"] * (len(files) < 2)
    details = []
    caught = 0
    for name, file in files.items():
        if failed := _first_failed_check(grader, file):
            faults.append(f"{name} cannot be mutated: it already fails the check {failed}")
            continue
        reasons = expectations.equivalent.get(name, {})
        survivors = set()
        for mutant in mutants(_main_of(file)):
            if _first_failed_check(grader, _with_main(file, mutant.code)):
                caught += 1
                continue
            survivors.add(mutant.change)
            if reason := reasons.get(mutant.change):
                details.append(f"{name}: `{mutant.change}` is equivalent: {reason}")
            else:
                faults.append(
                    f"{name}, line {mutant.line}: the mutant `{mutant.change}` passes. Add a case that catches it, "
                    f'or give the reason why it is equivalent under [equivalent."{name}"] in expected.toml'
                )
        faults += [
            f"{name}: `{stale}` is listed as equivalent, but no such mutant passes"
            for stale in sorted(reasons.keys() - survivors)
        ]
    return Part(
        "Mutants",
        f"{caught:,} caught and {len(details)} equivalent, of {' and '.join(files)}",
        faults,
        details,
    )
