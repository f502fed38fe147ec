"""A descent as SVG: the loss by epoch and, for one parameter, the error curve with the path and a tangent."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reference.descent import Descent, Loss, Tangent, tangent_at
from reference.drawing import svg
from reference.formula import FormulaError
from reference.walkthrough import short

_PANEL, _HEIGHT = 470, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 86, 34, 40, 300
_MOST_POINTS = 400
Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float  # in pixels
    end: float

    def __call__(self, number: float) -> float:
        return self.start + (self.end - self.start) * ((number / 2 - self.low / 2) / (self.high / 2 - self.low / 2))

    def ticks(self, whole: bool = False) -> list[float]:
        rough = self.high / 5 - self.low / 5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = max(next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough), float(whole))
        return [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def _axis(numbers: Sequence[float], start: float, end: float, padding: float = 0.05) -> _Axis:
    low, high = max(-1e307, min(numbers)), min(1e307, max(numbers))
    if high - low <= 1e-4 * max(abs(low), abs(high), 1e-200):  # too narrow for the labels to differ
        low, high = low - (abs(low) * 1e-3 or 1), high + (abs(high) * 1e-3 or 1)
    return _Axis(low - padding * (high - low), high + padding * (high - low), start, end)


def plot_descent(descent: Descent, loss: Loss) -> str:
    parts = _loss_by_epoch(descent.history)
    if tangent := tangent_at(loss, descent.path[0]):
        parts += _error_curve(descent, loss, tangent)
    return svg.frame(_PANEL * (1 + bool(tangent)), _HEIGHT, "Gradient descent", parts)


def _loss_by_epoch(history: Sequence[float]) -> list[str]:
    logarithmic = min(history) > 0 and max(history) > 1000 * min(history)
    heights = [math.log10(loss) for loss in history] if logarithmic else history
    x, y = _Axis(0, max(1, len(history) - 1), _LEFT, _PANEL - _RIGHT), _axis(heights, _BOTTOM, _TOP)
    points = _thinned(list(enumerate(heights)))
    title = "Loss by epoch" + " (log scale)" * logarithmic
    y_label: Callable[[float], str] = (lambda power: short(10.0**power)) if logarithmic else short
    return [
        *_grid(x, y, x.ticks(whole=True), y.ticks(whole=logarithmic), y_label, title, "epoch"),
        _line(points, x, y, "curve"),
        *_dots(points if len(points) <= 60 else [], x, y, "slope"),
        svg.text(x.start, _BOTTOM + 58, f"from {short(history[0])} to {short(history[-1])}", "slope", "start"),
    ]


def _error_curve(descent: Descent, loss: Loss, tangent: Tangent) -> list[str]:
    name, slope = tangent.name, tangent.slope
    trail = _thinned([(point[name], height) for point, height in zip(descent.path, descent.history, strict=True)])
    (start, height), end = trail[0], trail[-1][0]
    # Reach past the end, so that the far side of the valley shows.
    x = _axis([*(place for place, _ in trail), end + 0.6 * (end - start)], _PANEL + _LEFT, 2 * _PANEL - _RIGHT, 0.1)
    samples = [
        (place, _height(loss, name, place)) for place in (x.low + (x.high - x.low) * n / 200 for n in range(201))
    ]
    low, high = min(descent.history), max(descent.history)
    reach = (high - low) or math.inf
    near = [(place, h if low - reach <= h <= high + reach / 2 else math.nan) for place, h in samples]
    y = _axis([low, high, *(h for _, h in near if math.isfinite(h))], _BOTTOM, _TOP)
    ends = sorted(start + (edge - height) / slope for edge in (y.low, y.high)) if slope else [x.low, x.high]
    touching = [(place, height + slope * (place - start)) for place in (max(x.low, ends[0]), min(x.high, ends[1]))]
    shown = name[:10]
    return [
        *_grid(x, y, x.ticks(), y.ticks(), short, f"Loss against {shown}", shown),
        _line(near, x, y, "curve"),
        _line(touching, x, y, "tangent"),
        _line(trail, x, y, "trail"),
        *_dots(trail, x, y, "back"),
        svg.text(x.start, _BOTTOM + 54, f"path taken: from {short(start)} to {short(end)}", "back", "start"),
        svg.text(x.start, _BOTTOM + 70, f"tangent at the start: {tangent}", "bad", "start"),
    ]


def _height(loss: Loss, name: str, place: float) -> float:
    try:
        return loss({name: place}).value
    except FormulaError:
        return math.nan


def _thinned(points: Points) -> Points:
    """The first points, where most happens, and then evenly spaced ones."""
    half = _MOST_POINTS // 2
    return [*points[:half], *points[half : -1 : max(1, len(points) // half)], *points[half:][-1:]]


def _grid(
    x: _Axis,
    y: _Axis,
    xs: Sequence[float],
    ys: Sequence[float],
    y_label: Callable[[float], str],
    title: str,
    x_title: str,
) -> list[str]:
    middle = (x.start + x.end) / 2
    parts = [svg.text(middle, _TOP - 16, title, "head"), svg.text(middle, _BOTTOM + 36, x_title)]
    for tick in xs:
        parts.append(f'<path class="grid" d="M{x(tick):.0f} {_TOP}V{_BOTTOM}"/>')
        parts.append(svg.text(x(tick), _BOTTOM + 18, short(tick)))
    for tick in ys:
        parts.append(f'<path class="grid" d="M{x.start:.0f} {y(tick):.0f}H{x.end:.0f}"/>')
        parts.append(svg.text(x.start - 8, y(tick) + 4, y_label(tick), anchor="end"))
    return parts


def _line(points: Points, x: _Axis, y: _Axis, style: str) -> str:
    """A point that is NaN breaks the line."""
    path, pen = [], "M"
    for across, up in points:
        if math.isfinite(up):
            path.append(f"{pen}{x(across):.1f} {y(up):.1f}")
        pen = "L" if math.isfinite(up) else "M"
    return f'<path class="{style}" d="{"".join(path)}"/>'


def _dots(points: Points, x: _Axis, y: _Axis, style: str) -> list[str]:
    return [f'<circle class="{style}" cx="{x(across):.1f}" cy="{y(up):.1f}" r="3"/>' for across, up in points]
