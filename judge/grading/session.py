"""One submission's time in the sandbox: it is loaded, called, and loaded again whenever its process is lost.

A session keeps the clocks, and decides nothing. What to try after a failure is in `retrying`.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from judge.authoring import Case, Failure, Outcome
from judge.authoring.comparing import compare
from judge.course.settings import Limits
from judge.grading.replies import Loading, Reply, read_loading, read_outcome
from judge.grading.report import Verdict
from judge.intake.submission import Skipped, Submission
from judge.sandbox.forkserver import ForkServer, import_words
from judge.sandbox.process import Process
from judge.sandbox.worker.wire import Rescue

_VERDICTS = {
    **dict.fromkeys(["time", "idle", "total", "waiting"], Verdict.TIME_LIMIT),
    **dict.fromkeys(["load", "missing"], Verdict.LOAD_ERROR),
    **dict.fromkeys(["changed-args", "changed-answer"], Verdict.WRONG_ANSWER),
    "recursion": Verdict.RECURSION_LIMIT,
    "memory": Verdict.MEMORY_LIMIT,
}
_REPLY_BYTES, _REPLY_BYTES_PER_ITEM = 16 << 20, 20
_RESERVE = 0.2  # of the time for waiting, on top of it


class Session:
    def __init__(
        self,
        server: ForkServer,
        submission: Submission,
        helpers: bytes,
        graded: Sequence[str],
        limits: Limits,
        is_discreet: bool,
    ) -> None:
        self.submission = submission
        self.limits = limits
        self.is_discreet = is_discreet  # whether the file must be kept from telling of cases that are not shown
        self.rescues = Rescue.NONE
        self.loadings: dict[Rescue, Loading] = {}  # the first with each set of rescues
        self.history: list[Case] = []  # what has run since the file was last loaded
        self.output = bytearray()  # up to the cap, and one byte more to show that something was cut
        self.seconds_in_calls = 0.0  # of those whose output is kept
        self._printed_while_loading = 0
        self._graded = tuple(graded)
        self._server = server
        self._helpers = helpers
        self._process: Process | None = None
        self._is_loaded = False
        self._seconds_left = limits.total_seconds
        self._waiting_left = limits.waiting_seconds
        self._reserve = _RESERVE * limits.waiting_seconds
        self._idle_limit = limits.idle_seconds

    @property
    def isolation(self) -> str:
        return self._server.level()

    @property
    def loading(self) -> Loading:
        return self.loadings.get(self.rescues, Loading())

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return (*self.submission.skipped, *self.loading.skipped)

    def allow_seconds(self, seconds: float) -> None:
        self._seconds_left = seconds

    def release_reserve(self) -> None:
        """Once, there is a little more time for loading and sleeping."""
        self._waiting_left, self._reserve = max(0.0, self._waiting_left) + self._reserve, 0.0

    def can_reload(self, times: int) -> bool:
        return times * self.loading.seconds < self._waiting_left

    def reload(self, rescues: Rescue | None = None) -> None:
        """The next call meets the file newly loaded, in a new namespace."""
        if self.history or rescues not in (None, self.rescues):
            if self.is_discreet:
                self.close()  # or it could carry cases over in another module
            self.history, self._is_loaded = [], False
            self.rescues = self.rescues if rescues is None else rescues

    def drop_needless_rescues(self, needless: Rescue) -> None:
        """They changed nothing, so what is loaded need not be loaded again."""
        self.loadings.setdefault(self.rescues & ~needless, self.loading)
        self.rescues &= ~needless

    def hide_output_of_calls(self) -> None:
        del self.output[self._printed_while_loading :]

    def close(self) -> None:
        """End the process. A later call gets a new one."""
        if self._process:
            self._process.close()
        self._process, self.history, self._is_loaded = None, [], False

    def run(self, case: Case, *, keep_output: bool = False) -> Failure | None:
        for index, expected in enumerate(case.expected):
            outcome = self.call(case, index, keep_output=keep_output)
            if outcome.fault:
                return Failure(case, index, _VERDICTS.get(outcome.fault, Verdict.RUNTIME_ERROR), outcome)
            if mismatch := compare(expected, outcome.answer):
                verdict = Verdict.WRONG_ANSWER if mismatch.kind == "value" else Verdict.MALFORMED_ANSWER
                return Failure(case, index, verdict, outcome, mismatch)
        return None

    def call(self, case: Case, index: int = 0, *, trace: bool = False, keep_output: bool = False) -> Outcome:
        if refusal := self.load():
            return refusal
        if case.function not in self.loading.functions:
            return Outcome(fault="missing", text=case.function)
        if not index:
            self.history.append(case)
        options = (*case.options, "trace") if trace else case.options
        reply, computing, asleep = self._ask(
            ("call", case.function, b"" if index else case.payload, index, case.max_items, options),
            cpu=self.limits.seconds_for(case.size),
            idle=min(self._idle_limit, self._waiting_left),
            keep_output=keep_output,
            most_bytes=_REPLY_BYTES + _REPLY_BYTES_PER_ITEM * case.max_items,
        )
        self.seconds_in_calls += computing if keep_output else 0.0
        self._waiting_left -= asleep
        outcome = read_outcome(reply, case)
        if outcome.fault == "idle":
            self._idle_limit = self.limits.idle_seconds / 5  # a file that always sleeps is not waited for each time
        if not isinstance(reply, dict) or outcome.fault in ("memory", "garbled"):
            self.close()
        return (outcome.fault in ("time", "idle") and self._out_of_time()) or outcome

    def load(self) -> Outcome | None:
        """Make sure that the file is loaded. Returns why it cannot be called, if it cannot."""
        if not self._is_loaded and not self.loading.failure:
            if refusal := self._out_of_time(self.loading.seconds):
                return refusal
            loading = self._run_top_level()
            self._is_loaded = not loading.failure
            self.loadings.setdefault(self.rescues, loading)
            if loading.failure:
                self.close()
                # Having loaded before, it can only have been cut short by what is left of a limit.
                return (not self.loading.failure and self._out_of_time()) or replace(loading.failure, fault="load")
        return replace(self.loading.failure, fault="load") if self.loading.failure else self._out_of_time()

    def _out_of_time(self, needed: float = 0.0) -> Outcome | None:
        if self._seconds_left <= 0:
            return Outcome(fault="total")
        return Outcome(fault="waiting") if self._waiting_left <= needed else None

    def _run_top_level(self) -> Loading:
        limits, code = self.limits, self.submission.code
        if not self._process:
            memory, cap = limits.memory_mb << 20, limits.output_kb << 10
            self._process = Process(self._server, import_words(code), memory, limits.total_seconds, cap)
        bounds = limits.recursion, limits.idle_seconds
        reply, computing, asleep = self._ask(
            ("load", code, self.submission.modules, self._helpers, self._graded, self.rescues.value, *bounds),
            cpu=limits.load_seconds,
            idle=limits.load_seconds,
            keep_output=not self.loadings,
            both=self._waiting_left,
        )
        self._waiting_left -= computing + asleep
        self._printed_while_loading = self._printed_while_loading if self.loadings else len(self.output)
        return read_loading(reply, computing + asleep)

    def _ask(
        self,
        message: tuple[Any, ...],
        *,
        cpu: float,
        idle: float,
        keep_output: bool,
        both: float = math.inf,
        most_bytes: int = _REPLY_BYTES,
    ) -> tuple[Reply, float, float]:
        """The reply, and the seconds spent computing and asleep."""
        process = self._process
        assert process
        room = (self.limits.output_kb << 10) + 1 - len(self.output) if keep_output else 0
        cpu_before, idle_before = process.cpu_seconds, process.idle_seconds
        reply = process.ask((room, *message), min(cpu, self._seconds_left), idle, both, most_bytes)
        computing, asleep = process.cpu_seconds - cpu_before, process.idle_seconds - idle_before
        self._seconds_left -= computing + asleep
        self.output += process.output[:room]
        process.output.clear()
        return reply, computing, asleep
