"""JUnit XML as Jenkins and GitLab read it: a suite for each submission, and a test case for each goal."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.formats import phrases
from judge.formats.escaping import markup_for_log
from judge.grading.report import GoalResult, Report

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def document(suites: Iterable[Element]) -> Iterator[str]:
    """In pieces, so that a whole class is never in memory."""
    yield '<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="gradient-judge">\n'
    for element in suites:
        indent(element)
        yield markup_for_log(tostring(element, encoding="unicode")) + "\n"
    yield "</testsuites>\n"


def as_junit(report: Report) -> str:
    return "".join(document([suite(report)]))


def suite(report: Report, *, with_output: bool = True) -> Element:
    element = _suite(report.submission, [_goal_case(report, goal) for goal in report.goals])
    element.insert(0, properties := Element("properties"))
    for name in ("score", "max_score", "isolation"):
        SubElement(properties, "property", name=name, value=str(getattr(report, name)))
    if with_output and report.output:
        SubElement(element, "system-out").text = report.output
    return element


def ungraded_suite(student: str, reason: str) -> Element:
    case = _case(student, "submission")
    SubElement(case, "error", message=reason).text = reason
    return _suite(student, [case])


def _suite(name: str, cases: list[Element]) -> Element:
    counts = {total: str(sum(case.find(tag) is not None for case in cases)) for total, tag in _COUNTS.items()}
    element = Element("testsuite", {"name": name, "tests": str(len(cases)), **counts})
    element.extend(cases)
    return element


def _goal_case(report: Report, goal: GoalResult) -> Element:
    case = _case(report.submission, goal.id)
    if not goal.met:
        result = "failure" if goal.max_score else "skipped"  # a goal worth nothing must not turn a build red
        message = f"{phrases.status(goal)}, {phrases.points(goal)}"
        SubElement(case, result, message=message).text = f"{message}\n{phrases.goal_details(report, goal)}"
    return case


def _case(student: str, name: str) -> Element:
    # Jenkins splits a class name at its last dot, and GitLab merges cases whose names are equal.
    return Element("testcase", classname=student.replace("%", "%25").replace(".", "%2E"), name=name)
