"""The script runner: a process that has imported Polars and nothing of Flowfile, and runs scripts in forks of itself.

Under --polars it is another Python, which has nothing of ours either. So this file, scripts.py and failure.py import
only the standard library and Polars.
"""

import os
import pickle
import sys
import tempfile
import traceback
import types
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

if __name__ == "__main__":
    # Our package alone: the folder that holds it also holds packages that this environment must be seen to lack.
    del sys.path[0]
    sys.modules["parity"] = types.ModuleType("parity")
    sys.modules["parity"].__path__ = [str(Path(__file__).parents[1])]

import polars as pl

from parity.worker.failure import Failure
from parity.worker.scripts import Returned, Script, run_script

VERSION = "version"  # the one request that is no script
_RENEWED = 86  # the exit status of a fork that was asked to end; a script's own exit is unlikely to choose it


@dataclass
class Packed:
    """A frame on its way to the worker, as an Arrow file: a pickle opens only in the same release of Polars."""

    path: str
    columns: list[str]
    objects: dict[str, bytes]  # the columns that Arrow cannot hold

    @classmethod
    def of(cls, frame: pl.DataFrame) -> "Packed":
        objects = {column.name: _pickled(column.to_list()) for column in frame if column.dtype == pl.Object}
        rest = pl.DataFrame([column for column in frame if column.name not in objects]) if objects else frame
        descriptor, path = tempfile.mkstemp(suffix=".arrow")
        with open(descriptor, "wb") as file:
            rest.write_ipc_stream(file)
        return cls(path, frame.columns, objects)

    def unpack(self) -> pl.DataFrame:
        with open(self.path, "rb") as file:
            os.unlink(self.path)
            frame = pl.read_ipc_stream(file, rechunk=False)
        for place, name in enumerate(self.columns):
            if name in self.objects:
                frame.insert_column(place, pl.Series(name, pickle.loads(self.objects[name]), pl.Object))
        return frame


def _pickled(cells: list[Any]) -> bytes:
    try:
        return pickle.dumps(cells)
    except (pickle.PicklingError, AttributeError, TypeError):
        return pickle.dumps([repr(cell) for cell in cells])


def serve(channel: Connection) -> NoReturn:
    """Only this process may fork: Polars hangs in a child once it has run anything."""
    sys.dont_write_bytecode = True
    while True:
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
                channel.send(("ok", pl.__version__ if request == VERSION else _run(*request)))
            except BaseException:
                channel.send(("crash", traceback.format_exc()))
    except (EOFError, OSError):
        return 1
    return _RENEWED


def _run(folder: str, script: Script) -> tuple[Returned, dict[int, Packed]]:
    os.chdir(folder)
    returned, packed = run_script(script), {}
    for node, frame in list(returned.frames.items()):
        if isinstance(frame, pl.DataFrame):
            packed[node] = Packed.of(frame)
            del returned.frames[node]
    return returned, packed


if __name__ == "__main__":
    # Under its real name, which is the one that the worker can unpickle.
    from parity.worker import bare

    bare.serve(Connection(int(sys.argv[1])))
