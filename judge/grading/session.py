"""One submission's time in the sandbox: it is loaded, called, and loaded again whenever its process is lost.

A session keeps the clocks, and decides nothing. What to try after a failure is in `retrying`.
"""

import logging
import math
from dataclasses import replace
from typing import Any, Literal

from judge.authoring import Case, Failure, Fault, Outcome
from judge.course.settings import Settings
from judge.course.suite import Suite
from judge.grading.judging import broken_promise, failure_of
from judge.grading.replies import Loading, read_loading, read_outcome
from judge.intake.submission import Skipped, Submission
from judge.sandbox.backend import Allowance, Backend, Bounds, Exchange, Imports, Process, Stopped
from judge.sandbox.worker.messages import Call, Load, Message, Recall, Rescue, Take
from judge.sandbox.worker.turns import LARGE_PAYLOAD

_log = logging.getLogger(__name__)
_REPLY_BYTES, _REPLY_BYTES_PER_ITEM = 16 << 20, 20
_COPIES_IN_TRANSIT = 4  # of a case's arguments, which are not the student's to pay for
_RESERVE = 0.2  # of the time for waiting, on top of it


class Session:
    def __init__(
        self, backend: Backend, submission: Submission, suite: Suite, settings: Settings, is_discreet: bool
    ) -> None:
        self.submission = submission
        self.limits = limits = settings.limits
        self.is_discreet = is_discreet  # whether the file must be kept from telling of cases that are not shown
        self.isolation = ""  # known once a process has been started
        self.rescues = Rescue.NONE
        self.loadings: dict[Rescue, Loading] = {}  # the first with each set of rescues
        self.history: list[Case] = []  # what has run since the file was last loaded
        self.output = bytearray()
        self.answers: dict[tuple[int, int], Any] = {}  # right ones, by the case's id and the call, if there is a metric
        self.seconds_in_calls = 0.0  # of those whose output is kept
        self._most_output = (limits.output_kb << 10) + 1  # one byte more shows that something was cut
        self._printed_while_loading = 0
        self._backend = backend
        self._suite = suite
        self._imports = Imports(settings.allowed_imports, f"{submission.code}\nimport {', '.join(suite.imports)}")
        self._is_hushed = False
        self._process: Process | None = None
        self._is_loaded = False
        self._seconds_left = limits.total_seconds
        self._waiting_left = limits.waiting_seconds
        self._reserve = _RESERVE * limits.waiting_seconds
        self._idle_limit = limits.idle_seconds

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
            if self.is_discreet or self._is_hushed:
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

    def hush(self, is_hidden: bool) -> None:
        """While the cases are hidden, nothing is kept of what is printed. Then the process that met them is ended."""
        if self._is_hushed and not is_hidden and self._process:
            self.close()
            self._waiting_left += self.loading.seconds  # loading again is our choice, so it is at our cost
            self._seconds_left += self.loading.seconds
        self._is_hushed = is_hidden

    def run(self, case: Case, *, keep_output: bool = False) -> Failure | None:
        for index in range(len(case.expected)):
            outcome = self.call(case, index, keep_output=keep_output)
            if not outcome.fault and (broken := broken_promise(case, index, self.recall)):
                outcome = Outcome(fault=broken)
            if failure := failure_of(case, index, outcome):
                return failure
            if self._suite.has_metric and not outcome.fault:
                self.answers[id(case), index] = outcome.answer
        return None

    def call(
        self, case: Case, index: int = 0, *, trace: bool = False, keep_output: bool = False, listen: bool = False
    ) -> Outcome:
        """With `keep_output`, what it prints goes into the report. With `listen`, it goes into the outcome."""
        is_program = case.kind == "stdio"
        if refusal := self._load_program() if is_program else self.load():
            return refusal
        if case.kind == "call" and case.function not in self.loading.functions:
            return Outcome(fault=Fault.MISSING, text=case.function)
        payload = b"" if index else case.payload
        if not index:
            self.history.append(case)
        if len(payload) > LARGE_PAYLOAD:
            if (taken := self._aside(Take(payload, case.options), case)).fault:
                return taken
            payload = b""
        message = Call(
            kind=case.kind,
            function=case.steps or case.function,
            payload=payload,
            turn=index,
            options=case.options,
            max_items=case.max_items,
            typed=case.is_typed or self._suite.has_metric,
            trace=trace,
            chance=case.chance + index,
            output_room=self._most_output if listen else self._output_room(keep_output and not self._is_hushed),
        )
        cpu_seconds = min(self.limits.seconds_for(case.size, case.seconds), self._seconds_left)
        exchange = self._ask(message, self._allowance(cpu_seconds, case.max_items), keep_output=not listen)
        self.seconds_in_calls += exchange.cpu_seconds if keep_output else 0.0
        self._waiting_left -= exchange.idle_seconds
        outcome = read_outcome(exchange.reply, case)
        outcome = replace(outcome, printed=exchange.printed.decode(errors="replace")) if listen else outcome
        if outcome.fault is Fault.IDLE:
            self._idle_limit = self.limits.idle_seconds / 5  # a file that always sleeps is not waited for each time
        if is_program or isinstance(exchange.reply, Stopped) or outcome.fault in (Fault.MEMORY, Fault.GARBLED):
            self.close()
        return (outcome.fault in (Fault.TIME, Fault.IDLE) and self._out_of_time()) or outcome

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
                return (not self.loading.failure and self._out_of_time()) or replace(loading.failure, fault=Fault.LOAD)
        return replace(self.loading.failure, fault=Fault.LOAD) if self.loading.failure else self._out_of_time()

    def recall(self, what: Literal["arguments", "first answer"], case: Case) -> Outcome:
        return self._aside(Recall(what, case.max_items, case.is_typed or case.passes_arrays), case)

    def _aside(self, message: Take | Recall, case: Case) -> Outcome:
        """Work of the judge's own, before or after a call."""
        reply = self._ask(message, self._allowance(self.limits.load_seconds, case.max_items)).reply
        if isinstance(reply, Stopped):
            self.close()
        return read_outcome(reply, case)

    def _allowance(self, cpu_seconds: float, max_items: int) -> Allowance:
        idle_seconds = min(self._idle_limit, self._waiting_left)
        return Allowance(cpu_seconds, idle_seconds, math.inf, _REPLY_BYTES + _REPLY_BYTES_PER_ITEM * max_items)

    def _out_of_time(self, needed: float = 0.0) -> Outcome | None:
        if self._seconds_left <= 0:
            return Outcome(fault=Fault.TOTAL)
        return Outcome(fault=Fault.WAITING) if self._waiting_left <= needed else None

    def _load_program(self) -> Outcome | None:
        """Each run of a program gets a new process, as it would anywhere. This only compiles it, and its imports."""
        self.close()
        if refusal := self._out_of_time():
            return refusal
        if failure := self._send_file(is_script=True, keep_output=False).failure:
            self.close()
        return failure and replace(failure, fault=Fault.LOAD)

    def _run_top_level(self) -> Loading:
        loading = self._send_file(is_script=False, keep_output=not self.loadings)
        self._waiting_left -= loading.seconds
        self._printed_while_loading = self._printed_while_loading if self.loadings else len(self.output)
        return loading

    def _send_file(self, *, is_script: bool, keep_output: bool) -> Loading:
        limits = self.limits
        message = Load(
            source=self.submission.code,
            modules=self.submission.modules,
            helpers=self._suite.helpers,
            provided=None if self._process else dict(self._suite.provided),
            preload=self._suite.imports,
            graded=self._suite.functions,
            is_script=is_script,
            rescues=self.rescues.value,
            recursion=limits.recursion,
            longest_pause=limits.idle_seconds,
            output_room=self._output_room(keep_output),
        )
        cpu_seconds = min(limits.load_seconds, self._seconds_left)
        exchange = self._ask(message, Allowance(cpu_seconds, limits.load_seconds, self._waiting_left, _REPLY_BYTES))
        return read_loading(exchange.reply, exchange.cpu_seconds + exchange.idle_seconds)

    def _output_room(self, keep_output: bool) -> int:
        return self._most_output - len(self.output) if keep_output else 0

    def _ask(self, message: Message, allowance: Allowance, keep_output: bool = True) -> Exchange:
        if not self._process:
            memory = (self.limits.memory_mb << 20) + _COPIES_IN_TRANSIT * self._suite.largest_payload
            bounds = Bounds(memory, self.limits.total_seconds, self._most_output)
            self._process = self._backend.start(self._imports, bounds)
            self.isolation = self._process.isolation
            _log.debug("process started, with isolation %s", self.isolation)
        exchange = self._process.ask(message, allowance)
        if isinstance(exchange.reply, Stopped):
            _log.debug("process stopped: %s, after %.3f s of CPU time", exchange.reply.fault, exchange.cpu_seconds)
        self._seconds_left -= exchange.cpu_seconds + exchange.idle_seconds
        self.output += exchange.printed[: message.output_room * keep_output]
        return exchange
