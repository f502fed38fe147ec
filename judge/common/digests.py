"""Short names for contents, by which a change or damage is noticed."""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path

from judge.common.version import VERSION

PACKAGES_ROOT = Path(__file__).parents[2]


def digest(parts: Iterable[bytes | str]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        total.update(len(data).to_bytes(8) + data)
    return total.hexdigest()[:32]


@functools.cache
def judge_digest() -> str:
    """Changes with any of the code that a grade can depend on, whether or not the version number does."""
    paths = [path for package in ("judge", "reference") for path in (PACKAGES_ROOT / package).rglob("*.py")]
    return digest([VERSION, *(path.read_bytes() for path in sorted(paths, key=str))])


def sealed(label: str, data: bytes) -> bytes:
    """The data, after a line that holds its digest."""
    return f"{digest([label, data])}\n".encode() + data


def unsealed(label: str, stored: bytes) -> bytes | None:
    """None if it is damaged, or was sealed under another label."""
    seal, _, data = stored.partition(b"\n")
    return data if seal == digest([label, data]).encode() else None
