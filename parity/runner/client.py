"""The parent's end of a worker: starting it, asking it, and holding it to its limits."""

import os
import shutil
import signal
import site
import subprocess
import sys
import tempfile
import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

import psutil

from parity.errors import HarnessError, InputError
from parity.flow.case import Case, Port, Settings
from parity.outcome import About, Profile, Request, Result, Verdict
from parity.runner.support import lacking
from parity.runner.target import Target
from parity.sides import Side

START_SECONDS = 300  # a first import on a slow, busy machine
CASES_PER_PROCESS = 1_000  # Flowfile's caches and Polars' categories only grow
_POLL_SECONDS = 0.05
_INHERITED = ("PATH", "LANG", "LC_", "TZ", "PYTHON", "LD_LIBRARY_PATH", "DYLD_", "OPENBLAS_", "VIRTUAL_ENV", "CONDA_")


@dataclass(frozen=True)
class Limits:
    seconds: float = 600
    memory_mib: int = 8_192


GENERATED = Limits(seconds=30, memory_mib=2_048)  # a generated case takes milliseconds


class KilledError(Exception):
    """The worker passed a limit or died. The next request starts another."""


class Worker:
    """A warm Flowfile in a process of its own, with a private home and no network."""

    def __init__(self, target: Target | None = None, limits: Limits | None = None) -> None:
        self.target, self.limits = target or Target(), limits or Limits()
        self._serving: psutil.Process | None = None
        self._start()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop()

    @cached_property
    def about(self) -> About:
        about: About = self._ask("about")
        return about

    def check(self, case: Case, request: Request | None = None) -> Result:
        request = request or Request()
        if reason := lacking(self.about, case):
            return Result.all(request.sides, Verdict.UNSUPPORTED, reason)
        self._cases += 1
        if self._cases > CASES_PER_PROCESS:
            self.renew()
        try:
            result: Result = self._ask("check", case, request)
        except KilledError as error:
            return Result.all(request.sides, Verdict.KILLED, str(error))
        return result

    def snapshot(self, case: Case) -> bytes:
        """The engine's results, for `Request.reference`."""
        snapshot: bytes = self._ask("snapshot", case)
        return snapshot

    def tables(self, case: Case, ports: list[Port]) -> dict[Port, Settings]:
        """The engine's frames as inline tables, where such a table can hold them."""
        tables: dict[Port, Settings] = self._ask("tables", case, ports)
        return tables

    def promises(self, case: Case) -> dict[int, dict[str, Any]]:
        """What each final node leaves to chance, and the order that it defines."""
        promises: dict[int, dict[str, Any]] = self._ask("promises", case)
        return promises

    def peek(self, case: Case) -> list[Profile] | None:
        """A profile of each output of the last node; None if the engine rejects it."""
        profiles: list[Profile] | None = self._ask("peek", case)
        return profiles

    def build(self, program: list[str]) -> dict[str, Any] | None:
        """The flow file that a FlowFrame program builds: empty if Flowfile alone fails, None if Polars does too."""
        flow: dict[str, Any] | None = self._ask("build", program)
        return flow

    def emitted(self, case: Case, side: Side, node_id: int) -> tuple[str, list[str]]:
        """The exporter's handler for one node, and the lines that it emits."""
        emitted: tuple[str, list[str]] = self._ask("emitted", case, side, node_id)
        return emitted

    def contents(self, case: Case) -> dict[str, bytes]:
        """The case's carried files, as they are on disk."""
        contents: dict[str, bytes] = self._ask("contents", case)
        return contents

    def renew(self) -> None:
        """Go on in a fresh process, which has imported Flowfile and run nothing."""
        self._cases = 0
        if self._serving:
            self._channel.send(None)
            self._serving = None

    def _start(self) -> None:
        self._home = Path(tempfile.mkdtemp(prefix="parity-")).resolve()
        (self._home / "tmp").mkdir()
        self._channel, theirs = Pipe()
        with theirs, (self._home / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "parity.worker", str(theirs.fileno()), self._home, *self.target.packages],
                cwd=self._home,
                env=_environment(self._home),
                stdin=subprocess.PIPE,  # never written: the worker ends when it closes
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._stop = weakref.finalize(self, _end, process, self._channel, self._home)
        self._serving, self._cases = None, 0

    def _ask(self, name: str, *arguments: Any) -> Any:
        if not self._stop.alive:
            self._start()
        try:
            if self._serving is None:
                self._serving = psutil.Process(self._greeting())
            self._channel.send((name, arguments))
            status, answer = self._receive()
        except (EOFError, OSError, psutil.NoSuchProcess) as error:
            self._abandon()
            raise KilledError("the worker process died") from error
        except BaseException:  # a limit, or Ctrl-C: the answer may still come, and must not meet the next request
            self._abandon()
            raise
        if status == "input":
            raise InputError(answer)
        if status == "crash":
            raise HarnessError(f"the worker failed:\n{answer}")
        return answer

    def _abandon(self) -> None:
        self._serving = None
        self._stop()

    def _greeting(self) -> int:
        try:
            status, answer = self._receive(starting=True)
        except (EOFError, OSError, KilledError):
            status, answer = "crash", (self._home / "log").read_text(errors="replace")[-2000:]
        if status != "ok":
            raise HarnessError(f"{self.target} could not be started:\n{answer}")
        return int(answer)

    def _receive(self, starting: bool = False) -> Any:
        began = time.monotonic()
        while not self._channel.poll(_POLL_SECONDS):
            seconds = START_SECONDS if starting else self.limits.seconds
            if time.monotonic() - began > seconds:
                raise KilledError(f"past the time limit of {seconds:g} s")
            if self._serving and _resident(self._serving) > self.limits.memory_mib * 2**20:
                raise KilledError(f"past the memory limit of {self.limits.memory_mib} MiB")
        return self._channel.recv()


def _resident(process: psutil.Process) -> int:
    total = process.memory_info().rss
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total


def _end(process: "subprocess.Popen[bytes]", channel: Connection, home: Path) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    channel.close()
    shutil.rmtree(home, ignore_errors=True)


def _environment(home: Path) -> dict[str, str]:
    """None of the user's Flowfile settings or credentials: importing Flowfile migrates whatever they point to."""
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    inherited.pop("PYTHONWARNINGS", None)
    if "PYTHONPATH" in inherited:
        inherited["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, inherited["PYTHONPATH"].split(os.pathsep)))
    return inherited | {
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "XDG_CONFIG_HOME": str(home / "config"),
        "FLOWFILE_STORAGE_DIR": str(home / "storage"),
        "FLOWFILE_DB_PATH": str(home / "catalog.db"),
        "FLOWFILE_SECURE_STORAGE_PATH": str(home / "secrets"),
        "FLOWFILE_TELEMETRY": "0",
        "FLOWFILE_OFFLOAD_TO_WORKER": "0",
        "POLARS_MAX_THREADS": "1",  # cases are small, and there is a worker per core
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONHASHSEED": "0",  # the engine orders some columns by a set
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
    }
