"""What a submission can import: the standard library, the packages that the course allows, its own files, and
those that the teacher provides.
"""

import contextlib
import importlib
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any

LAZY_NUMPY_PARTS = ("fft", "linalg", "ma", "polynomial", "random", "testing", "typing", "rec")
_allowed: set[str] = set()


def preload(names: Iterable[str]) -> None:
    for name in names:
        # A module that fails here fails again in the submission, which then hears why.
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def allow(packages: Mapping[str, str]) -> None:
    """Find these packages by their own files, so that the folder which holds them stays unreadable."""

    class AllowedPackages:
        @staticmethod
        def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
            return spec_from_file_location(name, packages[name]) if name in packages else None

    sys.meta_path.append(AllowedPackages)
    _allowed.update(packages)


def why_not(module: object) -> str:
    """For a module that was not found. Empty if that is not the judge's doing."""
    package = str(module).partition(".")[0]
    if not module or package in {*sys.stdlib_module_names, *_allowed, *_own.packages, *_own.runners}:
        return ""
    return f"{package} is not allowed here, or is misspelt. For a file of your own, hand in the folder that holds both"


def preload_ahead(source: str) -> None:
    """What must be seeded before the file runs, and parts of numpy that would be imported in mid-call."""
    preload(name for name in ("random", "numpy") if re.search(rf"(import|from|,) +{name}\b", source))
    if "numpy" in sys.modules:
        preload(f"numpy.{part}" for part in LAZY_NUMPY_PARTS if f".{part}" in source)


class _OwnFiles:
    """Finds and loads a student's other files, and the teacher's. They come first, as those beside a script do."""

    def __init__(self) -> None:
        self.runners: dict[str, Callable[[dict[str, Any]], None]] = {}
        self.packages: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        is_own = name in self.runners or name in self.packages
        return ModuleSpec(name, loader, is_package=name in self.packages) if is_own else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if run := self.runners.get(module.__name__):
            run(vars(module))


_own = _OwnFiles()


def offer_own(files: Mapping[str, Callable[[dict[str, Any]], None]]) -> None:
    """Each path comes with what runs that file in a namespace. Whatever was imported of them is forgotten."""
    parts = {path: path.removesuffix(".py").split("/") for path in files}
    _own.runners = {".".join(parts[path]).removesuffix(".__init__"): run for path, run in files.items()}
    _own.packages = {".".join(names[:end]) for names in parts.values() for end in range(1, len(names))}
    for name in [*_own.runners, *_own.packages]:
        sys.modules.pop(name, None)
    if files and _own not in sys.meta_path:
        sys.meta_path.insert(0, _own)
