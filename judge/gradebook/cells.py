"""Tell the roster cells that a person filled in from those that came from the judge. In doubt, a person did."""

from dataclasses import dataclass, replace

from judge.gradebook.marks import EXCUSED, Mark
from judge.gradebook.rosters import Person, Roster, amount

_EXCUSED_IN_CANVAS = "EX"


@dataclass(frozen=True)
class Cell:
    """What is known of one person's cell."""

    seen: str = ""  # in the last roster
    sent: tuple[str, ...] = ()  # each of the judge's marks that has gone into gradebook.csv, the newest last
    shown: str = ""  # in gradebook.csv, when it was last written
    entered: str = ""  # by a person


def same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold() or (amount(one) is not None and amount(one) == amount(other))


def after_export(cell: Cell, text: str) -> Cell:
    """An empty cell says nothing, and nor does a mark of ours: the roster may be older than what a person entered."""
    if same(text, cell.seen) or not text:
        return replace(cell, seen=text)
    # A mark that we have since lowered is either not yet replaced at the site, or was put back on purpose.
    is_ours = any(same(text, mark) for mark in cell.sent) and (amount(text) or 0) <= (amount(cell.sent[-1]) or 0)
    return replace(cell, seen=text, entered=cell.entered if is_ours else text)


def after_edit(cell: Cell, text: str) -> Cell:
    """`text` is from a gradebook.csv that someone has changed."""
    return cell if same(text, cell.shown) or not text else replace(cell, entered=text)


def overwritten(cell: Cell) -> Cell:
    """An excuse is not a mark, so it stays while the roster has it."""
    return replace(cell, entered=cell.seen if same(cell.seen, _EXCUSED_IN_CANVAS) else "")


def as_text(mark: Mark, person: Person, roster: Roster) -> str:
    if mark.points is None:
        return _EXCUSED_IN_CANVAS if mark.word == EXCUSED and roster.site == "canvas" else ""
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
        if same(cell.entered, _EXCUSED_IN_CANVAS):
            mark = mark.changed(None, "You are excused in the course's gradebook.", EXCUSED)
        elif points is None:
            mark = mark.changed(None, f"The staff entered {cell.entered!r} in the course's gradebook.", cell.entered)
        else:
            reason = f"The staff entered {points:g} out of {person.maximum:g} in the course's gradebook."
            mark = mark.changed(points / person.maximum * mark.out_of, reason)
    return replace(cell, shown=cell.entered), mark
