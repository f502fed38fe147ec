"""From a student's attempts to the final mark, with each reason why it is not the judge's score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from judge.common.text import plural
from judge.course.settings import Settings
from judge.intake.owners import Owner


@dataclass(frozen=True)
class Adjustment:
    """What the staff have decided about one student. Points are shares of full marks, so that they survive a change."""

    score: float | None = None
    add: float = 0.0
    due: datetime | None = None
    excused: bool = False
    comment: str = ""


@dataclass(frozen=True)
class Scored:
    owner: Owner
    score: int | None  # None if the attempt has no grade
    out_of: int


@dataclass(frozen=True)
class Mark:
    points: float | None
    out_of: int
    reasons: tuple[str, ...] = ()  # written for the student
    comment: str = ""
    word: str = ""  # in place of points, such as "excused"

    @property
    def is_given(self) -> bool:
        return self.points is not None or bool(self.word)

    @property
    def text(self) -> str:
        return self.word if self.points is None else f"{self.points:.10g}"

    def changed(self, points: float | None, reason: str, word: str = "") -> "Mark":
        return replace(self, points=points and round(points, 2), reasons=(*self.reasons, reason), word=word)


EXCUSED = "excused"


def days_late(owner: Owner, settings: Settings, adjustment: Adjustment) -> int | None:
    """Days begun since the deadline: 0 if it is on time, and None if it is late by an unknown time."""
    due = adjustment.due or settings.due
    if not (due and owner.time):
        return None if owner.late and not adjustment.due else 0  # an extension gets the benefit of the doubt
    time = datetime.fromisoformat(owner.time)
    zone = (settings.due or due).tzinfo or time.tzinfo
    delay = time.replace(tzinfo=time.tzinfo or zone) - due.replace(tzinfo=due.tzinfo or zone)
    return max(0, math.ceil(delay / timedelta(days=1)))


def contenders(attempts: Sequence[Owner], settings: Settings, adjustment: Adjustment) -> list[int]:
    """Which attempts could count: the last one that is on time, and the last of all."""
    on_time = [index for index, owner in enumerate(attempts) if days_late(owner, settings, adjustment) == 0]
    return sorted({*on_time[-1:], len(attempts) - 1}) if attempts else []


def final_mark(
    attempts: Sequence[Scored], settings: Settings, adjustment: Adjustment, full_marks: int
) -> tuple[int | None, Mark]:
    """Which attempt counts, and the mark. `attempts` are oldest first."""
    graded = [index for index, attempt in enumerate(attempts) if attempt.score is not None]
    running = [graded[index] for index in contenders([attempts[i].owner for i in graded], settings, adjustment)]
    marks = {index: _less_penalty(attempts[index], settings, adjustment) for index in running}
    counted = max(marks, key=lambda index: (marks[index].points or 0) / marks[index].out_of, default=None)
    mark = Mark(None, full_marks) if counted is None else marks[counted]
    if counted is not None and counted != len(attempts) - 1:
        why = "could not be graded" if attempts[-1].score is None else "was late, and would not raise your mark"
        mark = replace(mark, reasons=(f"Your last attempt {why}, so an earlier one counts.", *mark.reasons))
    return counted, _adjusted(mark, adjustment)


def _less_penalty(attempt: Scored, settings: Settings, adjustment: Adjustment) -> Mark:
    mark, days = Mark(attempt.score, attempt.out_of), days_late(attempt.owner, settings, adjustment)
    percent = min(100.0, settings.late.percent + settings.late.percent_per_day * (days or 0))
    if days == 0 or not percent or not attempt.score:
        return mark
    how_late = f"{plural(days, 'day')} late" if days else "late"
    return mark.changed(attempt.score * (100 - percent) / 100, f"It was {how_late}, which costs {percent:g}%.")


def _adjusted(mark: Mark, adjustment: Adjustment) -> Mark:
    mark = replace(mark, comment=adjustment.comment)
    if adjustment.excused:
        return replace(mark, reasons=()).changed(None, "You are excused from this assignment.", EXCUSED)
    if adjustment.due:
        mark = mark.changed(mark.points, f"Your deadline was extended to {adjustment.due:%Y-%m-%d %H:%M}.")
    if adjustment.score is not None:
        points = adjustment.score * mark.out_of
        mark = replace(mark, reasons=()).changed(points, f"The staff set your mark to {points:g}.")
    if adjustment.add and mark.points is not None:
        points = adjustment.add * mark.out_of
        mark = mark.changed(
            max(0.0, mark.points + points), f"The staff {'added' if points > 0 else 'took off'} {abs(points):g}."
        )
    return mark
