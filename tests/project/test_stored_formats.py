"""What earlier releases stored still opens, and nothing of it is lost."""

import json
import shutil

import pytest
import yaml
from helpers import ROOT, copy_flowfile

from parity.check.checker import Checker
from parity.findings.finding import Finding, report
from parity.findings.scoreboard import Scoreboard
from parity.fix import views
from parity.fix.records import Proof
from parity.fix.snapshots import Snapshots
from parity.fix.workspace import opened
from parity.flow.loading import load_case
from parity.fuzz.state import SearchState
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import Ledger, LedgerFile
from parity.outcome import Request
from parity.reporting.comment import Source
from parity.reporting.page import page
from parity.sides import Side

FORMAT_1 = ROOT / "tests/fixtures/format1"
OWN_ENTRIES = ["own-pivot-count", "own-pivot-n-unique"]


@pytest.fixture
def stored(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "stored")
    for path in list(folder.rglob("*.py.txt")):
        path.rename(path.with_suffix(""))
    return folder


def assert_holds(opened_now, written, place="the file"):
    """A later release may add keys, but keeps every value that was written."""
    if isinstance(written, dict):
        for key in written.keys() - {"format"}:
            assert key in opened_now, f"{place}: {key} is lost"
            assert_holds(opened_now[key], written[key], f"{place}.{key}")
    elif isinstance(written, list):
        for number, (ours, theirs) in enumerate(zip(opened_now, written, strict=True)):
            assert_holds(ours, theirs, f"{place}[{number}]")
    else:
        assert opened_now == written or repr(opened_now) == repr(written) == "nan", place


def assert_entry_holds(entry, written):
    """Its rules are what a migration replaces."""
    kept = written.keys() - {"rules"}
    assert_holds({key: getattr(entry, key) for key in kept}, {key: written[key] for key in kept}, entry.id)


def raw(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["check.json", "run/scoreboard.json"])
def test_a_scoreboard(stored, name):
    assert_holds(Scoreboard.read(stored / name).model_dump(mode="json"), raw(stored / name))


def test_a_run_becomes_a_report(stored):
    text = page(Source.read(stored / "run/scoreboard.json"))
    assert "pivot-valueerror-invalid-input-5ef0" in text
    assert "pivot-valueerror-invalid-concat-7866" in text


def test_a_finding(stored, worker):
    finding, case = Finding.read(stored / "finding"), load_case(stored / "finding/flow.yaml")
    assert_holds(finding.model_dump(mode="json"), raw(stored / "finding/finding.json"))
    assert "aggregations: [count]" in report(finding, case)
    assert worker.diagnose(case, Request((Side.POLARS,))).outcomes[Side.POLARS].cause.signature == finding.signature


def test_a_search_state(stored):
    SearchState.read(stored / "state.json").write(stored / "again.json")
    assert_holds(raw(stored / "again.json"), raw(stored / "state.json"))


def test_an_own_ledger(stored):
    ledger = Ledger.load([bundled_corpus(), stored / "corpus"])
    written = yaml.safe_load((stored / "corpus/ledger.yaml").read_text())
    for entry in written["entries"]:
        if entry["id"] in OWN_ENTRIES:
            assert_entry_holds(ledger.entry(entry["id"]), entry)
    assert "pivot-count-includes-nulls" not in [entry.id for entry in ledger.entries]
    pinned_elsewhere = ledger.pinning("known/own-pivot-n-unique.yaml", Side.FLOWFRAME)
    assert [entry.id for entry in pinned_elsewhere] == ["pivot-unknown-aggregation"]


@pytest.mark.parametrize("name", OWN_ENTRIES)
def test_an_own_entry_still_knows_its_pinned_flow(stored, worker, name):
    ledger = Ledger([Ledger.load([bundled_corpus(), stored / "corpus"]).entry(name)], [stored / "corpus"])
    case = load_case(stored / f"corpus/known/{name}.yaml")
    assert Checker(worker, ledger).check(case, Request((Side.POLARS,))).known_id(Side.POLARS) == name


@pytest.mark.slow
def test_fix_evidence(stored, tmp_path):
    folder = stored / "fix"
    # The fixture leaves out the frozen source. It is the pinned release, so it has the same hash when frozen again.
    tree = Snapshots.create(folder / "baseline/source.git").take(copy_flowfile(tmp_path / "flowfile"))
    with opened(folder) as workspace:
        assert workspace.baseline.tree == tree
        assert_holds(workspace.baseline.model_dump(mode="json"), raw(folder / "baseline/baseline.json"))
        assert sorted(entry.id for entry in workspace.ledger.entries) == OWN_ENTRIES
        for gap in OWN_ENTRIES:
            envelope, written = workspace.envelope(gap), raw(workspace.envelope_path(gap))
            assert_entry_holds(envelope.gap, written.pop("gap"))
            assert_holds(envelope.model_dump(mode="json"), written)
        review = views.staged(workspace, []).data
    assert [candidate["status"] for candidate in review["candidates"]] == ["resolved", "deferred"]
    assert (folder / f"manifests/{review['manifest']}.json").is_file()
    proof = Proof.read(folder / "applied/proof.json", "")
    assert_holds(proof.model_dump(mode="json"), raw(folder / "applied/proof.json"))
    assert (proof.baseline, proof.manifest) == (workspace.baseline.fingerprint, review["manifest"])


FORMAT_2 = ROOT / "tests/fixtures/format2"


def test_a_format_2_finding(worker):
    finding, case = Finding.read(FORMAT_2 / "finding"), load_case(FORMAT_2 / "finding/flow.yaml")
    assert_holds(finding.model_dump(mode="json", by_alias=True), raw(FORMAT_2 / "finding/finding.json"))
    assert worker.diagnose(case, Request((Side.POLARS,))).outcomes[Side.POLARS].cause.signature == finding.signature


def test_a_format_2_search_state(tmp_path):
    state = SearchState.read(FORMAT_2 / "state.json")
    state.write(tmp_path / "again.json")
    assert state.kept_cases()
    assert_holds(raw(tmp_path / "again.json"), raw(FORMAT_2 / "state.json"))


def test_a_format_2_ledger(worker, tmp_path):
    LedgerFile.read(FORMAT_2 / "corpus").write(tmp_path)
    again, written = (
        yaml.safe_load((folder / "ledger.yaml").read_text()) for folder in (tmp_path, FORMAT_2 / "corpus")
    )
    assert_holds(again, written)
    checker = Checker(worker, Ledger.load([FORMAT_2 / "corpus"]))
    case = load_case(FORMAT_2 / "corpus/known/own-pivot-count.yaml")
    assert checker.check(case, Request((Side.POLARS,))).known_id(Side.POLARS) == "own-pivot-count"


@pytest.mark.slow
def test_format_2_fix_evidence(tmp_path):
    folder = shutil.copytree(FORMAT_2 / "fix", tmp_path / "fix")
    Snapshots.create(folder / "baseline/source.git").take(copy_flowfile(tmp_path / "flowfile"))
    with opened(folder) as workspace:
        assert_holds(workspace.baseline.model_dump(mode="json"), raw(folder / "baseline/baseline.json"))
        envelope = workspace.envelope("own-pivot-count")
        assert_holds(envelope.model_dump(mode="json"), raw(workspace.envelope_path("own-pivot-count")))
        assert [candidate["status"] for candidate in views.staged(workspace, []).data["candidates"]] == ["deferred"]
    proof = Proof.read(folder / "applied/proof.json", "")
    assert_holds(proof.model_dump(mode="json"), raw(folder / "applied/proof.json"))
