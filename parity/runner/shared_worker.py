"""One warm worker for all the tests of a process."""

import os
from functools import cache

from parity.runner.client import Worker
from parity.runner.target import find_target

# What --flowfile and --polars are to the commands. The pytest options set them.
FLOWFILE_VARIABLE = "PARITY_FLOWFILE"
POLARS_VARIABLE = "PARITY_POLARS"


def shared_worker() -> Worker:
    return _worker(os.environ.get(FLOWFILE_VARIABLE), os.environ.get(POLARS_VARIABLE))


@cache
def _worker(flowfile: str | None, polars: str | None) -> Worker:
    worker = Worker(find_target(flowfile, polars))
    _ = worker.about  # waits until Flowfile is imported
    return worker
