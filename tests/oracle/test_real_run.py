"""Wrong exports that once passed for a match, or for chance. All their edits stand in one copy of Flowfile."""

import json
import re

import pytest
from flows import code, formula, group_by, head, record_id, sort, unique, where
from helpers import GENERATOR, ROOT, chain, copy_flowfile, source
from standalone import failures

from parity.check.checker import Checker
from parity.check.explaining import explain
from parity.check.stops import is_steady
from parity.findings.repro_test import repro_test
from parity.flow.loading import load_case
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS, Side

CASES = ROOT / "tests/cases/oracle"
POLARS = Request((Side.POLARS,))
LOST_SEED = (f"{GENERATOR}/transform_handlers.py", 'else f"seed={settings.seed}"', 'else ""')
# For each case, the node at which the Polars script is wrong and how.
DIVERGING = {
    "chance-hides-a-fixed-result": (3, "values"),
    "csv-line-ends": (2, "values"),
    "csv-null-row-is-blank-line": (2, "values"),
    "excel-date-as-text": (1, "types"),
    "excel-numbers-as-text": (2, "values"),
    "excel-text-as-formula": (2, "values"),
    "filter-today-inverted": (2, "rows"),
    "float32-sum-tolerance": (2, "values"),
    "now-hides-format-date": (2, "values"),
    "random-sample-as-head": (2, "not-random"),
    "std-tolerance": (2, "values"),
    "today-in-column-name": (2, "values"),
}


def edits_of(name):
    listed = json.loads((CASES / name / "case.json").read_text()).get("edits", [])
    return [(edit["file"], edit["old"], edit["new"]) for edit in listed]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    edits = [edit for name in DIVERGING for edit in edits_of(name)]
    return copy_flowfile(tmp_path_factory.mktemp("faulty"), *edits, LOST_SEED)


@pytest.fixture(scope="module")
def faulty_worker(faulty):
    with Worker(find_target(str(faulty))) as started:
        yield started


def flow_of(worker, name):
    return worker.admit(lambda: load_case(CASES / name / "flow.yaml"))


def outcome_of(worker, case):
    return worker.diagnose(case, POLARS).outcomes[Side.POLARS]


@pytest.mark.parametrize("name", DIVERGING)
def test_a_wrong_export_is_reported_and_shows_again_at_the_outputs(worker, faulty_worker, name):
    wrong = faulty_worker if edits_of(name) else worker
    outcome = outcome_of(wrong, flow_of(wrong, name))
    assert (outcome.verdict, outcome.cause.node, outcome.cause.kind) == ("mismatch", *DIVERGING[name])
    assert is_steady(wrong.compare, outcome.cause)
    if edits_of(name):
        assert outcome_of(worker, flow_of(worker, name)).verdict.agrees


@pytest.mark.nightly
def test_a_standalone_test_shows_what_chance_does_not_excuse(faulty, faulty_worker, tmp_path):
    names = ("random-sample-as-head", "chance-hides-a-fixed-result", "std-tolerance", "excel-text-as-formula")
    files = [tmp_path / f"test_{number}.py" for number in range(len(names))]
    for name, file in zip(names, files, strict=True):
        cause = outcome_of(faulty_worker, flow_of(faulty_worker, name)).cause
        file.write_text(repro_test(faulty_worker, cause.case, cause.side, cause.symptom))
    on_faulty = failures(files, tmp_path / "faulty", faulty).values()
    for failure in on_faulty:
        assert re.search("(?s)AssertionError: .*engine ", str(failure)), failure
    assert set(failures(files, tmp_path / "sound").values()) == {None}


def test_the_clock_is_no_chance(worker):
    assert outcome_of(worker, flow_of(worker, "clock-is-no-chance")).verdict == "match"


def test_undetermined_names_the_choice_of_rows(worker):
    drawing = ("filter", {"filter_input": {"mode": "advanced", "advanced_filter": "[n] > random_int(0, 40)"}})
    case, checker = chain(source(n=list(range(40))), drawing), Checker(worker)
    text = explain(case, checker.check(case, POLARS), checker)
    assert "the choice and the number of its rows were not compared" in text
    assert "not compared: none" not in text


def test_an_output_without_rows_is_named(worker):
    outcome = outcome_of(worker, chain(source(a=[1]), where("a", "equals", "2")))
    (note,) = outcome.unchecked
    assert (outcome.verdict, note.node) == ("match", 2)
    assert "has no rows" in note.reason


def test_an_output_behind_a_closed_gate_is_named(worker):
    closed = ("gate", {"gate_input": {"condition_source": "formula", "formula": "[a] > 9"}})
    outcome = outcome_of(worker, chain(source(a=[1]), closed, where("a", "equals", "1")))
    (note,) = outcome.unchecked
    assert (outcome.verdict, note.node) == ("match", 3)
    assert "closed gate" in note.reason


@pytest.mark.parametrize("above", [[], [code("input_df")]], ids=["alone", "below code"])
def test_a_lost_seed_is_reported_though_the_script_is_often_right(faulty_worker, above):
    case = chain(source(a=[1, 2, 3]), *above, head(1, sample_method="random", seed=7), sort("a"))
    for _ in range(4):
        outcome = outcome_of(faulty_worker, case)
        assert (outcome.verdict, outcome.cause.node) == ("mismatch", len(above) + 2)


def test_a_random_call_excuses_no_other_part_of_its_formula(worker):
    dated = formula("t", "to_datetime('2020-01-05 10:00:00')")
    outcome = outcome_of(
        worker, chain(source(a=[1, 2]), dated, formula("d", "concat(format_date([t]), random_int(0, 99))"))
    )
    assert (outcome.verdict, outcome.cause.node) == ("mismatch", 3)


@pytest.mark.parametrize(
    "steps",
    [
        [head(1, sample_method="random")],
        [formula("r", "random_int(0, 2)")],
        [formula("r", "random_int(0, 1000) > 0")],
        [code("input_df.group_by('a').len().head(1)")],
        [unique("k"), record_id(), where("id", "greater_than", "1"), ("record_count", {})],
        [group_by("k", a="sum"), head(1), where("a", "equals", "3"), ("record_count", {})],
    ],
    ids=["sample", "coin", "rare draw", "order of groups", "fixed count", "open count"],
)
def test_sides_that_draw_alike_raise_no_alarm(worker, steps):
    outcomes = worker.diagnose(chain(source(k=["x", "y", "x"], a=[1, 4, 2]), *steps), Request(EXPORTERS)).outcomes
    assert not [outcome.reason for outcome in outcomes.values() if outcome.verdict == "mismatch"]
