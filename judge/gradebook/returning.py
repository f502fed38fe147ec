"""What goes back to a course site: the filled roster, and each student's feedback under the name that it expects."""

import contextlib
import csv
import io
import json
import re
import tarfile
from collections.abc import Mapping
from itertools import islice

from judge.common.files import zipped
from judge.common.tables import normal
from judge.gradebook.matching import Match, in_moodle_folder
from judge.gradebook.rosters import SPELLING, Person, Roster
from judge.intake.owners import Owner
from judge.intake.work import Work, as_submission

HOW_TO_IMPORT = {
    "canvas": "upload it in Canvas under Grades > Import",
    "moodle": 'upload it in the Moodle assignment with "Upload grading worksheet", and tick "Allow updating records '
    'that have been modified more recently in Moodle than in the spreadsheet"',
    "brightspace": "upload it in Brightspace under Grades > Enter Grades > Import",
}
HOW_TO_RETURN = {
    "canvas": 'upload it on the Canvas assignment\'s page with "Re-Upload Submissions"',
    "moodle": 'after the grades, upload it in the Moodle assignment with "Upload multiple feedback files in a zip" '
    '("Feedback files" must be on)',
}
_TAR_MODES = {"tar": "w", "gz": "w:gz", "tgz": "w:gz", "bz2": "w:bz2", "xz": "w:xz"}
_CANVAS_CAN_SHOW = re.compile(rf"(?is).*\.(py|txt|ipynb|zip|{'|'.join(_TAR_MODES)})")


def filled_roster(roster: Roster, cells: Mapping[str, str]) -> bytes:
    """`cells` are by person. Except in Moodle, a row without one could only wipe a mark, so it is left out."""
    table = roster.table
    rows = [[SPELLING.get(normal(heading), heading) for heading in table.headings]]
    rows += [] if roster.points_row is None else [table.rows[roster.points_row]]
    for person in roster.people:
        if cells.get(person.key) or roster.site == "moodle":
            row = table.rows[person.row]
            rows.append([*row[: roster.column], cells.get(person.key, row[roster.column]), *row[roster.column + 1 :]])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if table.separator == ";" and roster.site != "brightspace" else ",")
    writer.writerows([row[index] for index in roster.columns_sent] for row in rows)
    return text.getvalue().encode("utf-8-sig" if table.has_bom else "utf-8", "surrogateescape")


def moodle_paths(owner: Owner, match: Match | None) -> list[str]:
    """One for each member of a team. Moodle takes a folder only if both the name and the number are right."""

    def member(person: Person) -> tuple[str, str]:
        return in_moodle_folder(person.name or person.identifier.removesuffix(person.key).strip()), person.key

    if match and (match.is_team or owner.site != "moodle" or not match.people):
        people = [member(person) for person in match.people]
    else:
        people = [(owner.name, owner.number)] if owner.site == "moodle" and owner.number.isdigit() else []
    return [f"{name}_{number}_assignsubmission_file/feedback.html" for name, number in people]


def canvas_path(owner: Owner) -> str:
    """Empty if there is no file to answer. Canvas takes the first two all-digit parts for the ids."""
    if not (owner.site == "canvas" and owner.upload and _CANVAS_CAN_SHOW.fullmatch(owner.filename)):
        return ""
    name = "anon" if owner.anonymous else re.sub(r"^(?=\d*$)", "student", owner.name.replace("_", ""))
    return f"{name}_{owner.id}_{owner.upload}_{owner.filename}"


def canvas_file(filename: str, work: Work, feedback: str, page: bytes) -> bytes:
    """Canvas shows it under the student's own file name, so it must be that kind of file.

    The feedback comes last, where it moves no line or cell that it speaks of.
    """
    kind = filename.rpartition(".")[2].lower()
    if kind == "zip":
        return zipped({"feedback.html": page})
    if kind in _TAR_MODES:
        return _tarred("feedback.html", page, _TAR_MODES[kind])
    own = dict(islice(work.items(), 1))
    code = as_submission(own, "").code if own else ""
    if kind == "ipynb":
        return _with_cell(b"".join(own.values()), code, feedback)
    code = re.sub(r"\A((?:.*\n)?[ \t]*#.*coding[:=] *)[-\w.]+", r"\1utf-8", code)
    comments = "".join(f"# {line}".rstrip() + "\n" for line in ["=" * 20, *feedback.splitlines()])
    return f"{code.rstrip()}\n\n\n{comments}".encode(errors="replace")


def _tarred(name: str, data: bytes, mode: str) -> bytes:
    buffer, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(data)
    with tarfile.open(fileobj=buffer, mode=mode) as archive:  # type: ignore[call-overload]
        archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def _with_cell(source: bytes, code: str, feedback: str) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": feedback}  # Markdown would give the text a meaning
    with contextlib.suppress(ValueError, LookupError, TypeError):
        notebook = json.loads(source)
        notebook["cells"] += [cell | {"id": "judge-feedback"} if notebook.get("nbformat_minor", 0) >= 5 else cell]
        return json.dumps(notebook, indent=1).encode()
    # Their own notebook is not at hand, or is in an old format.
    theirs: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "source": code,
        "outputs": [],
        "execution_count": None,
    }
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [theirs, cell]}, indent=1).encode()
