import ast
import gc
import threading
import time

import pytest

from parity.runner.parallel import in_parallel


def test_the_jobs_work_side_by_side_and_the_answers_keep_their_order():
    both_at_work = threading.Barrier(2, timeout=60)

    def work(job, item):
        assert job.acquire(blocking=False), "the job was given a second item"
        both_at_work.wait()
        job.release()
        return item * 10

    assert in_parallel(work, [threading.Lock(), threading.Lock()], range(6)) == [0, 10, 20, 30, 40, 50]


def test_an_error_in_a_job_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda job, item: 1 / item, ["job"], [1, 0, 2])


def test_jobs_can_parse_at_once_while_the_collector_switches_between_them():
    def let_the_other_run(*_):
        time.sleep(0)

    def statements(job, depth):
        return statements(job, depth - 1) if depth else len(ast.parse("x = [(1, 2), f(3)]\n" * 2_000).body)

    gc.callbacks.append(let_the_other_run)
    try:
        assert in_parallel(statements, ["one", "two"], range(8)) == [2_000] * 8
    finally:
        gc.callbacks.remove(let_the_other_run)
