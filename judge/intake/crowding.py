"""Tell a folder that holds several students from one student's folder with several solutions."""

import contextlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from judge.common.errors import JudgeError
from judge.intake.entries import Entry
from judge.intake.names import MOST_DRAFTS, personal_words, words
from judge.intake.sites import site_owners
from judge.intake.students import is_handed_in, without_extension

_SECTION = re.compile(
    r"(?i:sec|section|tut|tutorial|recitation|cohort|class|late|mon|tue|wed|thu|fri|[a-z]{3,6}day)"
    r"(?:[ _-]\w+|[A-Z]|\d+[a-z]?)?"
)


@dataclass(frozen=True)
class Crowd:
    names: tuple[str, ...]  # of what seems to be each one's
    is_certain: bool  # two names alone could be two ways to solve the problem

    @property
    def reason(self) -> str:
        names = ", ".join(self.names[:3]) + ", ..." * (len(self.names) > 3)
        return (
            f"it seems to hold the work of several students ({names}). Give each a file or a folder at the top, or "
            "grade each site's download by itself. If it is one student's, leave only the solution to grade"
        )


def crowd_in(
    folder: str, files: Sequence[Entry], solutions: Sequence[Entry], work_words: Collection[str]
) -> Crowd | None:
    inside = [replace(entry, parts=entry.parts[1:]) for entry in files if entry.parts[1:] and not entry.is_clutter]
    if people := _in_a_download(inside):
        return Crowd(people, is_certain=True)
    if _SECTION.fullmatch(folder):
        tops = {without_extension(entry.parts[0]): entry.parts[0] for entry in inside if is_handed_in(entry)}
        people = tuple(top for name, top in tops.items() if name.isdigit() or personal_words(name, work_words))
        if len(people) > 1:
            return Crowd(people, is_certain=True)
    paths = tuple("/".join(entry.parts[1:]) for entry in solutions)
    labels = [personal_words(without_extension(path), work_words) for path in paths]
    if len(paths) > 2 * MOST_DRAFTS or len(set(labels)) > MOST_DRAFTS:
        return Crowd(paths, is_certain=True)
    if len(paths) < 2 or any(label >= set(words(folder)) for label in labels):
        return None
    # One that is named only after the work makes the rest its drafts, and so does a name that is part of all others.
    return None if frozenset.intersection(*labels) in labels else Crowd(paths, is_certain=len(set(labels)) > 2)


def _in_a_download(entries: Sequence[Entry]) -> tuple[str, ...]:
    with contextlib.suppress(JudgeError):
        owners = [owner for people in site_owners(entries).values() for owner in people]
        # One name such as hw_1_2_final.py fits Canvas's pattern by chance.
        if len({owner.id for owner in owners}) > 1 or any(o.site != "canvas" or o.upload > 9999 for o in owners):
            return tuple(dict.fromkeys(owner.name for owner in owners))
    return ()
