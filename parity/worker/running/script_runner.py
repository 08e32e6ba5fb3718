"""The worker's end of the script runner (bare.py), where a Polars script runs without Flowfile."""

import gc
import os
import re
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NoReturn

from parity.adapter.layout import PACKAGES
from parity.errors import HarnessError
from parity.failure import Failure
from parity.worker import sandbox
from parity.worker.running import bare, clock
from parity.worker.running.scripts import Returned, Script, unpacked

_MODULE_NAME = re.compile(r"'(\w+)[\w.]*'")

OTHER_HASH_SEED = "1"  # than the engine's, since a user's script runs in a process of its own
PLAIN, ENGINES_SEED, WITH_FLOWFILE = "plain", "engine's seed", "with Flowfile"  # the kinds of runner

chosen: str | None = None  # what --polars named


class LackingPackageError(Exception):
    """The environment that --polars names cannot run this script."""


class _Runner:
    def __init__(self, channel: Connection) -> None:
        self.channel = channel
        self._is_fresh = True

    def ask(self, request: object) -> Any:
        self._is_fresh &= request == bare.VERSION
        try:
            self.channel.send(request)
            status, answer = self.channel.recv()
        except (EOFError, OSError) as error:
            log = (Path.home() / "log").read_text(errors="replace")
            raise HarnessError(f"the script runner is gone:\n{log[-2000:]}") from error
        if status != "ok":
            raise HarnessError(f"the script runner failed:\n{answer}")
        return answer

    def renew(self) -> None:
        if not self._is_fresh:
            self.channel.send(None)
            self._is_fresh = True


_runners: dict[str, _Runner] = {}


def start(home: Path, polars: dict[str, Any] | None, not_inherited: Connection) -> None:
    """Before Flowfile is imported. `polars` has the fields of runner.target.ScriptPolars."""
    global chosen
    chosen = polars["name"] if polars else None
    for kind in (PLAIN, ENGINES_SEED):
        fork(home, open_channel(kind), not_inherited, partial(_become_runner, kind, polars))


def open_channel(kind: str) -> Connection:
    """Returns the runner's end."""
    ours, theirs = Pipe()
    _runners[kind] = _Runner(ours)
    return theirs


def fork(home: Path, theirs: Connection, not_inherited: Connection, serve: Callable[[Connection], NoReturn]) -> None:
    if os.fork() == 0:
        try:
            for channel in (not_inherited, *(runner.channel for runner in _runners.values())):
                channel.close()
            os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
            sandbox.confine(home)
            serve(theirs)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    theirs.close()


def _become_runner(kind: str, polars: dict[str, Any] | None, channel: Connection) -> NoReturn:
    """Only a new Python takes another hash seed."""
    if kind == ENGINES_SEED:
        channel.poll(None)  # few flows need it
    else:
        os.environ["PYTHONHASHSEED"] = OTHER_HASH_SEED
    os.set_inheritable(channel.fileno(), True)
    if polars is None:
        os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
        numbers = [channel.fileno(), *sandbox.open_ports]
        os.execv(sys.executable, [sys.executable, "-B", "-m", __name__, *map(str, numbers)])
    command = [polars["python"], "-B"]
    if polars["folder"]:
        command.append("-S")  # without our own site-packages
        os.environ["PYTHONPATH"] = polars["folder"]
    our_packages = str(Path(str(sys.modules["time_machine"].__file__)).parents[1])
    os.execv(polars["python"], [*command, bare.__file__, str(channel.fileno()), our_packages])


def _serve_without_flowfile(descriptor: int, *ports: int) -> NoReturn:
    clock.prepare()
    sandbox.open_ports.extend(ports)
    sandbox.refuse_connections()
    sys.modules.update(dict.fromkeys(PACKAGES))  # type: ignore[arg-type]
    gc.freeze()
    bare.serve(Connection(descriptor))


def polars_version() -> str:
    return str(_runners[PLAIN].ask(bare.VERSION))


def run(script: Script, engines_seed: bool = False) -> Returned:
    return _received(_runners[ENGINES_SEED if engines_seed else PLAIN].ask(bare.Job(script)))


def run_afresh(job: bare.Job) -> Returned | None:
    """None if this system cannot put its overlay in place."""
    renew()
    answer = _runners[WITH_FLOWFILE if job.needs_flowfile else PLAIN].ask(job)
    renew()  # which ends whatever the script has started
    return _received(answer) if answer else None


def _received(answer: Any) -> Returned:
    returned = unpacked(*answer)
    if chosen and (package := _lacking_package(returned)):
        raise LackingPackageError(f"the script needs the package {package}, which --polars {chosen} does not have")
    return returned


def renew() -> None:
    for runner in _runners.values():
        runner.renew()


def _lacking_package(returned: Returned) -> str | None:
    """A package that Flowfile's environment has. An import that would fail here too is the script's own error."""
    for failure in (returned.failure, *returned.frames.values()):
        if isinstance(failure, Failure) and failure.error == "ModuleNotFoundError":
            name = _MODULE_NAME.search(failure.message)
            if name and name[1] != "polars" and find_spec(name[1]):
                return name[1]
    return None


if __name__ == "__main__":
    _serve_without_flowfile(*map(int, sys.argv[1:]))
