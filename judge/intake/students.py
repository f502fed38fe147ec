"""From a download to its students. Everyone who handed something in is one, and every other file is a Leftover."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.intake.archives import ARCHIVE_SUFFIX, Room, archive_entries, inner_entries, is_archive
from judge.intake.entries import MAX_FILES, RESULTS_FOLDER, Entry, folder_entries
from judge.intake.names import MOST_DRAFTS, personal_words, words
from judge.intake.owners import Owner
from judge.intake.sites import site_owners

CLUTTER = "it is a hidden or system file"
NOT_CODE = "it is not a Python file or a notebook"
_CODE_SUFFIX = r"\.(?:py|ipynb)(?:\.txt|\.json)?"
_CODE = re.compile(rf".*{_CODE_SUFFIX}", re.IGNORECASE | re.DOTALL)
_EXTENSIONS = re.compile(rf"(?:{ARCHIVE_SUFFIX}|(?:\.py|\.ipynb)?\.\w+)$", re.IGNORECASE)
_PAPERWORK = re.compile(
    r".*\.(?:csv|tsv|xlsx?|ods|toml|ya?ml|lock|log|cfg|ini)"
    r"|(?:readme|licen[cs]e|index|requirements|makefile|notes|statement|instructions)(?:\.\w+)?",
    re.IGNORECASE | re.DOTALL,
)
_COLLECTION = re.compile(
    r"submissions?|students|class|cohort|hand.?ins?|hw|homework|assignment|lab|pset", re.IGNORECASE
)
_MOST_MEGABYTES = 16_000


@dataclass(frozen=True, slots=True)
class Leftover:
    """Something in the input that was not graded."""

    student: str
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class Student:
    owner: Owner
    files: list[tuple[Owner, Entry]]


@dataclass(frozen=True)
class _Clues:
    work_words: Collection[str]
    known: Collection[str]
    room: Room


def leftover(student: str, entry: Entry, reason: str) -> Leftover:
    return Leftover(one_line(student), one_line(entry.path, 400), one_line(reason, 400))


def is_code(entry: Entry) -> bool:
    return bool(_CODE.fullmatch(entry.parts[-1]))


def without_extension(filename: str) -> str:
    return _EXTENSIONS.sub("", filename) or filename


def find_students(
    source: Path, skip: Path | None = None, work_words: Collection[str] = (), known: Mapping[str, str] | None = None
) -> tuple[list[Student], list[Leftover]]:
    """`work_words` are what students name their files after. Those who are `known` already come with a file's path."""
    everything, known = _entries(source, skip), known or {}
    clues = _Clues(work_words, known, Room(_MOST_MEGABYTES))
    if (name := without_extension(source.name)) in known and not _is_class(name, everything, False, clues):
        everything = [replace(entry, parts=(name, *entry.parts)) for entry in everything]
    everything, strays = _unwrapped(everything, not source.is_dir(), clues)
    entries = [entry for entry in everything if not entry.is_clutter]
    owners = site_owners(entries, known.values())
    files: dict[tuple[str, str], list[tuple[Owner, Entry]]] = {}
    for entry in entries:
        people = owners.get(entry.parts[0], [_plain_owner(entry)] if is_handed_in(entry) else [])
        for owner in people:
            files.setdefault((owner.id, owner.site), []).append((owner, entry))
        strays += [] if people else [entry]
    students = []
    site_ids = {id for id, site in files if site}
    for (id, site), owned in sorted(files.items()):
        owner = replace(owned[0][0], late=any(owner.late for owner, _ in owned))
        if not site and id in site_ids:
            owner = replace(owner, id=owned[0][1].parts[0] + " (added)")  # ids must stay distinct
        students.append(Student(owner, owned))
    # A cloned repository that holds nothing but .git is still somebody's.
    taken = {entry.parts[0] for entry in entries} | {student.owner.id for student in students}
    bare = [entry for entry in everything if entry.parts[1:] == (".git",) and entry.parts[0] not in taken]
    students += [Student(_plain_owner(entry), []) for entry in bare]
    strays += [entry for entry in everything if entry.is_clutter]
    return students, [leftover("", e, CLUTTER if e.is_clutter else e.refusal or NOT_CODE) for e in strays]


def _entries(source: Path, skip: Path | None) -> list[Entry]:
    if not source.exists():
        raise JudgeError(f"{source}: No such file or directory")
    if source.is_dir():
        return folder_entries(source, skip)
    try:
        return archive_entries(source.open("rb"), (), MAX_FILES, Room(_MOST_MEGABYTES))
    except JudgeError as error:
        raise JudgeError(f"{source}: {error}. Give a folder or an archive; `judge run` grades one file.") from None


def _plain_owner(entry: Entry) -> Owner:
    """A file is named after its student, and so is a folder."""
    name = entry.parts[0] if len(entry.parts) > 1 else without_extension(entry.parts[0])
    return Owner(name, name)


def is_handed_in(entry: Entry) -> bool:
    if entry.is_clutter or entry.parts[0] == "..":
        return False
    return len(entry.parts) > 1 or not (entry.refusal == RESULTS_FOLDER or _PAPERWORK.fullmatch(entry.parts[0]))


def _unwrapped(
    entries: list[Entry], is_download: bool, clues: _Clues, archives_left: int = 1
) -> tuple[list[Entry], list[Entry]]:
    """Look inside a lone folder or archive, if it wraps the class rather than one student's work.

    Returns the class's entries, and the files that lay beside the wrapper.
    """
    work = [e for e in entries if is_handed_in(e) and (len(e.parts) > 1 or is_code(e) or is_archive(e))]
    if len({entry.parts[0] for entry in work}) != 1 or site_owners([e for e in entries if not e.is_clutter]):
        return entries, []
    wrapper = work[0]
    if len(wrapper.parts) > 1:
        inner = [replace(e, parts=e.parts[1:]) for e in entries if e.parts[0] == wrapper.parts[0] and e.parts[1:]]
    elif is_archive(wrapper) and archives_left:
        try:
            inner, archives_left = inner_entries(wrapper, (), MAX_FILES, clues.room), 0
        except JudgeError:
            return entries, []  # it is reported as that student's
    else:
        return entries, []
    inner, strays = _unwrapped(inner, False, clues, archives_left)
    beside = [entry for entry in entries if entry.parts[0] != wrapper.parts[0]]
    handed_in = [entry for entry in beside if is_handed_in(entry)]
    if not _is_class(_plain_owner(wrapper).name, inner, is_download and not handed_in, clues):
        return entries, []
    return inner + handed_in, strays + [entry for entry in beside if not is_handed_in(entry)]


def _is_class(name: str, inside: Sequence[Entry], is_whole_download: bool, clues: _Clues) -> bool:
    if site_owners([entry for entry in inside if not entry.is_clutter]):
        return True
    names = {_plain_owner(entry).name for entry in inside if is_handed_in(entry)}
    if name in clues.known:
        return not names.isdisjoint(clues.known)
    people = sum(bool(personal_words(name, clues.work_words)) for name in names)
    has_main_file = any(
        set(words(name)) & set(clues.work_words) and not personal_words(name, clues.work_words) for name in names
    )
    if _COLLECTION.fullmatch(re.split(r"[\d_ .]", name)[0]):
        return len(names) > 1 or not has_main_file
    # Beside a file that is named after the problem, a few other names are those of its modules and drafts.
    return is_whole_download and 2 * people > len(names) and (people > MOST_DRAFTS or not has_main_file)
