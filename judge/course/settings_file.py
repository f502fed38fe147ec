"""`judge.toml`."""

import os
from dataclasses import asdict
from pathlib import Path

import tomli_w

from judge.common.errors import JudgeError
from judge.common.tomlfiles import read_toml
from judge.course.catalog import built_in_names, may_be_own
from judge.course.settings import Settings


def read_settings(path: str | os.PathLike[str]) -> Settings:
    settings = read_toml(Path(path), Settings, either=["problem", "problems"])
    # A file that came with someone's work must not be able to turn the sandbox off.
    if settings.isolation == "none":
        raise JudgeError(f"{path}: isolation can be turned off only on the command line, with --no-sandbox")
    home = Path(path).parent.absolute()
    return settings.with_names(
        lambda name: name if name in built_in_names() and not may_be_own(name, home) else str(home / name)
    )


def as_toml(settings: Settings) -> str:
    """All that a score depends on. Lateness bears only on the final mark, and is left out."""
    left_out = ("due", "late", "problem" if settings.problems else "problems")
    return tomli_w.dumps({name: choice for name, choice in asdict(settings).items() if name not in left_out})
