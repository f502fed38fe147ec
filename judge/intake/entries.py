"""The files in a folder. No link is followed, so no path leads outside."""

import io
import lzma
import os
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from judge.common.errors import JudgeError
from judge.intake.reading import MAX_FILE_BYTES

MAX_FILES = 2_000_000
MAX_FILES_EACH = 2_000
EMPTY_FOLDER = "the folder is empty"
LINK = "it is a symbolic link or a special file, which is never followed"
RESULTS_FOLDER = "it is a results folder"
_MAX_FOLDER_NESTING = 30
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db", "desktop.ini"}
DAMAGED = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class Entry:
    parts: tuple[str, ...]
    size: int = 0
    opener: Callable[[], IO[bytes]] | None = None
    refusal: str = ""  # why it will not be read

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_clutter(self) -> bool:
        return any(map(is_clutter, self.parts))

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        if not self.opener:
            raise JudgeError(self.refusal)
        try:
            if self.size <= limit:
                with self.opener() as file:
                    if len(data := file.read(self.size + 1)) <= self.size:
                        return data
        except DAMAGED as error:
            raise JudgeError(f"it cannot be read ({getattr(error, 'strerror', None) or error})") from None
        raise JudgeError(f"it is larger than the limit of {limit >> 20} MB")


def is_clutter(name: str) -> bool:
    # Hidden names cover .git, .venv, .ipynb_checkpoints, .DS_Store and macOS's ._ twins.
    return name in _CLUTTER or (name.startswith(".") and name != "..")


def normal_name(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def folder_entries(source: Path, skip: Path | None = None) -> list[Entry]:
    entries = []
    for entry in _walk(str(source.resolve()), (), str(skip.resolve()) if skip else ""):
        entries.append(entry)
        if len(entries) > MAX_FILES:
            raise JudgeError(f"{source} holds more than the limit of {MAX_FILES:,} files")
    return entries


def _walk(folder: str, above: tuple[str, ...], skip: str) -> Iterator[Entry]:
    try:
        items = sorted(os.scandir(folder), key=lambda item: item.name)
    except OSError as error:
        if not above:
            raise
        yield Entry(above, refusal=f"it cannot be read ({error.strerror})")
        return
    if above and not items:
        yield Entry((*above, ""), refusal=EMPTY_FOLDER)
    for item in items:
        parts = (*above, normal_name(item.name))
        if item.is_file(follow_symlinks=False):
            yield Entry(parts, item.stat().st_size, partial(io.FileIO, item.path))
        elif not item.is_dir(follow_symlinks=False):
            yield Entry(parts, refusal=LINK)
        elif item.path == skip or os.path.exists(f"{item.path}/.judge/state.json"):
            yield Entry(parts, refusal=RESULTS_FOLDER)
        elif is_clutter(item.name):
            yield Entry(parts)
        elif len(parts) > _MAX_FOLDER_NESTING:
            yield Entry(parts, refusal=f"folders nest deeper than the limit of {_MAX_FOLDER_NESTING}")
        else:
            yield from _walk(item.path, parts, skip)
