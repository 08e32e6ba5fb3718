"""The clock that a flow sees. It stands still, so `now()` and `today()` are compared like any other value.

The script runner imports this too, and under --polars its Python may lack time-machine.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from types import FrameType
from typing import Any

# Local times. They differ in every field, so a time that an exporter bakes into its script shows.
RUN_TIME = datetime(2025, 3, 14, 15, 9, 26, 535897)
EXPORT_TIME = datetime(2023, 11, 27, 4, 41, 8, 271828)

_READINGS = ("datetime.now", "datetime.utcnow", "datetime.today", "date.today", "time", "time_ns", "localtime")


def stopped_at(instant: datetime) -> AbstractContextManager[object]:
    import time_machine

    return time_machine.travel(instant.timestamp(), tick=False)


@contextmanager
def watched(is_the_flows: Callable[[str], bool]) -> Iterator[list[str]]:
    """Where the clock cannot be stopped: the readings of it, by code in a file for which `is_the_flows` is true."""
    readings: list[str] = []

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and function.__qualname__ in _READINGS and is_the_flows(frame.f_code.co_filename):
            readings.append(function.__qualname__)

    sys.setprofile(watch)
    try:
        yield readings
    finally:
        sys.setprofile(None)
