"""Each kind of outcome gets the same status, whichever command or test asks."""

import time
from dataclasses import replace
from pathlib import Path

import pytest
from flows import counted_nulls, head, own_project, record_id, sort, sorted_rows, unique
from helpers import GENERATOR, REVERSED_SORT, chain, copy_flowfile, save, source
from hypothesis import given
from hypothesis import strategies as st
from ledgers import entry, rule

from parity.check.checker import Checker
from parity.check.references import use_as_reference
from parity.check.status import Status
from parity.cli.checking import Batch
from parity.findings import upkeep
from parity.findings.corpus_scoring import ScoredFlow
from parity.findings.scoreboard import RunSummary, Scoreboard
from parity.findings.survival import check_entries
from parity.fix.proving import kind_of
from parity.flow.case import Node
from parity.fuzz.assembly import new_board
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Drawn, Order, Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.outcome import Result, Verdict
from parity.reporting.comment import Source, diff_comment
from parity.reporting.fitting import STATUSES
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side
from parity.testing import assertion
from parity.testing.properties import check_property

pytestmark = pytest.mark.slow

POLARS = (Side.POLARS,)
ROWS = source(a=[2, 3, 1])
HANG_SECONDS = 4
STOPS = {
    "record_count": 'raise UnsupportedNodeError("any", 1, "not supported")',
    "unique": '__import__("time").sleep(10**6)',
    "record_id": '__import__("os").abort()',
}
OUTCOMES = {
    "agrees": (chain(ROWS, head(1)), Status.PASSED),
    "known": (counted_nulls(), Status.KNOWN),
    "new": (sorted_rows(), Status.FAILED),
    "refuses": (chain(ROWS, ("record_count", {})), Status.FAILED),
    "hangs": (chain(ROWS, unique("a")), Status.FAILED),
    "dies": (chain(ROWS, record_id()), Status.FAILED),
    "fails-on-both-sides": (chain(ROWS, sort("missing")), Status.INCOMPLETE),
    "nothing-compared": (chain(Node(1, "kafka_source", {}), head(1)), Status.INCOMPLETE),
}
# How each caller words a status.
BY_ROW = {"passed": Status.PASSED, "xfailed": Status.KNOWN, "failed": Status.FAILED, "skipped": Status.INCOMPLETE}
FOR_SHIPPING = {Status.PASSED: 0, Status.KNOWN: 1, Status.FAILED: 1, Status.INCOMPLETE: 2}
FOR_MAINTAINERS = FOR_SHIPPING | {Status.KNOWN: 0}
IN_A_PROOF = {Status.PASSED: None, Status.KNOWN: "unfixed", Status.FAILED: "unfixed", Status.INCOMPLETE: "hidden"}


class Remembering(Worker):
    """A flow that has killed the real worker once need not do so for each caller, at seconds a time."""

    killed_by = {}  # noqa: RUF012

    def _judged(self, name, case, request):
        key = tuple(node.type for node in case.nodes), Side.POLARS in request.sides
        if key in self.killed_by:
            return Result.all(request.sides, Verdict.KILLED, self.killed_by[key])
        result = super()._judged(name, case, request)
        if (first := result.outcomes[request.sides[0]]).verdict is Verdict.KILLED:
            self.killed_by[key] = first.reason
        return result


@pytest.fixture(scope="module")
def faulty(tmp_path_factory, worker):
    line = "        code = self._convert_core()\n"
    stops = "".join(
        f"        if any(node.node_type == {name!r} for node in self.flow_graph.nodes):\n            {statement}\n"
        for name, statement in STOPS.items()
    )
    edits = [REVERSED_SORT, (f"{GENERATOR}/code_generator.py", line, stops + line)]
    with Remembering(find_target(str(copy_flowfile(tmp_path_factory.mktemp("faulty"), *edits)))) as started:
        use_as_reference(started, worker)
        started.limits = replace(started.limits, seconds=HANG_SECONDS)
        yield started


