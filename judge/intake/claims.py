"""How much of what is asked for each of a student's files holds. It goes by the text, since a file may not parse."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

from judge.intake.fingerprints import fingerprint
from judge.intake.parsing import parsed
from judge.intake.submission import Submission
from judge.intake.work import imported_by

BEST_PROGRAM = 3
_READS_INPUT = re.compile(r"\binput\s*\(|\bstdin\b|\bopen\(0|\bfileinput\b")


def defined_in(submission: Submission, names: Sequence[str]) -> set[str]:
    broken = {name for skipped in submission.skipped for name in skipped.defines}
    pattern = r"(?m)^(def +{0} *\(|class +{0}\b|{0} *=)"
    return {name for name in names if name in broken or re.search(pattern.format(re.escape(name)), submission.code)}


def answered_in(submission: Submission, names: Sequence[str], starter: str) -> set[str]:
    """Those that it has a `def` or a `class` for, other than the starter's stub."""
    found = {name: _definition(name, submission.code) for name in names}
    return {name for name, text in found.items() if text and text != _definition(name, starter)}


def _definition(name: str, code: str) -> str:
    """A fingerprint of the last one, or empty."""
    blocks = re.findall(rf"(?m)^(?:def|class) +{re.escape(name)}\b.*(?:\n(?:[ \t#)].*)?$)*", code)
    return fingerprint(blocks[-1], 0) if blocks else ""


def taken_from(submission: Submission, modules: Collection[str]) -> set[str]:
    """The names that it binds by importing them from any of these."""
    tree = parsed(submission.code)
    imports = [] if isinstance(tree, SyntaxError) else [part for part in tree.body if isinstance(part, ast.ImportFrom)]
    own = [part for part in imports if (part.module or "").rpartition(".")[2] in modules]
    return {alias.asname or alias.name for part in own for alias in part.names}


def as_programs(
    files: Mapping[PurePosixPath, Submission], tests: Collection[PurePosixPath]
) -> dict[PurePosixPath, int]:
    """The program reads the input, itself or through others, and none but a test imports it."""
    imports = {
        path: files.keys() & {path.parent / f"{module}.py" for module in imported_by(file.code, [])} - {path}
        for path, file in files.items()
    }
    reading = {path for path, file in files.items() if _READS_INPUT.search(file.code)}
    while more := {path for path in files if imports[path] & reading} - reading:
        reading |= more
    helpers = {other for path in files if path not in tests for other in imports[path]}
    return {path: 1 + (path in reading) + (path in reading and path not in helpers) for path in files}
