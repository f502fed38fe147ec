"""Find the installed packages that a course allows, and those that they need in turn."""

import functools
import re
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from judge.common.errors import JudgeError

ALWAYS_ALLOWED = ("numpy",)
_OURS = {"judge", "problems", "reference"}


@functools.cache
def locate(allowed: tuple[str, ...]) -> dict[str, str]:
    """Each importable name, with the file that it loads from."""
    found = {}
    for name in (*ALWAYS_ALLOWED, *allowed):
        if name in _OURS:
            raise JudgeError(f"allowed_imports: {name!r} holds the answers, and can never be allowed")
        if not name.isidentifier() or not find_spec(name):
            raise JudgeError(f"allowed_imports: {name!r} is not the import name of an installed package")
        # numpy needs nothing else, and asking costs more than grading a file does.
        for module in [name] if name == "numpy" else {name, *_needed_by(name)} - _OURS:
            if (spec := find_spec(module)) and spec.has_location and spec.origin:
                found[module] = spec.origin
    return found


def readable_paths(packages: dict[str, str]) -> Iterator[str]:
    for origin in map(Path, packages.values()):
        if origin.stem == "__init__":
            yield str(origin.parent)
            yield f"{origin.parent}.libs"  # where wheels keep their shared libraries
        else:
            yield str(origin)


def _needed_by(name: str) -> set[str]:
    def canonical(requirement: str) -> str:
        return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()

    owners = {module: set(map(canonical, names)) for module, names in metadata.packages_distributions().items()}
    installed = set().union(*owners.values())
    needed = list(owners.get(name, ()))
    for distribution in needed:
        wanted = {canonical(line) for line in metadata.requires(distribution) or () if "extra" not in line}
        needed += (wanted & installed).difference(needed)
    return {module for module, names in owners.items() if names.intersection(needed) and module.isidentifier()}
