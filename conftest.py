"""The corpus is collected by the `parity` plugin, which the package installs."""

import pytest
from hypothesis import HealthCheck, settings
from xdist.scheduler import LoadFileScheduling

# Seeded, so that a red run can be repeated. Fresh seeds are the job of `parity fuzz`.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
