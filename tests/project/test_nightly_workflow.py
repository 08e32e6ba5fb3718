"""The nightly workflow, whose shards search and whose last job publishes the findings as issues."""

import importlib.metadata
import json
import re
import subprocess
import sys

import pytest
from github_stand_in import BOT, Job
from helpers import ROOT, chain, save, source
from scoreboards import write_board
from workflows import (
    FEW_SORTS,
    NIGHTLY,
)


@pytest.mark.nightly
def test_two_nights_keep_one_issue_and_carry_their_state(github, flowfile_repository):
    repository, broken = flowfile_repository.folder, flowfile_repository.broken

    def night(run_id, *shards):
        options = {"repository": repository, "commit": broken, "inputs": {"fuzz": FEW_SORTS}}
        for shard in shards:
            job = Job(github, run_id, matrix={"shard": shard}, **options).run(NIGHTLY, "fuzz")
            assert not job.failed, job.log
            assert f"with seed {run_id}" in job.log
        return Job(github, run_id, commit=broken).run(NIGHTLY, "publish")

    first = night(100, "1/2", "2/2")
    assert not first.failed, first.log
    assert "4 generated cases, with seed 100" in first.summary
    issue = next(issue for issue in github.issues if "another order" in issue["title"])
    assert "sort" in issue["title"].lower()
    assert "descending=" in issue["body"]
    assert list(github.artifacts(100).glob("parity-findings/findings/sort-*/test_*.py"))
    for artifact in ("parity-shard-*", "parity-findings"):
        assert list(github.artifacts(100).glob(f"{artifact}/findings/*/.*")), "hidden files were left out"

    (key,) = (key for key in github.caches if "1-of-2" in key)
    github.caches[key] = json.dumps(json.loads(github.caches[key]) | {"reached": ["from the first night"]}).encode()
    second = night(200, "1/2")
    assert second.failed
    assert "shard 2/2 is missing" in second.summary
    assert "/runs/200" in issue["body"]
    assert len({issue["body"].splitlines()[0] for issue in github.issues}) == len(github.issues)
    assert b"from the first night" in github.caches[key.replace("100", "200")]


def publish(github, run_id, *findings, run=None, **inputs):
    shard = github.artifacts(run_id) / "parity-shard-1-of-1"
    flow = save(chain(source(a=[1])), shard / "flow.yaml").name
    write_board(shard / "scoreboard.json", findings=[{"flow": flow} | found for found in findings], run=run)
    return Job(github, run_id, inputs={name.replace("_", "-"): text for name, text in inputs.items()}).run(
        NIGHTLY, "publish"
    )


@pytest.mark.slow
@pytest.mark.nightly
def test_issues_follow_ids_and_respect_how_they_were_closed(github):
    marker = "<!-- flowfile-parity finding: a -->"
    others = [
        {"number": 1, "state": "open", "user": {"login": "someone"}, "body": marker},
        {"number": 2, "state": "open", "user": BOT, "body": None},
    ]
    github.issues += map(dict, others)
    found = [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d", "known": "entry"}]
    first = publish(github, 100, *found, max_issues="2")
    assert not first.failed, first.log
    assert "2 opened, 0 updated, 1 left" in first.summary
    fixed, dismissed = github.issues[2:]
    fixed.update(state="closed", state_reason="completed", title="Renamed")
    dismissed.update(state="closed", state_reason="not_planned", body=dismissed["body"].replace("\n", "\r\n"))

    assert "1 opened, 2 updated, 0 left" in publish(github, 200, *found).summary
    assert github.issues[:2] == others
    states = [(issue["title"], issue["state"], issue["labels"]) for issue in github.issues[2:]]
    assert states == [
        ("Renamed", "open", ["parity"]),
        ("Parity: b", "closed", ["parity"]),
        ("Parity: c", "open", ["parity"]),
    ]
    assert github.calls.read_text().count("POST labels") == 1


@pytest.mark.slow
def test_writes_are_spaced_and_capped_and_what_matters_most_comes_first(github):
    for number, key in enumerate(["a", "b", "c"], 1):
        body = f"<!-- flowfile-parity finding: {key} -->"
        github.issues.append({"number": number, "state": "open", "user": BOT, "body": body})
    github.issues[2].update(state="closed", state_reason="completed")
    found = [{"id": key, "silent": True} for key in "abcd"] + [{"id": "z", "title": "It broke", "regression": True}]
    crashed = {"seed": 1, "interrupted": True, "crashed": "OSError: no room"}
    job = publish(github, 100, *found, run=crashed, max_issues="1", max_edits="2")
    assert "1 opened, 2 updated, 2 left" in job.summary, job.log
    assert ["/runs/100" in issue["body"] for issue in github.issues] == [True, False, True, True]
    assert github.issues[2]["state"] == "open"
    assert github.issues[3]["title"] == "Parity regression: It broke"
    calls = github.calls.read_text().splitlines()
    assert calls[1::2] == ["POST labels", "POST issues", "PATCH issues", "PATCH issues"]
    assert calls[::2] == ["sleep 1"] * 4
    # A shard that crashed turns the night red, but its findings are published.
    assert job.failed
    assert "shard 1/1 crashed: OSError: no room" in job.summary


def test_a_night_without_any_shard_fails(github):
    job = Job(github, 100).run(NIGHTLY, "publish")
    assert job.failed
    assert "every shard is missing" in job.summary


def test_what_the_publishing_job_installs_is_enough(tmp_path):
    listed = re.findall(r"(?m)^[\w-]+", (ROOT / "actions/publish/requirements.txt").read_text())
    allowed = {*listed, "flowfile-parity", "markupsafe", "annotated-types", "pydantic_core"}
    allowed |= {"typing-inspection", "typing_extensions"}  # like the three before, they come with what is listed
    script = """
import sys
from parity.cli import parity
for words in (["merge", sys.argv[1], "--out", "m"], ["report", "m"], ["report", "m", "--format", "issues"]):
    parity.main(words, standalone_mode=False)
print(*{name.partition(".")[0] for name in sys.modules if not name.startswith("_")})
"""
    command = [sys.executable, "-c", script, ROOT / "tests/fixtures/format1/run"]
    modules = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    owners = importlib.metadata.packages_distributions()
    assert {name.lower() for module in modules.split() for name in owners.get(module, [])} <= allowed
