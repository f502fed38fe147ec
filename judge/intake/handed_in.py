"""One student's work in several files: a folder or an archive, outside any class."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.common.errors import JudgeError
from judge.intake.archives import is_archive
from judge.intake.choosing import Choice, choose
from judge.intake.entries import Entry, folder_entries
from judge.intake.owners import Owner
from judge.intake.students import Student, without_extension
from judge.intake.submission import Submission
from judge.intake.wanted import Wanted
from judge.intake.work import as_submission

_OWNER = Owner("submission", "submission", site="upload")


def is_several_files(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and is_archive(Entry((path.name,))))


def choose_among(entries: Sequence[Entry], wanted: Wanted) -> Choice:
    # As in a class, a path begins with the student's own folder. They did not name it, so it is not shown.
    files = [(_OWNER, replace(entry, parts=(_OWNER.id, *entry.parts))) for entry in entries]
    choice = choose(Student(_OWNER, files), wanted)
    file, note = (re.sub(rf"(?<!\S){_OWNER.id}/", "", text) for text in (choice.file, choice.note))
    return replace(choice, file=file, note=note)


def read_work(path: Path, wanted: Wanted) -> Submission:
    """The file that holds the solution with those that it imports."""
    if path.is_dir():
        # A problem's own folder may lie in this one, and its solution is nobody's work.
        inside = [folder for folder in wanted.folders if folder.is_relative_to(path.resolve())]
        theirs = [folder.relative_to(path.resolve()).parts for folder in inside]
        entries = [e for e in folder_entries(path) if not any(e.parts[: len(parts)] == parts for parts in theirs)]
    else:
        entries = [Entry((path.name,), path.stat().st_size, partial(io.FileIO, path))]
    choice = choose_among(entries, wanted)
    if not choice.work or choice.was_a_tie:
        cause = f"{choice.file} and another file could each be the solution" if choice.work else choice.note
        raise JudgeError(f"{path}: {cause}. Give one student's work, or grade a whole class with `judge grade`.")
    return replace(as_submission(choice.work, without_extension(path.resolve().name)), note=choice.note)
