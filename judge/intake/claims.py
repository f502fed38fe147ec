"""How much of what is asked for each of a student's files holds. It goes by the text, since a file may not parse."""

import re
from collections.abc import Mapping, Sequence

from judge.intake.submission import Submission

BEST_PROGRAM = 3
_READS_INPUT = re.compile(r"\binput\s*\(|\bstdin\b|\bopen\(0|\bfileinput\b")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +[\w.]+ +import +(?:\([^)]*|.*)|import +.*)")


def defined_in(submission: Submission, names: Sequence[str]) -> set[str]:
    broken = {name for skipped in submission.skipped for name in skipped.defines}
    pattern = r"(?m)^(def +{0} *\(|class +{0}\b|{0} *=)"
    return {name for name in names if name in broken or re.search(pattern.format(re.escape(name)), submission.code)}


def imported_words(submission: Submission) -> set[str]:
    return set(re.findall(r"\w+", " ".join(_IMPORT.findall(submission.code))))


def as_programs(files: Mapping[str, Submission], tests: set[str]) -> dict[str, int]:
    """By the files' names as modules. The program reads the input, itself or through others, and none imports it."""
    imports = {name: (imported_words(file) & files.keys()) - {name} for name, file in files.items()}
    reading = {name for name, file in files.items() if _READS_INPUT.search(file.code)}
    while more := {name for name in files if imports[name] & reading} - reading:
        reading |= more
    helpers = {other for name in files.keys() - tests for other in imports[name]}
    return {name: 1 + (name in reading) + (name in reading and name not in helpers) for name in files}
