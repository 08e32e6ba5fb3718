import pytest
from flows import EDITS
from helpers import copy_flowfile

from parity.runner.client import Worker
from parity.runner.shared_worker import shared_worker
from parity.runner.target import find_target


@pytest.fixture(scope="session")
def worker():
    return shared_worker()


@pytest.fixture(scope="session")
def edited(tmp_path_factory):
    """A copy of Flowfile with the planted faults and the one fix that flows.EDITS lists."""
    return copy_flowfile(tmp_path_factory.mktemp("edited"), *EDITS)


@pytest.fixture(scope="session")
def edited_worker(edited):
    with Worker(find_target(str(edited))) as started:
        yield started
