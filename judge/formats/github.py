"""GitHub Actions: the step summary, and annotations on the student's line."""

import os
from collections.abc import Iterator

from judge.formats import phrases
from judge.formats.escaping import for_log
from judge.grading.report import Report

_MAX_SUMMARY_BYTES = 1 << 20  # past this, GitHub drops the whole summary
_MAX_ANNOTATIONS = 10  # of each kind, in one step
_MAX_MESSAGE = 1300  # escaping can triple it, and messages are cut near 4,096 characters
_CUT = b"\n\n(cut at GitHub's size limit)\n"


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def append_summary(markdown: str) -> None:
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    with open(path, "ab") as file:
        data, room = markdown.encode() + b"\n", _MAX_SUMMARY_BYTES - file.tell()
        if len(data) > room:
            data = data[: max(0, room - len(_CUT))].rpartition(b"\n")[0] + _CUT
        if len(data) <= room:
            file.write(data)


def annotations(report: Report, path: str) -> Iterator[str]:
    """`path` is the student's file. A notebook's lines are not the file's, so there the message has the place."""
    workspace = os.environ.get("GITHUB_WORKSPACE") or "."
    for finding in report.findings[:_MAX_ANNOTATIONS]:
        line = finding.line if finding.where.startswith("line") else 1
        properties = {"file": os.path.relpath(path, workspace), "line": str(line), "title": finding.title}
        fields = ",".join(f"{name}={_property(text)}" for name, text in properties.items())
        message = "\n".join(phrases.finding_details(finding))[:_MAX_MESSAGE]
        yield f"::{'error' if finding.counts else 'notice'} {fields}::{_data(message)}"


def _data(text: str) -> str:
    return for_log(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
