"""Red means worse, and green means tested: the cases in tests/cases/gate, on two copies of Flowfile.

With --nightly, each also runs as the command that its case.json gives. That takes minutes.
"""

import json
import re
import time
from dataclasses import replace

import pytest
from case_folders import assert_gives_its_result, each_case_in
from flows import counted_nulls, formula, head, sort, sorted_rows, where
from helpers import ROOT, chain, copy_flowfile, source

from parity.check.checker import Checker
from parity.findings import upkeep
from parity.findings.corpus_scoring import ScoredFlow
from parity.findings.nearby import NEARBY_FLOWS
from parity.findings.scoreboard import RunSummary
from parity.findings.survival import _SurvivorSearch, check_entries, fix_state
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import load_case
from parity.fuzz.assembly import new_board
from parity.fuzz.flows.run import FlowsRun
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Drawn, Order, Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import Worker, outcome_of
from parity.runner.target import find_target
from parity.sides import Side

pytestmark = pytest.mark.slow

CASES = ROOT / "tests/cases/gate"
POLARS = (Side.POLARS,)
HANG_SECONDS = 5
ENGINE = "flowfile_core/flowfile/flow_data_engine/flow_data_engine.py"
# The engine's pivot counts nulls, as the export does; and its record ids start one too late.
ENGINE_CHANGES = [
    (ENGINE, "    def do_pivot(", "    def do_pivot(self, pivot_input, *rest):\n        filled = FlowDataEngine(self.data_frame.with_columns(pl.col(pivot_input.value_col).fill_null(0)))\n        return filled._do_pivot(pivot_input, *rest)\n\n    def _do_pivot("),  # noqa: E501
    (ENGINE, "    def add_record_id(", "    def add_record_id(self, given):\n        return self._add_record_id(given.model_copy(update={'offset': given.offset + 1}))\n\n    def _add_record_id("),  # noqa: E501
]  # fmt: skip


