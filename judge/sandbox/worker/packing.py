"""Plain data as bytes, and back. What is shared stays shared, however deep it lies.

Only what the judge packed is ever unpacked. A submission's answers come back another way.
"""

import marshal
from typing import Any

from .messages import MARSHAL_VERSION

_SCALARS = {type(None), bool, int, float, complex, str, bytes}
_CONTAINERS = {tuple, list, dict, set, frozenset}
_DEEPEST = 900  # marshal recurses, and on some systems gives up at 1,000


def pack(thing: Any) -> bytes:
    """Raises TypeError for what is not plain data: marshal would take an array for its raw bytes."""
    containers, depth = innermost_first(thing)
    # Once written, a container is only referred to. So listing the inner ones first keeps every one shallow.
    return marshal.dumps((containers if depth > _DEEPEST else [], thing), MARSHAL_VERSION)


def unpack(data: bytes) -> Any:
    return marshal.loads(data)[-1]


def innermost_first(thing: Any) -> tuple[list[Any], int]:
    """Each container once, and how deep they nest."""
    order = []
    height: dict[int, int] = {}
    waiting: list[tuple[Any, list[Any] | None]] = [([thing], None)]
    while waiting:
        container, inner = waiting.pop()
        if inner is not None:
            height[id(container)] = 1 + max([height[id(part)] for part in inner], default=0)
            order.append(container)
        elif id(container) not in height:
            height[id(container)] = 0
            inner = containers_in(container)
            waiting += [(container, inner), *[(part, None) for part in inner]]
    return order, height[id(order[-1])]


def containers_in(container: Any) -> list[Any]:
    parts = [*container, *container.values()] if type(container) is dict else container
    inner = [part for part in parts if type(part) not in _SCALARS]
    for part in inner:
        if (kind := type(part)) not in _CONTAINERS:
            advice = "; convert it with .tolist()" if hasattr(part, "tolist") else ""
            raise TypeError(f"arguments must be plain data, but hold a {kind.__module__}.{kind.__name__}{advice}")
    return inner
