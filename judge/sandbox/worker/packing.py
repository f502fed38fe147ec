"""Plain data as bytes, and back. What is shared stays shared, however deep it lies.

Only what the judge packed is ever unpacked. A submission's answers come back another way.
"""

import marshal
from typing import Any

from .messages import MARSHAL_VERSION

ARRAY_KINDS = "biufcSU"  # of dtypes: truth values, numbers and text
_SCALARS = {type(None), bool, int, float, complex, str, bytes}
_CONTAINERS = {tuple, list, dict, set, frozenset}
_DEEPEST = 900  # marshal recurses, and on some systems gives up at 1,000


def is_numpy(thing: object) -> bool:
    """Whether it is an array or one of numpy's scalars. Asking does not import numpy."""
    return any(kind.__module__ == "numpy" and kind.__name__ in ("ndarray", "generic") for kind in type(thing).__mro__)


def is_scalar(numpy_thing: object) -> bool:
    return not hasattr(numpy_thing, "__setitem__")


def pack(thing: Any) -> bytes:
    """Raises TypeError for what is not plain data."""
    containers, depth, arrays = survey(thing)
    stand_ins = {id(array): _stand_in(array) for array in arrays}
    if arrays:  # marshal would keep only their raw bytes
        thing = _with_replaced(thing, stand_ins)
        containers, depth, arrays = survey(thing)
    if arrays:
        raise TypeError("data that holds itself cannot also hold arrays")
    # Once written, a container is only referred to. So listing the inner ones first keeps every one shallow.
    return marshal.dumps((containers if depth > _DEEPEST else [], list(stand_ins.values()), thing), MARSHAL_VERSION)


def unpack(data: bytes) -> Any:
    _, stand_ins, thing = marshal.loads(data)
    return _with_replaced(thing, {id(parts): _array(*parts) for parts in stand_ins}) if stand_ins else thing


def holds_arrays(data: bytes) -> bool:
    return bool(marshal.loads(data)[1])


def survey(thing: Any) -> tuple[list[Any], int, list[Any]]:
    """Each container once, the inner ones first; how deep they nest; and the arrays in them."""
    order, arrays = [], []
    height: dict[int, int] = {}
    waiting: list[tuple[Any, list[Any] | None]] = [([thing], None)]
    while waiting:
        part, inner = waiting.pop()
        if inner is not None:
            height[id(part)] = 1 + max([height[id(item)] for item in inner], default=0)
            order.append(part)
        elif id(part) not in height:
            height[id(part)] = 0
            if type(part) in _CONTAINERS:
                inner = compound_parts(part)
                waiting += [(part, inner), *[(item, None) for item in inner]]
            else:
                arrays.append(_require_array(part))
    return order[:-1], height[id(order[-1])], arrays


def compound_parts(container: Any) -> list[Any]:
    """The containers and arrays that lie directly in it."""
    parts = [*container, *container.values()] if type(container) is dict else container
    return [part for part in parts if type(part) not in _SCALARS]


def _require_array(thing: Any) -> Any:
    if is_numpy(thing) and thing.dtype.kind in ARRAY_KINDS and not hasattr(thing, "mask"):
        return thing
    what = f"an array of {thing.dtype}" if is_numpy(thing) else f"a {type(thing).__name__}"
    raise TypeError(f"arguments must be plain data, but hold {what}; build such a thing inside a scenario(...)")


def _stand_in(array: Any) -> tuple[Any, ...]:
    return array.dtype.str, None if is_scalar(array) else array.shape, array.tobytes()


def _array(dtype: str, shape: tuple[int, ...] | None, data: bytes) -> Any:
    import numpy  # slow to import, and only data with arrays needs it

    array = numpy.ndarray(shape or (), dtype, data).copy()
    return array[()] if shape is None else array


def _with_replaced(thing: Any, replacements: dict[int, Any]) -> Any:
    """`replacements` are by the id of what they replace. Containers that hold none of them are not copied."""
    new = dict(replacements)
    for old in survey(thing)[0]:
        if id(old) not in new and any(id(part) in new for part in compound_parts(old)):
            if type(old) is dict:
                new[id(old)] = {new.get(id(key), key): new.get(id(part), part) for key, part in old.items()}
            else:
                new[id(old)] = type(old)([new.get(id(part), part) for part in old])
    return new.get(id(thing), thing)
