"""The corpus is collected by the `parity` plugin, which the package installs."""

from hypothesis import HealthCheck, settings

# Seeded, so that a red run can be repeated. Fresh seeds are the job of `parity fuzz`.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
