"""The corpus is collected by the `parity` plugin, which the package installs."""

import pytest
from hypothesis import HealthCheck, settings

# Seeded, so that a red run can be repeated. Fresh seeds are the job of `parity fuzz`.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """The tests of one file share their costly fixtures, so they stay on one worker."""
    from xdist.scheduler import LoadFileScheduling

    return LoadFileScheduling(config, log) if config.getvalue("dist") == "load" else None
