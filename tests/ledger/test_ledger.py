"""The ledger: what it explains, what it must not hide, its upkeep, and its errors."""

import pytest
from flows import counted_nulls, formula, own_project, pivot_entry, run_pytest, sort, sorted_rows, where
from helpers import chain, parity, save, source

from parity.errors import InputError
from parity.findings import finding, upkeep
from parity.findings.shrink import shrink
from parity.flow.case import Edge, Node, Port
from parity.fuzz.plan import Plan
from parity.ledger.entries import Entry, Ledger, LedgerFile
from parity.ledger.triage import Triage
from parity.outcome import Request
from parity.sides import EXPORTERS
from parity.storage import to_yaml

POLARS = Request(("polars",))
LEADING_ZERO = where("v", "equals", "001")


def examined(worker, case, **changes):
    return Triage(worker, Ledger([Entry(**pivot_entry(**changes))])).examine(case, POLARS)


def rule(**changes):
    return {"rules": [pivot_entry()["rules"][0] | changes]}


def test_a_failure_is_known_if_signature_and_trigger_match(worker):
    examination = examined(worker, counted_nulls(sort("k")))
    assert (examination.known_id("polars"), examination.new) == ("own-pivot", {})


@pytest.mark.parametrize(
    "changes",
    [
        rule(when=["aggregations=sum"]),
        rule(symptoms=["mismatch/types"]),
        rule(nodes=["sort"]),
        {"exporters": ["project"]},
    ],
    ids=["trigger", "symptom", "node", "exporter"],
)
def test_it_is_new_if_any_part_differs(worker, changes):
    examination = examined(worker, counted_nulls(), **changes)
    assert (examination.known, examination.new["polars"].cause.node_type) == ({}, "pivot")


def test_an_entry_holds_only_for_its_releases():
    ledger = Ledger([Entry(**pivot_entry(releases=">=0.17,<0.24"))])
    assert [len(ledger.for_release(v).entries) for v in ("0.12.2", "0.23.3", "0.24.0")] == [0, 1, 0]


def test_a_known_bug_hides_no_new_one_below_it(worker):
    examination = examined(worker, counted_nulls(where("x", "equals", "001")))
    assert (examination.known, examination.known_id("polars")) == ({"polars": ["own-pivot"]}, None)
    assert examination.new["polars"].cause.signature == "filter/code-error/SyntaxError"


def test_a_known_bug_hides_no_new_one_beside_it(worker):
    case = counted_nulls()
    case.nodes.append(Node(3, *LEADING_ZERO, [Edge(Port(1))]))
    assert examined(worker, case).new["polars"].cause.node_type == "filter"


def test_a_known_bug_that_stops_the_script_hides_no_silent_one(edited_worker):
    case = chain(source(v=[2, 1]), LEADING_ZERO)
    case.nodes.append(Node(3, *sort("v"), [Edge(Port(1))]))
    known = rule(nodes=["filter"], symptoms=["code-error/*"], when=["value~leading-zero"])
    assert examined(edited_worker, case, **known).new["polars"].cause.signature == "sort/mismatch/order"


def test_a_known_bug_in_the_surroundings_hides_no_new_one(edited_worker):
    case = chain(source(a=[2, 1]), formula("b", "[a] + ${class}"), sort("a"))
    case.settings["parameters"] = [{"name": "class", "type": "integer", "default_value": "1"}]
    examination = examined(
        edited_worker, case, **rule(nodes=["*"], symptoms=["code-error/*"], when=["flow.parameter~keyword"])
    )
    assert (examination.known["polars"][0], examination.new["polars"].cause.node_type) == ("own-pivot", "sort")


def test_a_known_cause_above_a_node_hides_no_new_bug_in_that_node(edited_worker):
    known = rule(nodes=["*"], symptoms=["mismatch/*"], when=["below:filter"])
    examination = examined(edited_worker, chain(source(a=[2, 3, 1]), where("a", ">", "1"), sort("a")), **known)
    assert examination.known == {"polars": ["own-pivot"]}
    assert examination.new["polars"].cause.signature == "sort/mismatch/order"


def test_most_cases_are_steered_away_from_a_trigger_and_some_are_not(worker):
    ledger = Ledger([Entry(**pivot_entry(**rule(nodes=["sort"], when=["sort_input#1"])))])

    def meetings(steering):
        plan = Plan(1, {"sort": 1}, EXPORTERS, steering, [worker.about], programs=False)
        nodes = [node for number in range(120) for node in plan.draw(number, worker)[0].nodes]
        return sum(len((node.settings or {}).get("sort_input", ())) == 1 for node in nodes)

    unsteered = Ledger([Entry(**pivot_entry(**rule(nodes=["sort"], when=["sort_input#1"], steer=False)))])
    assert 0 < meetings(ledger) < meetings(unsteered) / 2


def found(worker, case, folder):
    triage = Triage(worker)
    finding.save(triage, finding.confirm(triage, shrink(triage, triage.examine(case, POLARS).new["polars"])), folder)
    return folder


