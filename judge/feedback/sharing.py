"""Arguments as Python, with what they share written once under a name.

Written out in full, shared data can be endless, and deep data too much for Python's parser.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from judge.authoring.literals import as_literal
from judge.sandbox.worker.packing import compound_parts, is_numpy, survey

_DEEPEST = 20
_FILL: dict[type, str] = {list: "extend", dict: "update", set: "update"}


def as_named_parts(turns: Sequence[Sequence[Any]]) -> tuple[list[str], list[list[str]]]:
    """Statements to run first, and the text of every argument of each call."""
    arguments = [argument for args in turns for argument in args]
    containers = survey(arguments)[0][:-1]  # without the list that only gathers them
    uses = Counter(id(part) for container in [arguments, *containers] for part in compound_parts(container))
    lines: list[str] = []
    texts: dict[int, str] = {}
    depths: dict[int, int] = {}

    def define(container: object, text: str) -> None:
        texts[id(container)], depths[id(container)] = f"part{len(lines) + 1}", 0
        lines.append(f"{texts[id(container)]} = {text}")

    for array in survey(arguments)[2]:
        if uses[id(array)] > 1:
            define(array, as_literal(array))
    for container in containers:
        inner = [part for part in compound_parts(container) if not is_numpy(part)]
        for part in inner:
            if id(part) not in texts:  # it holds this container in turn, so it begins empty
                define(part, as_literal(type(part)()))
        text, depth = as_literal(container, texts), 1 + max((depths[id(part)] for part in inner), default=0)
        is_shared = uses[id(container)] > 1 and (inner or type(container) in _FILL)  # a flat tuple can be repeated
        if id(container) in texts:
            lines.append(filling(texts[id(container)], container, text))
        elif is_shared or depth > _DEEPEST:
            define(container, text)
        else:
            texts[id(container)], depths[id(container)] = text, depth
    return lines, [[texts.get(id(argument)) or as_literal(argument) for argument in args] for args in turns]


def filling(name: str, container: object, text: str) -> str:
    return f"{name}.{_FILL.get(type(container), 'extend')}({text})"
