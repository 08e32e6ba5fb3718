"""The pytest plugin: pins are strict xfails, and the scoreboard misses no case."""

import json

import pytest
from flows import counted_nulls, own_project, pivot_entry, run_pytest, sorted_rows, where
from helpers import ROOT, chain, save, source

from parity.flow.case import Node
from parity.flow.loading import flow_files, load_case

LEADING_ZERO = chain(source(a=[7]), where("a", "equals", "007"))
PINNED = {"xfails": counted_nulls(), "passes": sorted_rows(), "fails-otherwise": LEADING_ZERO}
UNPINNED = {"agrees": sorted_rows(), "diverges": counted_nulls(), "service": chain(Node(1, "catalog_reader", {}))}
CRASH = """
import os

def pytest_runtest_call(item):
    if item.nodeid.endswith("agrees.yaml::polars"):
        os._exit(1)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    corpus = own_project(folder, pivot_entry(flows={f"{name}.yaml": ["polars"] for name in PINNED}))
    for name, case in (PINNED | UNPINNED).items():
        save(case, corpus / f"{name}.yaml")
    (folder / "settings.yaml").write_text("not: a flow")
    return folder


@pytest.fixture(scope="module")
def serial(project):
    return run_pytest(cwd=project), (project / "reports/scoreboard.json").read_text()


def test_each_flow_and_exporter_is_a_test_with_a_row(serial):
    done, board = serial[0], json.loads(serial[1])
    assert done.returncode == 1
    assert {row["case"]: row["status"] for row in board["results"] if row["exporter"] == "polars"} == {
        "corpus/agrees.yaml": "passed",
        "corpus/diverges.yaml": "failed",  # the ledger explains it, but does not pin it
        "corpus/fails-otherwise.yaml": "failed",
        "corpus/passes.yaml": "xpassed",
        "corpus/service.yaml": "skipped",
        "corpus/xfails.yaml": "xfailed",
    }
    assert board["counts"] == {"passed": 9, "failed": 4, "xfailed": 1, "xpassed": 1, "skipped": 3}
    assert "5 failed, 9 passed, 3 skipped, 1 xfailed" in done.stdout
    assert "fails in another way than own-pivot" in done.stdout


def test_the_scoreboard_is_the_same_under_xdist(project, serial):
    assert run_pytest("-n", 2, "--scoreboard", "spread.json", cwd=project).returncode == 1
    assert (project / "spread.json").read_text() == serial[1]


@pytest.mark.parametrize("wiring", ["", (ROOT / "conftest.py").read_text()], ids=["a user's project", "this one"])
def test_the_case_of_a_crashed_pytest_worker_is_on_the_scoreboard(tmp_path, wiring):
    save(sorted_rows(), own_project(tmp_path) / "agrees.yaml")
    (tmp_path / "conftest.py").write_text(wiring + CRASH)
    assert run_pytest("-n", 1, cwd=tmp_path).returncode == 1
    results = json.loads((tmp_path / "reports/scoreboard.json").read_text())["results"]
    rows = {row["exporter"]: (row["verdict"], row["status"]) for row in results}
    assert rows == {"polars": ("killed", "failed"), "flowframe": ("match", "passed"), "project": ("match", "passed")}


def test_a_corpus_file_that_is_no_flow_fails_the_run(tmp_path):
    (own_project(tmp_path) / "broken.yaml").write_text("nodes: [")
    done = run_pytest(cwd=tmp_path)
    assert done.returncode != 0
    assert "broken.yaml: not valid YAML" in done.stdout
    assert "Traceback" not in done.stdout


def test_a_flowfile_folder_in_two_words_does_not_silently_lose_the_corpus(project, edited):
    done = run_pytest("--flowfile", edited, "--collect-only", cwd=project)
    assert "agrees.yaml" in done.stdout or "--flowfile=" in done.stderr


def test_the_corpus_catches_a_reversed_sort(edited, tmp_path):
    flows = [
        path for path in flow_files(ROOT / "corpus/regression") if "sort" in [n.type for n in load_case(path).finals()]
    ]
    assert flows
    done = run_pytest("-n", 1, f"--flowfile={edited}", f"--scoreboard={tmp_path}/board.json", *flows, cwd=ROOT)
    assert done.returncode == 1
    results = json.loads((tmp_path / "board.json").read_text())["results"]
    caught = {
        row["exporter"] for row in results if (row["status"], row["signature"]) == ("failed", "sort/mismatch/order")
    }
    assert caught == {"polars", "flowframe", "project"}
