"""Several workers on one Flowfile, and sharing a list of work among them."""

import ast
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from queue import SimpleQueue
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track

from parity.runner.client import Limits, Worker
from parity.runner.target import Target

Job = TypeVar("Job")
Item = TypeVar("Item")
Answer = TypeVar("Answer")

_PARSER_MENDED = (3, 12, 2)  # CPython's issue 106905


def thread_pool(count: int) -> ThreadPoolExecutor:
    if sys.version_info < _PARSER_MENDED:
        _let_threads_parse_in_turn()
    return ThreadPoolExecutor(count)


@cache
def _let_threads_parse_in_turn() -> None:
    """Two threads in `ast.parse` at once can raise SystemError. It is wrapped, since Hypothesis calls it too."""
    parse, turn = ast.parse, threading.RLock()

    @wraps(parse)
    def parse_in_turn(*arguments: Any, **options: Any) -> Any:
        with turn:
            return parse(*arguments, **options)

    ast.parse = parse_in_turn


@contextmanager
def started_workers(count: int, target: Target, limits: Limits | None = None) -> Iterator[list[Worker]]:
    with ExitStack() as stack:
        yield [stack.enter_context(Worker(target, limits)) for _ in range(count)]


def in_parallel(
    work: Callable[[Job, Item], Answer], jobs: Sequence[Job], items: Iterable[Item], label: str = ""
) -> list[Answer]:
    """The answers, in the order of the items. A job, such as a worker, is given one item at a time.

    With a label, a terminal shows the progress.
    """
    items = list(items)  # making them may need one of the jobs
    idle: SimpleQueue[Job] = SimpleQueue()
    for job in jobs:
        idle.put(job)

    def on_an_idle_job(item: Item) -> Answer:
        job = idle.get()
        try:
            return work(job, item)
        finally:
            idle.put(job)

    console = Console(stderr=True)
    is_shown = bool(label) and console.is_terminal
    with thread_pool(len(jobs)) as pool:
        answers = pool.map(on_an_idle_job, items)
        return list(track(answers, label, len(items), console=console, transient=True) if is_shown else answers)
