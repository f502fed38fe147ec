"""Fork servers for one thread: a lean one, and others for files that mention an allowed package."""

import re
from collections.abc import Sequence

from judge.common.errors import JudgeError
from judge.sandbox import packages
from judge.sandbox.backend import Bounds, Isolation, Process
from judge.sandbox.linux.child import ForkedChild
from judge.sandbox.linux.forkserver import ForkServer
from judge.sandbox.watching import Watched


class LinuxBackend:
    def __init__(self, isolation: Isolation, allowed_imports: Sequence[str] = ()) -> None:
        self._isolation = isolation
        self._allowed = (*packages.ALWAYS_ALLOWED, *allowed_imports)
        self._packages = packages.locate(self._allowed)
        self._servers: dict[tuple[str, ...], ForkServer] = {}

    def prepare(self, source: str) -> None:
        self._server_for(_import_words(source))

    def start(self, source: str, bounds: Bounds) -> Process:
        server = self._server_for(words := _import_words(source))
        process = Watched(ForkedChild(server, words, bounds), server.level(), bounds)
        if process.trouble:
            raise JudgeError(
                f"this machine cannot confine a process ({process.trouble}). "
                "To run a file that you trust without isolation, pass --no-sandbox."
            )
        return process

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def _server_for(self, words: Sequence[str]) -> ForkServer:
        preload = tuple(name for name in self._allowed if name in words)
        if preload not in self._servers:
            self._servers[preload] = ForkServer(self._isolation, self._packages, preload)
        return self._servers[preload]


def _import_words(source: str) -> list[str]:
    """Every word on a line that may import something. Too many is harmless."""
    lines = [line for line in source.split("\n") if "import" in line]
    return sorted(set(re.findall(r"\w+", " ".join(lines))))
