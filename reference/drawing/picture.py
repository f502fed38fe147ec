"""A formula's graph as SVG, from the variables at the top to the result at the bottom. Each node is drawn once.

Wires bend only in the gaps between rows, and get a lane of their own in each row that they pass. Slopes are
written inside the box that they belong to. So no label can land on a wire, or on another label.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from reference.drawing import svg
from reference.walkthrough import MOST_NODES, Node, Walkthrough, short

_LINE, _PADDING, _GAP, _ROW_GAP, _MARGIN = 16, 8, 16, 34, 16
_LEGEND = [
    ("slope", "top row: slope against each operand"),
    ("back", "d: derivative of the whole result"),
]


@dataclass(eq=False)
class _Slot:
    """A box, or a lane for a wire that passes through a row."""

    lines: list[tuple[str, str]] = field(default_factory=list)  # style and text
    ports: list[str] = field(default_factory=list)
    above: list["_Slot"] = field(default_factory=list)
    below: list["_Slot"] = field(default_factory=list)
    style: str = ""
    x: float = 0.0

    @property
    def width(self) -> float:
        longest = max(
            [len(words) for _, words in self.lines] + [len(self.ports) * (len(p) + 2) for p in self.ports] + [0]
        )
        return longest * svg.CHARACTER_WIDTH + 2 * _PADDING if self.lines else 0

    @property
    def height(self) -> float:
        return (len(self.lines) + bool(self.ports)) * _LINE + _PADDING if self.lines else 0

    def port(self, position: int) -> float:
        return self.x + self.width * ((position + 0.5) / len(self.above) - 0.5)


def as_svg(walk: Walkthrough, marks: Mapping[int, str] | None = None) -> str:
    """`marks` adds a line in red to some nodes. A formula too large to draw is summarised."""
    if not walk.nodes:
        return _summary(walk)
    rows = _rows(walk.nodes, marks or {})
    _arrange(rows)
    left = min(slot.x - slot.width / 2 for row in rows for slot in row)
    span = max(slot.x + slot.width / 2 for row in rows for slot in row) - left
    width = max(span, max(len(words) for _, words in _LEGEND) * svg.CHARACTER_WIDTH) + 2 * _MARGIN
    parts: list[str] = []
    top = _MARGIN + 0.0
    for row in rows:
        height = max(slot.height for slot in row)
        for slot in row:
            slot.x += (width - span) / 2 - left
            parts += _drawn(slot, top, height)
        top += height + _ROW_GAP
    parts += [svg.text(_MARGIN, top + n * _LINE, words, style, "start") for n, (style, words) in enumerate(_LEGEND)]
    return svg.frame(width, top + 2 * _LINE, f"The graph of a formula with {len(walk.nodes)} nodes", parts)


def _box(node: Node, mark: str | None) -> _Slot:
    name = node.text if not node.operands else f"{node.name} = {node.text}"
    lines = [("head", name if len(name) <= 28 else name[:27] + "…")]
    if node.op != "const":
        lines += [("", f"value {short(node.value)}"), ("back", f"d {short(node.derivative)}")]
    style = "box" + " input" * (node.op == "var") + " marked" * bool(mark)
    return _Slot([*lines, ("bad", mark)] if mark else lines, [short(slope, 4) for slope in node.slopes], style=style)


def _rows(nodes: list[Node], marks: Mapping[int, str]) -> list[list[_Slot]]:
    # Each node sits just above its first user, which keeps wires short.
    level = [0] * len(nodes)
    for index in reversed(range(len(nodes))):
        for operand in nodes[index].operands:
            level[operand] = max(level[operand], level[index] + 1)
    rows: list[list[_Slot]] = [[] for _ in range(max(level) + 1)]
    slots: dict[tuple[int, int], _Slot] = {}

    def slot_of(index: int, row: int) -> _Slot:
        """The node's box, or its lane in a lower row. All the wires from one node share their lanes."""
        if (index, row) not in slots:
            is_box = row == level[index]
            slot = slots[index, row] = _box(nodes[index], marks.get(index)) if is_box else _Slot()
            rows[row].append(slot)
            slot.above = [slot_of(source, row + 1) for source in (nodes[index].operands if is_box else [index])]
            for source in slot.above:
                source.below.append(slot)
        return slots[index, row]

    slot_of(len(nodes) - 1, 0)
    return rows[::-1]


