"""No process outlives its parent, and the limits hold in the script runner and while a flow is loaded."""

import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from flows import code, sorted_rows, verdicts
from helpers import chain, save, source

from parity.errors import InputError
from parity.flow.loading import load_case
from parity.outcome import Request
from parity.runner.client import Limits
from parity.sides import Side

POLARS = (Side.POLARS,)
PATIENCE_SECONDS = 120


def script_that(statement):
    """The engine refuses `import`, so that only the Polars script runs the statement."""
    return chain(source(a=[1]), code(f"import os, subprocess, time\n{statement}\noutput_df = input_df"))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_a_killed_check_leaves_no_process_and_no_file(tmp_path):
    statement = "subprocess.Popen(['sleep', '600'], start_new_session=True)\nos.mkdir('started')\ntime.sleep(600)"
    flow = save(script_that(statement), tmp_path / "flows/flow.yaml")
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    command = [sys.executable, "-m", "parity", "check", flow, "--exporter", "polars", "--no-ledger"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as check:
        try:
            wait_until(lambda: any("started" in folders for _, folders, _ in os.walk(temporary)))
            family = psutil.Process(check.pid).children(recursive=True)
            assert "sleep" in [process.name() for process in family]
        finally:
            check.kill()
    wait_until(lambda: all(map(is_gone, family)))
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("status", [0, 3])
def test_a_script_that_ends_its_process_costs_only_itself(worker, status):
    outcome = worker.diagnose(script_that(f"os._exit({status})"), Request(POLARS)).outcomes[Side.POLARS]
    assert f"ended its process with status {status}" in outcome.reason
    assert verdicts(worker, sorted_rows(), POLARS) == {Side.POLARS: "match"}


def test_a_users_flow_gets_a_process_that_has_run_no_other_flows_script(worker):
    for statement in ("os.left_over = 1", "assert not hasattr(os, 'left_over')"):
        assert verdicts(worker, worker.admit(partial(script_that, statement)), POLARS) == {Side.POLARS: "engine-error"}


@pytest.mark.slow
def test_the_memory_limit_counts_the_script_runner(worker, monkeypatch):
    monkeypatch.setattr(worker, "limits", Limits(seconds=PATIENCE_SECONDS, memory_mib=900))
    case = script_that("hoard = b'x' * 2**30\ntime.sleep(600)")
    assert "memory limit" in worker.diagnose(case, Request(POLARS)).outcomes[Side.POLARS].reason


def test_the_time_limit_holds_while_a_flow_is_loaded(worker, monkeypatch, tmp_path):
    monkeypatch.setattr(worker, "limits", Limits(seconds=0.1))
    os.mkfifo(tmp_path / "flow.yaml")  # nobody writes to it
    with pytest.raises(InputError, match=r"past the time limit of 0\.1 s while the flow was loaded"):
        worker.admit(lambda: load_case(tmp_path / "flow.yaml"))


def test_the_memory_limit_holds_while_a_flow_is_loaded(worker, monkeypatch):
    def hoard():
        kept = b"x" * 2**26
        time.sleep(PATIENCE_SECONDS)
        return kept

    monkeypatch.setattr(worker, "limits", Limits(memory_mib=16))
    with pytest.raises(InputError, match="past the memory limit of 16 MiB while the flow was loaded"):
        worker.admit(hoard)
