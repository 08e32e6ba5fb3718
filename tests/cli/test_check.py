"""parity check"""

import json

import pytest
from flows import (
    LEAKING_CODE,
    code,
    counted_nulls,
    group_by,
    head,
    own_project,
    pivot,
    pivot_entry,
    read_csv,
    sort,
    sorted_rows,
    verdicts,
    where,
)
from helpers import ROOT, chain, parity, save, source

from parity.flow.case import Case, Node
from parity.sides import EXPORTERS

pytestmark = pytest.mark.slow

ROWS = source(a=[1]).settings["raw_data_format"]
STORED = {"connection_mode": "reference", "database_connection_name": "shop", "table_name": "t"}
DATABASE = Case(
    [Node(1, "database_reader", {"database_settings": STORED})],
    files={"files/shop.sqlite": {"format": "sqlite", "table": ROWS}},
)
FLOWS = {
    "agrees.yaml": (sorted_rows(), "match"),
    "chance.yaml": (chain(source(k=[1, 2, 3]), group_by("k"), head(1)), "undetermined"),
    "database.yaml": (DATABASE, "match"),
    "deep/counted.yml": (counted_nulls(sort("k")), "mismatch"),
    "escape.yaml": (chain(source(k=[1, 1], c=["\x1b[2J"] * 2, v=[1, None]), pivot("count")), "mismatch"),
    "leading-zero.yaml": (chain(source(a=[7, 8]), where("a", "equals", "007")), "code-error"),
    "null-key.yaml": (chain(source(k=["a", "a"], c=["x", None], v=[1, 2]), pivot("sum")), "engine-error"),
    "reads.yaml": (chain(read_csv("rows.csv"), head(1)), "match"),
    "x-defines.yaml": (chain(source(a=[1]), code(LEAKING_CODE[0])), "match"),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    save(counted_nulls(), own_project(folder, pivot_entry()) / "known/own-pivot.yaml")
    for name, (case, _) in FLOWS.items():
        save(case, folder / "flows" / name)
    (folder / "flows/rows.csv").write_text("a\n1\n2\n")
    return folder


@pytest.fixture(scope="module")
def checked(project):
    done = parity("check", "flows", "--json", "out/board.json", cwd=project)
    return done, json.loads((project / "out/board.json").read_text())


def test_each_flow_of_a_folder_gets_a_verdict_per_exporter(checked):
    done, board = checked
    assert (done.returncode, done.stderr) == (1, "")
    assert len(board["results"]) == len(EXPORTERS) * len(FLOWS)
    found = {row["case"]: row["verdict"] for row in board["results"] if row["exporter"] == "polars"}
    assert found == {f"flows/{name}": verdict for name, (_, verdict) in FLOWS.items()}


def test_the_scoreboard_has_the_fixed_keys(checked):
    board = checked[1]
    assert (board["format"], board["flowfile"], board["findings"]) == (1, "0.23.3", [])
    statuses = [row["status"] for row in board["results"]]
    assert board["counts"] == {
        s: statuses.count(s) for s in ("passed", "failed", "xfailed", "xpassed", "skipped", "intended")
    }
    assert (board["stats"]["cases"], board["stats"]["node_types"]["pivot"]) == (len(FLOWS), 3)
    assert sum(board["stats"]["verdicts"].values()) == len(statuses)


def test_only_what_the_ledger_explains_is_known(checked):
    known = [(row["case"], row["status"], row["known"]) for row in checked[1]["results"] if row["known"]]
    assert known == [(f"flows/{name}", "xfailed", "own-pivot") for name in ("deep/counted.yml", "escape.yaml")]


def test_a_divergence_shows_its_first_node_both_schemas_and_the_rows(checked):
    section = checked[0].stdout.partition("counted.yml\n")[2].partition("flows/")[0]
    lines = [" ".join(line.split()) for line in section.splitlines()]
    assert lines[1].startswith("first at node 2 (pivot)")
    assert lines[2:6] == ["engine, 2 rows:", "k x", "String UInt32", "'a' 1"]
    assert lines[6:10] == ["export, 2 rows:", "k x", "String UInt32", "'a' 2"]
    assert "known: own-pivot: A pivot counts nulls" in lines


def test_the_exit_status_is_0_if_the_chosen_exporter_agrees(project):
    done = parity("check", "flows/deep", "--exporter", "flowframe", cwd=project)
    assert (done.returncode, done.stdout.split()[1:3]) == (0, ["flowframe", "match"])
    assert "  polars " not in done.stdout


@pytest.fixture(scope="module")
def uncomparable(project):
    save(chain(source(a=[1]), code(LEAKING_CODE[1])), project / "uses.yaml")
    save(chain(Node(1, "kafka_source", {"kafka_settings": {"topic_name": "orders"}})), project / "service.yaml")
    flows = ("flows/x-defines.yaml", "uses.yaml", "service.yaml")
    return parity("check", *flows, cwd=project)


def test_a_flow_on_which_nothing_is_compared_is_never_fine(uncomparable):
    assert uncomparable.returncode == 2
    assert "service.yaml: nothing could be compared: node 1 (kafka_source) needs" in uncomparable.stderr


@pytest.mark.nightly
def test_a_flow_that_hangs_is_stopped(project):
    save(chain(source(a=[1]), code("while True:\n    pass\noutput_df = input_df")), project / "hangs.yaml")
    done = parity("check", "hangs.yaml", "--timeout", 2, cwd=project)
    assert (done.returncode, "past the time limit of 2 s" in done.stderr) == (2, True)


def test_one_flow_leaves_nothing_behind_for_the_next(uncomparable):
    assert "uses.yaml\n  polars     both-error" in uncomparable.stdout


def test_a_flows_text_cannot_drive_the_terminal(checked):
    assert "\\x1b[2J" in checked[0].stdout
    assert "\x1b" not in checked[0].stdout


def test_a_deliberate_refusal_is_no_divergence(worker):
    gate = {"gate_input": {"condition_source": "parameter", "parameter": "undeclared", "operator": "is_true"}}
    assert set(verdicts(worker, chain(source(a=[1]), ("gate", gate))).values()) == {"refused"}


def test_the_summary_counts_undetermined_apart_and_says_what_it_covers(checked):
    assert "4 match, 1 undetermined, 4 diverge, 0 could not be checked\nThis covers the rows" in checked[0].stdout


def test_an_error_says_which_side_raised_it_and_which_exports_are_right(checked):
    assert "(filter): the Polars script fails: SyntaxError" in checked[0].stdout
    assert "(pivot): the engine fails: " in checked[0].stdout
    assert "right on this flow: flowframe, project, notebook" in checked[0].stdout


@pytest.mark.nightly
def test_no_flow_keeps_the_later_ones_from_being_checked_and_a_divergence_wins(project):
    (project / "deep.json").write_text('{"nodes": ' + "[" * 600 + "]" * 600 + "}")
    messages = ROOT / "tests/cases/messages"
    done = parity("check", "deep.json", "absent.yaml", messages, "--exporter", "polars", cwd=project)
    assert done.returncode == 1
    assert "2 match, 0 undetermined, 3 diverge, 3 could not be checked" in done.stdout
    assert "Traceback" not in done.stderr
