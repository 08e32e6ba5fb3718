"""What long commands share: telling how far they are, and stopping in good order on Ctrl-C."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from rich.progress import BarColumn, Progress, ProgressColumn, TextColumn, TimeElapsedColumn


def say(text: str) -> None:
    """On the error stream, so that the output holds only the result."""
    print(text, file=sys.stderr)


@contextmanager
def progress_bar(*counters: ProgressColumn, **options: Any) -> Iterator[Progress]:
    """Only a terminal shows it."""
    columns = (BarColumn(), *counters, TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    is_live = sys.stdout.isatty() and not os.environ.get("CI")
    bar = Progress(*columns, transient=True, disable=not is_live, **options)
    with bar if is_live else nullcontext():  # even a disabled bar prints a line when it stops
        yield bar


@contextmanager
def on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    """Within the block, Ctrl-C and SIGTERM call `stop` and raise nothing."""
    earlier = {number: signal.signal(number, lambda *_: stop()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
