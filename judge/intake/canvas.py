"""Canvas's names: `<name>[_LATE]_<user id>_<file id>_<the student's own file name>`."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from judge.intake.owners import Owner, Owners

_NAME = r"(?:\w|[^\x00-\x7f])*?"  # \w leaves out the marks that many scripts are written with
_FILE = r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+){_FILE}", re.DOTALL)
_PLAIN_NAME = re.compile(rf"(?P<name>{_NAME})(?P<late>_(?i:late))?_(?P<id>\d{{1,20}}){_FILE}", re.DOTALL)
# A group's name can end in a number, as "team_1" does. It cannot have one in the middle.
_NUMBERED_NAME = re.compile(
    rf"(?P<name>(?:(?!_\d+_)(?:\w|[^\x00-\x7f]))*_\d+)(?P<late>_(?i:late))?_(?P<id>\d{{1,20}}){_FILE}", re.DOTALL
)
_MOST_TEAMS = 999


def canvas_owners(names: Iterable[str]) -> Owners:
    readings = {name: found for name in names if (found := list(_readings(name)))}
    plain = [found[0] for found in readings.values() if len(found) == 1 and found[0].upload and not found[0].anonymous]
    typical = (median(int(owner.id) for owner in plain), median(owner.upload for owner in plain)) if plain else None
    owners = {name: [_likeliest(found, typical)] for name, found in readings.items()}
    return owners if _could_be_canvas([owner for [owner] in owners.values() if not owner.anonymous]) else {}


def _readings(name: str) -> Iterator[Owner]:
    for pattern in [_ANONYMOUS] if _ANONYMOUS.fullmatch(name) else [_PLAIN_NAME, _NUMBERED_NAME]:
        found = pattern.fullmatch(name)
        is_anonymous = pattern is _ANONYMOUS
        if found and (is_anonymous or not (found["id"].startswith("0") or (found["upload"] or "").startswith("0"))):
            yield Owner(
                found["id"],
                found.groupdict().get("name") or found["id"],
                "canvas",
                late=bool(found["late"]),
                upload=int(found["upload"] or 0),
                filename=found["file"] or "",
                anonymous=is_anonymous,
            )


def _likeliest(readings: Sequence[Owner], typical: tuple[float, float] | None) -> Owner:
    """Three numbers in a row are a team's and two ids, or else two ids and the start of the student's file name."""
    first, last = readings[0], readings[-1]
    if first == last:
        return first
    if first.late or last.late:  # the flag shows where the name ends
        return first if first.late else last
    if not last.upload:  # a typed answer has no file id
        return last
    if typical:
        # In one download the ids are of about the same size, and so are the file ids.
        user, upload = typical
        return min(readings, key=lambda o: abs(math.log(int(o.id) / user)) + abs(math.log(o.upload / upload)))
    return last if int(first.id) <= _MOST_TEAMS and int(last.id) < last.upload else first


def _could_be_canvas(owners: Sequence[Owner]) -> bool:
    """ada_1_2_2027.py and cs_101_7_hw.py fit the pattern too. Reading them as Canvas's would merge students."""
    ids, names = {owner.id for owner in owners}, {owner.name for owner in owners}
    if len({(owner.id, owner.name) for owner in owners}) > len(ids):
        return False
    if len(names) > 1 or len(owners) < 2:
        return True
    # Everyone has the same name. On Canvas, one student's files differ in both number and name, and are few.
    distinct = len({(o.id, o.upload) for o in owners}) == len({(o.id, o.filename) for o in owners}) == len(owners)
    return distinct and len(owners) <= 5 * len(ids) and (len(ids) > 1 or int(min(ids)) > 99)
