"""What holds for the text of every workflow, action and script."""

import re
import shutil
import subprocess

import pytest
import tomli
import yaml
from helpers import ROOT
from packaging.specifiers import SpecifierSet
from programs import require
from workflows import ACTIONS, CHECK, COMMENT, EXAMPLES, NIGHTLY


def test_the_scripts_need_no_later_bash_than_macos_has():
    later = r"\b(mapfile|readarray|coproc|wait -n)\b|(declare|local) -\w*[Agn]|\$\{\w+(,|\^|@)|\|&|&>>|;;&|\[\[ -v"
    for script in (*ROOT.glob("actions/**/*.sh"), *ACTIONS):
        assert not re.search(later, script.read_text()), script


def as_workflow(action):
    """actionlint does not read the steps of an action, so they are given to it as a workflow."""
    definition = yaml.safe_load(action.read_text())
    inputs = {name: about | {"type": "string"} for name, about in definition.get("inputs", {}).items()}
    job = {"runs-on": "ubuntu-latest", "steps": definition["runs"]["steps"]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


@pytest.mark.slow
def test_actionlint_and_shellcheck_find_nothing(tmp_path):
    actionlint, shellcheck = require("actionlint"), require("shellcheck")
    for name in (".github", "actions"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    # With local paths, the inputs that the examples give are checked against the actions.
    texts = [re.sub(r"OWNER/flowfile-parity/?(.*)@main", r"./\1", text) for text in EXAMPLES.values()]
    for number, text in enumerate([*texts, *map(as_workflow, ACTIONS)]):
        (tmp_path / f".github/workflows/{number}.yml").write_text(text)
    for command in ([actionlint], [shellcheck, ROOT / ".ci/tools", *ROOT.glob("actions/**/*.sh")]):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_no_job_that_can_write_runs_the_code_of_a_pull_request():
    ours = [yaml.safe_load(path.read_text()) for path in ROOT.glob(".github/workflows/*.yml")]
    writers = 0
    for workflow in [*ours, CHECK, COMMENT, NIGHTLY]:
        for job in workflow["jobs"].values():
            if "write" in job.get("permissions", workflow["permissions"]).values():
                writers += 1
                assert set(workflow[True]) <= {"workflow_run", "schedule", "workflow_dispatch"}  # YAML reads `on` so
                assert all(step.keys() <= {"uses", "with"} for step in job["steps"])
                assert not any({"ref", "repository"} & step.get("with", {}).keys() for step in job["steps"])
    assert writers == 4
    for action in ACTIONS:  # an expression inside a script would let a branch's name become code
        assert not any("${{" in step.get("run", "") for step in yaml.safe_load(action.read_text())["runs"]["steps"])


def test_the_repository_is_tested_on_every_python_that_it_names():
    job = yaml.safe_load((ROOT / ".github/workflows/pull-request.yml").read_text())["jobs"]["tox"]
    named = SpecifierSet(tomli.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
    assert job["strategy"]["matrix"]["python"] == list(named.filter(f"3.{minor}" for minor in range(30)))
    assert {"python-version": "${{ matrix.python }}"} in [step.get("with") for step in job["steps"]]


def test_every_upload_includes_hidden_files():
    steps = [step for action in ACTIONS for step in yaml.safe_load(action.read_text())["runs"]["steps"]]
    uploads = [step["with"] for step in steps if "upload-artifact" in step.get("uses", "")]
    assert [upload.get("include-hidden-files") for upload in uploads] == [True] * 4
