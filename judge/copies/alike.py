"""Group the students whose fingerprints are equal: to each other's, or to that of one of the problem's files."""

from collections.abc import Sequence

from judge.course.assignment import Assignment
from judge.course.catalog import ProblemFolder
from judge.course.starter import as_script
from judge.formats.summary import Row
from judge.intake.fingerprints import fingerprint


def alike(assignment: Assignment, rows: Sequence[Row]) -> list[tuple[str, Sequence[Row]]]:
    shipped = {key: label for folder in assignment.folders for key, label in _shipped_fingerprints(folder).items()}
    shipped[fingerprint(as_script(assignment))] = "the unchanged starter"
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.fingerprint, []).append(row)
    flagged = [(shipped.get(key), rows) for key, rows in groups.items() if key and (key in shipped or len(rows) > 1)]
    return [(label or f"each other (group {number})", rows) for number, (label, rows) in enumerate(flagged, start=1)]


def _shipped_fingerprints(folder: ProblemFolder) -> dict[str, str]:
    """What each of the problem's own files should be called, by fingerprint."""
    examples = sorted(folder.path.glob("examples/**/*.py"))
    files = {f"the shipped {path.relative_to(folder.path).as_posix()}": path for path in examples}
    files |= {"the reference solution": folder.solution}
    return {fingerprint(folder.read(path)): label for label, path in files.items() if path.is_file()}
