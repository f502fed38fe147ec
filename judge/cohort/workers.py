"""Where the grading runs: in processes on this machine, or on a Dask cluster. Both call `_work`."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

from judge.common.digests import judge_digest
from judge.common.errors import JudgeError
from judge.common.files import write_files
from judge.course.settings import Settings
from judge.course.suite import Suite
from judge.grader.api import Grader

_CONNECT_SECONDS = 15
Submit = Callable[..., Future[Any]]  # takes a method of Grader, and its arguments
Pool = AbstractContextManager[tuple[Submit, int]]  # with how many tasks it can run at once


@dataclass(frozen=True)
class Job:
    """All that a worker needs, so that it shares no disk with the teacher."""

    key: str
    settings: Settings
    seed: int
    judge: str
    suites: list[bytes] = field(repr=False)  # made once, so that every worker grades on the same cases
    problem_files: dict[str, dict[str, bytes]]  # of each of a teacher's own problems, for a worker on another machine


class _Bench(threading.local):
    """A thread's grader. It is kept between students, along with its fork servers and its suite."""

    given: Job  # to a local worker, once, as it starts

    def __init__(self) -> None:
        self.key = ""
        self.grader: Grader | None = None
        self.resources = ExitStack()


_bench = _Bench()


def _work(job: Job, method: Callable[..., Any], *args: object) -> Any:
    if _bench.key != job.key or not _bench.grader:
        _bench.resources.close()
        _bench.grader, _bench.key = _new_grader(job), job.key
    return method(_bench.grader, *args)


def _new_grader(job: Job) -> Grader:
    if job.judge != judge_digest():
        raise JudgeError("a worker runs another version of the judge; install the same one everywhere")
    copies = {}
    for name, files in job.problem_files.items():
        copies[name] = Path(_bench.resources.enter_context(tempfile.TemporaryDirectory()), Path(name).name)
        write_files(copies[name], files)
    settings = job.settings.with_names(lambda name: str(copies.get(name, name)))
    suites = [Suite.from_bytes(stored) for stored in job.suites]
    return _bench.resources.enter_context(Grader(settings, job.seed, suites=suites))


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(job: Job, jobs: int) -> Iterator[tuple[Submit, int]]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker, (job,)) as pool:
        try:
            yield lambda *task: pool.submit(_work_locally, *task), jobs
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()  # or Ctrl-C would wait for the slowest student
            raise


def _work_locally(method: Callable[..., Any], *args: object) -> Any:
    return _work(_bench.given, method, *args)


def _start_worker(job: Job) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _bench.given = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=follow_parent, daemon=True).start()
    Finalize(None, _bench.resources.close, exitpriority=0)


@contextmanager
def dask_pool(job: Job, address: str) -> Iterator[tuple[Submit, int]]:
    try:
        from distributed import Client  # an optional dependency
    except ImportError:
        raise JudgeError("--scheduler needs Dask: run `pip install '.[dask]'` in the judge's folder") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise JudgeError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        # As a task's result, the job goes to each worker once, and is made again if they are lost.
        held = client.submit(replace, job, pure=False)
        # Room for more than are there now, because a campus cluster's workers arrive late.
        yield (
            partial(client.get_executor(pure=False).submit, _work, held),
            max(64, sum(client.nthreads().values())),
        )
