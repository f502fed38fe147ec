"""Fixtures and the gradient problem's suite, each turned into the other."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.authoring import Check, Goal
from judge.common.errors import JudgeError
from judge.course.catalog import Suite, cached_suite, load_problem
from judge.course.settings import Settings
from judge.grader import Grader
from problems.gradient.cases import as_case
from reference.autodiff import flatten
from reference.fixtures import Fixture, load
from reference.formula import Answer


def suite_fixtures(seed: int) -> Iterator[Fixture]:
    """Every call that a correct submission gets, in order. The family is the check's id."""
    for check, cases in cached_suite(load_problem("gradient"), seed).items():
        for case in cases:
            for (expr, values), expected in zip(case.args, case.expected, strict=True):
                yield Fixture(flatten(expr), values, Answer(*expected), check)


def replaying_grader(path: Path, settings: Settings) -> Grader:
    """One goal, with a check worth one point for each fixture."""
    checks = []
    suite: Suite = {}
    for number, fixture in enumerate(load(path), start=1):
        name = f"fixture-{number}"
        suite[name] = cases = (as_case(fixture, fixture.answer),)
        checks.append(Check(name, f"fixture {number}", lambda rng, cases=cases: cases))  # type: ignore[misc]
    if not checks:
        raise JudgeError(f"{path} holds no fixtures")
    folder = load_problem("gradient")
    problem = replace(folder.problem, goals=[Goal("fixtures", "Every fixture gets its proven answer", checks)])
    # The limit for a whole submission is meant for one suite. A long file of fixtures gets a share for each.
    seconds = sum(settings.limits.seconds_for(case.size) for (case,) in suite.values())
    limits = replace(settings.limits, total_seconds=min(86_400, max(settings.limits.total_seconds, seconds)))
    settings = replace(settings, points={}, limits=limits)
    grader = Grader(settings, 0, folder=replace(folder, problem=problem), vet=False)
    grader.suite = suite
    return grader
