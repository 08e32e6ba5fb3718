"""The workflow that checks a pull request, run on a copy of Flowfile."""

import importlib.metadata
import json
import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, chain, save, source
from scoreboards import Rendered, own_ledger, result, write_board
from workflows import CORPUS, FEW_SORTS, LOCK, ONLY_OWN_FLOWS, check, comment, commit, start_repository

from parity.sides import EXPORTERS


def listed(body):
    """For each section, the names that its lines start with. The notes below the sections are left out."""
    sections = (section.partition("\n**")[0].partition(" (") for section in body.split("\n### ")[1:])
    return {title: re.findall(r"^- `(.*?)`", text, re.MULTILINE) for title, _, text in sections}


@pytest.mark.nightly
def test_a_pull_request_gets_one_comment_with_exactly_its_break_and_its_fix(github, flowfile_repository):
    repository, broken, mended = flowfile_repository.folder, flowfile_repository.broken, flowfile_repository.mended
    people = [{"id": n, "on": "7", "user": {"login": "someone"}, "body": "<!-- flowfile-parity -->"} for n in (1, 2, 3)]
    github.comments += map(dict, people)

    first = check(github, 100, repository, broken, fuzz=FEW_SORTS)
    assert first.failed
    assert not comment(github, 100, broken).failed
    (ours,) = github.comments[3:]
    sections = listed(ours["body"])
    *found, of_the_corpus = sections["Regressions"]
    sections["Regressions"] = [of_the_corpus]
    assert {"sort" in name.lower() for name in found} == {True}, first.log
    assert sections == {"Regressions": [f"{CORPUS}/sort.yaml"], "Stale xfails": [f"{CORPUS}/pivot.yaml"]}
    assert (repository / CORPUS / "sort.yaml").read_text() in Rendered(ours["body"]).code
    assert "**Parity: worse.**" in first.summary
    assert first.summary in ours["body"]
    assert "--dir reports/ci-100 && parity ledger accept reports/ci-100/scoreboard.json" in first.summary
    assert (github.artifacts(100) / "parity-results/fuzz/report.html").is_file()

    second = check(github, 200, repository, mended, fuzz="")
    assert not second.failed, second.log
    # So what fails in the same way on the base has not failed the pull request:
    rows = json.loads((github.artifacts(200) / "parity-results/scoreboard.json").read_text())["results"]
    statuses = {row["case"]: row["status"] for row in rows if row["exporter"] == "polars"}
    assert (statuses[f"{CORPUS}/stale.yaml"], statuses[f"{CORPUS}/failing.yaml"]) == ("xpassed", "failed")
    assert "pytest failed" not in second.summary
    assert "--target" not in second.log, "one lock needs one installation"
    assert not comment(github, 200, mended).failed
    assert github.comments == [*people, ours]
    assert listed(ours["body"]) == {"Improved": [f"{CORPUS}/pivot.yaml"]}

    comment(github, 100, broken)  # the first run, finishing late
    assert mended in ours["body"]


@pytest.mark.nightly
def test_each_side_runs_on_the_versions_that_it_locks(github, flowfile_repository):
    only_counts = ONLY_OWN_FLOWS | {"PYTEST_ADDOPTS": f"-k '{CORPUS} and count.yaml and polars'"}
    counts = "--cases 1 --node record_count --exporter polars --jobs 1"
    job = check(github, 100, flowfile_repository.folder, flowfile_repository.relocked, only_counts, fuzz=counts)
    assert job.failed
    sections = listed(job.summary)
    *found, of_the_corpus = sections["Regressions"]
    assert (bool(found), of_the_corpus) == (True, f"{CORPUS}/count.yaml"), job.log


def test_a_broken_lock_on_the_base_does_not_stop_the_pull_request_that_mends_it(github, tmp_path):
    (repository := tmp_path / "repository").mkdir()
    (repository / "pyproject.toml").touch()
    (repository / LOCK).write_text("<<<<<<<")
    start_repository(repository)
    (repository / LOCK).write_text("flavour==1\n")
    job = check(github, 100, repository, commit(repository), {"PYTEST_ADDOPTS": "--help"}, tests=".", fuzz="")
    assert "::warning::The dependencies of the base could not be installed" in job.log
    assert "::group::The corpus on the base" in job.log


@pytest.mark.slow
@pytest.mark.nightly
def test_a_flowfile_that_starts_on_neither_side_fails_the_pull_request(github, tmp_path):
    repository = tmp_path / "repository"
    own_ledger(repository, CORPUS)
    save(chain(source(a=[1])), repository / CORPUS / "one.yaml")
    (repository / "flowfile_core").mkdir()
    (repository / "flowfile_core/__init__.py").write_text("raise ImportError")
    start_repository(repository)
    only_polars = ONLY_OWN_FLOWS | {"PYTEST_ADDOPTS": "-k polars"}
    job = check(github, 100, repository, commit(repository), only_polars, tests=CORPUS, fuzz="")
    assert job.failed
    assert "**pytest failed**" in job.summary, job.log


