"""Tell the roster cells that a person filled in from those that came from the judge. In doubt, a person did."""

from dataclasses import dataclass, replace

from judge.common.text import one_line
from judge.gradebook.marks import EXCUSED, Mark
from judge.gradebook.rosters import Person, Roster, amount

EXCUSED_IN_CANVAS = "EX"


@dataclass(frozen=True)
class Cell:
    """What is known of one person's cell."""

    seen: str = ""  # in the newest roster
    seen_at: float = 0.0
    sent: tuple[str, ...] = ()  # each of the judge's marks that has gone into gradebook.csv, the newest last
    shown: str = ""  # in gradebook.csv, when it was last written
    entered: str = ""  # by a person


def same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold() or (amount(one) is not None and amount(one) == amount(other))


def after_export(cell: Cell, text: str, exported: float) -> Cell:
    """`exported` is the roster file's time. An older roster says nothing, and nor does an empty cell."""
    if exported < cell.seen_at:
        return cell
    now = replace(cell, seen=text, seen_at=exported)
    if same(text, cell.seen) or not text:
        return now
    if cell.entered and same(cell.entered, cell.seen):  # a person's mark was on the site, so a person has changed it
        return replace(now, entered="" if cell.sent and same(text, cell.sent[-1]) else text)
    return now if _is_ours(cell, text) else replace(now, entered=text)


def after_edit(cell: Cell, text: str) -> Cell:
    """`text` is from a gradebook.csv that someone has saved, perhaps from an older copy that was still open."""
    return cell if not text or same(text, cell.shown) or _is_ours(cell, text) else replace(cell, entered=text)


def _is_ours(cell: Cell, text: str) -> bool:
    """Whether it is a mark of ours that may just not have been replaced yet.

    One from before what the site last showed was put back on purpose. So, perhaps, was one that we have since lowered.
    """
    since = next((index for index, mark in enumerate(cell.sent) if same(mark, cell.seen)), 0)
    return any(same(text, mark) for mark in cell.sent[since:]) and (amount(text) or 0) <= (amount(cell.sent[-1]) or 0)


def overwritten(cell: Cell) -> Cell:
    """An excuse is not a mark, so it stays while the roster has it."""
    return replace(cell, entered=cell.seen if same(cell.seen, EXCUSED_IN_CANVAS) else "")


def as_text(mark: Mark, person: Person, roster: Roster) -> str:
    if mark.points is None:
        return EXCUSED_IN_CANVAS if mark.word == EXCUSED and roster.site == "canvas" else ""
    text = f"{mark.points / mark.out_of * person.maximum:.2f}"
    return text.replace(".", ",") if roster.decimal_comma else text


def settled(cell: Cell, mark: Mark, person: Person, roster: Roster) -> tuple[Cell, Mark]:
    """The cell as it is to be written, and the mark that agrees with it."""
    if roster.site == "moodle" and (mark.points or 0) > mark.out_of:
        mark = mark.changed(mark.out_of, "Moodle takes no more than full marks.")
    ours = as_text(mark, person, roster)
    if not cell.entered:
        sent = (*(text for text in cell.sent if text != ours), ours) if ours else cell.sent
        return replace(cell, sent=sent, shown=ours), mark
    if not same(cell.entered, ours):
        points, mark = amount(cell.entered), replace(mark, reasons=())
        if same(cell.entered, EXCUSED_IN_CANVAS):
            mark = mark.changed(None, "You are excused in the course's gradebook.", EXCUSED)
        elif points is None:
            word = one_line(cell.entered.encode(errors="replace").decode())
            mark = mark.changed(None, f'The staff entered "{word}" in the course\'s gradebook.', word)
        else:
            reason = f"The staff entered {points:g} out of {person.maximum:g} in the course's gradebook."
            mark = mark.changed(points / person.maximum * mark.out_of, reason)
    return replace(cell, shown=cell.entered), mark
