"""A TOML file that a person wrote, as a checked record."""

import json
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from judge.common.errors import JudgeError
from judge.common.records import complaints

T = TypeVar("T")
_MAX_TOML_BYTES = 1 << 20


def read_toml(path: Path, record: type[T], *, either: Collection[str] = ()) -> T:
    """The file may have only one of the keys in `either`."""
    try:
        with open(path, "rb") as file:
            text = file.read(_MAX_TOML_BYTES + 1)
        if len(text) > _MAX_TOML_BYTES:
            raise JudgeError(f"it is larger than the limit of {_MAX_TOML_BYTES >> 20} MB")
        data = tomllib.loads(text.decode("utf-8-sig", errors="replace"))
        if len(both := [key for key in either if key in data]) > 1:
            raise JudgeError(f"it has both {' and '.join(both)}; keep one")
        # Through JSON, where strict mode takes tables and arrays but refuses true or "5" for a number.
        return TypeAdapter(record).validate_json(json.dumps(data, default=str), strict=True)
    except OSError as error:
        raise JudgeError(f"{path}: {error.strerror}") from None
    except ValidationError as error:
        raise JudgeError(f"{path}: {complaints(record, error)}") from None
    except RecursionError:
        raise JudgeError(f"{path}: its brackets nest too deeply") from None
    except (ValueError, JudgeError) as error:
        raise JudgeError(f"{path}: {error}") from None
