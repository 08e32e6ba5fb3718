"""Tracing within the remote engine. It starts a process for each task, so two files carry the question and answer."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from parity.outcome import Arc
from parity.worker.tracing import start_tracing

_WATCHED = "watched.json"
_TAKEN = "taken.jsonl"


@contextmanager
def traced_remotely(watched: tuple[str, ...], arcs: set[Arc]) -> Iterator[None]:
    """As `traced`, for the processes of the remote engine."""
    taken = Path.home() / _TAKEN
    taken.write_text("")
    (Path.home() / _WATCHED).write_text(json.dumps(watched))
    yield
    whole_lines = taken.read_text().split("\n")[:-1]  # a task may still be writing the last one
    arcs.update((file, start, end) for file, start, end in map(json.loads, whole_lines))


def trace_this_process() -> None:
    """If a case has asked for it. The code that is watched stays the same throughout a run."""
    watched = Path.home() / _WATCHED
    if watched.exists():
        taken = (Path.home() / _TAKEN).open("a", buffering=1)
        start_tracing(tuple(json.loads(watched.read_text())), lambda arc: taken.write(f"{json.dumps(arc)}\n"))
