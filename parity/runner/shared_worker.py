"""One warm worker for all the tests of a process."""

import os
from functools import cache

from parity.runner.client import Worker
from parity.runner.target import find_target

FLOWFILE_VARIABLE = "PARITY_FLOWFILE"  # what --flowfile is to the commands; the pytest option sets it


def shared_worker() -> Worker:
    return _worker(os.environ.get(FLOWFILE_VARIABLE))


@cache
def _worker(flowfile: str | None) -> Worker:
    worker = Worker(find_target(flowfile))
    _ = worker.about  # waits until Flowfile is imported
    return worker
