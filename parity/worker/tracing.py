"""Which branches of Flowfile a case takes, as arcs in the form that coverage.py uses."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from types import FrameType
from typing import Any

from parity.outcome import Arc

_EVERY_LINE = range(sys.maxsize)


@lru_cache(maxsize=4)
def _watched_lines(watched: tuple[str, ...]) -> Callable[[str], list[range]]:
    """By file. It is asked on every call that Python makes, so each answer is kept."""

    @cache
    def in_file(file: str) -> list[range]:
        if file.startswith(watched):
            return [_EVERY_LINE]
        spans = [item.rpartition(":")[2].split("-") for item in watched if item.startswith(f"{file}:")]
        return [range(int(first), int(last) + 1) for first, last in spans]

    return in_file


@contextmanager
def traced(watched: tuple[str, ...], arcs: set[Arc]) -> Iterator[None]:
    """Add to `arcs` the steps from line to line in the watched code."""
    if not watched:
        yield
        return
    taken: set[Arc] = set()  # apart from `arcs`, since a thread of Flowfile's may go on after the case
    start_tracing(watched, taken.add)
    try:
        yield
    finally:
        sys.settrace(None)
        threading.settrace(None)
        arcs.update(taken.copy())


def start_tracing(watched: tuple[str, ...], note: Callable[[Arc], object]) -> None:
    """Each item of `watched` is the start of a path, or `file.py:10-25` for the functions within those lines."""
    lines = _watched_lines(watched)

    def enter(frame: FrameType, event: str, _: Any) -> Any:
        spans = lines(frame.f_globals.get("__file__") or "")  # reading `f_code` would call every audit hook
        if spans and _starts_within(frame, spans):
            return _stepper(frame, note)
        return None

    sys.settrace(enter)
    threading.settrace(enter)  # the engine runs nodes side by side, and predicts schemas in threads


def _starts_within(frame: FrameType, spans: list[range]) -> bool:
    """Code that a module evaluates shares its globals, but has lines of its own."""
    code = frame.f_code
    return code.co_filename == frame.f_globals["__file__"] and any(code.co_firstlineno in span for span in spans)


def _stepper(entered: FrameType, note: Callable[[Arc], object]) -> Any:
    file, first_line = entered.f_code.co_filename, entered.f_code.co_firstlineno
    outside = -first_line
    last = outside if entered.f_lineno == first_line else entered.f_lineno  # a generator may resume

    def step(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last
        if event == "line":
            note((file, last, frame.f_lineno))
            last = frame.f_lineno
        elif event == "return":
            note((file, last, outside))
        return step

    return step
