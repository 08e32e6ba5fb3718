"""Naming causes, adopting them, and moving a ledger on."""

import shutil

import pytest
from flows import counted_nulls, own_project, pivot, pivot_entry, sort, sorted_rows, where
from helpers import GENERATOR, ROOT, chain, copy_flowfile, save, source
from ledgers import POLARS, entry, leading_zero, rule, zero_entry

from parity.check.checker import Checker
from parity.check.pins import against_the_pins
from parity.errors import InputError
from parity.findings import finding as findings
from parity.findings import upkeep
from parity.findings.adopting import AdoptionOptions
from parity.findings.scoreboard import row_status
from parity.findings.shrink import Shrunk, shrink
from parity.findings.survival import check_entries, fix_state
from parity.flow.loading import load_case
from parity.ledger import corpus_folders, entries
from parity.ledger.entries import Ledger, LedgerFile, release_of
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Makes a project whose corpus is all that there is, so that no test runs the bundled flows."""

    def make(*own):
        corpus = own_project(tmp_path, *own)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(entries, "corpus_folders", lambda: [corpus_folders.own_corpus()])
        return corpus

    return make


def evidence_for(worker, case, shrinking=False, ledger=None):
    checker = Checker(worker, ledger or Ledger())
    failure = checker.check(case, POLARS).with_known_as_new().new["polars"]
    shrunk = shrink(checker, failure) if shrinking else Shrunk(failure.flow, failure.cause)
    return findings.confirm(checker, shrunk, ("polars",))


def found(worker, case, folder):
    findings.save(Checker(worker), evidence_for(worker, case), folder)
    return folder


def statuses(worker, flow):
    """By the pins alone, without a search near them."""
    checker = Checker(worker, Ledger.load().for_worker(worker))
    case = checker.ledger.load_flow(flow)
    examination = Checker(worker, checker.ledger.of_entries()).check(case, Request(EXPORTERS))
    return {
        side: row_status(examination, side, against_the_pins(checker, flow, side, examination)[0]) for side in EXPORTERS
    }


@pytest.mark.slow
@pytest.mark.nightly
def test_five_faults_in_one_handler_get_five_ids_whatever_the_repro(tmp_path):
    faults = [
        ('{col} >= {render(value)}"', '{col} > {render(value)}"'),
        ("({col} <= {value2})", "({col} < {value2})"),
        ('f"{col} != {render(value)}"', 'f"({col} != {render(value)}).fill_null(True)"'),
        (".str.ends_with({self._py_str(value)})", ".str.contains({self._py_str(value)}, literal=True)"),
        ("FilterOperator.IN:\n            values = [v.strip() for", "FilterOperator.IN:\n            values = [v for"),
    ]
    copy = copy_flowfile(tmp_path, *((f"{GENERATOR}/expression_helpers.py", *fault) for fault in faults))
    between = where("a", "between", "1")
    between[1]["filter_input"]["basic_filter"]["value2"] = "2"
    repros = [
        chain(source(a=[1]), where("a", "greater_than_or_equals", "1")),
        chain(source(a=[2]), between),
        chain(source(a=[1, None]), where("a", "not_equals", "2")),
        chain(source(a=["ab"]), where("a", "ends_with", "a")),
        chain(source(a=["z"]), where("a", "in", "x, z")),
    ]
    with Worker(find_target(str(copy))) as faulty:
        named = [evidence_for(faulty, case).finding for case in repros]
        again = evidence_for(faulty, chain(source(price=[70, 5]), where("price", ">=", "5")), shrinking=True).finding
    assert {finding.signature for finding in named} == {"filter/mismatch/rows"}
    assert len({finding.id for finding in named}) == len(repros)
    assert again.id == named[0].id == "filter-operator-greater-than-or-equals"
    assert named[1].title == "The filter node gives other rows in the Polars script when its operator is between"


def test_a_known_finding_takes_the_id_and_the_title_of_its_entry(worker):
    finding = evidence_for(worker, leading_zero(), ledger=Ledger.load()).finding
    assert (finding.id, finding.known, finding.regression) == ("filter-leading-zero", "filter-leading-zero", False)
    assert finding.title == Ledger.load().entry(finding.id).title


def test_a_failure_repeats_a_finding_only_if_its_undoing_helps(worker):
    checker, finding = Checker(worker), evidence_for(worker, leading_zero()).finding
    same = checker.check(chain(source(n=[7, 8]), where("n", "<", "08")), POLARS).new["polars"]
    other = checker.check(chain(source(n=[7]), where("n", "equals", "5e4")), POLARS).new["polars"]
    assert findings.repeat_of(checker, same, [finding]) == finding.id
    assert findings.repeat_of(checker, other, [finding]) is None


@pytest.mark.slow
def test_a_whole_run_is_adopted_and_findings_with_one_cause_share_an_entry(worker, project, tmp_path):
    project()
    cases = {"a": leading_zero(), "b": chain(source(n=[7]), where("n", "<", "08")), "c": counted_nulls()}
    said = []
    upkeep.adopt(
        worker, [found(worker, case, tmp_path / name) for name, case in cases.items()], AdoptionOptions(), said.append
    )
    assert "b: has the same cause as filter-value-leading-zero" in said
    nulls = Ledger.load().entry("pivot-count-null-value-col")
    assert nulls.title == (
        "The pivot node gives other values in the Polars script "
        "when its aggregations is count and its value_col holds a null"
    )
    assert (nulls.silent, nulls.exporters, nulls.pinned_on) == (True, ["polars"], release_of(worker.about))
    checker = Checker(worker, Ledger.load())
    assert checker.check(counted_nulls(sort("k")), POLARS).known_id("polars") == nulls.id
    assert checker.check(chain(source(k=["a"], c=["x"], v=[1]), pivot("n_unique")), POLARS).known == {}
    assert set(statuses(worker, "known/filter-value-leading-zero.yaml").values()) <= {"xfailed", "passed"}


@pytest.mark.slow
def test_an_error_of_the_engine_joins_no_bug_of_the_export_that_the_same_edit_cures(worker, project, tmp_path):
    project()
    names = ("formula-repeat-negative", "formula-overwritten-result-fails")
    folders = [found(worker, load_case(ROOT / f"corpus/known/{name}.yaml"), tmp_path / name) for name in names]
    upkeep.adopt(worker, folders, AdoptionOptions(), print)
    of_the_export, of_the_engine = sorted(Ledger.load().entries, key=lambda entry: entry.wrong_side == "engine")
    assert of_the_export.rules[0].undo == of_the_engine.rules[0].undo


@pytest.mark.slow
def test_the_user_can_name_the_entry_or_choose_one(worker, project, tmp_path):
    corpus = project()
    first = found(worker, leading_zero(), tmp_path / "first")
    upkeep.adopt(worker, [first], AdoptionOptions("numbers", details={"title": "Numbers"}), print)
    second = found(worker, chain(source(n=[7]), where("n", "equals", "5e4")), tmp_path / "second")
    before = (corpus / "ledger.yaml").read_text()
    with pytest.raises(InputError, match="already has 'numbers'"):
        upkeep.adopt(worker, [second], AdoptionOptions("numbers"), print)
    with pytest.raises(InputError, match="issue"):
        upkeep.adopt(worker, [second], AdoptionOptions(details={"issue": "javascript:x"}), print)
    assert (corpus / "ledger.yaml").read_text() == before
    upkeep.adopt(worker, [second], AdoptionOptions(into="numbers"), print)
    numbers = Ledger.load().entry("numbers")
    assert (numbers.title, len(numbers.flows), len(numbers.rules)) == ("Numbers", 2, 2)


def test_a_finding_that_does_not_reproduce_is_not_confirmed_or_adopted(worker, edited_worker, project, tmp_path):
    failure = Checker(edited_worker).check(sorted_rows(), POLARS).new["polars"]
    evidence = findings.confirm(Checker(worker), Shrunk(failure.flow, failure.cause), ("polars",))
    assert not evidence.confirmed
    findings.save(Checker(worker), evidence, tmp_path / "flaky")
    project()
    with pytest.raises(InputError, match="does not reproduce"):
        upkeep.adopt(worker, [tmp_path / "flaky"], AdoptionOptions(), print)


@pytest.mark.slow
def test_a_finding_of_format_1_can_be_adopted(worker, project, tmp_path):
    project()
    folder = shutil.copytree(ROOT / "tests/fixtures/format1/finding", tmp_path / "finding")
    upkeep.adopt(worker, [folder], AdoptionOptions("nulls"), print)
    assert Checker(worker, Ledger.load()).check(counted_nulls(), POLARS).known_id("polars") == "nulls"


def test_a_ledger_of_format_1_works_as_it_is_and_update_rewrites_it(worker, project):
    corpus = project(pivot_entry())
    save(counted_nulls(), corpus / "known/own-pivot.yaml")
    assert Checker(worker, Ledger.load()).check(counted_nulls(sort("k")), POLARS).known_id("polars") == "own-pivot"
    assert upkeep.update(worker, print) == 0
    file = LedgerFile.read(corpus)
    (migrated,) = file.entries
    assert file.format == 2
    assert (migrated.title, migrated.flows) == ("A pivot counts nulls", {"known/own-pivot.yaml": ["polars"]})
    assert (migrated.rules[0].undo.edit, migrated.rules[0].when) == ("fill", {"aggregations": ["count"]})


def test_a_fix_fails_the_corpus_until_its_entry_is_retired(worker, edited_worker, project):
    with_an_index = entry(rule(when={"index_columns": "k"}))  # the patch leaves a pivot without one as it is
    save(counted_nulls(), project(with_an_index) / "known/own-pivot.yaml")
    said = []
    assert fix_state(upkeep.retire([worker], said.append)) == "not fixed"
    assert said.pop() == "Nothing is fixed: every pinned flow still fails."
    assert statuses(worker, "known/own-pivot.yaml")["polars"] == "xfailed"
    assert statuses(edited_worker, "known/own-pivot.yaml")["polars"] == "xpassed"
    assert fix_state(upkeep.retire([edited_worker], said.append)) == "fixed"
    assert said == ["own-pivot is fixed, and retired: neither its pinned flows nor those near them show it."]
    assert statuses(edited_worker, "known/own-pivot.yaml")["polars"] == "passed"


def test_half_a_fix_keeps_its_entry_and_pins_the_flow_that_still_fails(edited_worker, project):
    save(counted_nulls(), project(entry()) / "known/own-pivot.yaml")
    checker = Checker(edited_worker, Ledger.load().of_entries())
    assert fix_state(check_entries([checker], checker.ledger.entries)) == "partly fixed"
    said = []
    assert fix_state(upkeep.retire([edited_worker], said.append)) == "partly fixed"
    assert "still fails if node 2's pivot_input.index_columns is []" in said[0]
    (survivor,) = Ledger.load().entry("own-pivot").flows
    assert statuses(edited_worker, survivor)["polars"] == "xfailed"
    assert statuses(edited_worker, "known/own-pivot.yaml")["polars"] == "passed"


def test_an_intended_difference_counts_apart_and_is_still_strict(worker, edited_worker, project):
    save(counted_nulls(), project(entry(intended="The script counts rows.")) / "known/own-pivot.yaml")
    assert statuses(worker, "known/own-pivot.yaml")["polars"] == "intended"
    assert statuses(edited_worker, "known/own-pivot.yaml")["polars"] == "xpassed"


@pytest.mark.nightly
def test_moving_to_a_new_release_dates_what_is_fixed_and_lists_what_is_new(worker, project):
    fixed = entry(
        rule(nodes="sort", undo={"edit": "fill"}, flows={"known/fixed.yaml": ["polars"]}), id="fixed", releases=">=0.12"
    )
    corpus = project(fixed, zero_entry())
    ledger = corpus / "ledger.yaml"
    ledger.write_text("pinned_on: 0.22.0\n" + ledger.read_text())
    save(sorted_rows(), corpus / "known/fixed.yaml")
    save(leading_zero(), corpus / "known/zero.yaml")
    save(counted_nulls(), corpus / "unlisted.yaml")
    said = []
    assert upkeep.update(worker, said.append) > 0
    assert "fixed in 0.23.3: fixed" in said
    assert any(line.startswith("new: unlisted.yaml on polars: pivot/mismatch/values") for line in said)
    moved = Ledger.load()
    assert (moved.entry("fixed").releases, moved.entry("fixed").pinned_on) == (">=0.12,<0.23.3", "0.22.0")
    assert moved.pinned_on == moved.entry("zero").pinned_on == release_of(worker.about)


def test_on_an_older_release_no_pin_fails(worker, project):
    corpus = project(entry(rule(flows={"known/passes.yaml": ["polars"]})))
    ledger = corpus / "ledger.yaml"
    ledger.write_text("pinned_on: 0.24.0\n" + ledger.read_text())
    save(sorted_rows(), corpus / "known/passes.yaml")
    save(counted_nulls(), corpus / "unlisted.yaml")
    assert statuses(worker, "known/passes.yaml")["polars"] == "passed"
    assert statuses(worker, "unlisted.yaml")["polars"] == "skipped"
    with pytest.raises(InputError, match="cannot be moved back"):
        upkeep.update(worker, print)


def test_a_derived_rule_steers_the_search_away_from_an_odd_value_and_not_from_an_option(worker):
    odd_value = evidence_for(worker, chain(source(a=[1]), where("a", "equals", "007"))).finding.rule
    mixed_list = evidence_for(worker, chain(source(a=[1]), where("a", "in", "6,.5"))).finding.rule
    assert (odd_value.steers, mixed_list.undo.setting, mixed_list.steers) == (True, ["operator"], False)
