"""A run against a base finds what a change broke, and says what it never ran."""

import itertools
import random
import time
from contextlib import contextmanager

import pytest
from flows import sorted_rows, unique
from helpers import GENERATOR, chain, copy_flowfile, save, source

from parity.check.checker import Checker
from parity.findings.scoreboard import RunSummary
from parity.flow.case import Case, Node
from parity.flow.loading import load_case
from parity.fuzz.aim.against import Against
from parity.fuzz.aim.aimer import Aimer
from parity.fuzz.aim.changes import Changes
from parity.fuzz.aim.hints import Hints
from parity.fuzz.aim.mutations import Mutator
from parity.fuzz.aim.pins import Pins
from parity.fuzz.aim.screen import screen
from parity.fuzz.assembly import new_board
from parity.fuzz.loop import Budget
from parity.fuzz.plan import Drawn, Order, Plan
from parity.fuzz.record import RunRecord
from parity.fuzz.run import FuzzRun
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import GENERATED, Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS, Side
from parity.strategies.draw import strategy_of
from parity.strategies.parameters import declare_parameter
from parity.strategies.recipes import weights_for
from parity.strategies.seeded import example

pytestmark = pytest.mark.slow

HANDLERS = f"{GENERATOR}/transform_handlers.py"
MANY_CASES = 1_500  # each of these runs ends at its first finding, long before
# Needs one of the node's settings at a value that no generator knows, another at a rare one, and suitable rows.
CONJUNCTION = (
    HANDLERS,
    "            delta = record_input.offset - 1\n",
    "            delta = record_input.offset - 1\n"
    "            if len(record_input.group_by_columns) > 1 and record_input.offset == 77:\n"
    "                record_input = record_input.model_copy(update={'group_by_columns': record_input.group_by_columns[:1]})\n",  # noqa: E501
)
NEVER_RUN = (HANDLERS, 'raise ValueError(f"Unsupported window function: {func!r}")', "raise KeyError(func)")
PRODUCTS_WITHOUT_BRACKETS = (
    "flowfile_frame/expr.py",
    'new_ff = f"({self._ff_repr} {ff_op} {other_ff})"',
    'new_ff = f"{self._ff_repr} * {other_ff}" if ff_op == "*" else f"({self._ff_repr} {ff_op} {other_ff})"',
)
BYTES_FOR_CHARACTERS = (
    "flowfile_core/flowfile/filter_expressions.py",
    "right({field}, {len(value)})",
    "right({field}, {len(value.encode())})",
)
NO_OUTPUT_COLUMN = (  # in a method that Polars lacks
    "flowfile_frame/flow_frame.py",
    "        output_column = output_column or column_name\n",
    "        output_column = output_column.strip()\n",
)
NO_SORT_HANDLER = (HANDLERS, "def _handle_sort(", "def _handle_sort_one_day(")
NEW_SETTING = (  # which the engine obeys, and the exporters forget
    ("flowfile_core/schemas/transform_schema.py", '    how: str | None = "asc"\n', '    how: str | None = "asc"\n    blanks_last: bool = False\n'),  # noqa: E501
    (
        "flowfile_core/flowfile/flow_data_engine/flow_data_engine.py",
        "for sort_by in sorts], descending=descending)",
        "for sort_by in sorts], descending=descending, nulls_last=[s.blanks_last for s in sorts])",
    ),
)  # fmt: skip


@contextmanager
def started(folder, *edits):
    with Worker(find_target(str(copy_flowfile(folder, *edits))), GENERATED) as worker:
        yield worker


@pytest.fixture(scope="module")
def other_exporter(tmp_path_factory):
    with started(tmp_path_factory.mktemp("exporter"), CONJUNCTION, NEVER_RUN) as worker:
        yield worker


def steady_aimer(*arguments):
    """On the real clock, its cases would depend on how busy the machine is."""
    return Aimer(*arguments, clock=itertools.count(step=0.05).__next__)


def search_for(head, base, kind=steady_aimer, nodes=(), state=None):
    plan = Plan(1, weights_for(head.about, nodes), EXPORTERS, Ledger.load().for_worker(base), head.about)
    return kind(plan, state or SearchState(), base.about, Changes.between(head.target, base.target))


def differing(head, base, case, sides):
    return screen(head, base, case, sides, Changes.between(head.target, base.target), random.Random(0)).differing


