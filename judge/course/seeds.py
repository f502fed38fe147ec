"""The seed, which fixes every case: where it comes from when nobody gives one."""

import contextlib
import os

import platformdirs

from judge.common.errors import JudgeError
from judge.common.files import write_text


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
