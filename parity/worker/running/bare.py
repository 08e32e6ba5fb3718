"""The script runner: a process that has imported Polars and nothing of Flowfile, and runs scripts in forks of itself.

Under --polars it is another Python, which has nothing of ours either. So this file and those that it imports
use only the standard library and Polars.
"""

import json
import os
import sys
import traceback
import types
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

if __name__ == "__main__":
    # Our package alone: the folder that holds it also holds packages that this environment must be seen to lack.
    del sys.path[0]
    sys.modules["parity"] = types.ModuleType("parity")
    sys.modules["parity"].__path__ = [str(Path(__file__).parents[2])]

    sys.path.append(sys.argv[2])
    with suppress(ImportError, RuntimeError):  # plain Python, which needs libseccomp
        import pyseccomp  # type: ignore[import-untyped]  # noqa: F401
    sys.path.pop()

import polars as pl

from parity.adapter.layout import USERS_PATHS
from parity.failure import Failure
from parity.worker.running import clock, redirection
from parity.worker.running.overlay import Overlay
from parity.worker.running.scripts import Contents, Returned, Script, packed, run_script

VERSION = "version"  # the one request that is no script
_RENEWED = 86  # the exit status of a fork that was asked to end; a script's own exit is unlikely to choose it


@dataclass
class Job:
    script: Script
    overlay: Overlay | None = None
    needs_flowfile: bool = False
    preparations: Sequence[Callable[[], None]] = ()
    ticks: bool = False  # whether the clock goes on
    folder: str = field(default_factory=os.getcwd)
    now: datetime = field(default_factory=lambda: datetime.now())  # the stopped clock replaces this method


def serve(channel: Connection) -> NoReturn:
    """Only this process may fork: Polars hangs in a child once it has run anything."""
    sys.dont_write_bytecode = True
    while True:
        channel.poll(None)  # no fork stands idle
        child = os.fork()
        if child == 0:
            os._exit(_answer(channel))
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != _RENEWED:
            ended = Returned(failure=Failure("", f"the script ended its process with status {status}"))
            channel.send(("ok", (ended, {})))  # fails if the worker is gone, which ends this process


def _answer(channel: Connection) -> int:
    """Answer requests until one asks for a fresh process. Returns the exit status."""
    try:
        while (request := channel.recv()) is not None:
            try:
                channel.send(("ok", pl.__version__ if request == VERSION else _run(request)))
            except BaseException:
                channel.send(("crash", traceback.format_exc()))
    except (EOFError, OSError):
        return 1
    return _RENEWED


def _run(job: Job) -> tuple[Returned, Contents] | None:
    """None if this system cannot put the overlay in place."""
    for prepare in job.preparations:
        prepare()
    if generator := sys.modules.get("numpy.random"):  # unlike Python's own, it would draw the same in every fork
        generator.seed()
    if job.overlay:
        if not redirection.begin(job.overlay):
            return None
        os.environ.update(json.loads(os.environ[USERS_PATHS]))
    os.chdir(job.overlay.folder if job.overlay else job.folder)
    return packed(_run_at(job.now, job.ticks, job.script))


def _run_at(now: datetime, ticks: bool, script: Script) -> Returned:
    if sys.modules.get("time_machine"):
        with clock.stopped_at(now, ticks):
            return run_script(script)
    # A script that never asks for the time can do without it.
    with clock.watched(
        lambda file: file.startswith((os.getcwd(), script.origin or os.getcwd())) or "polars_expr_transformer" in file
    ) as readings:
        returned = run_script(script)
    lacking = Failure("ModuleNotFoundError", "No module named 'time_machine'")
    return Returned(failure=lacking) if readings else returned


if __name__ == "__main__":
    clock.prepare(sys.argv[2])
    # Under its real name, which is the one that the worker can unpickle.
    from parity.worker.running import bare

    bare.serve(Connection(int(sys.argv[1])))
