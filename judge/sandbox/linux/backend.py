"""Fork servers for one thread: a lean one, and others for files that mention an allowed package."""

import re
from collections.abc import Sequence

from judge.common.errors import JudgeError
from judge.sandbox import packages
from judge.sandbox.backend import Bounds, Imports, Isolation, Process
from judge.sandbox.linux.child import ForkedChild
from judge.sandbox.linux.forkserver import ForkServer
from judge.sandbox.watching import Watched


class LinuxBackend:
    def __init__(self, isolation: Isolation = "landlock+seccomp") -> None:
        self._isolation = isolation
        self._servers: dict[object, list[ForkServer]] = {}

    def prepare(self, imports: Imports) -> None:
        self._idle_server(imports.allowed, _import_words(imports.source))

    def start(self, imports: Imports, bounds: Bounds) -> Process:
        server = self._idle_server(imports.allowed, words := _import_words(imports.source))
        process = Watched(ForkedChild(server, words, bounds), server.level(), bounds)
        if process.trouble:
            raise JudgeError(
                f"this machine cannot confine a process ({process.trouble}). "
                "To run a file that you trust without isolation, pass --no-sandbox."
            )
        return process

    def close(self) -> None:
        while self._servers:
            for server in self._servers.popitem()[1]:
                server.close()

    def _idle_server(self, allowed: tuple[str, ...], words: Sequence[str]) -> ForkServer:
        preload = tuple(name for name in (*packages.ALWAYS_ALLOWED, *allowed) if name in words)
        servers = self._servers.setdefault((allowed, preload), [])
        if all(server.has_child for server in servers):
            servers.append(ForkServer(self._isolation, packages.locate(allowed), preload))
        return next(server for server in servers if not server.has_child)


def _import_words(source: str) -> list[str]:
    """Every word on a line that may import something. Too many is harmless."""
    lines = [line for line in source.split("\n") if "import" in line]
    return sorted(set(re.findall(r"\w+", " ".join(lines))))
