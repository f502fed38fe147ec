"""What the staff have given a results folder: the roster, marks that they entered in it, and their adjustments."""

import json
import time
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from judge.cohort.folder import ResultsFolder
from judge.common.digests import digest
from judge.common.errors import JudgeError
from judge.common.files import write_files, write_text
from judge.course.settings import Late
from judge.gradebook.adjustments import Decision
from judge.gradebook.cells import Cell, after_edit, after_export
from judge.gradebook.rosters import Roster, column_key, read_roster

GRADEBOOK = "gradebook.csv"


@dataclass
class Book:
    roster: str = ""  # the name of its copy in .judge/
    column: str = ""
    cells: dict[str, dict[str, Cell]] = field(default_factory=dict)  # by column, and then by person
    decisions: list[Decision] = field(default_factory=list)
    confirmed: list[str] = field(default_factory=list)  # students whose site id has been seen to be theirs on a roster
    due: datetime | None = None
    late: Late = Late()

    def cells_of(self, roster: Roster) -> dict[str, Cell]:
        return self.cells.setdefault(f"{roster.site} {column_key(roster.heading)}", {})


def read_book(folder: ResultsFolder) -> Book:
    path = folder.private / "book.json"
    try:
        return TypeAdapter(Book).validate_python(json.loads(path.read_bytes())) if path.exists() else Book()
    except ValueError:
        raise JudgeError(
            f"{path} is damaged. Delete it, and pass a fresh --roster and every --adjust file again."
        ) from None


def write_book(folder: ResultsFolder, book: Book) -> None:
    write_text(folder.private / "book.json", json.dumps(asdict(book), default=str))
    for old in folder.private.glob("roster-*.csv"):
        if old.name != book.roster:
            old.unlink()


def kept_roster(folder: ResultsFolder, book: Book) -> Roster | None:
    return read_roster(folder.private / book.roster, book.column) if book.roster else None


def take_roster(folder: ResultsFolder, book: Book, roster: Roster, path: Path) -> None:
    """Keep a copy, so that later runs need no --roster, and note what people have entered in it."""
    data, exported = path.read_bytes(), min(path.stat().st_mtime, time.time())
    book.roster, book.column = f"roster-{digest([data])}.csv", roster.heading
    write_files(folder.private, {book.roster: data})
    cells = book.cells_of(roster)
    for person in roster.people:
        cells[person.key] = after_export(cells.get(person.key, Cell()), roster.cell(person), exported)


def take_edits(folder: ResultsFolder, book: Book) -> None:
    """Marks that someone has typed into gradebook.csv since it was written."""
    if not (book.roster and folder.was_edited(GRADEBOOK)):
        return
    try:
        edited = read_roster(folder.path / GRADEBOOK, book.column)
    except JudgeError as error:
        raise JudgeError(f"{error}. It may hold marks that were typed in: mend it, or move it away") from None
    cells = book.cells_of(edited)
    for person in edited.people:
        cells[person.key] = after_edit(cells.get(person.key, Cell()), edited.cell(person))
    write_book(folder, book)
    folder.adopt(GRADEBOOK)
