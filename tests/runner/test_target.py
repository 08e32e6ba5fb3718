"""What --against can name."""

import gc
import sys
from pathlib import Path

import pytest

from parity.errors import InputError
from parity.runner.git import git
from parity.runner.target import find_base, find_target

MARKER = "flowfile_core/flowfile_core/__init__.py"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """An empty commit, a tagged one, a later one, and an uncommitted change. Nothing here is imported."""
    folder = tmp_path_factory.mktemp("checkout")

    def commit():
        git(folder, "add", "--all")
        git(folder, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "x")

    git(folder, "init", "--initial-branch=main")
    commit()
    (folder / MARKER).parent.mkdir(parents=True)
    (folder / MARKER).write_text("tagged")
    commit()
    git(folder, "tag", "v0.99.0")
    (folder / MARKER).write_text("committed")
    commit()
    (folder / MARKER).write_text("uncommitted")
    return folder


@pytest.mark.parametrize(("ref", "text"), [("main", "committed"), ("HEAD~1", "tagged"), ("v0.99.0", "tagged")])
def test_a_ref_is_unpacked_beside_the_checkout_for_as_long_as_it_is_needed(checkout, ref, text):
    base = find_base(ref, find_target(str(checkout)))
    folder = Path(base.packages[-1])
    assert (folder / MARKER).read_text() == text
    assert (checkout / MARKER).read_text() == "uncommitted"
    del base
    gc.collect()
    assert not folder.exists()


def test_the_base_runs_its_script_on_the_same_polars(checkout):
    head = find_target(str(checkout), sys.executable)
    assert find_base("main", head).polars == head.polars is not None


@pytest.mark.parametrize(
    ("name", "problem"),
    [("mian", "or a git ref of"), ("--all", "or a git ref of"), ("HEAD~2", "holds no flowfile_core"), ("0.5.6", "old")],
)
def test_an_error_names_the_option(checkout, name, problem):
    with pytest.raises(InputError, match=f"^--against {name}: .*{problem}"):
        find_base(name, find_target(str(checkout)))


def test_a_ref_needs_a_checkout(tmp_path):
    (tmp_path / "flowfile_core").mkdir()
    (tmp_path / "flowfile_core/__init__.py").touch()
    with pytest.raises(InputError, match=r"^--against main: .*a git ref needs --flowfile CHECKOUT"):
        find_base("main", find_target(str(tmp_path)))


def test_a_missing_git_is_named(checkout, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="needs git"):
        find_base("main", find_target(str(checkout)))
