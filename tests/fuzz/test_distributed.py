"""Spreading the work over machines changes no result."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from helpers import chain, parity, save, source
from scoreboards import own_ledger

from parity.check.checker import Checker
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.fuzz.assembly import new_board
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.sides import Side
from parity.strategies.recipes import weights_for

pytestmark = pytest.mark.slow

CASES = 18  # not a multiple of the number of shards


@pytest.mark.nightly
def test_four_shards_merged_are_one_run(edited_worker, tmp_path):
    def fuzz(folder, shard=1, shards=1):
        """A planted bug and a live deprecation, which several shards meet within a few cases."""
        weights = weights_for(edited_worker.about, ("sort", "record_id"))
        plan = Plan(5, weights, (Side.POLARS,), Ledger(), edited_worker.about, extra_sides=False, programs=False)
        board = new_board(edited_worker, RunSummary(seed=5, cases=CASES, shard=shard, shards=shards))
        record = RunRecord(board, tmp_path / folder, time.monotonic())
        FuzzRun(Search(plan, SearchState()), Budget(cases=CASES), [Checker(edited_worker)], record).run()

    fuzz("whole")
    folders = [f"shard-{number}" for number in (1, 2, 3, 4)]
    for number, folder in enumerate(folders, 1):
        fuzz(folder, number, 4)
    assert parity("merge", *folders, "--out", "merged", cwd=tmp_path).returncode == 1

    whole, merged, *shards = (Scoreboard.read(tmp_path / f / "scoreboard.json") for f in ["whole", "merged", *folders])
    assert [shard.stats.cases for shard in shards] == [5, 5, 4, 4]
    assert (merged.counts, merged.stats, merged.gaps) == (whole.counts, whole.stats, [])
    assert [finding.id for finding in merged.findings] == [finding.id for finding in whole.findings]
    assert 1 < len(merged.findings) < sum(len(shard.findings) for shard in shards), "no finding was met twice"
    assert all((tmp_path / "merged" / finding.flow).is_file() for finding in merged.findings)


@contextmanager
def remote_worker(project, folder):
    """A worker with a checkout of its own, at another path."""
    shutil.copytree(project, folder)
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"(\d+)\)", server.stdout.readline())[1]
            yield f"--tx=socket=127.0.0.1:{port}//chdir={folder}"
        finally:
            server.terminate()


@pytest.mark.nightly
def test_workers_over_sockets_write_the_scoreboard_of_a_local_run(tmp_path):
    project = tmp_path / "project"
    own_ledger(project, "flows")
    pivot = {"index_columns": ["d"], "pivot_column": "b", "value_col": "c"}
    for aggregation in ("count", "sum", "min", "max"):  # the first is a live bug
        step = ("pivot", {"pivot_input": pivot | {"aggregations": [aggregation]}})
        save(chain(source(b=[1, 1], c=[None, 1], d=[1, 1]), step), project / f"flows/{aggregation}.yaml")

    def pytest(name, *options):
        command = [sys.executable, "-m", "pytest", "-v", "-o", "testpaths=flows", f"--scoreboard=../{name}.json"]
        return subprocess.run([*command, *options], cwd=project, capture_output=True, text=True).stdout

    with remote_worker(project, tmp_path / "a") as first, remote_worker(project, tmp_path / "b") as second:
        output = pytest("remote", "--dist=load", first, second)
    pytest("local")
    assert set(re.findall(r"\[(gw\d)\].*PASSED", output)) == {"gw0", "gw1"}, output
    assert (tmp_path / "remote.json").read_bytes() == (tmp_path / "local.json").read_bytes()
    counts = Scoreboard.read(tmp_path / "local.json").counts
    assert (counts.passed, counts.failed) == (15, 1)
