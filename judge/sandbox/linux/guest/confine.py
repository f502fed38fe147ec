"""What a child gives up before it sees a submission: files, system calls, capabilities and resources.

Landlock decides which files can be read. The seccomp filter, compiled by the judge, refuses everything else.
"""

import ctypes
import os
import resource
import signal
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .levels import FULL, NONE, SECCOMP

# Landlock's calls have these numbers on every architecture that Python supports.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS, _MODE_FILTER = 1, 22, 38, 2
_CAPABILITY_VERSION_3 = 0x20080522
_O_PATH = 0o10000000  # a Python built against old headers, as some of conda's are, has no os.O_PATH

_libc = ctypes.CDLL(None, use_errno=True)


class Prison(NamedTuple):
    level: str
    ruleset: int = -1
    filter: bytes = b""


def prepare(level: str, filters: Mapping[str, bytes], readable: Sequence[str]) -> Prison:
    """Build the rules once, in the server. A kernel without Landlock gets seccomp alone."""
    if level == NONE:
        return Prison(NONE)
    abi = _libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1) if level == FULL else 0
    if abi < 1:
        return Prison(SECCOMP, filter=filters[SECCOMP])
    handled = struct.pack("Q", (1 << _RIGHTS_BY_ABI[min(abi, 5)]) - 1)
    ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    library = os.path.dirname(os.__file__)
    _grant(ruleset, library, _READ_DIR)
    for path in [*_standard_library(library), *_shared_libraries(), *readable]:
        if os.path.exists(path):
            _grant(ruleset, path, _READ_FILE | _READ_DIR if os.path.isdir(path) else _READ_FILE)
    return Prison(FULL, ruleset, filters[FULL])


def enter(prison: Prison, server: int, memory_bytes: int, cpu_seconds: int) -> None:
    _limit(resource.RLIMIT_CPU, cpu_seconds)  # a backstop: the judge keeps the real clock
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_NOFILE, 64)
    _limit(resource.RLIMIT_AS, _address_space() + memory_bytes)
    if prison.level != NONE:
        _call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))
        _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("prctl", _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != server:
        raise OSError("the fork server has gone")
    if prison.level == FULL:
        _call("syscall", _RESTRICT_SELF, prison.ruleset, 0)
        os.close(prison.ruleset)  # with it, one submission could add rules for the next
    if prison.filter:
        address = ctypes.cast(ctypes.c_char_p(prison.filter), ctypes.c_void_p).value
        _call("prctl", _SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(prison.filter) // 8, address), 0, 0)


def _limit(kind: int, amount: int) -> None:
    hard = resource.getrlimit(kind)[1]
    amount = amount if hard == resource.RLIM_INFINITY else min(amount, hard)
    resource.setrlimit(kind, (amount, amount))


def _address_space() -> int:
    """What the interpreter and preloaded packages take. It is not the submission's to pay for."""
    fd = os.open("/proc/self/statm", os.O_RDONLY)
    pages = int(os.read(fd, 100).split()[0])
    os.close(fd)
    return pages * resource.getpagesize()


def _call(name: str, *args: int | bytes) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = getattr(_libc, name)(*words)
    if result < 0:
        raise OSError(f"{name}({args[0]!r}) failed: {os.strerror(ctypes.get_errno())}")
    return result


def _grant(ruleset: int, path: str, rights: int) -> None:
    fd = os.open(path, _O_PATH)
    _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, fd), 0)
    os.close(fd)


def _standard_library(root: str) -> Iterator[str]:
    # Entry by entry, because site-packages, which holds the answers' code, can lie inside it.
    yield from (entry.path for entry in os.scandir(root) if not entry.name.endswith("-packages"))
    yield from (entry for entry in sys.path if entry.endswith(("lib-dynload", ".zip")))


def _shared_libraries() -> Iterator[str]:
    with open("/proc/self/maps") as maps:
        loaded = {line[line.index("/") :].strip() for line in maps if "/" in line and ".so" in line}
    folders = {os.path.dirname(path) for path in loaded if ".cpython-" not in path}
    yield "/etc/ld.so.cache"
    for folder in filter(os.path.isdir, folders | {os.path.join(sys.base_prefix, "lib")}):
        names = os.listdir(folder)
        if folder.endswith(("-linux-gnu", "-linux-musl")) and folder.startswith(("/lib/", "/usr/lib/")):
            yield folder
        else:
            libraries = (os.path.join(folder, name) for name in names if name.endswith(".so") or ".so." in name)
            yield from filter(os.path.isfile, libraries)
