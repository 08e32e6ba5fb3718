"""Which branches of Flowfile a case takes, as arcs in the form that coverage.py uses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

Arc = tuple[str, int, int]


@contextmanager
def traced(prefixes: tuple[str, ...], arcs: set[Arc]) -> Iterator[None]:
    """Add to `arcs` the steps from line to line in the files whose path starts with one of the prefixes."""

    def enter(frame: FrameType, event: str, _: Any) -> Any:
        file, edge = frame.f_code.co_filename, -frame.f_code.co_firstlineno
        if not file.startswith(prefixes):
            return None
        last = edge if frame.f_lineno == frame.f_code.co_firstlineno else frame.f_lineno  # a generator may resume

        def step(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal last
            if event == "line":
                arcs.add((file, last, frame.f_lineno))
                last = frame.f_lineno
            elif event == "return":
                arcs.add((file, last, edge))
            return step

        return step

    if prefixes:
        sys.settrace(enter)
    try:
        yield
    finally:
        sys.settrace(None)
