"""The workflow that posts the check's comment, and takes nothing on trust from the pull request."""

import pytest
from workflows import SOURCE, check, comment, commit, start_repository


def test_a_check_that_cannot_even_install_still_comments(github, tmp_path):
    (repository := tmp_path / "repository").mkdir()
    start_repository(repository)
    head = commit(repository)
    assert check(github, 100, repository, head, {"PIP_STATUS": 1}).failed
    comment(github, 100, head)
    assert "the check did not finish" in github.comments[0]["body"]


def leave_artifact(github, number, text="Text"):
    (artifact := github.artifacts(100) / "parity-comment").mkdir(parents=True)
    (artifact / "number").write_text(number)
    (artifact / "comment.md").write_text(text)
    github.pulls["7"] = {"head": SOURCE | {"sha": "abc"}}
    github.pulls["8"] = {"head": SOURCE | {"sha": "abc", "repo": {"full_name": "other/flowfile"}}}
    return artifact


@pytest.mark.parametrize(
    ("number", "commit", "message"),
    [
        ("8", "abc", "::error::Pull request 8 is not the one"),
        ("7", "older", "::notice::Pull request 7 is no longer at older"),
        ("9", "abc", "Not Found"),
        ("7/../8", "abc", "does not hold a pull request's number"),
        ("", "abc", "does not hold a pull request's number"),
    ],
)
def test_a_run_comments_only_on_the_pull_request_at_its_commit(github, number, commit, message):
    leave_artifact(github, number)
    assert message in comment(github, 100, commit).log
    assert github.comments == []


@pytest.mark.parametrize("conclusion", ["action_required", "cancelled", "startup_failure"])
def test_a_run_that_never_checked_anything_is_skipped(github, conclusion):
    job = comment(github, 100, "abc", conclusion)
    assert not job.failed
    assert f"The check ended as {conclusion}" in job.log
    assert github.comments == []


def test_a_link_in_the_artifact_is_not_followed(github, tmp_path):
    text = leave_artifact(github, "7") / "comment.md"
    text.symlink_to(text.rename(tmp_path / "private"))
    assert comment(github, 100, "abc").failed
    assert github.comments == []


def test_the_text_of_the_artifact_is_only_data(github):
    text = '@number $(echo ran) "\\(env)" ' + "é" * 70_000
    leave_artifact(github, "7\n", text)
    assert not comment(github, 100, "abc").failed
    assert text[:60_000] in github.comments[0]["body"]
