"""The register of all that each student has handed in. An input only adds to it.

`.judge/attempts.jsonl` is a journal, in which the last line for an attempt counts. `.judge/work/` has the files.
"""

import contextlib
import json
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from pydantic import TypeAdapter

from judge.cohort import journal
from judge.cohort.folder import ResultsFolder
from judge.cohort.records import UNKEPT
from judge.common.digests import digest
from judge.common.files import write_files, zipped
from judge.intake.choosing import Choice
from judge.intake.entries import DAMAGED
from judge.intake.fingerprints import fingerprint
from judge.intake.owners import Owner
from judge.intake.work import Work, as_submission


@dataclass(frozen=True, slots=True)
class Attempt:
    student: str  # the id, safe to show
    number: int  # in the order in which the judge met them
    owner: Owner
    file: str
    note: str  # why this file, or why none
    work: str  # a digest of the files, or empty if nothing can be graded
    was_a_tie: bool = False
    sources: tuple[str, ...] = ()  # the inputs and the site that it came from
    fingerprint: str = ""  # by which work that the folder has no copy of is known again
    forgotten: bool = False

    @property
    def place(self) -> tuple[str, str]:
        return self.student, self.work


_ATTEMPT = TypeAdapter(Attempt)


class Register:
    def __init__(self, folder: ResultsFolder) -> None:
        self._path, self._work = folder.private / "attempts.jsonl", folder.private / "work"
        self._attempts: dict[str, dict[int, Attempt]] = defaultdict(dict)
        for _, line in journal.lines_of(self._path):
            with contextlib.suppress(ValueError):  # what a damaged line said comes back with the grade or the input
                attempt = _ATTEMPT.validate_python(json.loads(line))
                self._attempts[attempt.student][attempt.number] = attempt

    def students(self) -> dict[str, Owner]:
        """Each as of their last attempt."""
        return {id: attempts[-1].owner for id in sorted(self._attempts) if (attempts := self.of(id))}

    def of(self, student: str) -> list[Attempt]:
        """Oldest first: by the site's own order where it has one, and else by arrival."""
        keys, reached = {}, 0.0
        for number, attempt in sorted(self._attempts.get(student, {}).items()):
            if not attempt.forgotten:
                keys[attempt] = (order := _site_order(attempt.owner) or reached), number
                reached = max(reached, order)
        return sorted(keys, key=keys.__getitem__)

    def knows(self, student: str, work: str | None) -> bool:
        """Whether it has this work of theirs, or with None any at all."""
        return any(work in (None, attempt.work) for attempt in self._attempts.get(student, {}).values())

    def put(self, attempt: Attempt) -> Attempt:
        if self._attempts[attempt.student].get(attempt.number) != attempt:
            journal.append(self._path, json.dumps(asdict(attempt)))
            self._attempts[attempt.student][attempt.number] = attempt
        return attempt

    def add(self, student: str, choice: Choice, source: str) -> Attempt:
        """Work that is on record is not a new attempt, so the same input again cannot undo what has come in since."""
        known, number = self.of(student), max(self._attempts[student], default=0) + 1
        work, sources = self._keep(choice.work) if choice.work else "", filter(None, [source, choice.owner.site])
        new = Attempt(
            student, number, choice.owner, choice.file, choice.note, work, choice.was_a_tie, (*sorted(sources),)
        )
        if old := _same_attempt(new, known) or _same_as_unkept(choice, known):
            owner = replace(new.owner, time=new.owner.time or old.owner.time) if new.owner.site else old.owner
            return self.put(
                replace(new, number=old.number, owner=owner, sources=(*sorted({*old.sources, *new.sources}),))
            )
        # A plain file for someone who came from a site is no earlier, and no more on time, than their last.
        return self.put(replace(new, owner=known[-1].owner) if known and not new.owner.site else new)

    def _keep(self, work: Work) -> str:
        name, data = digest(part for item in work.items() for part in item), zipped(work)
        path = self._work / f"{name}.zip"
        if not path.exists() or path.read_bytes() != data:
            write_files(self._work, {path.name: data})
        return name

    def copy_of(self, attempt: Attempt) -> str:
        """Its path in the results folder, or empty."""
        path = self._work / f"{attempt.work}.zip"
        return "/".join(path.parts[-3:]) if path.exists() else ""

    def work(self, attempt: Attempt) -> Work:
        """Empty if the folder has no copy."""
        with contextlib.suppress(*DAMAGED), zipfile.ZipFile(self._work / f"{attempt.work}.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}
        return {}


def _same_attempt(new: Attempt, known: Sequence[Attempt]) -> Attempt | None:
    if order := _site_order(new.owner):
        candidates = [old for old in known if _site_order(old.owner) == order]
    else:
        # Without an order, work that comes back is a new attempt, unless its source has given nothing else since.
        last_from = {source: old for old in known for source in old.sources if source in new.sources}
        candidates = [*known[-1:], *last_from.values()]
    return next((old for old in candidates if (old.work or old.file) == (new.work or new.file)), None)


def _same_as_unkept(choice: Choice, known: Sequence[Attempt]) -> Attempt | None:
    for old in known:
        if old.work == UNKEPT and old.file == choice.file and choice.work:
            return old if old.fingerprint == fingerprint(as_submission(choice.work, "").code) else None
    return None


def _site_order(owner: Owner) -> float:
    if not owner.time:
        return owner.upload
    time = datetime.fromisoformat(owner.time)
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
