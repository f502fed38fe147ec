"""Rebuild the register and the book from a folder's public files.

That is how a folder of version 0.1.0 is opened, which had neither, and one whose `.judge/` is lost or damaged.
"""

import csv
from dataclasses import replace

from judge.cohort.attempts import Attempt, Register
from judge.cohort.book import GRADEBOOK, Book, take_roster, write_book
from judge.cohort.folder import ResultsFolder
from judge.cohort.records import UNKEPT, Records
from judge.gradebook.cells import Cell, as_text, same
from judge.gradebook.marks import Mark
from judge.gradebook.matching import match_all
from judge.gradebook.rosters import read_roster
from judge.intake.entries import Entry
from judge.intake.owners import Owner
from judge.intake.sites import site_owners


def recover(folder: ResultsFolder, records: Records, register: Register, book: Book) -> None:
    for (student, work), grade in records.grades.items():
        # Work of which there was no copy may since have been given again, and then has its place.
        if not register.knows(student, None if work == UNKEPT else work):
            record = grade.record()
            owner = _owner(student, record.name, record.late, record.file)
            register.put(Attempt(student, record.attempt, owner, record.file, "", work, fingerprint=record.fingerprint))
    if "grades.csv" not in folder.state and (folder.path / "grades.csv").is_file():
        _recover_ungraded(folder, register)
    if "column" in folder.state and not book.roster and (folder.path / GRADEBOOK).is_file():
        _recover_roster(folder, records, register, book)


def _owner(id: str, name: str, late: bool, file: str) -> Owner:
    """The site shows in the file's path. Only Gradescope's paths say nothing, and it gave a name beside the id."""
    owners = [owner for people in site_owners([Entry(tuple(file.split("/")))]).values() for owner in people]
    found = owners[0] if owners and name != id else Owner(id, name, "" if name == id else "gradescope")
    return replace(found, id=id, name=name, late=late)


def _recover_ungraded(folder: ResultsFolder, register: Register) -> None:
    with open(folder.path / "grades.csv", encoding="utf-8-sig", errors="replace", newline="") as file:
        for row in csv.DictReader(file, restval=""):
            id, name, path, why = (row.get(key, "").removeprefix("'") for key in ("id", "name", "file", "no_grade"))
            if id and why and not register.of(id):
                register.put(Attempt(id, 0, _owner(id, name, row.get("late") == "yes", path), path, why, ""))


def _recover_roster(folder: ResultsFolder, records: Records, register: Register, book: Book) -> None:
    """Its gradebook.csv is the whole roster. A cell is the judge's if it is what the stored score comes to."""
    path = folder.path / GRADEBOOK
    roster = read_roster(path, folder.state["column"])
    cells = book.cells_of(roster)
    cells |= {person.key: Cell(shown=roster.cell(person)) for person in roster.people}
    for student, match in match_all(roster, register.students()).items():
        grade = records.grades.get(register.of(student)[-1].place)
        for person in match.people:
            if grade and same(ours := as_text(Mark(grade.score, grade.max_score), person, roster), roster.cell(person)):
                cells[person.key] = replace(cells[person.key], sent=(ours,))
    take_roster(folder, book, roster, path)
    write_book(folder, book)
