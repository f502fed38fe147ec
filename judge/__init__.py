"""Grade a submission against proven answers, in a sandbox, and say what is wrong.

report = judge.grade("submissions/alice.py", seed=7)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from judge.common.version import VERSION

if TYPE_CHECKING:
    from judge.authoring import Verdict
    from judge.common.errors import JudgeError
    from judge.course.settings import Late, Limits, Settings
    from judge.course.settings_file import read_settings
    from judge.grader.api import Grader, grade
    from judge.grading.report import Report

__version__ = VERSION
__all__ = ["Grader", "JudgeError", "Late", "Limits", "Report", "Settings", "Verdict", "grade", "read_settings"]

_HOMES = {
    "common.errors": ["JudgeError"],
    "grader.api": ["Grader", "grade"],
    "authoring": ["Verdict"],
    "grading.report": ["Report"],
    "course.settings": ["Late", "Limits", "Settings"],
    "course.settings_file": ["read_settings"],
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `judge --help` does not pay for them.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"judge.{module}"), name)
    raise AttributeError(f"module 'judge' has no attribute {name!r}")
