"""A worker process: import Flowfile once, then serve requests from a confined fork of that clean state."""

import gc
import json
import os
import select
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

import psutil

from parity.errors import InputError, MissingNameError

YOUNG_OBJECTS = 10_000  # between collections: about one case, whose graphs become garbage all at once


def main(descriptor: int, home: Path, target: dict[str, Any]) -> NoReturn:
    """`target` has the fields of runner.target.Target."""
    channel = Connection(descriptor)
    sys.path[:0] = target["packages"]  # first of all, since they may hold a Polars or a pydantic of their own
    try:
        gc.disable()  # importing makes a million objects and next to no garbage
        from parity.worker import sandbox
        from parity.worker.running import bare, clock, remote, script_runner

        clock.prepare()
        sandbox.open_own_ports()
        remote.stand_by(home, target["plugin"], not_inherited=channel)
        sandbox.refuse_connections()
        script_runner.start(home, target["polars"], not_inherited=channel)
        from parity.adapter.startup import import_flowfile

        import_flowfile(target["packages"], target["plugin"])
        from parity.worker.service import Service

        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()
    except Exception as error:
        with suppress(OSError):
            channel.send(_as_answer(error))
        _end(home)
    for_scripts = script_runner.open_channel(script_runner.WITH_FLOWFILE)
    while True:
        # Only this process may fork: Polars hangs in a child once it has run anything.
        child_alive, held_by_child = os.pipe()
        child = os.fork()
        if child == 0:
            for_scripts.close()
            sandbox.confine(home)
            status = _serve(channel, Service(home / "scratch"))
            script_runner.renew()
            _kill_descendants()
            os._exit(status)
        os.close(held_by_child)
        if not for_scripts.closed and for_scripts in select.select([sys.stdin, child_alive, for_scripts], [], [])[0]:
            script_runner.fork(home, for_scripts, channel, bare.serve)  # only now, since few scripts import Flowfile
        parent_is_gone = sys.stdin in select.select([sys.stdin, child_alive], [], [])[0]
        if parent_is_gone or os.waitpid(child, 0)[1] != 0:
            _end(home)
        os.close(child_alive)


def _serve(channel: Connection, service: object) -> int:
    """Answer requests until one asks for a fresh process. Returns the exit status."""
    try:
        channel.send(("ok", None))
        while (request := channel.recv()) is not None:
            name, arguments = request
            try:
                channel.send(("ok", getattr(service, name)(*arguments)))
            except BaseException as error:
                channel.send(_as_answer(error))
    except (EOFError, OSError):
        return 1
    return 0


def _as_answer(error: BaseException) -> tuple[str, str]:
    if isinstance(error, InputError | MissingNameError):
        return "input" if isinstance(error, InputError) else "missing", str(error)
    return "crash", traceback.format_exc()


def _kill_descendants() -> None:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()


def _end(home: Path) -> NoReturn:
    """Leave nothing behind. The parent may have been killed, and so cannot be relied on to clean up."""
    _kill_descendants()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    shutil.rmtree(home, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)  # also ends those whose own parent has gone before them
    os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3]))
