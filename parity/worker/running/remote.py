"""The remote engine: Flowfile's own worker, which the Designer uses by default, on a private port of ours.

A process stands ready from the start, and becomes that worker when the first flow asks for it. It outlives the
forks that serve requests, so a batch pays for its start once.
"""

import http.client
import os
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

from parity.adapter import remote_engine
from parity.errors import InputError, MissingNameError
from parity.worker import sandbox
from parity.worker.stores.servers import LOOPBACK

_SERVER = "parity.worker.running.remote_server"
_REMEDY = "the flow is saved for Flowfile's remote engine; to check it on the local one, add --engine local"

_port = 0
_bell = -1  # a byte written here starts the worker
_no_core = socket.socket()  # the worker sends its logs here, where nobody listens, and not to the user's Designer


def stand_by(home: Path, plugin: str | None, not_inherited: Connection) -> None:
    """Before Flowfile is imported, which reads the worker's address, and before anything is confined."""
    global _port, _bell
    _no_core.bind((LOOPBACK, 0))
    with socket.create_server((LOOPBACK, 0)) as listener:
        _port = listener.getsockname()[1]
        os.environ.update(remote_engine.remote_environment(LOOPBACK, _port, _no_core.getsockname()[1]))
        sandbox.open_on_request(_port)
        rung, _bell = os.pipe()
        if os.fork() == 0:
            not_inherited.close()
            os.close(_bell)
            _become_worker(home, plugin, listener, rung)
        os.close(rung)


def _become_worker(home: Path, plugin: str | None, listener: socket.socket, rung: int) -> NoReturn:
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        if os.read(rung, 1):
            os.chdir(home / "scratch" / "work")  # it runs the plans of code nodes, which may hold relative paths
            sandbox.confine(home, shared_memory=True)
            os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
            listener.set_inheritable(True)
            os.execv(sys.executable, [sys.executable, "-B", "-m", _SERVER, str(listener.fileno()), plugin or ""])
    except BaseException:
        traceback.print_exc()
    os._exit(1)


@contextmanager
def in_use(is_remote: bool) -> Iterator[None]:
    """At any other time Flowfile finds no worker, as on a computer without the Designer."""
    if not is_remote:
        yield
        return
    if not sandbox.open_ports:
        raise InputError(f"the sandbox can open a port for Flowfile's worker only on Linux 6.7 or later: {_REMEDY}")
    with sandbox.requested(_port), remote_engine.offloading():
        _start()
        try:
            yield
        finally:
            if not _answers():  # what failed meanwhile is no fault of the engine's, and only a new worker has another
                os._exit(1)


@cache
def _start() -> None:
    with suppress(BrokenPipeError):  # an earlier fork has started it
        os.write(_bell, b"!")
    if not _answers():
        last_words = (Path.home() / "log").read_text(errors="replace").strip().rpartition("\n")[2]
        if missing := last_words.partition(f"{MissingNameError.__name__}: ")[2]:
            raise MissingNameError(missing)
        raise InputError(f"Flowfile's worker cannot run here ({last_words}): {_REMEDY}")


def _answers() -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection(LOOPBACK, _port)) as connection:
        connection.request("GET", "/")
        return bool(connection.getresponse())
    return False


def forget_results() -> None:
    if _start.cache_info().currsize:
        remote_engine.forget_remote_results()
