"""The parent's end of a worker: asking it, and holding it to its limits."""

import os
import signal
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import psutil

from parity.errors import HarnessError, InputError, MissingNameError
from parity.flow.case import Case, Port
from parity.flow.shapes import EngineOutputs, FrozenFrame, InlineTable
from parity.flow.signatures import Api
from parity.outcome import About, Arc, Behaviour, Condition, Outcome, Probe, Profile, Request, Result, Verdict
from parity.runner.full_disk import messages_of, refuse_full_disk
from parity.runner.process import WorkerProcess
from parity.runner.support import lacking
from parity.runner.target import Target
from parity.sides import Side

if TYPE_CHECKING:
    from parity.oracle.promise import OutputTerms

START_SECONDS = 300  # a first import on a slow, busy machine
CASES_PER_PROCESS = 1_000  # Flowfile's caches and Polars' categories only grow
UNTIDY_CASES = 40  # where each one leaves descriptors open, of which a process may have as few as 256
UNCONFINED_VARIABLE = "PARITY_UNCONFINED"
POLL_SECONDS = 0.25  # between checks of the limits; listing a worker's processes takes milliseconds


class KilledError(Exception):
    """A flow passed a limit, or its worker died. The next request starts another."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 600
    memory_mib: int = 8_192

    def check(self, seconds: float, memory_bytes: int) -> None:
        if seconds > self.seconds:
            raise KilledError(f"past the time limit of {self.seconds:g} s")
        if memory_bytes > self.memory_mib * 2**20:
            raise KilledError(f"past the memory limit of {self.memory_mib} MiB")

    @contextmanager
    def in_this_process(self) -> Iterator[None]:
        """Interrupt the block with KilledError once it has taken too long, or added too much memory."""
        timer_in_use = signal.getitimer(signal.ITIMER_REAL)[0] > 0  # by pytest-timeout, for one
        if timer_in_use or threading.current_thread() is not threading.main_thread():  # no other thread gets signals
            yield
            return
        process = psutil.Process()
        began, memory_before = time.monotonic(), process.memory_info().rss

        def on_alarm(*_: object) -> None:
            self.check(time.monotonic() - began, process.memory_info().rss - memory_before)
            signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS)

        earlier = signal.signal(signal.SIGALRM, on_alarm)
        signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, earlier)


GENERATED = Limits(seconds=30, memory_mib=2_048)  # a generated case takes milliseconds


def limits_of_generated(engine: str | None) -> Limits:
    """The remote engine starts a process for each node."""
    return Limits(seconds=300, memory_mib=4_096) if engine == "remote" else GENERATED


class Worker:
    """A warm Flowfile in a process of its own, confined to a private home."""

    def __init__(self, target: Target | None = None, limits: Limits | None = None, starts_now: bool = True) -> None:
        """Otherwise it starts when it is first asked for something."""
        self.target = target or Target()
        self.limits = limits or Limits()
        self._is_serving = False  # a fork has greeted us, and waits for requests
        self._cases = 0
        self._end: weakref.finalize[[], Worker] | None = None
        if starts_now:
            self._start()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._end:
            self._end()

    @property
    def _is_running(self) -> bool:
        return self._end is not None and self._end.alive

    def is_ready(self, seconds: float) -> bool:
        """Whether it has imported Flowfile, or failed to. Starts it if need be, and waits for this long at most."""
        if not self._is_running:
            self._start()
        return self._is_serving or self._process.channel.poll(seconds)

    @cached_property
    def about(self) -> About:
        return self._ask("about")

    @cached_property
    def api(self) -> Api:
        """The public methods of its Python API."""
        return self._ask("api")

    def admit(self, load: Callable[[], Case]) -> Case:
        """Load a user's flow within the limits, for a fresh process. Refuse it if its code would run unconfined."""
        try:
            with self.limits.in_this_process():
                case = load()
        except KilledError as error:
            raise InputError(f"{error} while the flow was loaded") from error
        if case.holds_code and not self.about.confined and os.environ.get(UNCONFINED_VARIABLE) != "1":
            raise InputError(
                "the flow holds code of its own, and this system cannot confine it (that needs Landlock and "
                f"libseccomp on Linux). To let it run with all your rights, set {UNCONFINED_VARIABLE}=1"
            )
        self.renew()  # an earlier flow's code can leave globals and Polars settings behind
        return case

    def diagnose(self, case: Case, request: Request | None = None) -> Result:
        """Every divergence, each at its node and with a small case of its own."""
        return self._judged("diagnose", case, request or Request())

    def compare(self, case: Case, request: Request) -> Result:
        """Only what shows at the outputs: no node is located, and no chance is looked into."""
        return self._judged("compare", case, request)

    def _judged(self, name: str, case: Case, request: Request) -> Result:
        if reason := lacking(self.about, case):
            return Result.all(request.sides, Verdict.UNSUPPORTED, reason)
        self._count_case()
        try:
            result: Result = self._ask(name, case, request)
        except KilledError as error:
            return Result.all(request.sides, Verdict.KILLED, str(error))
        refuse_full_disk(messages_of(result))
        return result

    def behaviours(self, case: Case, request: Request, run_exports: bool) -> tuple[dict[Side, Behaviour], set[Arc]]:
        """What each side does, unjudged, and the branches that were taken in the traced files."""
        self._count_case()
        return self._ask("behaviours", case, request, run_exports)

    def snapshot(self, case: Case) -> bytes:
        """The engine's results, for `Request.reference`."""
        return self._ask("snapshot", case)

    def frames(self, case: Case, ports: list[Port]) -> dict[Port, FrozenFrame]:
        """The engine's frames, for those of the outputs that have one."""
        return self._ask("frames", case, ports)

    def tables(self, case: Case, ports: list[Port]) -> dict[Port, InlineTable]:
        """The same as inline tables, where such a table can hold them."""
        from parity.flow.tables import frozen_table

        tables = {port: frozen_table(frame.spec) for port, frame in self.frames(case, ports).items()}
        return {port: table for port, table in tables.items() if table}

    def sample(self, case: Case, few_rows: bool = True) -> tuple[Case, list[str]]:
        """The case on a few of its own rows, which it then carries as tables, and why any input stays as it is."""
        return self._ask("sample", case, few_rows)

    def outputs(self, case: Case) -> EngineOutputs | None:
        """What the engine gives and writes. None if it fails, or needs a service."""
        return self._ask("outputs", case)

    def probe(self, case: Case, conditions: list[Condition]) -> Probe:
        self._count_case()
        return self._ask("probe", case, conditions)

    def promises(self, case: Case) -> "dict[int, OutputTerms]":
        """What each final node leaves to chance, and the order that it defines."""
        return self._ask("promises", case)

    def peek(self, case: Case) -> list[Profile] | None:
        """A profile of each output of the last node; None if the engine rejects it."""
        return self._ask("peek", case)

    def build(self, program: list[str]) -> dict[str, Any] | None:
        """The flow file that a FlowFrame program builds: empty if Flowfile alone fails, None if Polars does too."""
        return self._ask("build", program)

    def peek_program(self, program: list[str], on_polars: bool) -> Profile | None:
        """A profile of the last statement's frame, on plain Polars or on Flowfile; None if the statement fails."""
        return self._ask("peek_program", program, on_polars)

    def emitted(self, case: Case, side: Side, node_id: int) -> tuple[str, list[str]]:
        """The exporter's handler for one node, and the lines that it emits."""
        return self._ask("emitted", case, side, node_id)

    def exported(self, case: Case, side: Side) -> dict[str, str]:
        """The files of an export, with SCRATCH for the scratch folder. Empty if the exporter gives none."""
        return self._ask("exported", case, side)

    def contents(self, case: Case) -> dict[str, bytes]:
        """The case's carried files, as they are on disk."""
        return self._ask("contents", case)

    def renew(self) -> None:
        """Go on in a fresh process, which has imported Flowfile and run nothing."""
        self._cases = 0
        if self._is_serving and self._is_running:
            if self._process.is_whole():
                self._process.channel.send(None)
            else:
                self.close()
        self._is_serving = False

    def _count_case(self) -> None:
        self._cases += 1
        if self._cases > (CASES_PER_PROCESS if self.about.is_tidy else UNTIDY_CASES):
            self.renew()

    def _start(self) -> None:
        try:
            self._process = WorkerProcess(self.target)
        except OSError as error:
            refuse_full_disk([str(error)])
            raise
        self._end = weakref.finalize(self, self._process.end)
        self._is_serving = False
        self._cases = 0

    def _ask(self, name: str, *arguments: Any) -> Any:
        """Calls the method of this name in worker/service.py."""
        if not self._is_running:
            self._start()
        try:
            if not self._is_serving:
                self._await_greeting()
            self._process.channel.send((name, arguments))
            status, answer = self._receive()
        except (EOFError, OSError) as error:
            self.close()
            raise KilledError("the worker process died") from error
        except BaseException:  # a limit, or Ctrl-C: the answer may still come, and must not meet the next request
            self.close()
            raise
        return _accepted(status, answer, "the worker failed")

    def _await_greeting(self) -> None:
        channel = self._process.channel
        try:
            if not channel.poll(START_SECONDS):
                raise TimeoutError
            status, answer = channel.recv()
        except (EOFError, OSError):
            status, answer = "crash", self._process.printed()
        _accepted(status, answer, f"{self.target} could not be started")
        self._is_serving = True

    def _receive(self) -> Any:
        began = time.monotonic()
        while not self._process.channel.poll(POLL_SECONDS):
            self.limits.check(time.monotonic() - began, self._process.resident_bytes())
        return self._process.channel.recv()


Ask = Callable[[Case, Request], Result]  # `compare` or `diagnose`


def outcomes_of(ask: Ask, case: Case, sides: tuple[Side, ...]) -> dict[Side, Outcome]:
    """For a case that this Flowfile may well not open, such as one that an edit has made. It is then unsupported."""
    try:
        return ask(case, Request(sides)).outcomes
    except InputError as error:
        return Result.all(sides, Verdict.UNSUPPORTED, str(error)).outcomes


def outcome_of(ask: Ask, case: Case, side: Side) -> Outcome:
    return outcomes_of(ask, case, (side,))[side]


def _accepted(status: str, answer: Any, if_it_crashed: str) -> Any:
    """The answer, unless it is the message of an error."""
    if status == "ok":
        return answer
    refuse_full_disk([answer])
    if status == "crash":
        raise HarnessError(f"{if_it_crashed}:\n{answer}")
    raise InputError(answer) if status == "input" else MissingNameError(answer)
