"""parity fuzz"""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
from flows import run_pytest, sorted_rows
from helpers import parity

from parity.findings.finding import Finding
from parity.flow.loading import load_case
from parity.fuzz.plan import Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.reporting.comment import Source
from parity.reporting.entries import run_entries
from parity.sides import EXPORTERS
from parity.strategies.recipes import weights_for

pytestmark = pytest.mark.slow


def fuzzed(folder, *words):
    done = parity("fuzz", "--no-ledger", "--out", "run", *words, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    return done, json.loads((folder / "run/scoreboard.json").read_text())


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("fuzz") for _ in range(2)]
    return [(f, *fuzzed(f, "--seed", 1, "--cases", 14, "--jobs", jobs)) for jobs, f in enumerate(folders, start=1)]


@pytest.mark.nightly
def test_the_cases_and_the_findings_do_not_depend_on_jobs(runs):
    one, two = (board for *_, board in runs)
    assert one["stats"]["cases"] == 14
    assert (one["stats"], one["counts"]) == (two["stats"], two["counts"])
    assert [finding["id"] for finding in one["findings"]] == [finding["id"] for finding in two["findings"]] != []


def test_each_finding_reproduces_and_the_run_ends_with_one_screen(worker, runs):
    folder, done, board = runs[0]
    assert (done.returncode, board["flaky"]) == (1, [])
    assert "\x1b" not in done.stdout
    assert len(done.stdout.rpartition("Done in")[2].splitlines()) <= 24
    assert "Next:   parity show run/findings/" in done.stdout
    assert (folder / "run/report.html").is_file()
    for finding in board["findings"]:
        request = Request(tuple(finding["exporters"]))
        outcomes = worker.diagnose(load_case(folder / "run" / finding["flow"]), request).outcomes.values()
        assert finding["signature"] in [outcome.cause.signature for outcome in outcomes]


@pytest.mark.nightly
def test_a_findings_own_test_fails(runs):
    folder, _, board = runs[0]
    first = (folder / "run" / board["findings"][0]["flow"]).parent
    done = run_pytest("-q", "-p", "no:parity", str(first), cwd=folder)
    assert done.stdout.splitlines()[-1].startswith("1 failed"), done.stdout
    assert "passed" not in done.stdout.splitlines()[-1]


def test_silent_wrong_results_come_first(runs):
    silent = [f["silent"] for f in runs[0][2]["findings"]]
    assert silent == sorted(silent, reverse=True)


def plan_for(worker, seed):
    return Plan(seed, weights_for(worker.about), EXPORTERS, Ledger(), worker.about)


@pytest.mark.nightly
def test_a_case_depends_only_on_its_seed_and_number(worker):
    numbers = [*range(0, 30, 3), *range(1001, 1031)]
    forward = [repr(plan_for(worker, 5).draw(number, worker)) for number in numbers]
    worker.renew()
    assert [repr(plan_for(worker, 5).draw(number, worker)) for number in reversed(numbers)] == forward[::-1]
    assert {repr(plan_for(worker, 6).draw(number, worker)) for number in numbers[-5:]}.isdisjoint(forward)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_first_cases_of_any_run_meet_a_reversed_sort(edited_worker, seed):
    cases = (plan_for(edited_worker, seed).draw(number, edited_worker)[0] for number in range(200))
    outcomes = (edited_worker.diagnose(c).outcomes["polars"] for c in cases if any(n.type == "sort" for n in c.nodes))
    assert any(outcome.cause and outcome.cause.signature == "sort/mismatch/order" for outcome in outcomes)


def test_a_reversed_sort_is_reported_with_a_repro_of_two_nodes(edited, tmp_path):
    _, board = fuzzed(tmp_path, "--flowfile", edited, "--node", "sort", "--seed", 1, "--cases", 4, "--jobs", 1)
    (finding,) = (finding for finding in board["findings"] if finding["signature"] == "sort/mismatch/order")
    assert [node.type for node in load_case(tmp_path / "run" / finding["flow"]).nodes] == ["manual_input", "sort"]
    assert (finding["exporters"], finding["silent"], finding["rows"]) == (list(EXPORTERS), True, 2)
    assert set(board["stats"]["node_types"]) == {"manual_input", "sort"}


def first_finding(run, scoreboard):
    while run.poll() is None:
        if scoreboard.exists() and (findings := json.loads(scoreboard.read_text())["findings"]):
            return findings[0]["id"]
        time.sleep(0.1)
    raise AssertionError("the run ended without a finding")


@pytest.mark.parametrize(
    "stop",
    [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.nightly), signal.SIGKILL],
    ids=lambda stop: stop.name,
)
def test_a_stopped_run_keeps_its_findings_and_leaves_nothing_behind(tmp_path, stop):
    (tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "parity", "fuzz", "--no-ledger", "--jobs", "1", "--time", "600", "--out", "run"]
    command += ["--seed", "1", "--node", "cross_join", "--exporter", "polars"]  # which has a finding at once
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    with psutil.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as run:
        try:
            found = first_finding(run, tmp_path / "run/scoreboard.json")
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
    assert stop == signal.SIGKILL or (run.returncode, "Interrupted after" in rest) == (1, True)


def test_an_output_option_replaces_no_flow(tmp_path):
    flow = tmp_path / "flow.json"
    flow.write_text(json.dumps(sorted_rows().to_flow()))
    before = flow.read_bytes()
    for words in (("fuzz", "--state"), ("coverage", "--json")):
        done = parity(*words, "flow.json", "--cases", 1, cwd=tmp_path)
        assert (done.returncode, flow.read_bytes()) == (2, before)


@pytest.mark.nightly
def test_each_printed_command_reproduces_its_finding_and_each_piece_of_advice_cures_it(worker, tmp_path):
    fuzzed(tmp_path, "--seed", 11, "--time", 60)
    run = tmp_path / "run"
    entries = [entry for entry in run_entries(Source.read(run / "scoreboard.json")) if entry.status != "flaky"]
    assert len(entries) >= 20
    for entry in entries:
        folder = run / "findings" / entry.name
        finding = Finding.read(folder)
        reproduced, shown = (parity(*shlex.split(command)[1:], cwd=run) for command in entry.commands.values())
        verdict = finding.symptom.partition("/")[0]
        if finding.kind in ("schema", "deprecation", "column-order"):  # `check` gives these as notes
            assert finding.message in reproduced.stdout
        else:
            assert reproduced.returncode == 1, reproduced.stdout
            assert re.search(rf"(?m)^  {finding.side} +{verdict}", reproduced.stdout), reproduced.stdout
        assert (shown.returncode, f"`{finding.id}`" in shown.stdout) == (0, True), shown.stderr
        # Advice on the script leaves no such flow. tests/ledger/test_advice.py tries that.
        if finding.workaround and (folder / "passing.yaml").exists():
            advised = worker.diagnose(load_case(folder / "passing.yaml"), Request((finding.side,)))
            assert finding.signature not in [cause.signature for cause in advised.outcomes[finding.side].causes]
