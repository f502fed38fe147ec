"""Results that are slow to work out again, kept privately on this machine. A read-only home costs only time."""

import contextlib
import logging
import os
import sys
from collections.abc import Callable

import platformdirs

from judge.common.digests import digest, judge_digest, sealed, unsealed
from judge.common.files import replacing

_ENTRIES_KEPT = 40
_log = logging.getLogger(__name__)


def cached(key: str, build: Callable[[], bytes]) -> bytes:
    """`key` is a kind, a slash and the details. Only the kind is logged, since the details can hold the seed."""
    folder, kind = platformdirs.user_cache_path("gradient-judge"), key.partition("/")[0]
    path = folder / digest([judge_digest(), sys.version, key])
    with contextlib.suppress(OSError), open(path, "rb") as file:
        # Someone else's entry could hold wrong answers, or a filter that confines nothing.
        if os.fstat(file.fileno()).st_uid == os.getuid() and (data := unsealed(path.name, file.read())) is not None:
            _log.debug("%s: found in the cache", kind)
            return data
    _log.debug("%s: not in the cache", kind)
    data = build()
    with contextlib.suppress(OSError):
        with replacing(path, "wb", permissions=0o600) as file:
            file.write(sealed(path.name, data))
        for old in sorted(folder.glob("[0-9a-f]*"), key=os.path.getmtime)[:-_ENTRIES_KEPT]:
            old.unlink()
    return data
