"""Waiting for the work that Flowfile does in the background."""

import threading
from concurrent.futures import thread as thread_pools
from typing import Any

_POLL_SECONDS = 0.005


class _Marker(threading.Event):
    """A task for a pool's thread, which gets to it once all its earlier tasks are done."""

    def run(self) -> None:
        self.set()


def wait_for_thread_pools() -> None:
    """Flowfile looks up a source's schema in a thread of its own, even in a graph that never runs.

    SQLite makes a missing file when it connects. A thread that comes late would so bring back a database while its
    folder is being removed. The threads idle on afterwards and cannot be joined, so each gets one more task.
    """
    queues: dict[threading.Thread, Any] = dict(thread_pools._threads_queues)
    for thread, tasks in queues.items():
        if not thread.is_alive():
            continue
        marker = _Marker()
        tasks.put(marker)
        while thread.is_alive() and not marker.wait(_POLL_SECONDS):
            pass
