"""Every format of one report, by the name that `judge run --format` takes. The first is the default."""

import os
from collections.abc import Callable

from judge.formats import escaping, junit, markdown, pages, platforms, terminal
from judge.grading.report import Report
from judge.intake.submission import Submission

FORMATS: dict[str, Callable[[Report, Submission], str]] = {
    "text": lambda report, _: terminal.as_text(report, width=120),
    "json": lambda report, _: escaping.for_json_log(report.to_json(2)) + "\n",
    "html": pages.student_page,
    "markdown": lambda report, _: markdown.as_markdown(report),
    "junit": lambda report, _: junit.as_junit(report),
    "gradescope": lambda report, _: platforms.as_gradescope(report),
    "classroom50": lambda report, _: platforms.as_classroom50(report, os.environ),
    "reproducer": lambda report, _: next(
        (finding.reproducer for finding in report.findings if finding.reproducer), "# There is no call to show.\n"
    ),
}
