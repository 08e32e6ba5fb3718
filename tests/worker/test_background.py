"""Scratch is cleared only once Flowfile's threads are done with it."""

import threading
from concurrent.futures import ThreadPoolExecutor

from parity.worker.stores.background import wait_for_thread_pools


def test_it_returns_only_after_a_task_that_is_under_way():
    released, done = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(released.wait)
        pool.submit(done.set)
        threading.Timer(0.05, released.set).start()
        wait_for_thread_pools()
        assert done.is_set()
        assert pool.submit(int).result() == 0


def test_it_does_not_wait_for_a_pool_that_was_shut_down():
    pool = ThreadPoolExecutor(1)
    task = pool.submit(int)
    pool.shutdown(wait=False)
    wait_for_thread_pools()
    assert task.done()
