"""Start a clean interpreter in which nothing of ours can be imported but the sandbox's own code."""

import os
import sys
from pathlib import Path

# This package is loaded by its path, under another name, so that the rest of the judge stays out of reach.
_BOOT = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("_sandbox", sys.argv.pop(1))
sys.modules["_sandbox"] = importlib.util.module_from_spec(spec)
importlib.import_module("_sandbox." + sys.argv.pop(1)).main()
"""
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_INTERPRETER = {
    "PYTHONHASHSEED": "0",  # the order of a set of names must not change a grade
    "MALLOC_ARENA_MAX": "1",  # otherwise each thread reserves 64 MB of the memory limit
    "MIMALLOC_ARENA_RESERVE": "0",  # a free-threaded Python would reserve 1 GB before the limit is set
}


def command(guest: str) -> list[str]:
    """It runs `main` of that module of this package."""
    # -S -s -P are -I, except that PYTHONHASHSEED is heard.
    return [sys.executable, "-SsP", "-Xutf8", "-c", _BOOT, str(Path(__file__).with_name("__init__.py")), guest]


def environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    return _INTERPRETER | _ONE_THREAD | inherited
