"""From a new divergence to a minimal, confirmed repro, and the scoreboard that lists it."""
