"""Known or new: what the ledger explains, and what it must not hide."""

import gzip
from pathlib import Path

import pytest
from flows import counted_nulls, formula, pivot, read_csv, sort, sorted_rows, where
from helpers import GENERATOR, chain, copy_flowfile, save, source
from ledgers import LEADING_ZERO, POLARS, entry, leading_zero, ledger_of, rule, zero_entry

from parity.check import references
from parity.check.checker import Checker
from parity.check.status import Status
from parity.findings.nearby import regression_near
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.loading import load_case
from parity.ledger.entries import Ledger, release_of
from parity.outcome import Profile, Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side

CASES = Path(__file__).with_name("cases")


@pytest.fixture(scope="module")
def bundled(worker):
    return Ledger.load().for_worker(worker)


def examined(worker, case, *entries):
    return Checker(worker, ledger_of(*entries or [entry()])).check(case, POLARS)


def test_a_failure_is_known_if_the_undoing_makes_it_go_away(worker):
    examination = examined(worker, counted_nulls(sort("k")))
    assert examination.known_id("polars") == "own-pivot"
    assert examination.explained["polars"][0].change == "'v' holds no null when it reaches node 2"


def test_a_rule_that_fits_but_does_not_undo_it_explains_nothing(worker):
    useless = rule(undo={"edit": "rows", "at_least": 5})
    examination = examined(worker, counted_nulls(), entry(useless))
    assert examination.known == {}
    assert examination.new["polars"].flow == counted_nulls()


def test_an_undoing_that_breaks_the_node_on_both_sides_explains_nothing(worker):
    breaking = rule(undo={"edit": "set", "setting": "value_col", "to": "gone"})
    assert examined(worker, counted_nulls(), entry(breaking)).known == {}


@pytest.mark.parametrize(
    "changes",
    [
        {"when": {"aggregations": "sum"}},
        {"types": {"value_col": "Date"}},
        {"symptoms": "mismatch/types"},
        {"nodes": "sort"},
        {"flows": {"known/own-pivot.yaml": ["project"]}},
    ],
    ids=["when", "types", "symptom", "node", "side"],
)
def test_no_experiment_is_made_where_the_prefilter_does_not_hold(worker, changes):
    examination = examined(worker, counted_nulls(), entry(rule(**changes)))
    assert examination.known == {}
    assert examination.new["polars"].cause.node_type == "pivot"


def test_two_known_causes_in_one_node_are_both_named(worker, bundled):
    case = counted_nulls()
    case.nodes[0] = source(k=["a", "a", "b"], c=["x", "x", None], v=[1, None, 2])
    examination = Checker(worker, bundled).check(case, POLARS)
    assert examination.known["polars"] == ["pivot-null-key", "pivot-count-includes-nulls"]
    assert examination.new == {}


def test_what_fails_in_the_same_node_after_the_undoing_is_new(worker, bundled):
    case = counted_nulls()
    case.nodes[0] = source(k=["a", "a", "b"], c=["x", "x", None], v=[1, None, 2])
    examination = Checker(worker, Ledger([bundled.entry("pivot-null-key")])).check(case, POLARS)
    assert examination.known == {"polars": ["pivot-null-key"]}
    assert examination.new["polars"].cause.signature == "pivot/mismatch/values"
    assert examination.known_id("polars") is None


def test_a_known_bug_hides_no_new_one_below_it(worker):
    examination = examined(worker, counted_nulls(where("k", "not_equals", "001")))
    assert examination.known == {"polars": ["own-pivot"]}
    assert examination.new["polars"].cause.signature == "filter/code-error/SyntaxError"


def test_a_known_bug_hides_no_new_one_beside_it(worker):
    case = counted_nulls()
    case.nodes.append(Node(3, *LEADING_ZERO, [Edge(Port(1))]))
    assert examined(worker, case).new["polars"].cause.node_type == "filter"


def test_a_known_bug_that_stops_the_script_hides_no_silent_one(edited_worker):
    case = chain(source(v=[2, 1]), LEADING_ZERO)
    case.nodes.append(Node(3, *sort("v"), [Edge(Port(1))]))
    assert examined(edited_worker, case, zero_entry()).new["polars"].cause.signature == "sort/mismatch/order"


def test_a_known_bug_in_the_whole_flow_hides_no_new_one(edited_worker, bundled):
    case = chain(source(a=[2, 1]), formula("b", "[a] + ${class}"), sort("a"))
    case.settings["parameters"] = [{"name": "class", "type": "integer", "default_value": "1"}]
    examination = Checker(edited_worker, bundled.of_entries()).check(case, POLARS)
    assert examination.known["polars"] == ["parameter-name-not-checked"]
    assert examination.new["polars"].cause.node_type == "sort"