def _arrange(rows: list[list[_Slot]]) -> None:
    """Sweep up and down, moving each slot towards the slots that it is wired to."""
    for sweep in range(7):
        upwards = sweep % 2 == 0
        for row in rows[::-1] if upwards else rows:
            for slot in row:
                ports = [user.port(n) for user in slot.below for n, source in enumerate(user.above) if source is slot]
                slot.x = fmean((ports if upwards else [source.x for source in slot.above]) or ports or [slot.x])
            row.sort(key=lambda slot: slot.x)
            _spread(row)


def _spread(row: list[_Slot]) -> None:
    """Move slots as little as possible so that none overlap: crowded neighbours move as one group."""
    offsets = [0.0]
    for one, other in pairwise(row):
        offsets.append(offsets[-1] + (one.width + other.width) / 2 + _GAP)
    groups: list[list[float]] = []
    for slot, offset in zip(row, offsets, strict=True):
        groups.append([slot.x - offset])
        while len(groups) > 1 and fmean(groups[-2]) > fmean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    starts = [fmean(group) for group in groups for _ in group]
    for slot, offset, start in zip(row, offsets, starts, strict=True):
        slot.x = start + offset


def _drawn(slot: _Slot, top: float, row_height: float) -> list[str]:
    parts = []
    start, middle = top - _ROW_GAP, top - _ROW_GAP / 2
    for position, source in enumerate(slot.above):
        x, end = source.x, slot.port(position)
        bend = f"C{x:.0f} {middle:.0f} {end:.0f} {middle:.0f} {end:.0f} {top:.0f}"
        parts.append(f'<path class="wire" d="M{x:.0f} {start:.0f}{bend}"/>')
    if slot.below and slot.height < row_height:
        parts.append(f'<path class="wire" d="M{slot.x:.0f} {top + slot.height:.0f}V{top + row_height:.0f}"/>')
    if slot.lines:
        corner = f'x="{slot.x - slot.width / 2:.0f}" y="{top:.0f}"'
        parts.append(
            f'<rect class="{slot.style}" {corner} width="{slot.width:.0f}" height="{slot.height:.0f}" rx="6"/>'
        )
        parts += [svg.text(slot.port(n), top + _LINE, words, "slope") for n, words in enumerate(slot.ports)]
        first = top + _LINE * (1 + bool(slot.ports))
        parts += [svg.text(slot.x, first + n * _LINE, words, style) for n, (style, words) in enumerate(slot.lines)]
    return parts


def summary_lines(walk: Walkthrough) -> list[str]:
    return [
        f"{walk.size:,} nodes, {walk.depth:,} deep, {walk.shared:,} of them used more than once.",
        f"That is too large to show node by node; the limit is {MOST_NODES}.",
    ]


def _summary(walk: Walkthrough) -> str:
    grads = [f"slope against {name[:40]}: {short(slope)}" for name, slope in walk.grads.items()]
    lines = [*summary_lines(walk), "", f"value: {short(walk.value)}", *grads[:20]]
    lines += [f"and {len(grads) - 20} more"] * (len(grads) > 20)
    parts = [svg.text(_MARGIN, _MARGIN + (n + 0.8) * _LINE, words, anchor="start") for n, words in enumerate(lines)]
    width = max(map(len, lines)) * svg.CHARACTER_WIDTH + 2 * _MARGIN
    return svg.frame(width, len(lines) * _LINE + 2 * _MARGIN, "A summary of a large formula", parts)
