"""JUnit XML as Jenkins and GitLab read it: a suite for each submission, and a test case for each goal."""

from collections.abc import Iterable, Iterator

from judge.formats import phrases
from judge.formats.escaping import for_markup
from judge.grading.report import GoalResult, Report


def document(suites: Iterable[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="gradient-judge">\n'
    yield from suites
    yield "</testsuites>\n"


def as_junit(report: Report) -> str:
    return "".join(document([suite(report)]))


def suite(report: Report, *, with_output: bool = True) -> str:
    results = [_result(goal) for goal in report.goals]
    facts = {"score": report.score, "max_score": report.max_score, "isolation": report.isolation}
    lines = [
        _opening(report.submission, len(results), results.count("failure"), 0, results.count("skipped")),
        "<properties>",
        *(f'<property name="{name}" value="{fact}"/>' for name, fact in facts.items()),
        "</properties>",
    ]
    for goal, result in zip(report.goals, results, strict=True):
        message = f"{phrases.status(goal)}, {phrases.points(goal)}"
        details = f"{message}\n{phrases.goal_details(report, goal)}" if result else ""
        lines.append(_case(report.submission, goal.id, result, message, details))
    if with_output and report.output:
        lines.append(f"<system-out>{for_markup(report.output)}</system-out>")
    return "\n".join([*lines, "</testsuite>\n"])


def ungraded_suite(student: str, reason: str) -> str:
    return f"{_opening(student, 1, 0, 1, 0)}\n{_case(student, 'submission', 'error', reason, reason)}\n</testsuite>\n"


def _result(goal: GoalResult) -> str:
    if goal.met:
        return ""
    return "failure" if goal.max_score else "skipped"  # a goal worth nothing must not turn a build red


def _opening(name: str, tests: int, failures: int, errors: int, skipped: int) -> str:
    counts = f'tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}"'
    return f'<testsuite name="{for_markup(name)}" {counts}>'


def _case(student: str, name: str, result: str, message: str, details: str) -> str:
    inside = f'<{result} message="{for_markup(message)}">{for_markup(details)}</{result}>' if result else ""
    # Jenkins splits a class name at its last dot, and GitLab merges cases whose names are equal.
    classname = student.replace("%", "%25").replace(".", "%2E")
    return f'<testcase classname="{for_markup(classname)}" name="{for_markup(name)}">{inside}</testcase>'
