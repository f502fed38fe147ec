"""The files in a zip or a tar archive. Nothing is unpacked under its own name, so no path leads outside."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from judge.common.errors import JudgeError
from judge.intake.entries import DAMAGED, LINK, Entry, is_clutter, normal_name

ARCHIVE_SUFFIX = r"\.(?:zip|tar|tgz|tbz2?|txz|(?:tar\.)?(?:gz|bz2|xz)|rar|7z)"
_ARCHIVE = re.compile(rf".*{ARCHIVE_SUFFIX}", re.IGNORECASE | re.DOTALL)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_IN_MEMORY = 16 << 20
_MOST_HIDDEN_FILES = 200_000


class Room:
    """How much may still be unpacked."""

    def __init__(self, megabytes: int) -> None:
        self._megabytes, self._left = megabytes, megabytes << 20

    def copy(self, source: IO[bytes]) -> IO[bytes]:
        """Into a file without a name, in which any place can be read quickly."""
        copy = _Copy(_IN_MEMORY)
        while chunk := source.read(1 << 20):
            self._left -= len(chunk)
            if self._left < 0:
                raise JudgeError(f"it unpacks to more than the limit of {self._megabytes:,} MB")
            copy.write(chunk)
        copy.seek(0)
        return copy


class _Copy(SpooledTemporaryFile[bytes]):
    def read(self, size: int = -1) -> bytes:
        # A zip's index is read in one piece, and takes ten times its size in memory before it can be counted.
        if size > 64 << 20:
            raise JudgeError("its index is larger than the limit of 64 MB")
        return super().read(size)

    def __del__(self) -> None:
        self.close()  # it lives as long as the entries that read from it


def is_archive(entry: Entry) -> bool:
    return bool(_ARCHIVE.fullmatch(entry.parts[-1]))


def inner_entries(entry: Entry, above: tuple[str, ...], most: int, room: Room) -> list[Entry]:
    """Of an archive that lies in a folder or in another archive."""
    if not entry.opener:
        raise JudgeError(entry.refusal)
    try:
        with entry.opener() as file:
            copy = room.copy(file)
    except DAMAGED as error:
        raise JudgeError(f"it cannot be read ({error})") from None
    return archive_entries(copy, above, most, room)


def archive_entries(file: IO[bytes], above: tuple[str, ...], most: int, room: Room) -> list[Entry]:
    """Hidden files do not count towards `most`, and a hidden folder is one entry."""
    entries: dict[tuple[str, ...], Entry] = {}
    try:
        for count, (name, entry) in enumerate(_members(file, room)):
            parts = tuple(normal_name(part) for part in re.split(r"[/\\]", name) if part not in ("", "."))
            if hidden := next((index for index, part in enumerate(parts, start=1) if is_clutter(part)), 0):
                parts, entry = parts[:hidden], Entry(())
            elif ".." in parts or name.startswith(("/", "\\")) or "".join(parts[:1]).endswith(":"):
                entry = Entry((), refusal="its path leads outside the archive")
            if parts:
                entries[parts] = replace(entry, parts=(*above, *parts))
            if count > most + _MOST_HIDDEN_FILES:
                break
    except DAMAGED as error:
        raise JudgeError(f"it is not a readable zip or tar archive ({str(error).splitlines()[0]})") from None
    if entries and max(count - _MOST_HIDDEN_FILES, sum(not entry.is_clutter for entry in entries.values())) > most:
        raise JudgeError(f"it holds more than the limit of {most:,} files")
    return [entries[parts] for parts in sorted(entries)]


def _members(file: IO[bytes], room: Room) -> Iterable[tuple[str, Entry]]:
    opening = file.read(8)
    file.seek(0)
    if opening.startswith(b"PK"):
        return _zip_members(zipfile.ZipFile(file))
    unpack = next((unpack for magic, unpack in _COMPRESSIONS.items() if opening.startswith(magic)), None)
    return _tar_members(tarfile.TarFile(fileobj=room.copy(unpack(file)) if unpack else file))


def _zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, Entry]]:
    for info in archive.infolist():
        entry = Entry((), info.file_size, partial(archive.open, info))
        if stat.S_ISLNK(info.external_attr >> 16):
            entry = Entry((), refusal=LINK)
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods unpack a whole block at once, however large it turns out to be.
            entry = Entry((), refusal="it is not packed with the usual zip method, deflate")
        if not info.is_dir():
            yield _zip_name(info), entry


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS and the zip command write UTF-8 names without saying so, and zipfile then reads them as cp437."""
    if info.flag_bits & 0x800 or info.filename.isascii():
        return info.filename
    return info.filename.encode("cp437", "replace").decode(errors="backslashreplace")


def _tar_members(archive: tarfile.TarFile) -> Iterator[tuple[str, Entry]]:
    def opened(info: tarfile.TarInfo) -> IO[bytes]:
        return archive.extractfile(info) or io.BytesIO()

    for info in archive:
        if not info.isdir():
            yield info.name, Entry((), info.size, partial(opened, info)) if info.isreg() else Entry((), refusal=LINK)
