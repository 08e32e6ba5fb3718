"""Each output is judged on its own, and each divergence that reaches one is listed."""

from pathlib import Path

import polars as pl
import pytest
from flows import code, counted_nulls, formula, pivot, sort, where, write_csv
from helpers import ROOT, chain, source

from parity.errors import HarnessError
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import load_case
from parity.oracle.evidence import digest
from parity.oracle.promise import EXACT
from parity.outcome import Request
from parity.sides import Side

MESSAGES = ROOT / "tests/cases/messages"
LEADING_ZERO = where("v", "equals", "007")  # the script is no valid Python
NUMBER_ON_TEXT = where("k", "equals", "1")  # the script fails when it is collected
KAFKA = Node(9, "kafka_source", {"kafka_settings": {"topic_name": "orders"}})


def outcome_of(worker, case, side=Side.POLARS, **options):
    return worker.diagnose(case, Request((side,), **options)).outcomes[side]


def beside(case, *steps):
    """With a further branch from the first node for each step."""
    for step in steps:
        case.nodes.append(Node(case.nodes[-1].id + 1, *step, [Edge(Port(1))]))
    return case


def places(outcome):
    return sorted((cause.node, cause.verdict) for cause in outcome.causes)


def test_an_error_of_the_engine_is_blamed_on_the_earlier_difference_that_spares_the_export(worker):
    only_y = {"enabled": True, "validation_mode_behavior": "add_missing", "fields": [{"name": "y"}]}  # is not exported
    case = chain(source(v=[1]), sort("v"), sort("v"))
    case.node(2).settings["output_field_config"] = only_y
    outcome = outcome_of(worker, case)
    assert (outcome.verdict, places(outcome)) == ("engine-error", [(2, "mismatch")])
    assert outcome.reason.startswith("the engine fails at node 3 (sort)")


def test_an_error_of_the_engine_is_not_blamed_on_a_difference_that_has_no_part_in_it(worker):
    without_a_column = ("filter", {"filter_input": {}})
    assert places(outcome_of(worker, counted_nulls(without_a_column))) == [(3, "engine-error")]


def test_only_the_deprecations_of_branches_that_run_are_warninged_on(worker):
    def numbered(name):
        return "record_id", {"record_id_input": {"output_column_name": name}}

    beside_a_failure = beside(chain(source(v=[1]), numbered("n")), sort("gone"))
    above_a_failure = beside(chain(source(v=[1]), numbered("n"), sort("gone")), sort("v"))
    assert places(outcome_of(worker, beside_a_failure)) == [(2, "deprecated")]
    assert places(outcome_of(worker, above_a_failure)) == []


def test_every_divergence_that_reaches_an_output_is_listed(worker):
    outcome = outcome_of(worker, beside(counted_nulls(sort("k")), LEADING_ZERO, NUMBER_ON_TEXT, sort("v")))
    assert places(outcome) == [(2, "mismatch"), (4, "code-error"), (5, "code-error")]


def test_two_divergences_in_one_chain_are_both_listed(edited_worker):
    case = chain(source(k=["a", "b", "c"], v=[1, 2, 3]), sort("k"), code("input_df.with_row_index()"), sort("v"))
    assert places(outcome_of(edited_worker, case)) == [(2, "mismatch"), (4, "mismatch")]


def test_a_difference_that_reaches_no_output_is_not_blamed_for_one_that_does(worker):
    assert places(outcome_of(worker, load_case(MESSAGES / "red-herring.yaml"))) == [(3, "mismatch")]


def test_a_code_error_shows_its_exception_beside_the_difference_that_leads_to_it(worker):
    outcome = outcome_of(worker, load_case(MESSAGES / "code-error-without-error.yaml"))
    assert (outcome.verdict, places(outcome)) == ("code-error", [(1, "mismatch")])
    assert outcome.reason.startswith("the Polars script fails at node 2 (formula): InvalidOperationError")


@pytest.mark.parametrize("side", [Side.POLARS, Side.FLOWFRAME])
def test_a_branch_that_fails_on_both_sides_hides_no_other(edited_worker, side):
    outcome = outcome_of(edited_worker, beside(chain(source(v=[1, 2]), sort("gone")), sort("v")), side)
    assert places(outcome) == [(3, "mismatch")]
    assert [(note.node, note.verdict) for note in outcome.unchecked] == [(2, "both-error")]


def test_a_branch_that_fails_on_both_sides_is_never_a_pass(worker):
    outcome = outcome_of(worker, beside(chain(source(v=[1, 2]), sort("gone")), sort("v")))
    assert (outcome.verdict, outcome.compared, outcome.leaves_a_gap) == ("both-error", True, True)


def test_errors_in_different_branches_do_not_cancel(worker):
    null_key = chain(source(k=["a", "a"], c=["x", None], v=[1, 2]), pivot("sum"))
    assert places(outcome_of(worker, beside(null_key, LEADING_ZERO))) == [(2, "engine-error"), (3, "code-error")]


def test_errors_at_different_nodes_of_one_chain_do_not_cancel(worker):
    rows = {"k": ["a", "a"], "c": ["x", None], "v": [7, 7]}
    assert (2, "code-error") in places(outcome_of(worker, chain(source(**rows), LEADING_ZERO, sort("gone"))))
    assert places(outcome_of(worker, chain(source(**rows), pivot("sum"), sort("gone")))) == [(2, "engine-error")]


