"""The pytest plugin: pins are strict xfails, and the scoreboard misses no case."""

import json
import os
import sys
import venv
from pathlib import Path

import polars
import pytest
from flows import counted_nulls, own_project, pivot_entry, run_pytest, sorted_rows, where
from helpers import ROOT, chain, save, source

from parity.flow.case import Node
from parity.flow.loading import flow_files, load_case
from parity.sides import EXPORTERS

pytestmark = pytest.mark.slow  # each test starts pytest

LEADING_ZERO = chain(source(a=[7]), where("a", "equals", "007"))
PINNED = {"xfails": counted_nulls(), "passes": sorted_rows(), "fails-otherwise": LEADING_ZERO}
UNPINNED = {"agrees": sorted_rows(), "diverges": counted_nulls(), "service": chain(Node(1, "kafka_source", {}))}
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
    others = len(EXPORTERS) - 1  # they agree on four flows, fail on the leading zero, and lack the service
    counts = {"passed": 1 + 4 * others, "failed": 2 + others, "xfailed": 1, "xpassed": 1, "skipped": 1 + others}
    assert board["counts"] == counts | {"intended": 0}
    assert f"{3 + others} failed, {counts['passed']} passed, {counts['skipped']} skipped, 1 xfailed" in done.stdout
    assert board["polars"] == board["script_polars"] == polars.__version__
    assert "fails in another way than own-pivot" in done.stdout


@pytest.mark.nightly
def test_after_the_head_only_rows_that_were_not_as_expected_are_run(project, serial, tmp_path):
    head = json.loads(serial[1])
    for row in head["results"]:
        row["reason"] = "from the head"
    (tmp_path / "head.json").write_text(json.dumps(head))
    run_pytest(
        "-k", "polars", f"--parity-after={tmp_path}/head.json", f"--scoreboard={tmp_path}/base.json", cwd=project
    )
    rows = json.loads((tmp_path / "base.json").read_text())["results"]
    assert [row["case"] for row in rows if row["reason"] == "from the head"] == [
        "corpus/agrees.yaml",
        "corpus/xfails.yaml",
    ]
    assert [row["status"] for row in rows] == [row["status"] for row in head["results"] if row["exporter"] == "polars"]


@pytest.mark.nightly
def test_the_scoreboard_is_the_same_under_xdist(project, serial):
    assert run_pytest("-n", 2, "--scoreboard", "spread.json", cwd=project).returncode == 1
    assert (project / "spread.json").read_text() == serial[1]


@pytest.mark.parametrize("wiring", ["", (ROOT / "conftest.py").read_text()], ids=["a user's project", "this one"])
@pytest.mark.nightly
def test_the_case_of_a_crashed_pytest_worker_is_on_the_scoreboard(tmp_path, wiring):
    save(sorted_rows(), own_project(tmp_path) / "agrees.yaml")
    (tmp_path / "conftest.py").write_text(wiring + CRASH)
    assert run_pytest("-n", 1, cwd=tmp_path).returncode == 1
    results = json.loads((tmp_path / "reports/scoreboard.json").read_text())["results"]
    rows = {row["exporter"]: (row["verdict"], row["status"]) for row in results}
    assert rows == dict.fromkeys(EXPORTERS, ("match", "passed")) | {"polars": ("killed", "failed")}


@pytest.mark.nightly
def test_a_corpus_file_that_is_no_flow_fails_alone_and_another_projects_scoreboard_stays(tmp_path):
    (own_project(tmp_path) / "broken.yaml").write_text("nodes: [")
    (tmp_path / "test_other.py").write_text("def test_other():\n    pass\n")
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/scoreboard.json").write_text('{"home": 2}')
    done = run_pytest(cwd=tmp_path)
    assert "1 failed, 1 passed" in done.stdout
    assert "parity scoreboard not written" in done.stdout
    assert (tmp_path / "reports/scoreboard.json").read_text() == '{"home": 2}'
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
    done = run_pytest(f"--flowfile={edited}", f"--scoreboard={tmp_path}/board.json", *flows, cwd=ROOT)
    assert done.returncode == 1
    results = json.loads((tmp_path / "board.json").read_text())["results"]
    caught = {
        row["exporter"] for row in results if (row["status"], row["signature"]) == ("failed", "sort/mismatch/order")
    }
    assert caught == set(EXPORTERS)


