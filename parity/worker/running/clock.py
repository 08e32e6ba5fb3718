"""The clock that a flow sees. It stands still, so `now()` and `today()` are compared like any other value.

The script runner imports this too, and under --polars its Python may lack time-machine.
"""

import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from functools import cache
from types import FrameType
from typing import Any

_READINGS = ("datetime.now", "datetime.utcnow", "datetime.today", "date.today", "time", "time_ns", "localtime")


def prepare(*more_packages: str) -> None:
    """Import time-machine if it can be. Ours, in `more_packages`, loads in any Python of the same version."""
    uuid.getnode()  # Python remembers it, and would start a program to find it once the clock is stopped
    unwanted = {"pytest", "dateutil"} - sys.modules.keys()  # it would import them, and a script must not find them
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    path = list(sys.path)
    sys.path += more_packages
    with suppress(ImportError):
        import time_machine  # noqa: F401
    sys.path[:] = path
    for name in unwanted:
        del sys.modules[name]


def stopped_at(instant: datetime, ticks: bool = False) -> AbstractContextManager[object]:
    import time_machine

    return time_machine.travel(instant.timestamp(), tick=ticks)


def set_to(instant: datetime) -> None:
    """For the rest of this process."""
    _traveller().move_to(instant.timestamp())


@cache
def _traveller() -> Any:
    import time_machine

    return time_machine.travel(0, tick=False).start()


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