def test_a_branch_that_needs_a_service_hides_no_other(worker):
    case = counted_nulls()
    case.nodes += [KAFKA, Node(10, *sort("k"), [Edge(Port(9))])]
    outcome = outcome_of(worker, case)
    assert places(outcome) == [(2, "mismatch")]
    assert [(note.node, note.verdict) for note in outcome.unchecked] == [(9, "needs-service")]


def test_what_flows_into_a_node_that_needs_a_service_is_compared(worker):
    case = counted_nulls(("python_script", {"python_script_input": {"code": "", "kernel_id": "k"}}))
    assert places(outcome_of(worker, case)) == [(2, "mismatch")]


def against_engine_on(worker, case, other):
    return outcome_of(worker, case, Side.ENGINE, reference=worker.snapshot(other))


def test_column_order_is_a_warning_in_a_frame_and_data_in_a_file(worker):
    steps = [code("input_df.select('a', 'b')"), formula("c", "1")]
    swapped = [code("input_df.select('b', 'a')"), formula("c", "1")]
    rows = source(a=[1], b=[2])
    in_frame = against_engine_on(worker, chain(rows, *steps), chain(rows, *swapped))
    assert (in_frame.verdict, in_frame.cause.symptom, in_frame.cause.node) == ("match", "match/column-order", 2)

    output = write_csv(Path("out/4/a.csv"))
    in_file = against_engine_on(worker, chain(rows, *steps, output), chain(rows, *swapped, output))
    assert (in_file.verdict, in_file.cause.kind) == ("mismatch", "column-order")


def test_python_objects_are_compared_by_what_they_print_as(worker):
    def holding(value):
        return chain(source(a=[1]), code(f"input_df.select(pl.col('a').map_elements(lambda v: {value}, pl.Object))"))

    assert outcome_of(worker, holding("{v}")).verdict == "match"
    assert against_engine_on(worker, holding("{v}"), holding("{v + 1}")).verdict == "mismatch"


def test_a_file_that_the_engine_writes_broken_is_not_compared(worker):
    """Polars writes a frame of several chunks as an Avro file that cannot be read, with other bytes each time."""
    table_settings = {"file_type": "avro", "compression": "snappy"}
    settings = {"name": "a.avro", "directory": "out/3", "file_type": "avro", "table_settings": table_settings}
    in_chunks = code("pl.concat([input_df] * 3, rechunk=False)")
    case = chain(source(a=[1, 2]), in_chunks, ("output", {"output_settings": settings}))
    outcome = outcome_of(worker, case, Side.ENGINE)
    assert outcome.verdict == "undetermined"
    assert [unchecked.compared for unchecked in outcome.unchecked] == [[]]


def test_the_same_failure_has_the_same_digest_and_another_does_not(worker):
    def counting(values):
        case = chain(source(k=["a"] * 3, c=["x"] * 3, v=values), pivot("count"))
        return outcome_of(worker, case).cause.digest

    assert counting([1, None, 2]) == counting([1, None, 2]) != counting([1, None, None])


def test_a_digest_is_the_same_whichever_worker_has_read_a_path():
    def of(folder):
        return digest([pl.DataFrame({"path": [f"/{folder}/scratch/work/files/a.csv"]})], EXACT)

    assert of("parity-worker-f6gq6xo1") == of("parity-worker-ly6_7nio") != of("other")
    assert of("parity-invoices") != of("parity-receipts")


def test_an_array_of_width_zero_is_compared(worker):
    code = "input_df.with_columns(b=pl.lit([], pl.List(pl.Int64)).list.to_array(0))"
    case = chain(source(a=[1, 2]), ("polars_code", {"polars_code_input": {"polars_code": code}}))
    assert outcome_of(worker, case).verdict == "match"


def test_a_failure_in_an_order_rule_is_a_failure_of_the_harness(worker):
    breaks_a_rule = "import parity.oracle.rules as rules; rules.RULES['sort'] = lambda step: {}['gone']"
    worker.diagnose(Case([], program=[breaks_a_rule, "df = ff.from_dict({'a': [1]})"]), Request((Side.API,)))
    try:
        with pytest.raises(HarnessError, match="KeyError: 'gone'"):
            worker.diagnose(chain(source(a=[2, 1]), sort("a")))
    finally:
        worker.renew()


def test_a_node_that_the_exporter_refuses_on_its_own_is_not_said_to_run(worker):
    unknown_operator = ("filter", {"filter_input": {"basic_filter": {"field": "a", "operator": "not in"}}})
    case = chain(source(a=["x"]), unknown_operator)  # on which the whole export fails, before it gets to the match
    lists = {"left_select": {"select": []}, "right_select": {"select": []}}
    match = {"join_input": {"join_mapping": [], "how": "cross", **lists}}
    case.nodes += [
        Node(3, "select", {}, [Edge(Port(1))]),
        Node(4, "fuzzy_match", match, [Edge(Port(1)), Edge(Port(3), "right")]),
    ]
    assert worker.diagnose(case, Request((Side.NOTEBOOK,))).outcomes[Side.NOTEBOOK].verdict == "both-error"
