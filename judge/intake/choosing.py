"""From the files of one student's attempt to the one that is graded. Every other becomes a Leftover."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.common.errors import JudgeError
from judge.common.text import one_line
from judge.intake import claims
from judge.intake.archives import Room, inner_entries, is_archive
from judge.intake.crowding import Crowd, crowd_in
from judge.intake.entries import EMPTY_FOLDER, MAX_FILES_EACH, RESULTS_FOLDER, Entry
from judge.intake.fingerprints import fingerprint
from judge.intake.gathering import COPY_NUMBER, Candidate, shares_of, with_modules
from judge.intake.owners import Owner
from judge.intake.reading import from_bytes
from judge.intake.students import CLUTTER, NOT_CODE, Leftover, Student, is_code, leftover
from judge.intake.wanted import Wanted
from judge.intake.work import Work

_VERSION = re.compile(r"(?<![a-z])v(\d{1,4})\.(?:py|ipynb)")
_MOST_CODE_MEGABYTES, _MOST_ARCHIVE_MEGABYTES = 128, 1000
_NAMED_FOR_OTHER_THINGS = re.compile(r"(?i)(?<![a-z])(report|write.?up|fig|figure|image|plot|screenshot|data)s?[\W_\d]")
_MAX_NESTING = 3
_HIDES_NO_WORK = (CLUTTER, NOT_CODE, EMPTY_FOLDER, RESULTS_FOLDER)


class _Rank(NamedTuple):
    """The rule for several files: the first field that tells two apart decides. Its name is the reason given."""

    defines_the_function: int
    is_not_the_unchanged_starter: bool
    is_not_a_test_file: bool
    is_named_after_the_problem: bool
    was_uploaded_last: int
    has_the_highest_copy_number: int
    lies_nearest_the_top: int
    is_not_a_notebook: bool
    comes_first_by_name: int

    @property
    def holds_work(self) -> bool:
        return bool(self.defines_the_function) and self.is_not_the_unchanged_starter

    @property
    def evidence(self) -> tuple[int, ...]:
        """The later fields only break a tie."""
        return self[: self._fields.index("lies_nearest_the_top")]


@dataclass(frozen=True)
class Choice:
    owner: Owner  # with the site's details of the chosen file
    work: Work  # empty if nothing can be graded
    file: str
    note: str  # why this file, or why none
    leftovers: list[Leftover]
    crowd: Crowd | None = None
    is_beside_the_work: bool = False  # no file of it is, or could be, a solution
    was_a_tie: bool = False  # another solution had as good a claim


def choose(student: Student, wanted: Wanted, importable: Sequence[tuple[Owner, Entry]] = ()) -> Choice:
    """`importable` are files from their other uploads, which can serve as modules."""
    files = list(_contents(student.files))
    candidates = [file for file in files if file.refusal not in _HIDES_NO_WORK]
    claimed = enumerate(zip(candidates, _claims(candidates, wanted), strict=True))
    ranked = [(_rank(file, claim, wanted, position), file) for position, (file, claim) in claimed]
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    readable = [(rank, file) for rank, file in ranked if file.submission]

    def listed(reasons: dict[Entry, str], otherwise: str = "") -> list[Leftover]:
        given = ((file.entry, file.refusal or reasons.get(file.entry, otherwise)) for file in files)
        return [leftover(student.owner.id, entry, reason) for entry, reason in given if reason]

    def nothing(file: Candidate | None, why: str) -> Choice:
        shown = file.entry.path if file else ", ".join(entry.path for _, entry in student.files[:3])
        owner = replace(student.owner, upload=max((owner.upload for owner, _ in student.files), default=0))
        return Choice(owner, {}, one_line(shown, 400), one_line(why, 400), listed({}, "this student has no grade"))

    working = [file for rank, file in readable if rank.holds_work and rank.is_not_a_test_file]
    shares = shares_of(readable[0][1], working, wanted) if readable else []
    # Files that each answer another part are one solution, and no sign of several students.
    solutions = [file.entry for file in working if not any(file is other for other, _ in shares[1:])]
    crowd = (
        None if student.owner.site else crowd_in(student.owner.name, [f.entry for f in files], solutions, wanted.words)
    )
    if crowd and crowd.is_certain:
        return replace(nothing(None, crowd.reason), crowd=crowd)
    # The real work may be in a file that could not be read. Grading another, or giving a zero, would be a guess.
    for rank, file in ranked:
        if file.refusal and not (readable and _rules_out(readable[0][0], rank, file.entry)):
            return nothing(file, file.refusal)
    if not readable:
        return replace(nothing(None, "there is no Python file or notebook"), is_beside_the_work=True)
    top, chosen = readable[0]
    try:
        work, imported = with_modules(shares, [*(file for _, file in ranked), *_contents(importable)], wanted)
    except JudgeError as error:
        return nothing(chosen, f"a file that it imports cannot be graded: {error}")
    others = [(rank, file) for rank, file in readable[1:] if file.entry not in imported]
    path = one_line(chosen.entry.path, 400)
    reasons = {file.entry: _deciding_reason(top, rank) for rank, file in others}
    note = f"Of your {len(readable)} files, {path} was graded: it {reasons[others[0][1].entry]}." if others else ""
    if len(shares) > 1:
        note = one_line(f"These files were graded together: {', '.join(file.entry.path for file, _ in shares)}.", 400)
    owner = replace(student.owner, upload=chosen.owner.upload, filename=chosen.owner.filename)
    return Choice(
        owner,
        work,
        path,
        note,
        listed({entry: f"{path} was graded instead: it {reason}" for entry, reason in reasons.items()}),
        crowd,
        is_beside_the_work=not (top.holds_work and top.is_not_a_test_file),
        was_a_tie=top.holds_work and any(rank.evidence == top.evidence and f.data != chosen.data for rank, f in others),
    )


def _contents(files: Sequence[tuple[Owner, Entry]]) -> Iterator[Candidate]:
    """Each file, archives opened, as a submission or with the reason why it is not one."""
    waiting = [(owner, entry, 0) for owner, entry in files]
    count, code_left, room = len(files), _MOST_CODE_MEGABYTES << 20, Room(_MOST_ARCHIVE_MEGABYTES)
    for owner, entry, nesting in waiting:
        if count > MAX_FILES_EACH:
            whole = replace(entry, parts=entry.parts[:1])
            yield Candidate(owner, whole, refusal=f"it holds more than the limit of {MAX_FILES_EACH:,} files")
            return
        try:
            if entry.is_clutter or not (is_code(entry) or is_archive(entry)):
                raise JudgeError(CLUTTER if entry.is_clutter else entry.refusal or NOT_CODE)
            if is_archive(entry):
                if nesting >= _MAX_NESTING:
                    raise JudgeError(f"archives nest deeper than the limit of {_MAX_NESTING}")
                inner = inner_entries(entry, entry.parts, MAX_FILES_EACH, room)
                waiting += [(owner, found, nesting + 1) for found in inner]
                count += sum(not found.is_clutter for found in inner)
                continue
            if code_left <= 0:
                raise JudgeError(f"this student's files pass the limit of {_MOST_CODE_MEGABYTES} MB")
            data = entry.read()
            code_left -= len(data)
            yield Candidate(owner, entry, data, from_bytes(entry.parts[-1], data))
        except JudgeError as error:
            yield Candidate(owner, entry, refusal=str(error))


def _rank(file: Candidate, claim: int, wanted: Wanted, position: int) -> _Rank:
    name, is_starter = file.own_path.name.lower(), False
    if file.submission:
        code = file.submission.code
        # A starter with a name added to its docstring is still the starter. A longer file is not worth a look.
        is_starter = len(code) < len(wanted.starter) + 500 and fingerprint(code, 0) == wanted.starter_print
    copy = COPY_NUMBER.search(name) or _VERSION.search(name)
    return _Rank(
        claim,
        not is_starter,
        not _is_test(file),
        bool(re.search(rf"(^|\d_){re.escape(wanted.problem.lower())}(-\d+| ?\(\d+\)|[-_ ]?v\d+)?\.", name)),
        file.owner.upload,
        int(copy[copy.lastindex or 1]) if copy else 0,
        -len(file.entry.parts),
        not (file.submission and file.submission.cells),
        -position,
    )


def _is_test(file: Candidate) -> bool:
    return bool(re.search(r"(^|\d_)tests?_|_tests?\.", file.own_path.name.lower()))


def _claims(files: Sequence[Candidate], wanted: Wanted) -> list[int]:
    """A file that cannot be read is taken to be as good as it could be."""
    if wanted.functions:
        return [
            len(claims.defined_in(f.submission, wanted.functions) if f.submission else wanted.functions) for f in files
        ]
    readable = {file.own_path: file.submission for file in files if file.submission}
    programs = claims.as_programs(readable, {file.own_path for file in files if _is_test(file)})
    return [programs[file.own_path] if file.submission else claims.BEST_PROGRAM for file in files]


def _rules_out(best: _Rank, unreadable: _Rank, entry: Entry) -> bool:
    may_be_code = is_code(entry) or (is_archive(entry) and not _NAMED_FOR_OTHER_THINGS.search(entry.parts[-1]))
    return best.evidence > unreadable.evidence or (best.holds_work and not may_be_code)


def _deciding_reason(winner: _Rank, loser: _Rank) -> str:
    fields = zip(_Rank._fields, winner, loser, strict=True)
    return next(name for name, ours, theirs in fields if ours != theirs).replace("_", " ")
