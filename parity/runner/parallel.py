"""Several workers on one Flowfile, and sharing a list of work among them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import TypeVar

from parity.runner.client import Limits, Worker
from parity.runner.target import Target

Job = TypeVar("Job")
Item = TypeVar("Item")
Answer = TypeVar("Answer")


@contextmanager
def started_workers(count: int, target: Target, limits: Limits | None = None) -> Iterator[list[Worker]]:
    with ExitStack() as stack:
        yield [stack.enter_context(Worker(target, limits)) for _ in range(count)]


def in_parallel(work: Callable[[Job, Item], Answer], jobs: Sequence[Job], items: Iterable[Item]) -> list[Answer]:
    """The answers, in the order of the items. A job, such as a worker, is given one item at a time."""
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

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(on_an_idle_job, items))