def first_finding(search, head, base, folder):
    record = RunRecord(new_board(head, RunSummary(seed=1)), folder / "run", time.monotonic(), max_findings=1)
    job = Checker(head, Ledger.load().for_worker(head), base)
    FuzzRun(search, Budget(cases=MANY_CASES), [job], record).run()
    assert record.board.broken == []
    (finding,) = record.board.findings
    return record.board, finding, load_case(record.out / finding.flow)


@pytest.mark.nightly
def test_a_conjunction_of_settings_and_rows_is_caught_and_handed_on(other_exporter, worker, tmp_path):
    search = search_for(other_exporter, worker)
    board, finding, case = first_finding(search, other_exporter, worker, tmp_path)
    assert (case.nodes[-1].settings["record_id_input"]["offset"], finding.regression) == (77, True)
    assert board.stats.screened > 0
    ((file, lines),) = board.changed.unexecuted.items()
    source_lines = (tmp_path / other_exporter.target.packages[0] / file).read_text().splitlines()
    assert [source_lines[line - 1].strip() for line in lines] == [NEVER_RUN[2]]

    search.handed_on().write(tmp_path / "state.json")
    kept = SearchState.read(tmp_path / "state.json").kept_cases()
    assert differing(other_exporter, worker, kept[0], (Side.POLARS,)) == (Side.POLARS,)


def test_a_case_is_left_unrun_only_where_the_base_exports_the_same_code(other_exporter, worker):
    settings = {"group_by": True, "group_by_columns": ["a", "b"], "offset": 77}
    numbered = chain(source(a=[1], b=[2]), ("record_id", {"record_id_input": settings}))
    assert differing(other_exporter, worker, sorted_rows(), EXPORTERS) == ()
    assert Side.POLARS in differing(other_exporter, worker, numbered, EXPORTERS)


@pytest.mark.nightly
def test_a_change_of_the_python_api_is_judged_only_where_a_result_differs(worker, tmp_path):
    def computing(formula):
        return chain(source(a=[12], b=[2]), ("formula", {"function": {"field": {"name": "c"}, "function": formula}}))

    def program(expression):
        return Case(
            [], program=["df1 = ff.from_dict({'a': [12], 'b': [2]})", f"df2 = df1.with_columns(c={expression})"]
        )

    scripts = (Side.POLARS, Side.FLOWFRAME)
    with started(tmp_path, PRODUCTS_WITHOUT_BRACKETS) as head:
        assert differing(head, worker, computing("[a] + ([b] * 3)"), scripts) == ()
        assert differing(head, worker, computing("[a] / ([b] * 3)"), scripts) == (Side.FLOWFRAME,)
        assert differing(head, worker, program("ff.col('a') + (ff.col('b') * 3)"), (Side.API,)) == ()
        assert differing(head, worker, program("ff.col('a') / (ff.col('b') * 3)"), (Side.API,)) == (Side.API,)


@pytest.mark.nightly
def test_a_call_that_polars_lacks_is_caught_where_it_no_longer_runs(worker, tmp_path):
    with started(tmp_path, NO_OUTPUT_COLUMN) as head:
        plan = search_for(head, worker).plan
        order = Order(program=True, calls=("FlowFrame.text_to_rows",) * 4, builds=False)
        case = plan.fill(0, order, head, plan.recipe(head, worker)).case
        failure, *_ = Checker(head, base=worker).check(case, Request((Side.API,))).failures
        assert (failure.cause.verdict, failure.regression) == ("engine-error", True)
        assert ".text_to_rows(" in failure.cause.case.program[-1]
        assert Checker(head, base=head).check(case, Request((Side.API,))).failures == []


def test_a_change_of_the_engine_is_judged_only_where_its_result_differs(worker, tmp_path):
    def ending_with(text):
        basic = {"field": "a", "operator": "ends_with", "value": text}
        return chain(source(a=["café", "cafe"]), ("filter", {"filter_input": {"mode": "basic", "basic_filter": basic}}))

    with started(tmp_path, BYTES_FOR_CHARACTERS) as head:
        assert search_for(head, worker).hints.features == ["foreign-text"]
        assert differing(head, worker, ending_with("e"), (Side.POLARS, Side.ENGINE)) == ()
        assert Side.ENGINE in differing(head, worker, ending_with("é"), (Side.POLARS, Side.ENGINE))
        # Where the engines cannot be compared, the export is held against the new one.
        assert differing(head, worker, ending_with("é"), (Side.POLARS,)) == (Side.POLARS,)


