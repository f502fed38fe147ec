"""Group the students whose fingerprints are equal: to each other's, or to that of one of the problem's files."""

from collections.abc import Sequence

from judge.course.catalog import ProblemFolder
from judge.formats.summary import Row
from judge.intake.fingerprints import fingerprint


def alike(folder: ProblemFolder, rows: Sequence[Row]) -> list[tuple[str, Sequence[Row]]]:
    shipped = _shipped_fingerprints(folder)
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.fingerprint, []).append(row)
    flagged = [(shipped.get(key), rows) for key, rows in groups.items() if key and (key in shipped or len(rows) > 1)]
    return [(label or f"each other (group {number})", rows) for number, (label, rows) in enumerate(flagged, start=1)]


def _shipped_fingerprints(folder: ProblemFolder) -> dict[str, str]:
    """What each of the problem's own files should be called, by fingerprint."""
    examples = sorted(folder.path.glob("examples/**/*.py"))
    files = {f"the shipped {path.relative_to(folder.path).as_posix()}": path for path in examples}
    files |= {"the reference solution": folder.solution, "the unchanged starter": folder.path / "starter.py"}
    return {fingerprint(folder.read(path)): label for label, path in files.items() if path.is_file()}
