"""A run by count goes straight to a change, be it in a new method, in saving, in the push or in the remote engine."""

from dataclasses import replace
from pathlib import Path

import pytest
from flows import write_csv
from helpers import chain, copy_flowfile, source

from parity.adapter.layout import NOTEBOOK_FILE, PROJECT_FILES
from parity.check.checker import Checker
from parity.flow.case import Case
from parity.fuzz.aim.against import Against, works_on
from parity.fuzz.aim.changes import Changes
from parity.fuzz.aim.hints import COLUMN_TYPES, Hints
from parity.fuzz.plan import Order, Plan
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import GENERATED, Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS, ROUND_TRIPS, Side, sides_for
from parity.strategies.recipes import weights_for

NEW_METHOD = (  # which forgets its keyword
    "flowfile_frame/expr.py",
    "    def to_uppercase(self):",
    "    def pad_start(self, length: int, fill_char: str = ' '):\n"
    "        made = self.expr.pad_start(length, fill_char)\n"
    "        return self._create_next_expr(length, method_name='pad_start', result_expr=made, is_complex=True)\n\n"
    "    def to_uppercase(self):",
)
OTHER_METHOD = ("flowfile_frame/expr.py", "def to_uppercase(self):", "def to_uppercase(self, unused=None):")
SAVED_WITHOUT_A_CAST = (
    "flowfile_core/schemas/transform_schema.py",
    'result["data_type_change"] = self.data_type_change',
    'result.pop("data_type")',
)
PUSH_TURNS_A_SORT = (
    "flowfile_core/notebook/reconcile.py",
    'session_nodes = {n["id"]: n for n in',
    """session_nodes = {n["id"]: eval(repr(n).replace("'desc'", "'asc'")) for n in""",
)
REMOTE_LOSES_A_DELIMITER = (
    "flowfile_worker/funcs.py",
    "                delimiter=delimiter,\n                write_mode",
    "                delimiter=',',\n                write_mode",
)
ASKS_THE_REMOTE_ENGINE = [
    "from flowfile_core.flowfile.flow_data_engine.subprocess_operations import subprocess_operations as remote",
    "df = ff.from_dict({'status': [remote._worker_session.get(remote.WORKER_URL).status_code, None]})",
]
CASTING = chain(source(a=[1]), ("select", {"select_input": [{"old_name": "a", "data_type": "String"}]}))
DESCENDING = chain(source(a=[1, 2]), ("sort", {"sort_input": [{"column": "a", "how": "desc"}]}))


@pytest.fixture(scope="module")
def head(tmp_path_factory):
    edits = (NEW_METHOD, SAVED_WITHOUT_A_CAST, PUSH_TURNS_A_SORT, REMOTE_LOSES_A_DELIMITER)
    folder = copy_flowfile(tmp_path_factory.mktemp("leads"), *edits)
    with Worker(find_target(str(folder)), GENERATED) as started:
        yield started


@pytest.fixture(scope="module")
def search(head, worker):
    plan = Plan(1, weights_for(head.about), EXPORTERS, Ledger(), head.about)
    return Against(plan, SearchState(), worker.about, Changes.between(head.target, worker.target))


def verdict(worker, case, side):
    return worker.diagnose(case, Request((side,))).outcomes[side].verdict


@pytest.mark.slow
def test_a_new_method_is_called_and_its_wrong_result_found(head, worker, search):
    job = Checker(head, base=worker)
    programs = (drawn for number in range(80) if (drawn := search.draw(number, job)).case.program)
    failures = (job.check(Case([], program=drawn.case.program), Request((Side.API,))).failures for drawn in programs)
    failure = next(filter(None, failures))[0]
    assert "fill_char=" in failure.cause.case.program[-1]


@pytest.mark.slow
@pytest.mark.parametrize(("case", "side"), [(CASTING, Side.SAVED), (DESCENDING, Side.TOUCHED)])
def test_a_fault_in_carrying_a_flow_shows_on_its_side_to_which_the_change_leads(head, worker, search, case, side):
    assert (verdict(worker, case, side), verdict(head, case, side)) == ("match", "mismatch")
    leads = [search.hints.lead(function, head.api) for function in search.changes.functions]
    assert sum(side in lead.sides for lead in leads) == 1


