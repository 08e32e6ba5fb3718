"""Reading, ranking and listing a ledger."""

import pytest
from click.testing import CliRunner
from flows import counted_nulls, own_project
from helpers import ROOT, save
from ledgers import entry, leading_zero, ledger_of, rule, zero_entry

from parity.cli.ledger import list_entries, show
from parity.errors import InputError
from parity.findings.source_lines import source_line
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import EXPORTS, Ledger, LedgerFile
from parity.storage import to_yaml


def test_an_entry_holds_only_for_its_releases_and_its_polars():
    ledger = ledger_of(entry(releases=">=0.17,<0.24", polars=">=2"))
    assert [len(ledger.for_release(version).entries) for version in ("0.12.2", "0.23.3", "0.24.0")] == [0, 1, 0]
    assert [len(ledger.for_release("0.23.3", polars).entries) for polars in ("1.43.2", "2.2.0")] == [0, 1]


def test_bugs_that_ordinary_flows_meet_rank_first():
    ledger = ledger_of(
        entry(id="odd", reach=50, needs="odd-names"),
        entry(rule(symptoms="deprecated/*"), id="deprecated", reach=90, silent=False),
        entry(id="rare", reach=1),
        entry(id="loud", reach=20, silent=False),
        entry(id="silent", reach=20),
    )
    assert [found.id for found in ledger.ranked()] == ["silent", "loud", "rare", "odd", "deprecated"]


def without(key):
    return {name: value for name, value in entry().items() if name != key}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([without("title")], "entry 'own-pivot': title"),
        ([without("id")], "entry 1: id"),
        ([entry(title="two\nlines")], "title"),
        ([entry(releases="0.23")], "releases"),
        ([entry(family="bugs")], "unknown family 'bugs'"),
        ([entry(issue="javascript:x")], "issue"),
        ([entry(isue="https://example.org")], "isue"),
        ([entry(rule(flows={}))], "rules.0.flows"),
        ([entry(rule(flows={"gone.yaml": ["polars"]}))], "gone.yaml does not exist"),
        ([entry(rule(flows={"known/own-pivot.yaml": ["pandas"]}))], "rules.0.flows"),
        ([entry(rule(symptoms="wrong"))], "'wrong' must start with"),
        ([entry(rule(nodes="pivto"))], "'pivto' is no node type"),
        ([entry(rule(when={"agregations": "sum"}))], "'agregations' is no node type, and no setting of pivot"),
        ([entry(rule(types={"value_col": "Dat"}))], "unknown type 'Dat'"),
        ([entry(rule(undo={"edit": "mend"}))], "rules.0.undo"),
        ([entry(rule(undo={"edit": "fill", "setting": "values"}))], "'values' is no node type"),
        ([entry(rule(undo={"edit": "plain-names", "holding": "qoute"}))], "unknown word 'qoute'"),
        ([entry(rule(undo={"edit": "plain-names", "pattern": "("}))], "not a regular expression"),
        ([entry(rule(undo={"edit": "drop"}, symptoms="mismatch/*"))], "must name its symptoms"),
        ([entry(), entry()], "id: used 2 times"),
        (["own-pivot"], "entries.0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_ledger_names_the_entry_and_the_field(tmp_path, entries, message):
    save(counted_nulls(), tmp_path / "known/own-pivot.yaml")
    (tmp_path / "ledger.yaml").write_text(to_yaml({"format": 2, "entries": entries}))
    with pytest.raises(InputError) as error:
        Ledger.load([tmp_path])
    assert str(error.value).startswith(f"{tmp_path / 'ledger.yaml'}: entr")
    assert message in str(error.value)


@pytest.mark.parametrize(("content", "cause"), [({"format": 3}, "newer"), ({"entries": []}, "format"), ([1], "")])
def test_a_ledger_of_another_format_is_refused(tmp_path, content, cause):
    (tmp_path / "ledger.yaml").write_text(to_yaml(content))
    with pytest.raises(InputError, match=rf"ledger\.yaml: .*{cause}"):
        Ledger.load([tmp_path])


def test_the_bundled_ledger_is_written_as_it_was_read(tmp_path):
    LedgerFile.read(bundled_corpus()).write(tmp_path)
    assert (tmp_path / "ledger.yaml").read_bytes() == (bundled_corpus() / "ledger.yaml").read_bytes()


def test_the_docs_page_is_that_of_the_bundled_ledger():
    page = CliRunner().invoke(list_entries, ["--markdown"]).output
    assert page == (ROOT / "docs/known-divergences.md").read_text(encoding="utf-8")


def test_the_list_leads_with_twenty_entries_and_can_be_filtered():
    def listed(*options):
        lines = CliRunner().invoke(list_entries, options, catch_exceptions=False).output.splitlines()
        return [line.split()[1] for line in lines if line[:1].isdigit()]

    ranked = Ledger.load().live().ranked()
    assert listed() == [found.id for found in ranked if found.scope == EXPORTS][:20]
    assert len(listed("--all")) == len(ranked)
    chosen = listed("--node", "Pivot", "--side", "polars", "--family", "edge-values")
    assert {"pivot-count-includes-nulls", "pivot-null-key"} <= set(chosen)
    assert {"pivot-no-aggregation", "window-tile-null-order"}.isdisjoint(chosen)
    with pytest.raises(InputError, match="--family: unknown name 'text'; choose from settings"):
        listed("--family", "text")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("TransformHandlersMixin._handle_pivot", "def _handle_pivot("),
        ("expression_helpers._NUMBER", "_NUMBER = "),
        ("_create_basic_filter_expr (render)", "render"),
    ],
)
def test_a_source_is_found_in_flowfile(worker, source, text):
    name, _, line = source_line(worker, source).partition(":")
    lines = (ROOT / worker.about.root).parent.joinpath(name).read_text(encoding="utf-8").splitlines()
    assert text in lines[int(line) - 1]
    assert name.endswith(("transform_handlers.py", "expression_helpers.py"))


@pytest.mark.slow
def test_show_points_at_the_line_that_the_entry_names(tmp_path, monkeypatch):
    corpus = own_project(tmp_path, zero_entry() | {"source": "expression_helpers._is_number"})
    save(leading_zero(), corpus / "known/zero.yaml")
    monkeypatch.chdir(tmp_path)
    text = CliRunner().invoke(show, ["zero"], catch_exceptions=False).output
    assert text.startswith("# A pivot counts nulls\n\n`zero` was seen on Flowfile `0.23.3` with Polars `1.")
    assert "The place to look at is `flowfile_core/flowfile/code_generator/expression_helpers.py:" in text
    assert "value is '1' rather than '001'" in text