@pytest.mark.slow
@pytest.mark.nightly
def test_the_baseline_is_read_from_the_base_and_other_failing_tests_are_told(github, tmp_path):
    repository = tmp_path / "repository"
    write_board(repository / "baseline.json", [result(f"{CORPUS}/gone.yaml", "passed", verdict="match")])
    start_repository(repository)
    write_board(repository / "baseline.json")
    (repository / "test_other.py").write_text("def test_other():\n    assert False\n")
    own_ledger(repository, CORPUS)
    save(chain(source(a=[1])), repository / CORPUS / "gone.yaml")
    inputs = {"flowfile": "", "baseline": "baseline.json", "tests": f"{CORPUS}\ntest_other.py", "fuzz": ""}
    job = check(github, 100, repository, commit(repository), {"PYTEST_XDIST_AUTO_NUM_WORKERS": "1"}, **inputs)
    assert job.failed
    assert f"| **total** | 1 → **{len(EXPORTERS)}** |" in job.summary, job.log
    assert "**pytest failed** with exit status 1" in job.summary
    assert f"pip install --quiet --editable {ROOT}[test]" in job.log


@pytest.mark.nightly
@pytest.mark.parametrize(("reason_on_head", "is_new"), [("old", False), ("another", True)])
def test_a_test_of_the_repository_fails_the_job_unless_the_base_fails_it_alike(
    github, tmp_path, reason_on_head, is_new
):
    repository = tmp_path / "repository"
    own_ledger(repository, CORPUS)
    save(chain(source(a=[1])), repository / CORPUS / "one.yaml")
    failing = "def test_not_polars():\n    assert False, '{}'\n"
    (repository / "test_own.py").write_text(failing.format("old"))
    start_repository(repository)
    (repository / "test_own.py").write_text(failing.format(reason_on_head))
    inputs = {"flowfile": "", "tests": f"{CORPUS} test_own.py", "fuzz": ""}
    in_one_process = {"PYTEST_ADDOPTS": "-k polars", "PYTEST_XDIST_AUTO_NUM_WORKERS": "0"}
    job = check(github, 100, repository, commit(repository), in_one_process, **inputs)
    assert "1 failed, 1 passed" in job.log
    assert job.failed == is_new, job.log


@pytest.mark.slow
def test_a_test_of_the_repository_imports_its_own_checkout(github, tmp_path):
    repository, installed = tmp_path / "repository", tmp_path / "installed"
    package = repository / "flowfile_core/flowfile_core"
    for folder in (package, repository / "tests"):
        folder.mkdir(parents=True)
    (package / "__init__.py").write_text("IS_SOUND = True\n")
    (repository / "tests/test_own.py").write_text("import flowfile_core\ndef test(): assert flowfile_core.IS_SOUND\n")
    start_repository(repository)
    (package / "__init__.py").write_text("IS_SOUND = False\n")
    shutil.copytree(package, installed / "flowfile_core")
    environment = {"PYTHONPATH": installed, "PYTEST_XDIST_AUTO_NUM_WORKERS": "0"}
    job = check(github, 100, repository, commit(repository), environment, tests="tests", fuzz="")
    assert "1 passed" in job.log.partition("::endgroup::")[0], job.log
    assert "**pytest failed** with exit status 1" in job.summary


@pytest.mark.parametrize(
    ("changed", "matters"),
    [
        ("docs/index.md", False),
        ("flowfile_frontend/src/App.vue", False),
        ("flowfile_core/tests/test_graph.py", False),
        ("flowfile_core/flowfile_core/graph.py", True),
        ("flowfile_core/flowfile_core/templates/nodes.json", True),
        ("poetry.lock", True),
        ("flowfile_core/tests/flows/one.yaml", True),
        ("ci/plugin.py", True),
    ],
)
def test_a_change_that_no_flow_can_run_passes_without_an_installation(github, tmp_path, changed, matters):
    repository = tmp_path / "repository"
    repository.mkdir()
    settings = '[tool.parity]\ncorpus = "flowfile_core/tests/flows"\nplugin = "ci.plugin"\n'
    (repository / "pyproject.toml").write_text(settings)
    start_repository(repository)
    (repository / changed).parent.mkdir(parents=True, exist_ok=True)
    (repository / changed).write_text("flavour==1\n")
    job = check(github, 100, repository, commit(repository), {"PYTEST_ADDOPTS": "--version"}, fuzz="")
    assert ("nothing to check" not in job.summary, "--requirement" in job.log) == (matters, matters), job.log
    assert matters or not job.failed


def test_the_first_step_needs_no_package_but_tomli():
    """It runs before anything else is installed, so PyYAML and pydantic are not there."""
    script = """
import runpy, sys
before = set(sys.modules)
runpy.run_path(sys.argv[1])
print(*sys.modules.keys() - before)
"""
    modules = subprocess.check_output([sys.executable, "-c", script, ROOT / "actions/can_matter.py"], text=True).split()
    owners = importlib.metadata.packages_distributions()
    packages = {name.lower() for module in modules for name in owners.get(module.partition(".")[0], [])}
    assert packages - {"flowfile-parity"} == {"tomli"}