def test_freezing_the_input_excuses_no_bug_in_the_node_itself(edited_worker):
    below_a_filter = rule(nodes="*", symptoms=[], undo={"edit": "freeze", "above": "filter"})
    case = chain(source(a=[2, 3, 1]), where("a", ">", "1"), sort("a"))
    examination = examined(edited_worker, case, entry(below_a_filter))
    assert examination.known == {}
    assert examination.new["polars"].cause.signature == "sort/mismatch/order"


@pytest.mark.parametrize("cell", ["a", "a,b", "it's", "a\tb", "a\\b", "[a]", 'q"t'])
@pytest.mark.parametrize("pinned", [True, False])
def test_a_planted_fault_in_a_program_is_never_known(edited_worker, bundled, cell, pinned):
    case = Case([], program=[f"df1 = ff.from_dict({{'a': {[cell, 'x', 'y']!r}}})", "df2 = df1.head(1)"])
    examination = Checker(edited_worker, bundled if pinned else bundled.of_entries()).check(case, Request(("api",)))
    assert examination.known == {}
    assert examination.new["api"].cause.symptom == "mismatch/rows"


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("csv-late-float", "csv-inference-ignored"),
        ("join-select-as-bare-list", "join-unlisted-columns"),
        ("categorical-blamed-on-manual-input", "filter-parameter-not-converted"),
    ],
)
def test_a_listed_cause_is_known_in_another_form(worker, bundled, name, known):
    examination = Checker(worker, bundled).check(load_case(CASES / f"{name}.yaml"), POLARS)
    assert examination.known == {"polars": [known]}
    assert examination.new == {}


def test_a_rule_that_needs_a_nodes_input_also_fits_where_no_single_node_is_to_blame(worker, bundled):
    examination = Checker(worker, bundled).check(load_case(CASES / "stale-join-in-composition.yaml"), POLARS)
    whole = examination.assessed[0]
    assert (whole.cause.node, whole.known, examination.new) == (None, "join-stale-column", {})


