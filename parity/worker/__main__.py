"""A worker process: import Flowfile once, then serve requests from a fork of that clean state."""

import gc
import os
import select
import shutil
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from parity.errors import InputError

YOUNG_OBJECTS = 10_000  # between collections: about one case, whose graphs become garbage all at once


def main(descriptor: int, home: Path, packages: list[str]) -> None:
    channel = Connection(descriptor)
    try:
        gc.disable()  # importing makes a million objects and next to no garbage
        from parity.worker import startup

        startup.import_flowfile(home, packages)
        from parity.worker.service import Service

        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()
    except Exception:
        channel.send(("crash", traceback.format_exc()))
        return
    while True:
        # Only this process may fork: Polars hangs in a child once it has run anything.
        child_alive, held_by_child = os.pipe()
        child = os.fork()
        if child == 0:
            os._exit(_serve(channel, Service(home / "scratch")))
        os.close(held_by_child)
        if sys.stdin in select.select([sys.stdin, child_alive], [], [])[0]:  # the parent is gone
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            shutil.rmtree(home, ignore_errors=True)
            return
        os.close(child_alive)
        if os.waitpid(child, 0)[1] != 0:
            return


def _serve(channel: Connection, service: object) -> int:
    """Answer requests until one asks for a fresh process. Returns the exit status."""
    try:
        channel.send(("ok", os.getpid()))
        while (request := channel.recv()) is not None:
            name, arguments = request
            try:
                channel.send(("ok", getattr(service, name)(*arguments)))
            except InputError as error:
                channel.send(("input", str(error)))
            except BaseException:
                channel.send(("crash", traceback.format_exc()))
    except (EOFError, OSError):
        return 1
    return 0


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
    os._exit(0)
