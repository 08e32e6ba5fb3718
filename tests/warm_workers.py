"""Runs the `parity` command in this process, on workers that an earlier command has left warm.

Importing Flowfile takes longer than most commands do. Each command still gets a fork that has run nothing.
"""

import atexit
import io
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import pytest

from parity.cli import main
from parity.runner import client

_idle = []  # each a target, and a worker's process that waits for its first request
atexit.register(lambda: [process.end() for _, process in _idle])


@contextmanager
def reusing_workers():
    """A worker on the installed Flowfile outlasts the block. One that is killed, or that has an edited copy, ends."""
    workers, start, new_process = [], client.Worker._start, client.WorkerProcess

    def warm_process(target):
        found = next((one for one in _idle if one[0] == target), None)
        if found:
            _idle.remove(found)
        return found[1] if found else new_process(target)

    def noted_start(worker):
        workers.append(worker)
        start(worker)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "WorkerProcess", warm_process)
        patch.setattr(client.Worker, "_start", noted_start)
        patch.setattr(client.Worker, "__exit__", lambda *_: None)
        try:
            yield
        finally:
            for worker in dict.fromkeys(workers):
                _put_back(worker)


def _put_back(worker):
    if worker._is_running and not (worker.target.packages or worker.target.polars):
        worker.renew()
        worker._end.detach()
        _idle.append((worker.target, worker._process))
    worker.close()


def run_here(words, cwd):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    with pytest.MonkeyPatch.context() as patch, reusing_workers(), redirect_stdout(out), redirect_stderr(err):
        patch.chdir(cwd)
        patch.setattr(sys, "argv", ["parity", *words])
        with pytest.raises(SystemExit) as ended:
            main()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return subprocess.CompletedProcess(words, ended.value.code, *(one.buffer.getvalue().decode() for one in (out, err)))
