"""Frozen records that pydantic checks, with complaints that name the field in plain words."""

import dataclasses
import functools
import typing
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, dataclass_transform

import pydantic.dataclasses
from pydantic import ConfigDict, ValidationError

from judge.common.text import did_you_mean

T = TypeVar("T")
_CONFIG = ConfigDict(extra="forbid", allow_inf_nan=False)


@dataclasses.dataclass(frozen=True)
class MustBe:
    """In `Annotated`: what to say of a field that is refused, where pydantic's own words would not help."""

    wanted: str


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def checked(refusal: type[Exception]) -> Callable[[type[T]], type[T]]:
    """Makes a frozen dataclass whose constructor raises `refusal` for fields that it cannot take."""

    def decorate(plain: type[T]) -> type[T]:
        record: Any = pydantic.dataclasses.dataclass(plain, frozen=True, config=_CONFIG)
        construct = record.__init__

        @functools.wraps(construct)
        def explained(self: T, /, *args: object, **fields: object) -> None:
            try:
                construct(self, *args, **fields)
            except ValidationError as error:
                raise refusal(f"{record.__name__}(...): {complaints(record, error)}") from None

        record.__init__ = explained
        return typing.cast(type[T], record)

    return decorate


def complaints(record: type, error: ValidationError) -> str:
    return "; ".join(dict.fromkeys(_complaint(record, item) for item in error.errors()))


def _complaint(record: type, error: Any) -> str:
    if not error["loc"]:
        return str(error.get("ctx", {}).get("error", error["msg"]))
    first, *rest = error["loc"]
    fields = typing.get_type_hints(record, include_extras=True)
    if error["type"] == "unexpected_positional_argument":
        return f"it takes at most {len(fields)} arguments"
    name = list(fields)[first] if isinstance(first, int) else first
    place = ".".join(map(str, [name, *rest]))
    if error["type"] == "unexpected_keyword_argument":
        key = str(error["loc"][-1])
        return f"{place} is not a known setting here{did_you_mean(key, set(_names_in(record)) - {key})}"
    if error["type"] == "missing":
        return f"{place} is missing"
    for mark in getattr(fields[name], "__metadata__", ()):
        if isinstance(mark, MustBe):
            return f"{name} must be {mark.wanted}"
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}"
    given = f", not {error['input']!r}"[:60] if isinstance(error["input"], str | int | float) else ""
    return f"{place}: {error['msg'][0].lower()}{error['msg'][1:]}{given}"


def _names_in(kind: Any) -> Iterator[str]:
    """Those of a record's fields, and of the records inside it."""
    fields = typing.get_type_hints(kind) if dataclasses.is_dataclass(kind) else {}
    yield from fields
    for inner in [*fields.values(), *typing.get_args(kind)]:
        yield from _names_in(inner)
