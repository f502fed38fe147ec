"""Work out whose each file is, from the names that course sites give their downloads."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from judge.common.errors import JudgeError
from judge.common.moments import site_time
from judge.intake.canvas import canvas_owners
from judge.intake.entries import Entry
from judge.intake.owners import Owner, Owners

_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)", re.DOTALL)
# The word before the time is "attempt" in the site's language, and so is the label in a receipt.
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_[^_\d]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
_RECEIPT = re.compile(r"[^:：\n]+[:：] *(?P<name>.+) \((?P<id>.+)\)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*\d{4},?) (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?P<half> ?[AP]M)?"
    r"(?: - (?P<file>.+))?",
    re.DOTALL | re.IGNORECASE,
)
GRADESCOPE_INDEX = "submission_metadata.yml"
_MAX_INDEX_BYTES = 1 << 30


def site_owners(entries: Sequence[Entry], earlier: Iterable[str] = ()) -> Owners:
    """Empty unless a site's pattern fits at least half of the names. `earlier` are names from other downloads."""
    tops = {entry.parts[0]: entry for entry in entries}
    readers: list[Callable[[dict[str, Entry]], Owners]] = [
        _gradescope,
        _moodle,
        _brightspace,
        partial(_blackboard, earlier=earlier),
        canvas_owners,
    ]
    return next((owners for read in readers if 2 * len(owners := read(tops)) >= len(tops)), {})


def _matches(pattern: re.Pattern[str], names: Iterable[str]) -> list[re.Match[str]]:
    return [found for name in names if (found := pattern.fullmatch(name))]


def _kept_apart(owners: Owners, mark: Callable[[Owner], str]) -> Owners:
    """People who share an id but differ in `mark` get ids of their own."""
    marks = defaultdict(set)
    for owner in (owner for people in owners.values() for owner in people):
        marks[owner.id].add(mark(owner))
    return {
        top: [replace(one, id=f"{one.id} {mark(one)}") if len(marks[one.id]) > 1 else one for one in people]
        for top, people in owners.items()
    }


def _moodle(tops: dict[str, Entry]) -> Owners:
    found = _matches(_MOODLE, tops)
    owners = {m[0]: [Owner(m["id"] or m["name"], m["name"], "moodle", filename=m["file"])] for m in found}
    return _kept_apart(owners, lambda owner: owner.name)


def _brightspace(tops: dict[str, Entry]) -> Owners:
    owners = {}
    for m in _matches(_BRIGHTSPACE, tops):
        time = site_time(text := f"{m['day']} {m['hour']}:{m['minute']}{m['half'] or ''}")
        if not time:
            raise JudgeError(
                f"the date {text!r} cannot be read, so attempts cannot be put in order; "
                "download again with Brightspace set to English"
            )
        owners[m[0]] = [Owner(m["id"], m["name"], "brightspace", time=time, filename=m["file"] or "")]
    index: Owners = {"index.html": []} if owners and "index.html" in tops else {}
    return _kept_apart(owners, lambda owner: owner.name) | index


def _blackboard(tops: dict[str, Entry], earlier: Iterable[str]) -> Owners:
    found = _matches(_BLACKBOARD, tops)
    # Titles and user names can both hold underscores. The title is what all the names begin with.
    everyone = [*found, *_matches(_BLACKBOARD, earlier if found else ())]
    titles = (os.path.commonprefix([m["who"] for m in some]).rpartition("_")[0] for some in (everyone, found))
    title = next(filter(None, titles), "")
    people = {m["who"]: (m["who"].removeprefix(f"{title}_"),) * 2 for m in found}
    for m in found:
        if not m["file"] and tops[m[0]].opener and tops[m[0]].size < 1 << 20:
            receipt = _RECEIPT.match(tops[m[0]].read().decode("utf-8-sig", errors="replace"))
            if receipt and m["who"].endswith(f"_{receipt['id']}"):
                people[m["who"]] = (receipt["id"], receipt["name"])
    times = {m[0]: site_time(f"{m['day']} {m['clock'].replace('-', ':')}") for m in found}
    return {m[0]: [Owner(*people[m["who"]], "blackboard", time=times[m[0]], filename=m["file"] or "")] for m in found}


def _gradescope(tops: dict[str, Entry]) -> Owners:
    if GRADESCOPE_INDEX not in tops:
        return {}
    import yaml  # slow to import

    # Only the submitters and the time are parsed: stored results can be huge, and a stray "..." ends a document.
    kept, keeping = [], False
    for line in tops[GRADESCOPE_INDEX].read(_MAX_INDEX_BYTES).decode("utf-8-sig", errors="replace").split("\n"):
        if re.match(r"[\"']?submission_|  :", line):
            keeping = not line.startswith(" ") or line.startswith(("  :submitters:", "  :created_at:"))
        if keeping and not line.startswith(("...", "---")):
            kept.append(line)
    owners: Owners = {GRADESCOPE_INDEX: []}
    try:
        # The base loader keeps everything as text, so an id such as 007 stays whole.
        records = yaml.load("\n".join(kept), getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
        for folder, record in records.items():
            nobody = Owner(folder, folder, "gradescope", time=site_time((record or {}).get(":created_at", "")))
            people = (record or {}).get(":submitters")
            owners[folder] = (
                [_submitter(p, nobody) for p in people] if isinstance(people, list) and people else [nobody]
            )
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise JudgeError(f"{GRADESCOPE_INDEX} is damaged: {error}") from None
    return _kept_apart(owners, lambda owner: owner.email.casefold())  # students may type their own id


def _submitter(person: dict[str, str], nobody: Owner) -> Owner:
    sid, email, name = (str(person.get(key, "")) for key in (":sid", ":email", ":name"))
    student = (sid if sid not in ("~", "null") else "") or email or nobody.id
    return replace(nobody, id=student, name=name or student, email=email)
