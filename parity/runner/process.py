"""A worker's process: its private home, its environment, and its end."""

import json
import os
import shutil
import signal
import site
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Pipe
from pathlib import Path

import psutil

from parity.adapter.layout import INHERITED, USERS_PATHS, private_environment
from parity.runner.target import Target

LOG_CHARACTERS = 2_000  # of what a worker printed, shown when it cannot start


class WorkerProcess:
    def __init__(self, target: Target) -> None:
        self._home = Path(tempfile.mkdtemp(prefix="parity-worker-")).resolve()
        (self._home / "tmp").mkdir()
        self._log = (self._home / "log").open("a+b")  # kept open, since a worker that fails removes its home
        self.channel, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "parity.worker", str(theirs.fileno()), self._home, json.dumps(asdict(target))],
                cwd=self._home,
                env=_environment(self._home),
                stdin=subprocess.PIPE,  # never written: the worker ends when it closes
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def printed(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")[-LOG_CHARACTERS:]

    def resident_bytes(self) -> int:
        """Of the processes that run a flow: the serving fork, the script runner, and whatever they started."""
        total = 0
        for process in self._descendants():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def is_whole(self) -> bool:
        """False once Flowfile's remote worker or a script runner has died, since neither can be started again."""
        with suppress(psutil.Error):
            family = [worker := psutil.Process(self._process.pid), *worker.children()]
            return all(process.status() != psutil.STATUS_ZOMBIE for process in family)
        return False

    def end(self) -> None:
        for process in self._descendants():  # some may have left the process group
            with suppress(psutil.Error):
                process.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self.channel.close()
        self._log.close()
        shutil.rmtree(self._home, ignore_errors=True)

    def _descendants(self) -> list[psutil.Process]:
        try:
            return psutil.Process(self._process.pid).children(recursive=True)
        except psutil.NoSuchProcess:
            return []


def _environment(home: Path) -> dict[str, str]:
    """None of the user's Flowfile settings or credentials."""
    inherited = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
    inherited.pop("PYTHONWARNINGS", None)
    if "PYTHONPATH" in inherited:
        inherited["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, inherited["PYTHONPATH"].split(os.pathsep)))
    private = private_environment(home) | {"PYTHONUSERBASE": site.getuserbase()}
    theirs = [name for name in os.environ if name == "HOME" or not name.startswith((*private, *INHERITED, "FLOWFILE_"))]
    paths = {name: os.environ[name] for name in theirs if _is_a_path(os.environ[name])}
    return inherited | private | {USERS_PATHS: json.dumps(paths)}


def _is_a_path(text: str) -> bool:
    """Of a file or a folder, or of one that is yet to be made in a folder."""
    return os.path.exists(text) or os.path.isdir(os.path.dirname(text).rstrip("/"))
