"""parity fuzz"""

import json
import os
import shlex
import signal
import subprocess
import sys

import psutil
import pytest
from flows import own_project, run_pytest
from helpers import parity

from parity.flow.loading import load_case
from parity.fuzz.changes import Changes
from parity.fuzz.plan import Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.sides import EXPORTERS
from parity.strategies.graphs import weights_for


def fuzzed(folder, *words):
    done = parity("fuzz", "--no-ledger", "--out", "run", *words, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    return done, json.loads((folder / "run/scoreboard.json").read_text())


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("fuzz") for _ in range(2)]
    return [(f, *fuzzed(f, "--seed", 1, "--cases", 24, "--jobs", jobs)) for jobs, f in enumerate(folders, start=1)]


def test_the_cases_and_the_findings_do_not_depend_on_jobs(runs):
    one, two = (board for *_, board in runs)
    assert one["stats"]["cases"] == 24
    assert (one["stats"], one["counts"]) == (two["stats"], two["counts"])
    assert [finding["id"] for finding in one["findings"]] == [finding["id"] for finding in two["findings"]] != []


def test_each_finding_reproduces_by_the_printed_command(worker, runs):
    folder, done, board = runs[0]
    assert (done.returncode, board["flaky"]) == (1, [])
    assert "\x1b" not in done.stdout
    printed = [shlex.split(line) for line in done.stdout.splitlines() if line.startswith("  parity ")]
    assert [words[:3] for words in printed] == [["parity", "check", f"run/{f['flow']}"] for f in board["findings"]]
    for finding in board["findings"]:
        request = Request(tuple(finding["exporters"]), strict=True)
        outcomes = worker.check(load_case(folder / "run" / finding["flow"]), request).outcomes.values()
        assert finding["signature"] in [outcome.cause.signature for outcome in outcomes]


def test_each_findings_own_test_fails(runs):
    folder, _, board = runs[0]
    done = run_pytest("-q", "-p", "no:parity", "run/findings", cwd=folder)
    assert done.stdout.splitlines()[-1].startswith(f"{len(board['findings'])} failed"), done.stdout
    assert "passed" not in done.stdout.splitlines()[-1]


def test_silent_wrong_results_come_first(runs):
    silent = [f["silent"] for f in runs[0][2]["findings"]]
    assert silent == sorted(silent, reverse=True)


def plan_for(worker, seed):
    return Plan(seed, weights_for(worker.about), EXPORTERS, Ledger(), [worker.about])


def test_a_case_depends_only_on_its_seed_and_number(worker):
    numbers = [*range(0, 30, 3), *range(1001, 1031)]
    forward = [repr(plan_for(worker, 5).draw(number, worker)) for number in numbers]
    worker.renew()
    assert [repr(plan_for(worker, 5).draw(number, worker)) for number in reversed(numbers)] == forward[::-1]
    assert {repr(plan_for(worker, 6).draw(number, worker)) for number in numbers[-5:]}.isdisjoint(forward)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_first_cases_of_any_run_meet_a_reversed_sort(edited_worker, seed):
    cases = (plan_for(edited_worker, seed).draw(number, edited_worker)[0] for number in range(200))
    outcomes = (edited_worker.check(c).outcomes["polars"] for c in cases if any(n.type == "sort" for n in c.nodes))
    assert any(outcome.cause and outcome.cause.signature == "sort/mismatch/order" for outcome in outcomes)


def test_a_reversed_sort_is_reported_with_a_repro_of_two_nodes(edited, tmp_path):
    _, board = fuzzed(tmp_path, "--flowfile", edited, "--node", "sort", "--seed", 1, "--cases", 8, "--jobs", 1)
    (finding,) = (finding for finding in board["findings"] if finding["signature"] == "sort/mismatch/order")
    assert [node.type for node in load_case(tmp_path / "run" / finding["flow"]).nodes] == ["manual_input", "sort"]
    assert (finding["exporters"], finding["silent"], finding["rows"]) == (list(EXPORTERS), True, 2)
    assert set(board["stats"]["node_types"]) == {"manual_input", "sort"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_keeps_its_findings_and_leaves_nothing_behind(tmp_path, stop):
    own_project(tmp_path)
    (tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "parity", "fuzz", "--seed", "1", "--jobs", "1", "--time", "600", "--out", "run"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    with psutil.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as run:
        try:
            found = next(line.split()[-1] for line in run.stdout if ": found " in line)
            workers = run.children(recursive=True)
            run.send_signal(stop)
            rest, _ = run.communicate(timeout=120)
        finally:
            if run.poll() is None:
                run.kill()
    assert len(workers) >= 1
    _, alive = psutil.wait_procs(workers, timeout=30 if stop == signal.SIGKILL else 0)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert list((tmp_path / "tmp").glob("parity-*/catalog.db")) == []
    board = json.loads((tmp_path / "run/scoreboard.json").read_text())
    assert found in [finding["id"] for finding in board["findings"]]
    assert all((tmp_path / "run" / finding["flow"]).is_file() for finding in board["findings"])
    assert board["run"]["interrupted"]
    assert stop == signal.SIGKILL or (run.returncode, found in rest) == (1, True)


@pytest.mark.parametrize(("file", "exporters_only"), [("code_generator/a.py", True), ("engine/a.py", False)])
def test_a_run_against_a_base_is_pulled_toward_the_functions_that_changed(tmp_path, file, exporters_only):
    for side, (comment, number) in {"base": ("", 1), "head": ("# moved down", 2)}.items():
        (tmp_path / side / file).parent.mkdir(parents=True)
        (tmp_path / side / file).write_text(f"def same(): pass {comment}\ndef changed(): return {number}\n")
    changes, path = Changes(tmp_path / "head", tmp_path / "base"), str(tmp_path / "head" / file)
    changes.learn(["sort"], [(path, -1, 1)])
    changes.learn(["join"], [(path, -2, 2)])
    assert (changes.files, changes.focus(), changes.exporters_only) == ((path,), ["join"], exporters_only)
    assert changes.pull("join") > changes.pull("sort") == 1