def test_an_old_bug_is_no_regression_though_its_cells_hold_the_workers_own_folder(other_exporter, worker):
    table = source(a=[1]).settings["raw_data_format"]
    received = {"path": "files/a.ndjson", "file_type": "ndjson", "include_file_paths": "z"}
    case = Case(
        [Node(1, "read", {"received_file": received})], files={"files/a.ndjson": {"format": "ndjson", "table": table}}
    )
    examination = Checker(other_exporter, base=worker).check(case, Request((Side.POLARS,)))
    assert examination.result.outcomes[Side.POLARS].verdict == "mismatch"
    assert examination.failures == []


def test_a_run_by_count_depends_on_the_state_and_not_on_other_cases(other_exporter, worker):
    state = SearchState(kept=[chain(source(kept_column=[1, 1, 2]), unique(keep="last")).to_flow()])
    job, numbers = Checker(other_exporter, base=worker), range(30)
    search = search_for(other_exporter, worker, Against, ["unique"], state)
    forward = [repr(search.draw(number, job).case) for number in numbers]
    assert [repr(search.draw(number, job).case) for number in reversed(numbers)] == forward[::-1]
    assert any("kept_column" in case for case in forward)


@pytest.mark.nightly
def test_a_wrong_handler_for_a_node_that_the_base_refuses_is_caught(edited_worker, tmp_path):
    with started(tmp_path / "base", NO_SORT_HANDLER) as base:
        assert base.diagnose(sorted_rows(), Request((Side.POLARS,))).outcomes[Side.POLARS].verdict == "refused"
        _, finding, _ = first_finding(search_for(edited_worker, base, nodes=["sort"]), edited_worker, base, tmp_path)
    assert finding.signature == "sort/mismatch/order"


@pytest.mark.nightly
def test_a_wrong_new_setting_that_no_generator_knows_is_caught(worker, tmp_path):
    with started(tmp_path / "head", *NEW_SETTING) as head:
        search = search_for(head, worker)
        _, finding, case = first_finding(search, head, worker, tmp_path)
    assert (finding.kind, finding.silent) == ("divergence", True)
    assert "'blanks_last': True" in repr(case)
    assert search.engines_are_comparable(Drawn(0, sorted_rows(), Order()))
    assert not search.engines_are_comparable(Drawn(0, case, Order()))


def test_mutants_vary_rows_settings_and_neighbours_and_leave_their_parent_alone(worker):
    plan = Plan(1, weights_for(worker.about, ["sort", "unique"]), EXPORTERS, Ledger(), worker.about)
    parent = chain(source(a=[1, 1, 2], b=["x", "y", "z"]), unique(keep="last"))
    before = parent.copy()
    mutants = [Mutator(plan, plan.recipe(worker), number).mutant(parent, parent.node(2)) for number in range(120)]
    assert parent == before
    mutants = [mutant for mutant in mutants if 2 in [node.id for node in mutant.nodes]]
    assert any(mutant.node(1) != parent.node(1) and mutant.node(2) == parent.node(2) for mutant in mutants)
    assert any(mutant.node(1) == parent.node(1) and mutant.node(2) != parent.node(2) for mutant in mutants)
    assert any(mutant.node(2).inputs != parent.node(2).inputs for mutant in mutants)
    assert any(mutant.finals()[0].id != 2 for mutant in mutants)


def test_the_corpus_gives_each_flow_with_a_node_type_once(tmp_path):
    save(chain(source(a=[1]), ("record_count", {})), tmp_path / "counted.yaml")
    save(chain(source(a=[1])), tmp_path / "plain.yaml")
    pins = Pins([tmp_path], random.Random(0))
    assert [node.type for node in pins.take("record_count").nodes] == ["manual_input", "record_count"]
    assert pins.take("record_count") is None


def test_a_method_that_shares_its_name_with_a_formula_function_does_not_lead_to_formulas(worker, tmp_path):
    edit = ("flowfile_frame/flow_frame.py", "and not rechunk and not has_duplicate_sources", "and not rechunk")
    changes = Changes.between(find_target(str(copy_flowfile(tmp_path, edit))), worker.target)
    assert "concat" in worker.about.functions
    assert "formula" not in Hints(changes, worker.about, weights_for(worker.about)).node_types


def test_a_mutant_gets_no_second_parameter_of_one_name():
    def declared(g):
        g.case.settings["parameters"] = [{"name": "p2", "type": "boolean", "default_value": "true"}]
        return declare_parameter(g, "string", "a", ["b"])

    assert "p2" not in {example(strategy_of(declared, ()), seed) for seed in range(10)}
