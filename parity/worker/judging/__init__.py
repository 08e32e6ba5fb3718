"""From two runs to a verdict: comparing, locating, and seeing past chance."""