@pytest.mark.slow
def test_a_change_of_the_remote_engine_is_run_there_and_no_local_flow_gets_to_it(head, worker, search):
    first = search.draw(0, Checker(head, base=worker))
    assert first.order.is_remote
    assert first.case.nodes[-1].type == "output"

    local = chain(source(a=[1], b=[2]), write_csv(Path("out/rows.csv"), delimiter=";"))
    remote = replace(local, settings={"execution_location": "remote"})
    request = Request((Side.POLARS,), trace=search.changes.watched)
    for case, expected, is_executed in ((local, "match", False), (remote, "mismatch", True)):
        result = head.compare(case, request)
        assert result.outcomes[Side.POLARS].verdict == expected
        assert bool(search.changes.executed_by(result.arcs)) is is_executed
    assert head.peek_program(ASKS_THE_REMOTE_ENGINE, on_polars=False) is None


def test_an_unedited_notebook_changes_nothing_and_is_no_part_of_a_users_check(worker):
    assert verdict(worker, DESCENDING, Side.PUSHED) == "match"
    assert set(sides_for(DESCENDING)).isdisjoint(ROUND_TRIPS)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["UInt16", "Decimal(precision=10, scale=2)"])
def test_a_changed_node_type_meets_rare_column_types(head, worker, search, dtype):
    assert dtype in COLUMN_TYPES
    drawn = search.on_column_type(dtype, Order(search.plan.fan("filter", 0)), 0, Checker(head, base=worker))
    filters = [node for node in drawn.case.nodes if node.type == "filter"]
    assert sum(works_on(dtype, node, drawn.inputs[node.id]) for node in filters) > 3


def test_a_lead_holds_the_methods_that_its_own_function_names(worker, tmp_path):
    names_a_method = ("flowfile_frame/expr.py", "def to_lowercase(self):", "def to_lowercase(self, like='cum_sum'):")
    grows_a_table = ("flowfile_frame/expr.py", '"week": "week",', '"week": "week", "iso_year": "week",')
    folder = copy_flowfile(tmp_path, names_a_method, grows_a_table, OTHER_METHOD)
    changes = Changes.between(find_target(str(folder)), worker.target)
    hints = Hints(changes, worker.about, ())
    leads = {function.name: hints.lead(function, worker.api).calls for function in changes.functions}
    through_the_table = leads.pop("DateTimeMethods._create_next_expr")
    assert through_the_table.count("dt.iso_year") == len(through_the_table) / 2
    assert {name: set(calls) for name, calls in leads.items()} == {
        "StringMethods.to_lowercase": {"str.to_lowercase", "name.to_lowercase", "Expr.cum_sum"},
        "StringMethods.to_uppercase": {"str.to_uppercase", "name.to_uppercase"},
    }


def search_for_edits(worker, folder, *edits):
    changes = Changes.between(find_target(str(copy_flowfile(folder, *edits))), worker.target)
    plan = Plan(1, weights_for(worker.about, ["sort"]), EXPORTERS, Ledger(), worker.about)
    return Against(plan, SearchState(), worker.about, changes)


def test_a_changed_wrapper_leads_to_the_methods_that_it_hands_on_to_polars(worker, tmp_path):
    edit = ("flowfile_frame/lazy_methods.py", "process_callable_args(args, kwargs)", "process_callable_args(args, {})")
    search = search_for_edits(worker, tmp_path, edit)
    (calls,) = {search.hints.lead(function, worker.api).calls for function in search.changes.functions}
    assert "FlowFrame.shift" in calls
    assert set(calls).isdisjoint({"FlowFrame.join", "Expr.shift"})


@pytest.mark.parametrize(
    ("edit", "side"),
    [
        ((PROJECT_FILES[0], "{parameter_default_repr(parameter)}", "{parameter.default_value!r}"), Side.PROJECT),
        ((NOTEBOOK_FILE, "def render(", "def render(*, "), Side.NOTEBOOK),
    ],
)
def test_a_change_of_a_sampled_exporter_is_checked_on_every_case_that_follows_it(worker, tmp_path, edit, side):
    search, job = search_for_edits(worker, tmp_path, edit), Checker(worker, base=worker)
    led = [search.draw(number, job) for number in range(0, 24, 4)]
    assert [search.request(drawn, job).sides.count(side) for drawn in led] == [1] * len(led)
