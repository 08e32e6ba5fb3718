"""A git checkout of the real Flowfile, on which three of its live bugs are prepared for `parity fix`."""

import os
import shutil
from contextlib import nullcontext

import pytest
from fix_examples import (
    COUNT,
    NULL_KEY,
    ZERO,
    Fix,
    git,
    make_checkout,
    with_installed_bytecode,
    write_corpus,
)

from parity.fix import apply
from parity.fix.snapshots import Snapshots
from parity.runner.shared_worker import shared_worker


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, corpus):
    folder = tmp_path_factory.mktemp("prepared")
    fix = Fix(folder / "fix", make_checkout(folder / "checkout"))
    fix.json("prepare", COUNT, ZERO, NULL_KEY, "--flowfile", fix.checkout, "--corpus", corpus)
    return fix


@pytest.fixture
def fix(prepared, tmp_path):
    """A prepared folder of this test's own."""
    yield Fix(shutil.copytree(prepared.folder, tmp_path / "fix", copy_function=copy_or_link), prepared.checkout)
    assert git(prepared.checkout, "status", "--porcelain") == b""
    shutil.rmtree(tmp_path / "fix")


def copy_or_link(source, target):
    """Git never changes an object, and there are a thousand."""
    return os.link(source, target) if "/objects/" in source else shutil.copy(source, target)


@pytest.fixture(autouse=True)
def warm_baseline(request, monkeypatch):
    """The checkout is a copy of the installed Flowfile, so the shared worker spares a start. One test does without."""
    if request.node.name != "test_three_live_bugs_go_from_prepare_to_package":
        monkeypatch.setattr(apply, "baseline_workers", lambda *_: nullcontext([shared_worker()]))


@pytest.fixture(scope="session", autouse=True)
def _compiled_sources():
    """A restored source has no bytecode, without which each import of Flowfile takes more than twice as long."""
    restore = Snapshots.restore
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Snapshots, "restore", lambda *arguments: with_installed_bytecode(restore(*arguments)))
        yield