@pytest.mark.nightly
@each_case_in("gate")
def test_a_listed_case(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


def edits_of(*names):
    cases = (json.loads((CASES / name / "case.json").read_text()) for name in names)
    return [(edit["file"], edit["old"], edit["new"]) for case in cases for edit in case["edits"]]


def only_with(node_type, name):
    """An edit that stops every export then stops only those of flows with this node, so that one copy holds several."""
    ((file, old, new),) = edits_of(name)
    condition = f"        if any(node.node_type == {node_type!r} for node in self.flow_graph.nodes):\n"
    return file, old, f"{condition}    {new}"


@pytest.fixture(scope="module")
def mended(tmp_path_factory):
    edits = edits_of("correct-fix", "harmless-rename", "half-fix", "seed-lost")
    with Worker(find_target(str(copy_flowfile(tmp_path_factory.mktemp("mended"), *edits, *ENGINE_CHANGES)))) as started:
        yield started


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    stops = {"sort": "head-refuses-all", "sample": "head-hangs", "record_count": "head-crashes-process"}
    edits = [*edits_of("fix-that-overwrites", "script-hangs-on-null"), *(only_with(*pair) for pair in stops.items())]
    with Worker(find_target(str(copy_flowfile(tmp_path_factory.mktemp("broken"), *edits)))) as started:
        started.limits = replace(started.limits, seconds=HANG_SECONDS)
        yield started


@pytest.fixture(scope="module")
def ledger(worker):
    return Ledger.load().for_worker(worker)


class Given(Search):
    def __init__(self, worker, cases):
        super().__init__(Plan(1, {"sort": 1}, POLARS, Ledger(), worker.about, extra_sides=False), SearchState())
        self.cases = cases

    def draw(self, number, checker):
        return Drawn(number, self.cases[number], Order())

    def wants_warnings(self, drawn):
        return True


def searched(checker, folder, *cases):
    record = RunRecord(new_board(checker.worker, RunSummary(seed=1)), folder, time.monotonic())
    FuzzRun(Given(checker.worker, cases), Budget(cases=len(cases)), [checker], record).run()
    return record.exit_status(), record.board


def varied(checker, folder, name, cases):
    flow = str(CASES / name / "flow.yaml")
    record = RunRecord(new_board(checker.worker, RunSummary(seed=1, flows=[flow])), folder, time.monotonic())
    FlowsRun(load_case, POLARS, Budget(cases=cases), [checker], record).run()
    return record.exit_status(), record.board


@pytest.mark.nightly
@pytest.mark.parametrize(
    ("step", "signature"),
    [
        (sort("a"), "sort/refused/no-result"),
        (head(1), "sample/killed/no-result"),
        (("record_count", {}), "record_count/killed/no-result"),
    ],
    ids=["refuses", "hangs", "crashes"],
)
def test_a_head_that_gives_no_result_is_a_regression_at_its_node(worker, broken, ledger, tmp_path, step, signature):
    case = chain(source(a=[2, 1]), formula("b", "[a] + 1"), step)
    status, board = searched(Checker(broken, ledger, worker), tmp_path, case)
    (finding,) = board.findings
    assert (status, finding.regression, finding.signature, finding.nodes) == (1, True, signature, 2)


def test_a_run_that_compared_nothing_is_no_pass(broken, tmp_path):
    status, board = searched(Checker(broken, base=broken), tmp_path, sorted_rows())
    assert (status, board.findings) == (2, [])


def test_an_accepted_regression_blocks_no_longer(worker, broken, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text('[tool.parity]\ncorpus = "mine"\n')
    monkeypatch.chdir(tmp_path)
    cases = sorted_rows(), load_case(CASES / "fix-that-overwrites/flow.yaml"), chain(source(a=[1]))

    def gate():
        return searched(Checker(broken, Ledger.load().for_worker(broken), worker), tmp_path / "run", *cases)

    status, board = gate()
    assert (status, [finding.regression for finding in board.findings]) == (1, [True, True])
    upkeep.accept(broken, [(tmp_path / "run" / finding.flow).parent for finding in board.findings], [], [], print)
    status, board = gate()
    assert (status, [sighting.why for sighting in board.sightings]) == (0, ["accepted", "accepted"])


@pytest.mark.nightly
def test_an_acceptance_covers_its_own_failure_and_no_other_of_that_node(worker, tmp_path, monkeypatch):
    filters = "flowfile_core/flowfile/code_generator/expression_helpers.py"
    slips = [(filters, "{col} > {render", "{col} >= {render"), (filters, "{col} < {render", "{col} <= {render")]
    (tmp_path / "pyproject.toml").write_text('[tool.parity]\ncorpus = "mine"\n')
    monkeypatch.chdir(tmp_path)
    with Worker(find_target(str(copy_flowfile(tmp_path / "head", *slips)))) as slipped:

        def gate(operator, cells):
            case = chain(source(a=cells), where("a", operator, str(cells[0])))
            return searched(Checker(slipped, Ledger.load().for_worker(slipped), worker), tmp_path / "run", case)

        (finding,) = gate("greater_than", [1, 2])[1].findings
        upkeep.accept(slipped, [(tmp_path / "run" / finding.flow).parent], [], [], print)
        assert gate("greater_than", [7, 3, 9])[0] == 0
        assert gate("less_than", [7, 3, 9])[0] == 1


def test_the_search_near_a_pin_meets_a_fix_that_overwrites(worker, broken, ledger):
    checker = Checker(broken, ledger, worker)
    search = _SurvivorSearch(checker, ledger.entry("output-format-not-written"), "known/output-format-not-written.yaml")
    diverging = (
        edit for edit, _ in search.flows(NEARBY_FLOWS, 0) if outcome_of(checker.compare, edit.case, Side.POLARS).causes
    )
    failing = (edit for edit in diverging if checker.check(edit.case, Request(POLARS)).failures)
    assert re.search("already exists.*write_mode is 'create'", next(failing).words)


@pytest.mark.nightly
def test_a_script_that_hangs_where_the_engine_finishes_is_a_finding(broken, tmp_path):
    status, board = varied(Checker(broken), tmp_path, "script-hangs-on-null", 4)
    assert (status, [finding.signature for finding in board.findings]) == (1, ["filter/killed/no-result"])


@pytest.mark.nightly
def test_a_script_that_is_right_only_by_luck_is_a_finding(mended, tmp_path):
    status, board = varied(Checker(mended), tmp_path, "seed-lost", 2)
    assert (status, board.flaky) == (1, [])


def test_a_correct_fix_is_an_improvement(worker, mended, ledger, tmp_path):
    selects = {"left_select": [{"old_name": "b"}, {"old_name": "a", "new_name": "z"}], "right_select": ["c"]}
    crossed = Node(3, "cross_join", {"cross_join_input": selects}, [Edge(Port(1)), Edge(Port(2), "right")])
    case = Case([source(a=[1], b=[2]), source(2, c=[3]), crossed])
    status, board = searched(Checker(mended, ledger, worker), tmp_path, case)
    assert (status, [sighting.why for sighting in board.sightings]) == (0, ["improved"])


def test_a_change_of_the_engine_is_judged_by_the_exports(worker, mended):
    numbered = chain(source(a=[5]), ("record_id", {"record_id_input": {"output_column_name": "id"}}))
    checker, engine = Checker(mended, base=worker), Request((Side.ENGINE,))
    assert checker.check(counted_nulls(), engine).judgement(Side.ENGINE) == "improved"
    assert checker.check(numbered, engine).judgement(Side.ENGINE) == "regression"


@pytest.mark.parametrize("text", ["random_int(0, 2)", "random_int(0, 1000) + [a]"])
def test_another_draw_than_the_bases_is_no_change_of_the_engine(worker, mended, text):
    case, checker = chain(source(a=[1]), formula("b", text), sort("a")), Checker(mended, base=worker)
    outcomes = [checker.diagnose(case, Request((Side.ENGINE,))).outcomes[Side.ENGINE] for _ in range(5)]
    assert [(outcome.verdict, outcome.causes) for outcome in outcomes] == [("undetermined", [])] * 5


@pytest.mark.nightly
def test_other_variable_names_neither_fix_a_clash_nor_are_a_regression(worker, mended, ledger):
    flow, checker = "known/polars-code-function-shadows-variable.yaml", Checker(mended, ledger)
    scored = ScoredFlow.of(checker, flow, ledger.load_flow(flow), POLARS)
    row, why = scored.row(flow, Side.POLARS)
    assert (row.verdict, row.status) == ("match", "xfailed")
    assert "is called" in why
    (survivor,) = (pin.survivor for pin in scored._pins)
    assert Checker(mended, ledger, worker).check(survivor.edit.case, Request(POLARS)).failures == []


def test_half_a_fix_is_not_called_fixed_though_every_pin_passes(worker, mended, ledger):
    entry = ledger.entry("output-format-not-written").model_copy(deep=True)
    del entry.rules[1:]
    entry.rules[0].flows = {"known/output-format-not-written.yaml": [Side.POLARS]}
    (pin,) = check_entries([Checker(mended, Ledger([entry], ledger.folders, ledger.pinned_on))], [entry])
    assert (fix_state([pin]), pin.is_gone) == ("partly fixed", True)
    assert "file_type is 'ipc'" in pin.describe()


@pytest.mark.nightly
def test_wrong_rows_that_vary_from_run_to_run_are_not_flaky(worker, tmp_path):
    status, board = varied(Checker(worker), tmp_path, "missing-month-called-flaky", 1)
    assert (status, board.flaky) == (1, [])
