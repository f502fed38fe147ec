"""What the judge keeps on a machine: its seed, and results that are slow to work out again.

Both are private to the user. A home that cannot be written costs only time.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import platformdirs

from judge import __version__
from judge.common.errors import JudgeError
from judge.common.files import replacing, write_text

T = TypeVar("T")
PACKAGES_ROOT = Path(__file__).parents[2]
_ENTRIES_KEPT = 40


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
    return digest([__version__, *(path.read_bytes() for path in sorted(paths, key=str))])


def cached(key: str, build: Callable[[], T]) -> T:
    folder = platformdirs.user_cache_path("gradient-judge")
    path = folder / f"{digest([judge_digest(), sys.version, key])}.pickle"
    # Whatever is wrong with an entry, building it again is the cure.
    with contextlib.suppress(Exception), open(path, "rb") as file:
        if os.fstat(file.fileno()).st_uid == os.getuid():  # unpickling runs code, so never someone else's
            seal, data = file.readline(), file.read()
            if seal == _seal(path, data):  # a damaged entry can still unpickle, into wrong answers
                stored: T = pickle.loads(data)
                return stored
    result = build()
    with contextlib.suppress(OSError, pickle.PicklingError):
        data = pickle.dumps(result)
        with replacing(path, "wb", permissions=0o600) as file:
            file.write(_seal(path, data) + data)
        for old in sorted(folder.glob("*.pickle"), key=os.path.getmtime)[:-_ENTRIES_KEPT]:
            old.unlink()
    return result


def _seal(path: Path, data: bytes) -> bytes:
    return f"{digest([path.name, data])}\n".encode()


def new_seed() -> int:
    return int.from_bytes(os.urandom(8)) >> 1


def seed_from_environment() -> int | None:
    text = os.environ.get("JUDGE_SEED", "").strip()
    try:
        return int(text) if text else None
    except ValueError:
        raise JudgeError("JUDGE_SEED must be a whole number") from None


def chosen_seed(flag: int | None, kept: int | None = None) -> int:
    """The flag, or else the one kept from before, or else JUDGE_SEED, or else a new one."""
    return next(seed for seed in (flag, kept, seed_from_environment(), new_seed()) if seed is not None)


def default_seed() -> int:
    """JUDGE_SEED, or else a seed that is drawn once for this machine, so that reruns agree."""
    if (seed := seed_from_environment()) is not None:
        return seed
    path = platformdirs.user_state_path("gradient-judge") / "seed"
    with contextlib.suppress(OSError, ValueError):
        return int(path.read_text())
    seed = new_seed()
    with contextlib.suppress(OSError):
        write_text(path, f"{seed}\n", permissions=0o600)
    return seed