def test_adopting_makes_a_finding_known(worker, tmp_path, monkeypatch):
    corpus = own_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    first = found(worker, counted_nulls(), tmp_path / "first")
    done = parity("ledger", "adopt", first, "--id", "nulls", "--when", "aggregations=count", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (entry,) = LedgerFile.read(corpus).entries
    assert (entry.flows, entry.silent, entry.wrong_side) == ({"known/nulls.yaml": ["polars"]}, True, "export")
    assert Triage(worker, Ledger.load()).examine(counted_nulls(sort("k")), POLARS).known_id("polars") == "nulls"

    other = chain(source(v=[1]), LEADING_ZERO)
    second = found(worker, other, tmp_path / "second")
    before = (corpus / "ledger.yaml").read_text()
    with pytest.raises(InputError, match="already has 'nulls'"):
        upkeep.adopt(worker, second, "nulls", existing=False, when=[], details={})
    with pytest.raises(InputError, match=r"does not hold.*value~leading-zero"):
        upkeep.adopt(worker, second, "nulls", existing=True, when=["value~comma"], details={})
    assert (corpus / "ledger.yaml").read_text() == before
    upkeep.adopt(worker, second, "nulls", existing=True, when=[], details={})
    assert [(len(entry.flows), len(entry.rules)) for entry in Ledger.load().entries] == [(2, 2)]
    assert Triage(worker, Ledger.load()).examine(other, POLARS).known_id("polars") == "nulls"


def test_a_finding_that_does_not_reproduce_is_not_confirmed_or_adopted(worker, edited_worker, tmp_path, monkeypatch):
    triage = Triage(edited_worker)
    shrunk = shrink(triage, triage.examine(sorted_rows(), POLARS).new["polars"])
    assert finding.confirm(triage, shrunk).confirmed
    evidence = finding.confirm(Triage(worker), shrunk)
    assert not evidence.confirmed
    finding.save(Triage(worker), evidence, tmp_path / "flaky")
    own_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="does not reproduce"):
        upkeep.adopt(worker, tmp_path / "flaky", None, existing=False, when=[], details={})


def test_a_fix_fails_the_run_until_its_entry_is_retired(worker, edited, tmp_path, monkeypatch):
    corpus = own_project(tmp_path, pivot_entry())
    save(counted_nulls(), corpus / "known/own-pivot.yaml")
    monkeypatch.chdir(tmp_path)
    assert upkeep.retire(worker) == []

    red = run_pytest(f"--flowfile={edited}", "-k", "polars", cwd=tmp_path)
    assert (red.returncode, "[XPASS(strict)] own-pivot" in red.stdout) == (1, True)
    assert '"xpassed": 1' in (tmp_path / "reports/scoreboard.json").read_text()
    assert parity("ledger", "retire", "--flowfile", edited, cwd=tmp_path).stdout == "retired own-pivot\n"
    green = run_pytest(f"--flowfile={edited}", "-k", "polars", cwd=tmp_path)
    assert (green.returncode, "1 passed" in green.stdout) == (0, True)


def test_show_explains_an_entry_of_the_ledger(tmp_path):
    save(counted_nulls(), own_project(tmp_path, pivot_entry()) / "known/own-pivot.yaml")
    assert parity("ledger", "list", cwd=tmp_path).stdout.split()[:2] == ["own-pivot", "silent"]
    done = parity("show", "own-pivot", cwd=tmp_path)
    assert done.stdout.startswith("# own-pivot\n\n`A pivot counts nulls`"), done.stderr
    assert "_handle_pivot" in done.stdout


def without(key):
    return {name: value for name, value in pivot_entry().items() if name != key}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([without("title")], "entry 'own-pivot': title"),
        ([without("id")], "entry 1: id"),
        ([pivot_entry(title="two\nlines")], "entry 'own-pivot': title"),
        ([pivot_entry(releases="0.23")], "entry 'own-pivot': releases"),
        ([pivot_entry(exporters=["pandas"])], "entry 'own-pivot': exporters"),
        ([pivot_entry(issue="javascript:x")], "entry 'own-pivot': issue"),
        ([pivot_entry(isue="https://example.org")], "entry 'own-pivot': isue"),
        ([pivot_entry(flows={"gone.yaml": ["polars"]})], "entry 'own-pivot': flows: gone.yaml does not exist"),
        ([pivot_entry(**rule(when=[]))], "entry 'own-pivot': rules.0.when"),
        ([pivot_entry(**rule(when=["*"]))], "entry 'own-pivot': rules.0.when"),
        ([pivot_entry(**rule(when=["a=1 | *"]))], "entry 'own-pivot': rules.0.when"),
        ([pivot_entry(**rule(when=["a=1 |"]))], "entry 'own-pivot': rules.0.when"),
        ([pivot_entry(**rule(symptoms=["wrong"]))], "entry 'own-pivot': rules.0.symptoms"),
        ([pivot_entry(), pivot_entry()], "entry 'own-pivot': id: used 2 times"),
        (["own-pivot"], "entries.0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_ledger_names_the_entry_and_the_field(tmp_path, entries, message):
    corpus = own_project(tmp_path, *entries)
    with pytest.raises(InputError) as error:
        Ledger.load([corpus])
    assert str(error.value).startswith(f"{corpus / 'ledger.yaml'}: {message}")


@pytest.mark.parametrize(("content", "cause"), [({"format": 2}, "newer"), ({"entries": []}, "format"), ([1], "")])
def test_a_ledger_of_another_format_stops_the_command(tmp_path, content, cause):
    (own_project(tmp_path) / "ledger.yaml").write_text(to_yaml(content))
    done = parity("ledger", "list", cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr.partition("ledger.yaml: ")[2]
    assert len(done.stderr.splitlines()) == 1
