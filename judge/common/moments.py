"""Dates and times as course sites, spreadsheets and people write them. One that reads two ways is refused."""

import contextlib
import functools
import re
from datetime import date, datetime, time

from judge.common.errors import JudgeError

_MOMENT = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* )?(?P<day>.+?)"
    r"(?:(?:T| | at )(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d)?)(?:\.\d+)? ?(?P<half>[ap]m)?"
    r" ?(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)
_DAYS = (
    "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y",
    "%m-%d-%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y",
)  # fmt: skip
END_OF_DAY = time(23, 59, 59)


def read_moment(text: str) -> datetime:
    """A day alone means its end. The result has a zone only if the text has one."""
    found = _MOMENT.fullmatch(" ".join(text[:100].replace(",", " ").split()))
    days = _readings(found["day"]) if found else ()
    if len(days) > 1:
        raise JudgeError(f"{text!r} can be read in two ways; write {' or '.join(map(str, days))}")
    with contextlib.suppress(ValueError):
        if found and days:
            return datetime.combine(days[0], _clock(found) if found["hour"] else END_OF_DAY)
    raise JudgeError(f"{text!r} is not a date; write it as 2027-02-01 23:59")


def site_time(text: str) -> str:
    """In ISO form, or empty if it cannot be read."""
    try:
        return read_moment(text).isoformat()
    except JudgeError:
        return ""


@functools.lru_cache(1000)
def _readings(day: str) -> tuple[date, ...]:
    days = set()
    for form in _DAYS:
        with contextlib.suppress(ValueError):
            days.add(datetime.strptime(re.sub(r"(?i)\bsept\b", "sep", day), form).date())
    return tuple(sorted(days))


def _clock(found: re.Match[str]) -> time:
    hour, zone = int(found["hour"]), (found["zone"] or "").upper().replace("UTC", "Z")
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    return time.fromisoformat(f"{hour:02}:{found['rest']}{zone}")
