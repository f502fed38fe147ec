"""Count what a call does. Unlike a time, a count is the same on every run. None of this bears on a score."""

import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .errors import is_students


@contextmanager
def counting(into: dict[str, Any], clock: Callable[[], float]) -> Iterator[None]:
    """Record how often each line runs (line 0 is all library code), and the most frames alive at once."""
    lines: Counter[int] = Counter()
    frames = peak = 0

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal frames, peak
        if event == "line":
            lines[frame.f_lineno if is_students(frame) else 0] += 1
        elif event == "call":
            frames += 1
            peak = max(peak, frames)
        elif event == "return":
            frames -= 1
        return trace

    start = clock()
    threading.settrace(trace)
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(None)
        threading.settrace(None)
        into.update(lines=list(lines.items()), frames=peak, seconds=clock() - start)
