"""Fixtures and the gradient problem's suite, each turned into the other."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.common.errors import JudgeError
from judge.course.assignment import Assignment, Part
from judge.course.catalog import load_problem
from judge.course.settings import Settings
from judge.course.suite import Suite, SuiteCheck, SuiteGoal, build_suite
from judge.grader.api import Grader
from problems.gradient.cases import as_case
from reference.autodiff import flatten
from reference.fixtures import Fixture, load
from reference.formula import Answer


def suite_fixtures(seed: int) -> Iterator[Fixture]:
    """Every call that a correct submission gets, in order. The family is the check's id."""
    for check in build_suite(load_problem("gradient"), seed).checks.values():
        for case in check.cases:
            for (expr, values), expected in zip(case.args, case.expected, strict=True):
                yield Fixture(flatten(expr), values, Answer(*expected), check.id)


def replaying_grader(path: Path, settings: Settings) -> Grader:
    """One goal, with a check worth one point for each fixture."""
    checks = tuple(
        SuiteCheck(f"fixture-{number}", f"fixture {number}", (as_case(fixture, fixture.answer),))
        for number, fixture in enumerate(load(path), start=1)
    )
    if not checks:
        raise JudgeError(f"{path} holds no fixtures")
    folder = load_problem("gradient")
    goal = SuiteGoal("fixtures", "Every fixture gets its proven answer", checks, len(checks))
    suite = Suite(folder.name, (goal,), folder.helpers())
    # The limit for a whole submission is meant for one suite. A long file of fixtures gets a share for each.
    seconds = sum(settings.limits.seconds_for(case.size) for case in suite.cases)
    limits = replace(settings.limits, total_seconds=min(86_400, max(settings.limits.total_seconds, seconds)))
    settings = replace(settings, points={}, problems={}, limits=limits)
    return Grader(settings, 0, assignment=Assignment(settings, (Part(folder, settings),)), suite=suite, vet=False)
