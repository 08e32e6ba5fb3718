"""The script runner: a process that has imported Polars and nothing of Flowfile, and runs scripts in forks of itself.

Under --polars it is another Python, which has nothing of ours either. So this file and those that it imports
use only the standard library and Polars.
"""

import json
import os
import sys
import traceback
import types
from contextlib import suppress
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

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
from parity.worker.running.scripts import Returned, Script, packed, run_script

VERSION = "version"  # the one request that is no script
_RENEWED = 86  # the exit status of a fork that was asked to end; a script's own exit is unlikely to choose it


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
                channel.send(("ok", _answer_to(request)))
            except BaseException:
                channel.send(("crash", traceback.format_exc()))
    except (EOFError, OSError):
        return 1
    return _RENEWED


def _answer_to(request: Any) -> object:
    if request == VERSION:
        return pl.__version__
    folder, now, script, overlay, ticks = request
    if overlay:
        if not redirection.begin(overlay):
            return None
        os.environ.update(json.loads(os.environ[USERS_PATHS]))
    os.chdir(overlay.folder if overlay else folder)
    return packed(_run_at(now, ticks, script))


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
