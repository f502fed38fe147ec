"""The arguments of a case's calls, and the answers that they have had."""

from collections.abc import Sequence
from typing import Any

from .messages import REUSED
from .packing import unpack

Turn = tuple[tuple[Any, ...], dict[str, Any]]  # positional and keyword arguments


LARGE_PAYLOAD = 1 << 18  # bytes


class Turns:
    def __init__(self, payload: bytes, options: Sequence[str]) -> None:
        self.answers: list[Any] = []
        self.latest: Turn = (), {}
        self._turns: list[Turn] = unpack(payload)
        self._is_large = len(payload) > LARGE_PAYLOAD
        self._reused = reused_kinds(options)
        self._containers: dict[tuple[int, type], Any] = {}

    def let_go(self) -> None:
        """Once the case is over. Small arguments stay alive: recycled ids would make a stale cache fail at random."""
        self.answers = []
        if self._is_large:  # kept, they would use up the student's memory
            self._turns, self.latest, self._containers = [], ((), {}), {}

    def arguments(self, turn: int) -> Turn:
        args, kwargs = self._turns[turn]
        self.latest = tuple(map(self._refilled, range(len(args)), args)) if self._reused else args, kwargs
        return self.latest

    def _refilled(self, position: int, argument: Any) -> Any:
        """The argument stays one object and changes in place, as a loop's own variable would."""
        if (kind := type(argument)) not in self._reused:
            return argument
        container = self._containers.setdefault((position, kind), kind())
        container.clear()
        (container.extend if kind is list else container.update)(argument)
        return container


def reused_kinds(options: Sequence[str]) -> set[type]:
    return {kind for option in options for kind in REUSED.get(option, ())}
