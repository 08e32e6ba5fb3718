"""The corpus is collected by the `parity` plugin, which the package installs."""

import pytest
from hypothesis import HealthCheck, settings
from more_itertools import partition
from xdist.scheduler import LoadFileScheduling

# Seeded, so that a red run can be repeated. Fresh seeds are the job of `parity fuzz`.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--nightly", action="store_true", help="run the long tests from end to end, and no others")


def pytest_collection_modifyitems(config, items):
    others, chosen = partition(lambda item: bool(item.get_closest_marker("nightly")) == config.option.nightly, items)
    items[:], deselected = list(chosen), list(others)
    config.hook.pytest_deselected(items=deselected)


class ByFile(LoadFileScheduling):
    """The tests of one file share their costly fixtures, so they stay on one worker."""

    def remove_node(self, node):
        # xdist would run a test that crashed again and again, until it has no workers left for the others.
        pending = [(tests, name) for tests in self.assigned_work[node].values() for name in tests if not tests[name]]
        if not pending:
            return super().remove_node(node)
        tests, crashed = pending[0]
        tests[crashed] = True
        super().remove_node(node)
        return crashed


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFile(config, log) if config.getvalue("dist") == "load" else None