def by_check(checker, case, flow):
    batch = Batch([checker], POLARS, lambda _: case)
    batch.check_all([flow])
    status = BY_ROW[batch.board.results[0].status]
    assert batch.exit_status() == FOR_SHIPPING[status]
    return status


def by_fuzz(checker, case, flow):
    class Given(Search):
        def draw(self, number, checker):
            return Drawn(number, case, Order())

    plan = Plan(1, {"sort": 1}, POLARS, Ledger(), checker.worker.about, extra_sides=False)
    record = RunRecord(new_board(checker.worker, RunSummary(seed=1)), Path("run"), time.monotonic())
    FuzzRun(Given(plan, SearchState()), Budget(cases=1), [checker], record).run()
    (status,) = (status for word, status in BY_ROW.items() if getattr(record.board.counts, word))
    assert record.exit_status() == FOR_MAINTAINERS[status]
    return status


def row_of(checker, case, flow):
    return ScoredFlow.of(checker, flow, case, POLARS).row(flow, Side.POLARS)[0]


def by_corpus(checker, case, flow):
    return BY_ROW[row_of(checker, case, flow).status]


def by_properties(checker, case, flow):
    statuses, failure = check_property(checker, [case])
    assert bool(failure) == (Status.FAILED in statuses)
    return next(one for one in (Status.FAILED, Status.KNOWN, Status.INCOMPLETE, Status.PASSED) if one in statuses)


def by_assert_parity(checker, case, flow):
    try:
        assertion.assert_parity(case, POLARS)
    except assertion.ParityError as error:
        return error.statuses[Side.POLARS]
    return Status.PASSED


def pin_to_an_entry(case, flow):
    """`retire` and `fix` ask about pinned flows. A pin is stale exactly if its flow passes."""
    save(case, own_project(Path(), entry(rule(flows={flow: ["polars"]}))) / flow)


def by_retire(checker, case, flow):
    pin_to_an_entry(case, flow)
    (pin,) = upkeep.retire([checker.worker], print, ["own-pivot"])
    assert bool(Ledger.load().entries) == (pin.status is not Status.STALE)
    return Status.PASSED if pin.status is Status.STALE else pin.status


def by_diff(checker, case, flow):
    old, new = (Scoreboard.on(checker.worker.about) for _ in range(2))
    new.add(row_of(checker, case, flow))
    comment = diff_comment(Source(old, Path("old.json")), Source(new, Path("new.json")))
    (status,) = (BY_ROW[word] for word, cell in zip(STATUSES, comment.table[0][1:], strict=True) if cell != "0")
    assert comment.worse == (status is Status.FAILED)
    return status


def by_fix(checker, case, flow):
    pin_to_an_entry(case, flow)
    ledger = Ledger.load()
    (pin,) = check_entries([replace(checker, ledger=ledger)], ledger.entries, count=2)
    status = Status.PASSED if pin.status is Status.STALE else pin.status
    assert kind_of(pin) == IN_A_PROOF[status]
    return status


CALLERS = (by_check, by_fuzz, by_corpus, by_properties, by_assert_parity, by_retire, by_diff, by_fix)


@pytest.mark.parametrize("caller", CALLERS)
@pytest.mark.parametrize("outcome", OUTCOMES)
def test_every_caller_gives_the_same_status(faulty, tmp_path, monkeypatch, outcome, caller):
    case, status = OUTCOMES[outcome]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(assertion, "shared_worker", lambda: faulty)
    save(counted_nulls(), own_project(tmp_path, entry()) / "known/own-pivot.yaml")
    flow = "known/own-pivot.yaml" if outcome == "known" else "flow.yaml"
    assert caller(Checker(faulty, Ledger.load()), case, flow) is status


def test_a_crash_is_not_rejected_as_an_example_of_a_hypothesis_test(faulty, monkeypatch):
    monkeypatch.setattr(assertion, "shared_worker", lambda: faulty)

    @given(st.just(OUTCOMES["dies"][0]))
    def users_test(case):
        assertion.assert_parity(case, POLARS)

    with pytest.raises(assertion.ParityError, match="died"):
        users_test()
