"""From the chosen file to the whole work: the modules that it imports, and files that answer other parts."""

import re
from collections.abc import Sequence
from keyword import iskeyword
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.intake import claims
from judge.intake.entries import Entry
from judge.intake.owners import Owner
from judge.intake.students import is_code
from judge.intake.submission import Submission
from judge.intake.wanted import Wanted
from judge.intake.work import Work, as_submission, gathered, importer_of

COPY_NUMBER = re.compile(r"(?:-(\d{1,4})| ?\((\d{1,4})\))(?=\.(?:py|ipynb))", re.IGNORECASE)


class Candidate(NamedTuple):
    owner: Owner
    entry: Entry
    data: bytes = b""
    submission: Submission | None = None
    refusal: str = ""

    @property
    def own_path(self) -> PurePosixPath:
        """As the student named it, without their own folder, or what a site puts before a file's name."""
        return PurePosixPath(*(self.entry.parts[1:] or [self.owner.filename or self.entry.parts[0]]))


def shares_of(chosen: Candidate, best_first: Sequence[Candidate], wanted: Wanted) -> list[tuple[Candidate, list[str]]]:
    """The chosen file, and any others that answer what it does not, each with the names that it is to give."""
    assert chosen.submission
    shares: list[tuple[Candidate, list[str]]] = [(chosen, [])]
    if len(wanted.functions) > 1 and any(file is not chosen for file in best_first):
        held = claims.answered_in(chosen.submission, wanted.functions, wanted.starter)
        held |= claims.taken_from(chosen.submission, {file.own_path.stem for file in best_first})
        for file in best_first:
            assert file.submission
            if more := claims.answered_in(file.submission, wanted.functions, wanted.starter) - held:
                shares.append((file, sorted(more)))
                held |= more
    return shares


def with_modules(
    shares: Sequence[tuple[Candidate, list[str]]], files: Sequence[Candidate], wanted: Wanted
) -> tuple[Work, set[Entry]]:
    """Modules are looked for beside the file, and then in the folders above it."""
    chosen = shares[0][0]
    modules: dict[str, Candidate] = {}
    for folder in dict.fromkeys(folder for file, _ in shares for folder in file.own_path.parents):
        for file in files:
            if file.own_path.is_relative_to(folder) and is_code(file.entry):
                path = file.own_path.relative_to(folder).as_posix()
                # Canvas numbers a file that is handed in again.
                is_renamed = file.owner.site == "canvas" and len(file.entry.parts) == 1
                modules.setdefault(COPY_NUMBER.sub("", path) if is_renamed else path, file)

    def read(path: str) -> bytes:
        if modules[path].refusal:
            raise JudgeError(f"{path}: {modules[path].refusal}")
        return modules[path].data

    def importer(file: Candidate, names: Sequence[str]) -> bytes:
        if lines := importer_of(file.own_path, file.data, names):
            return lines
        module = re.sub(r"\W|^(?=\d)", "_", file.own_path.stem, flags=re.ASCII)
        while iskeyword(module) or modules.setdefault(f"{module}.py", file) is not file:
            module = f"_{module}"
        return "".join(f"from {module} import {name}\n" for name in names).encode()

    if len(shares) > 1:
        lines = [importer(chosen, ["*"]), *(importer(file, names) for file, names in shares[1:])]
        work = gathered("__main__.py", b"".join(lines), modules, read)
    elif entry_point := importer_of(chosen.own_path, chosen.data, wanted.functions):
        work = gathered("__main__.py", entry_point, modules, read)
    else:
        others = [path for path, file in modules.items() if file is not chosen]
        work = gathered(one_line(chosen.own_path.name), chosen.data, others, read)
    imported = {modules[path].entry for path in list(work)[1:]}
    if imported:
        as_submission(work, "")  # raises if it is too much
    return work, imported