def test_dates_in_a_users_own_file_are_known_and_the_file_is_left_alone(worker, bundled, tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("id,day\n1,2024-01-05\n2,2024-02-29\n")
    before = path.read_bytes()
    reader = Node(1, "read", {"received_file": {"path": str(path), "file_type": "csv"}})
    assert Checker(worker, bundled).check(Case([reader]), POLARS).known_id("polars") == "csv-dates-not-parsed"
    assert path.read_bytes() == before


def test_dates_in_a_compressed_file_are_known(worker, bundled, tmp_path):
    (file := tmp_path / "days.csv.gz").write_bytes(gzip.compress(b"day\n2024-01-05\n"))
    examination = Checker(worker, bundled).check(load_case(save(chain(read_csv(file)), tmp_path / "flow.yaml")), POLARS)
    assert examination.known_id("polars") == "csv-dates-not-parsed"


def test_no_node_is_blamed_for_the_error_of_a_branch_beside_it(worker, bundled):
    """The hash fails only where its input has a second reader, and that reader's own error comes first."""
    case = chain(source(a=[1]), formula("c", "sha256([a])"))
    case.nodes.append(Node(3, *formula("d", "${p}"), [Edge(Port(1))]))
    case.settings["parameters"] = [{"name": "p", "type": "string", "default_value": "B"}]
    examination = Checker(worker, bundled).check(case, Request((Side.FLOWFRAME,)))
    assert 2 not in [cause.node for cause in examination.result.outcomes[Side.FLOWFRAME].causes]
    assert examination.status(Side.FLOWFRAME) is Status.KNOWN


def test_a_workaround_is_marked_where_it_alters_the_engines_result(worker, bundled):
    checker = Checker(worker, bundled)
    (filling,) = checker.check(counted_nulls(), POLARS).explained["polars"]
    (inlining,) = checker.check(load_case(CASES / "categorical-blamed-on-manual-input.yaml"), POLARS).explained[
        "polars"
    ]
    assert not checker.experiments().keeps_result(filling.experiment)
    assert checker.experiments().keeps_result(inlining.experiment)


def test_without_excuses_a_known_failure_is_reported_with_its_entry(worker):
    examination = Checker(worker, ledger_of(entry())).check(counted_nulls(), POLARS).with_known_as_new()
    assert examination.known == {}
    assert examination.new["polars"].known == "own-pivot"


def test_steering_avoids_only_the_nodes_that_an_undoing_would_change():
    ledger, numbers = ledger_of(zero_entry()), [Profile((), 1)]
    for value, avoided in (("001", True), ("100", False), ("0", False)):
        case = chain(source(v=[1]), where("v", "equals", value))
        assert ledger.triggered(case, case.nodes[1], numbers) is avoided
    assert not ledger.triggered(leading_zero(), leading_zero().nodes[1], numbers, ("flowframe",))


@pytest.fixture(scope="module")
def worse_worker(tmp_path_factory):
    """Its Polars script counts nulls twice, reads 001 as 2, and refuses a sort."""
    transforms = f"{GENERATOR}/transform_handlers.py"
    folder = copy_flowfile(
        tmp_path_factory.mktemp("worse"),
        (transforms, '"""Handle sort nodes."""', 'self.unsupported_nodes.append((settings.node_id, "sort", "no"))'),
        (
            transforms,
            """f"    aggregate_function='{agg_func}'\"""",
            """"    aggregate_function=(pl.element().len() + pl.element().null_count())\"""",
        ),
        (
            f"{GENERATOR}/expression_helpers.py",
            'return f"{col} == {render(value)}"',
            """return f"{col} == {render(value).replace('001', '2')}\"""",
        ),
    )
    with Worker(find_target(str(folder))) as started:
        yield started


@pytest.mark.slow
@pytest.mark.nightly
def test_other_wrong_values_than_the_pinned_release_gives_are_not_known(worker, worse_worker):
    ledger = ledger_of(entry(), pinned_on=release_of(worker.about))
    assert worse_worker.about.version == worker.about.version
    assert Checker(worse_worker, ledger.of_entries()).check(counted_nulls(), POLARS).known_id("polars") == "own-pivot"
    examination = Checker(worse_worker, ledger).check(counted_nulls(), POLARS)
    assert examination.known == {}
    assert examination.statuses == {"polars": Status.CHANGED}
    assert regression_near(Checker(worse_worker, ledger), examination.changed[0].cause).regression


def test_on_a_patched_copy_an_old_bug_is_known_or_else_old_but_unlisted(worker, edited_worker):
    release = release_of(worker.about)
    listed = Checker(edited_worker, ledger_of(zero_entry(), pinned_on=release))
    assert listed.check(leading_zero(), POLARS).known_id("polars") == "zero"
    unlisted = Checker(edited_worker, ledger_of(entry(), pinned_on=release))
    assert unlisted.check(leading_zero(), POLARS).new["polars"].regression is False
    assert unlisted.check(sorted_rows(), POLARS).new["polars"].regression is True


def test_a_release_that_cannot_be_had_is_mentioned_once(worker, capsys, monkeypatch):
    monkeypatch.setattr(references, "_unavailable", set())
    checker = Checker(worker, ledger_of(zero_entry(), pinned_on="0.1.0"))
    for _ in range(2):
        assert checker.check(leading_zero(), POLARS).known_id("polars") == "zero"
    assert capsys.readouterr().err.count("without Flowfile 0.1.0") == 1


@pytest.mark.slow
def test_only_what_is_worse_than_on_the_base_is_a_failure(worker, worse_worker):
    checker = Checker(worse_worker, ledger_of(entry(), zero_entry()), base=worker)
    same = chain(source(v=[1]), where("v", "equals", "07"))
    assert checker.check(same, POLARS).new == {}
    crash_became_wrong_answer = checker.check(chain(source(v=[1, 2]), LEADING_ZERO), POLARS).new["polars"]
    assert crash_became_wrong_answer.cause.verdict == "mismatch"
    assert crash_became_wrong_answer.regression
    other_wrong_values = checker.check(counted_nulls(), POLARS)
    assert (other_wrong_values.failures, other_wrong_values.known) == ([], {})
    assert [change.judgement for change in other_wrong_values.changes] == ["changed"]


@pytest.mark.slow
def test_where_the_base_refuses_a_node_the_ledger_judges(edited_worker, worse_worker):
    checker = Checker(edited_worker, ledger_of(zero_entry()), base=worse_worker)
    assert worse_worker.diagnose(sorted_rows(), POLARS).outcomes["polars"].verdict == "refused"
    assert checker.check(sorted_rows(), POLARS).new["polars"].judgement == "new-and-wrong"
    old_bug_below_it = chain(source(v=[1]), sort("v"), where("v", "equals", "07"))
    assert checker.check(old_bug_below_it, POLARS).new == {}


def test_a_warning_is_known_by_experiment_too(worker, bundled):
    case = chain(source(k=["a"], c=["x"], v=[1]), pivot("count"))
    assert Checker(worker, bundled).check(case, POLARS).known == {"polars": ["pivot-count-includes-nulls"]}
