"""What the workflows run on: a stand-in for GitHub, and a repository with a copy of Flowfile."""

import compileall
from py_compile import PycInvalidationMode
from types import SimpleNamespace

import pytest
from flows import where
from github_stand_in import GitHub, git
from helpers import GENERATOR, REVERSED_SORT, chain, copy_flowfile, edit_file, save, source
from programs import require
from scoreboards import own_ledger
from workflows import (
    CORPUS,
    FIXED_PIVOT,
    LOCK,
    commit,
    start_repository,
)

# The export of a record count is right only with version 1 of a package that Flowfile depends on.
NEEDS_FLAVOUR_1 = (
    f"{GENERATOR}/code_generator.py",
    "{self.framework}.len().alias('number_of_records')",
    "{self.framework}.len().alias('number_of_records{' ' * (__import__('flavour').VERSION - 1)}')",
)
PIVOT_ENTRY = {
    "id": "pivot-counts-nulls",
    "title": "A pivot counts nulls",
    "exporters": ["polars"],
    "releases": ">=0",
    "wrong_side": "export",
    "silent": True,
    "flows": {"pivot.yaml": ["polars"]},
    "rules": [{"nodes": ["pivot"], "symptoms": ["mismatch/values"], "when": ["aggregations=count"]}],
}
STALE_ENTRY = PIVOT_ENTRY | {"id": "stale", "flows": {"stale.yaml": ["polars"]}}


@pytest.fixture
def github(tmp_path):
    for program in ("gh", "git", "jq"):
        require(program)
    with GitHub(tmp_path) as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def flowfile_repository(tmp_path_factory):
    """A repository whose main has a stale xfail and a failing flow, and three commits on a branch."""
    folder = copy_flowfile(tmp_path_factory.mktemp("flowfile"), NEEDS_FLAVOUR_1)
    (folder / LOCK).write_text("flavour==1\n")
    # Committed bytecode that survives a checkout halves the start of each worker.
    compileall.compile_dir(folder, force=True, quiet=2, invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    pivot = {"index_columns": ["d"], "pivot_column": "b", "value_col": "c", "aggregations": ["count"]}
    flows = {
        "pivot": chain(source(b=[1, 1], c=[None, 1], d=[1, 1]), ("pivot", {"pivot_input": pivot})),
        "sort": chain(source(a=[2, 1, 3]), ("sort", {"sort_input": [{"column": "a", "how": "asc"}]})),
        "count": chain(source(a=[2, 1, 3]), ("record_count", {})),
        "stale": chain(source(a=[1])),
        "failing": chain(source(a=[7]), where("a", "equals", "007")),
    }
    for name, case in flows.items():
        save(case, folder / CORPUS / f"{name}.yaml")
    own_ledger(folder, CORPUS, [PIVOT_ENTRY, STALE_ENTRY])
    (folder / "conftest.py").write_text("raise RuntimeError('the conftest of Flowfile was loaded')\n")
    start_repository(folder)
    edit_file(folder, *REVERSED_SORT)
    for edit in FIXED_PIVOT:
        edit_file(folder, *edit)
    broken = commit(folder)
    edit_file(folder, REVERSED_SORT[0], *REVERSED_SORT[:0:-1])
    own_ledger(folder, CORPUS, [STALE_ENTRY])
    mended = commit(folder)
    git(folder, "checkout", "-q", "-b", "relock", "main")
    (folder / LOCK).write_text("flavour==2\n")
    return SimpleNamespace(folder=folder, broken=broken, mended=mended, relocked=commit(folder))
