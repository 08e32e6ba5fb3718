"""What a run does with a case that goes wrong, and what it hands on."""

import datetime
import json
import time
from pathlib import Path

import pytest
from flows import sorted_rows

from parity.check.checker import Checker
from parity.check.examination import FailingCase
from parity.errors import HarnessError, InputError
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.flow.loading import load_case
from parity.fuzz.assembly import new_board
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Drawn, Order, Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.search import Search
from parity.fuzz.shrink_queue import MAX_FRUITLESS, ShrinkQueue
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.outcome import Divergence, Verdict
from parity.runner.client import KilledError
from parity.sides import Side


class Scripted(Search):
    """A sort, except where `make` gives another case."""

    def __init__(self, worker, make=lambda search, number: None, fails_on=()):
        super().__init__(Plan(7, {"sort": 1}, (Side.POLARS,), Ledger(), worker.about, extra_sides=False), SearchState())
        self.make, self.fails_on = make, fails_on

    def draw(self, number, job):
        return self.make(self, number) or Drawn(number, sorted_rows(), Order())

    def request(self, drawn, job):
        if drawn.number in self.fails_on:
            raise KeyError("a fault of ours")
        return super().request(drawn, job)


def run_of(search, job, folder, cases, known_as_new=False):
    record = RunRecord(new_board(job.worker, RunSummary(seed=7)), folder, time.monotonic())
    return FuzzRun(search, Budget(cases=cases), [job], record, known_as_new)


def finished(run):
    run.run()
    return Scoreboard.read(run.record.out / "scoreboard.json")


def test_a_failure_of_ours_on_one_case_is_kept_and_is_no_pass(worker, tmp_path):
    run = run_of(Scripted(worker, fails_on=[1]), Checker(worker), tmp_path, 3)
    board = finished(run)
    assert (board.stats.cases, board.counts.passed, board.run.interrupted) == (2, 2, False)
    assert (board.broken, run.record.exit_status()) == (["broken/7-1.yaml"], 3)
    assert [node.type for node in load_case(tmp_path / board.broken[0]).nodes] == ["manual_input", "sort"]
    assert "a fault of ours" in (tmp_path / "broken/7-1.txt").read_text()


def test_a_run_that_crashed_is_not_recorded_as_whole(worker, tmp_path):
    with pytest.raises(HarnessError):
        finished(run_of(Scripted(worker, fails_on=range(50)), Checker(worker), tmp_path, 50))
    about = Scoreboard.read(tmp_path / "scoreboard.json").run
    assert about.interrupted
    assert "a fault of ours" in about.crashed


def test_a_program_that_kills_its_worker_is_kept(worker, tmp_path, monkeypatch):
    def build(program):
        raise KilledError("the worker process died")

    monkeypatch.setattr(worker, "build", build)
    search = Scripted(worker, lambda search, number: search.plan.fill(number, Order(program=True), worker))
    board = finished(run_of(search, Checker(worker), tmp_path, 1))
    assert (board.killed, board.broken) == (["killed/7-0.yaml"], [])
    assert load_case(tmp_path / board.killed[0]).program


@pytest.mark.slow
@pytest.mark.parametrize("excuse", [True, False])
def test_without_the_ledger_a_known_finding_names_its_entry(worker, tmp_path, excuse):
    ledger = Ledger.load().for_worker(worker)
    entry = next(e for e in ledger.ranked() if e.kind == "divergence" and "polars" in next(iter(e.flows.values())))
    case = load_case(ledger.flow_path(next(iter(entry.flows))))
    search = Scripted(worker, lambda _, number: Drawn(number, case, Order()))
    board = finished(run_of(search, Checker(worker, ledger), tmp_path, 2, known_as_new=not excuse))
    assert [finding.known for finding in board.findings] == ([] if excuse else [entry.id])


def failure(kind="order", regression=None):
    return FailingCase(
        Divergence(Side.POLARS, Verdict.MISMATCH, kind, "", sorted_rows()), sorted_rows(), regression=regression
    )


def test_failures_that_look_alike_are_taken_in_the_order_of_their_cases():
    claims = ShrinkQueue()
    claims.offer(5, [failure(), failure("rows")])
    assert claims.take(before=3, spare_time=True) is None
    claims.offer(3, [failure()])
    number, _, claim = claims.take(before=6, spare_time=True)
    assert number == 3
    assert claims.take(before=6, spare_time=True)[1].cause.kind == "rows"
    assert claims.take(before=6, spare_time=True) is None
    claims.release(claim)
    assert claims.take(before=6, spare_time=True)[0] == 5


def test_a_regression_is_shrunk_even_where_its_signature_has_had_its_turns():
    claims = ShrinkQueue()
    claims.offer(0, [failure()])
    claim = claims.take(before=9, spare_time=True)[2]
    claim.fruitless = MAX_FRUITLESS
    claims.release(claim)
    claims.offer(1, [failure(regression=False)])
    claims.offer(2, [failure(regression=True)])
    assert claims.take(before=9, spare_time=False)[0] == 2


def test_a_format_1_state_is_carried_over_whole(tmp_path):
    old = Path(__file__).parents[1] / "fixtures/format1/state.json"
    SearchState.read(old).write(tmp_path / "state.json")
    before, after = (json.loads(path.read_text()) for path in (old, tmp_path / "state.json"))
    assert before["reached"]
    assert after == before | {"format": 2, "kept": []}


def test_a_flow_with_dates_is_handed_on(tmp_path):
    case = sorted_rows()
    case.nodes[0].settings["raw_data_format"]["data"][0][0] = datetime.date(2024, 1, 5)
    SearchState().keeping([case], "0.23.3").write(tmp_path / "state.json")
    (kept,) = SearchState.read(tmp_path / "state.json").kept_cases()
    assert kept.nodes[0].settings["raw_data_format"]["data"][0][0] == "2024-01-05"


def test_a_damaged_flow_in_a_state_is_named(tmp_path):
    SearchState(kept=[{"nodes": 1}]).write(tmp_path / "state.json")
    with pytest.raises(InputError, match=r"state\.json: a kept flow is damaged"):
        SearchState.read(tmp_path / "state.json")


def test_the_traceback_that_is_kept_for_a_users_flow_quotes_no_data(worker, tmp_path, capsys):
    board = new_board(worker, RunSummary(seed=7, flows=["sales.yaml"]))
    try:
        int("Ann Example")
    except ValueError as error:
        RunRecord(board, tmp_path, time.monotonic()).keep_broken(1, None, error)
    kept = (tmp_path / board.broken[0]).read_text()
    assert "Ann Example" in capsys.readouterr().err
    assert "Ann" not in kept
    assert "test_run.py" in kept
    assert kept.endswith("ValueError\n")