THEIR_CONFTEST = """
import pytest

def pytest_addoption(parser):
    for name in ("--scoreboard", "--flowfile", "--polars"):
        parser.addoption(name)

class Check(pytest.Item):
    def runtest(self):
        raise AssertionError(f"their option is {self.config.getoption('scoreboard')}")

class Checks(pytest.File):
    def collect(self):
        yield Check.from_parent(self, name="polars")

def pytest_collect_file(file_path, parent):
    if file_path.name == "theirs.yaml":
        return Checks.from_parent(parent, path=file_path)
"""


@pytest.mark.parametrize("place", [".", "deep/down"], ids=["loaded at the start", "loaded while collecting"])
def test_the_plugin_leaves_another_project_alone(tmp_path, place):
    (tmp_path / place).mkdir(parents=True, exist_ok=True)
    (tmp_path / place / "conftest.py").write_text(THEIR_CONFTEST)
    (tmp_path / place / "theirs.yaml").write_text("nodes: []")
    options = ["--scoreboard=their.json", "--flowfile=no-such-thing", "--polars=x"] if place == "." else []
    before = set(tmp_path.rglob("*"))
    done = run_pytest(*options, cwd=tmp_path, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 1, done.stderr
    assert f"their option is {'their.json' if options else None}" in done.stdout
    assert "parity scoreboard" not in done.stdout
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.nightly
def test_the_long_options_work_where_a_project_has_the_short_ones(tmp_path):
    save(sorted_rows(), own_project(tmp_path) / "agrees.yaml")
    (tmp_path / "conftest.py").write_text(THEIR_CONFTEST)
    options = ["--scoreboard=their.json", "--parity-scoreboard=our.json", f"--parity-polars={sys.executable}"]
    done = run_pytest(*options, "-k", "polars", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "our.json").read_text())["counts"]["passed"] == 1
    assert not (tmp_path / "their.json").exists()


@pytest.mark.nightly
def test_the_script_runs_on_the_polars_that_is_named(tmp_path):
    save(sorted_rows(), own_project(tmp_path) / "agrees.yaml")
    done = run_pytest("--polars=no-such-python", cwd=tmp_path)
    assert (done.returncode, "--polars no-such-python: " in done.stderr) == (4, True)

    # A Python of the user's own, whose Polars sorts nothing.
    venv.create(tmp_path / "own")
    (site,) = tmp_path.glob("own/lib/*/site-packages")
    (site / "ours.pth").write_text(f"{Path(polars.__file__).parents[1]}\nimport unsorted\n")
    (site / "unsorted.py").write_text("import polars\npolars.LazyFrame.sort = lambda self, *_, **__: self\n")
    done = run_pytest("--polars=own/bin/python", "-k", "polars", "corpus", cwd=tmp_path)
    (row,) = json.loads((tmp_path / "reports/scoreboard.json").read_text())["results"]
    assert (row["status"], row["verdict"]) == ("failed", "mismatch"), done.stdout


@pytest.mark.nightly
def test_properties_run_beside_the_bundled_corpus_and_catch_a_regression(edited, tmp_path):
    chosen = "generated and (sort or record_id) or group-by-concat.yaml and polars"
    done = run_pytest("--pyargs", "parity.corpus", "-k", chosen, f"--flowfile={edited}", cwd=tmp_path)
    results = json.loads((tmp_path / "reports/scoreboard.json").read_text())["results"]
    statuses = {row["case"]: row["status"] for row in results}
    assert statuses.keys() == {
        "corpus/generated/record_id",
        "corpus/generated/sort",
        "corpus/regression/group-by-concat.yaml",
    }, done.stdout
    assert statuses["corpus/generated/sort"] == "failed"
    assert "type: sort" in done.stdout


@pytest.mark.nightly
def test_an_expected_failure_names_its_entry_and_costs_no_traceback(project):
    done = run_pytest("-rx", "--xfail-tb", "--scoreboard", "one.json", "corpus/xfails.yaml::polars", cwd=project)
    assert "own-pivot" in done.stdout.partition("XFAILURES")[2]
    assert "runtest" not in done.stdout
