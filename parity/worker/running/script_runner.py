"""The worker's end of the script runner (bare.py), where a Polars script runs without Flowfile."""

import gc
import os
import re
import sys
import traceback
from importlib.util import find_spec
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NoReturn

import polars as pl
import time_machine

from parity.errors import HarnessError
from parity.worker import sandbox
from parity.worker.running import bare
from parity.worker.running.failure import Failure
from parity.worker.running.scripts import Returned, Script

_HIDDEN = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_worker", "shared")
_MODULE_NAME = re.compile(r"'(\w+)[\w.]*'")

chosen: str | None = None  # what --polars named
_channel: Connection
_is_fresh = True


class LackingPackageError(Exception):
    """The environment that --polars names cannot run this script."""


def start(home: Path, polars: dict[str, Any] | None, not_inherited: Connection) -> None:
    """Before Flowfile is imported. `polars` has the fields of runner.target.ScriptPolars."""
    global _channel, chosen
    _channel, theirs = Pipe()
    chosen = polars["name"] if polars else None
    if os.fork() == 0:
        try:
            _channel.close()
            not_inherited.close()
            os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
            sandbox.confine(home)
            _become_runner(theirs, polars)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    theirs.close()


def _become_runner(channel: Connection, polars: dict[str, Any] | None) -> NoReturn:
    if polars is None:
        sys.modules.update(dict.fromkeys(_HIDDEN))  # type: ignore[arg-type]
        gc.enable()
        bare.serve(channel)
    command = [polars["python"], "-B"]
    if polars["folder"]:
        command.append("-S")  # without our own site-packages
        os.environ["PYTHONPATH"] = polars["folder"]
    os.set_inheritable(channel.fileno(), True)
    our_packages = str(Path(time_machine.__file__).parents[1])
    os.execv(polars["python"], [*command, bare.__file__, str(channel.fileno()), our_packages])


def polars_version() -> str:
    return str(_ask(bare.VERSION))


def run(script: Script) -> Returned:
    global _is_fresh
    _is_fresh = False
    answer: tuple[Returned, dict[int, bytes]] = _ask((os.getcwd(), script))
    returned, contents = answer
    returned.frames |= {node: pl.read_ipc_stream(content, rechunk=False) for node, content in contents.items()}
    if chosen and (package := _lacking_package(returned)):
        raise LackingPackageError(f"the script needs the package {package}, which --polars {chosen} does not have")
    return returned


def renew() -> None:
    global _is_fresh
    if not _is_fresh:
        _channel.send(None)
        _is_fresh = True


def _ask(request: object) -> Any:
    try:
        _channel.send(request)
        status, answer = _channel.recv()
    except (EOFError, OSError) as error:
        log = (Path.home() / "log").read_text(errors="replace")
        raise HarnessError(f"the script runner is gone:\n{log[-2000:]}") from error
    if status != "ok":
        raise HarnessError(f"the script runner failed:\n{answer}")
    return answer


def _lacking_package(returned: Returned) -> str | None:
    """A package that Flowfile's environment has. An import that would fail here too is the script's own error."""
    for failure in (returned.failure, *returned.frames.values()):
        if isinstance(failure, Failure) and failure.error == "ModuleNotFoundError":
            name = _MODULE_NAME.search(failure.message)
            if name and name[1] != "polars" and find_spec(name[1]):
                return name[1]
    return None
