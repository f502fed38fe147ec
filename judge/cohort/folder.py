"""A results folder: its lock, its private state, and care for what the judge did not write in it."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import filelock

from judge.common.digests import digest
from judge.common.errors import JudgeError
from judge.common.files import replacing, write_files, write_text
from judge.grading.report import SCHEMA

_MADE_BY_A_DESKTOP = {".DS_Store", "Thumbs.db", "desktop.ini"}


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.private = path / ".judge"
        self.state: dict[str, Any] = _read_state(self.private / "state.json")
        self.copies: list[Path] = []  # what this run has set aside

    def remember(self, **facts: object) -> None:
        if any(self.state.get(name) != fact for name, fact in facts.items()):
            self.state.update(facts, schema=SCHEMA)
            write_text(self.private / "state.json", json.dumps(self.state), permissions=0o600)

    def was_edited(self, sheet: str) -> bool:
        path = self.path / sheet
        return path.is_file() and digest([path.read_bytes()]) not in self.state.get(sheet, ())

    def write_sheets(self, sheets: Mapping[str, bytes]) -> None:
        """They take their places together. One that somebody has edited is set aside first."""
        for name in filter(self.was_edited, sheets):
            self.adopt(name)
        # Until the new ones are in place, the old ones are ours too.
        new = {name: [digest([data])] for name, data in sheets.items()}
        self.remember(**{name: sorted({*self.state.get(name, ()), *new[name]}) for name in sheets})
        with contextlib.ExitStack() as drafts:
            for name, data in sheets.items():
                file = drafts.enter_context(replacing(self.path / name, "wb"))
                file.write(data)
                file.flush()
        self.remember(**new)

    def adopt(self, sheet: str) -> None:
        """Keep a copy of an edited sheet, after which it may be replaced."""
        self.set_aside(self.path / sheet)
        self.remember(**{sheet: [digest([(self.path / sheet).read_bytes()])]})

    def set_aside(self, path: Path) -> None:
        names = (f"{path.stem}-{number}{path.suffix}" for number in count(1))
        name = next(name for name in names if not (self.path / "replaced" / name).exists())
        write_files(self.path / "replaced", {name: path.read_bytes()})
        self.copies.append(Path("replaced", name))


def _read_state(path: Path) -> dict[str, Any]:
    try:
        state = dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise JudgeError(f"{path} is damaged. Delete it and pass --seed, or leave the seed to be drawn anew.") from None
    if state.get("schema", SCHEMA) != SCHEMA:
        raise JudgeError(f"{path}: schema {state['schema']!r} needs a newer judge")
    return state


def check_is_ours(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise JudgeError(f"--out must be a folder, and {path} is a file")
    others = sorted(item.name for item in path.glob("*") if item.name not in _MADE_BY_A_DESKTOP)
    is_begun = others == [".judge"] and not any((path / ".judge").iterdir())
    if others and not (is_begun or _holds_results(path)):
        raise JudgeError(f"{path} holds {others[0]} and is not a results folder. Give --out a new or empty folder.")


def _holds_results(path: Path) -> bool:
    if any((path / ".judge" / name).exists() for name in ("lock", "state.json")):
        return True
    # A copy may have come without its hidden folder, as a CI artifact does.
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError), open(path / "results.jsonl", "rb") as file:
        first = json.loads(file.readline(1 << 24))
        return bool(first["schema"] != SCHEMA or first["key"])
    return False


@contextlib.contextmanager
def open_folder(path: Path) -> Iterator[ResultsFolder]:
    made = [folder for folder in (path / ".judge", path) if not folder.exists()]
    (path / ".judge").mkdir(parents=True, exist_ok=True)
    lock = path / ".judge" / "lock"
    try:
        held = filelock.FileLock(lock, blocking=False, preserve_lock_file=True).acquire()
    except filelock.Timeout:
        raise JudgeError(f"another `judge grade` is already running on {path}") from None
    with held:
        for place in ("", "feedback", "replaced", ".judge", ".judge/work"):
            for draft in (path / place).glob(f".{'[0-9a-f]' * 12}.part"):
                draft.unlink()
        try:
            yield ResultsFolder(path)
        finally:
            if [*path.glob("*"), *path.glob(".judge/*")] == [path / ".judge", lock] and made:
                lock.unlink()  # the input was refused, so nothing is left behind
                for folder in made:
                    folder.rmdir()
