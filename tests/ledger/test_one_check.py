"""One check gives every divergence a small case, hides none behind another, and asks Flowfile little."""

from collections import Counter

import polars as pl
import pytest
from case_folders import assert_gives_its_result, each_case_in
from flows import code, formula, sort, sorted_rows, where
from helpers import GENERATOR, REVERSED_SORT, chain, copy_flowfile, source
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from ledgers import POLARS
from polars.testing.parametric import series

from parity.check.checker import Checker
from parity.findings import finding as findings
from parity.findings.shrink import shrink
from parity.flow.case import Node
from parity.flow.tables import to_frozen
from parity.ledger.entries import Ledger
from parity.outcome import Likeness, Request
from parity.runner.client import Worker, outcome_of
from parity.runner.target import find_target

COUNTED = (
    ("flowfile_core/flowfile/manage/io_flowfile.py", "    new_flow.mark_as_saved()\n", "    new_flow.mark_as_saved()\n    __import__('os').write(2, b'<open>')\n"),  # noqa: E501
    ("flowfile_core/flowfile/flow_graph/execution.py", "    def run_graph(", "    def run_graph(self):\n        __import__('os').write(2, b'<run>')\n        return self._run_graph_uncounted()\n\n    def _run_graph_uncounted("),  # noqa: E501
)  # fmt: skip
SORT_REVERSED_IN_PLACE = (
    f"{GENERATOR}/transform_handlers.py",
    "descending.append(sort_input.descending)",
    "sort_input.how = 'desc'; descending.append(True)",
)
KNOWN_BUG = where("k", "not_equals", "07")
EVERY_TYPE = [
    *(pl.Int8, pl.Int128, pl.UInt64, pl.Float32, pl.Float64, pl.Boolean, pl.String, pl.Binary, pl.Null),
    *(pl.Date, pl.Time, pl.Datetime("ns"), pl.Datetime("us", "Europe/Amsterdam"), pl.Duration("ms")),
    *(pl.Decimal(20, 3), pl.Categorical(), pl.Enum(["b", "a"])),
    *(pl.List(pl.Date), pl.List(pl.Binary), pl.Array(pl.Int64, 2), pl.Struct({"at": pl.Datetime("ns")})),
]


@pytest.mark.slow
@each_case_in("one-check")
def test_a_listed_case(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """Its Polars script reverses each sort, and it prints a mark for each flow that it opens or runs."""
    with Worker(
        find_target(str(copy_flowfile(tmp_path_factory.mktemp("counting"), REVERSED_SORT, *COUNTED)))
    ) as worker:
        yield Checker(worker, Ledger.load().for_worker(worker).of_entries())


def reading(frame):
    frozen = to_frozen(frame)
    return Node(1, "read", {"received_file": {"path": "files/1/in.parquet", "file_type": "parquet"}}), frozen.spec


@pytest.mark.parametrize("dtype", EVERY_TYPE, ids=str)
@settings(max_examples=3, phases=[Phase.generate])
@given(st.data())
def test_a_fault_below_a_known_bug_is_never_called_known(counting, dtype, data):
    bystander = data.draw(series(name="other", dtype=dtype, min_size=3, max_size=3))
    reader, spec = reading(pl.DataFrame({"v": [2, 3, 1], "k": ["07", "7", "a"], "other": bystander}))
    case = chain(reader, KNOWN_BUG, sort("v"))
    case.files["files/1/in.parquet"] = spec
    examination = counting.check(case, POLARS)
    assert examination.known == {"polars": ["filter-number-on-text"]}
    assert [failure.cause.signature for failure in examination.failures] == ["sort/mismatch/order"]


def test_each_divergence_has_a_small_case_that_shows_it(counting):
    case = chain(source(v=[2, 3, 1], k=["07", "7", "a"]), formula("w", "[v] + 1"), KNOWN_BUG, sort("v"))
    causes = counting.diagnose(case, POLARS).outcomes["polars"].causes
    assert [[node.type for node in cause.case.nodes] for cause in causes] == [["read", "filter"], ["read", "sort"]]
    for cause in causes:
        assert outcome_of(counting.compare, cause.case, cause.side).find(cause, Likeness.VALUES)


def test_a_parameter_that_breaks_the_whole_script_hides_nothing(counting):
    case = chain(source(a=[2, 1]), formula("b", "[a] + ${class}"), sort("a"))
    case.settings["parameters"] = [{"name": "class", "type": "integer", "default_value": "1"}]
    for outcome in counting.diagnose(case, Request(("polars", "notebook"))).outcomes.values():
        assert [cause.node for cause in outcome.causes] == [1, 3]


@pytest.mark.slow
def test_an_exporter_that_changes_the_graph_does_not_mislead_the_engine(tmp_path):
    with Worker(find_target(str(copy_flowfile(tmp_path, SORT_REVERSED_IN_PLACE)))) as worker:
        for judge in (worker.compare, worker.diagnose):
            assert judge(sorted_rows(), POLARS).outcomes["polars"].verdict == "mismatch"


def cost_of(checker, monkeypatch, work):
    """How often Flowfile opened a flow and ran its engine, and how often the worker was asked."""
    worker, asked = checker.worker, []
    log, ask = worker._process._log, worker._ask
    before = log.seek(0, 2)
    monkeypatch.setattr(worker, "_ask", lambda *request: asked.append(request[0]) or ask(*request))
    work()
    log.seek(before)
    printed = log.read()
    return Counter(opens=printed.count(b"<open>"), runs=printed.count(b"<run>"), trips=len(asked))


def five_nodes(*steps):
    first = [formula("w", "[v] + 1"), where("w", ">", "0")]
    return chain(source(v=[2, 3, 1], k=["07", "7", "a"]), *first, *steps, formula("y", "[v] * 2"))


BOTH_SCRIPTS = Request(("polars", "flowframe"))


def test_the_cost_of_a_flow_that_agrees(counting, monkeypatch):
    case = five_nodes(where("v", "less_than", "7"))
    assert cost_of(counting, monkeypatch, lambda: counting.check(case, Request())) == Counter(opens=1, runs=1, trips=1)


def test_the_cost_of_a_known_bug(counting, monkeypatch):
    def examine():
        assert counting.check(five_nodes(KNOWN_BUG), BOTH_SCRIPTS).failures == []

    assert cost_of(counting, monkeypatch, examine) <= Counter(opens=9, runs=4, trips=3)


def test_the_cost_of_a_new_bug_up_to_its_finding(counting, monkeypatch, tmp_path):
    def report():
        failure = counting.check(five_nodes(sort("v")), BOTH_SCRIPTS).new["polars"]
        evidence = findings.confirm(counting, shrink(counting, failure), BOTH_SCRIPTS.sides)
        findings.save(counting, evidence, tmp_path / "finding")
        assert (evidence.confirmed, evidence.finding.nodes, evidence.finding.rows) == (True, 2, 2)

    assert cost_of(counting, monkeypatch, report) <= Counter(opens=58, runs=48, trips=42)


@pytest.mark.parametrize(
    "step",
    [
        lambda n: where("v", "less_than", f"0{n + 7}"),
        lambda n: code(f"input_df.with_columns(r{n}=pl.col('v').shuffle())"),
    ],
    ids=["known bugs", "chance"],
)
def test_four_times_as_many_cost_about_four_times_as_much(counting, monkeypatch, step):
    few, many = (chain(source(v=list(range(6))), *map(step, range(count))) for count in (3, 12))
    costs = [cost_of(counting, monkeypatch, lambda case=case: counting.check(case, POLARS)) for case in (few, many)]
    assert costs[1].total() <= 4.5 * costs[0].total()
