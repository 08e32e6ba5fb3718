"""What a pull request's check must catch and must pass: the cases in tests/cases/required, and new node types."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from case_folders import assert_gives_its_result, each_case_in
from helpers import copy_flowfile, edit_file, parity
from new_node_types import NEW_TYPES, TOP_ROWS, edits_adding

from parity.findings.scoreboard import Scoreboard

pytestmark = pytest.mark.slow

LONG = (
    "correct-split-fix-stays-xfail",
    "identical-head-improved",
    "inference-fix-regression-missed",
    "new-node-wrong-export-green",
    "uncovered-bug-called-regression",
)
PLUGIN = """
from parity.strategies import generates

@generates("top_rows")
def top_rows(g, table):
    return {"keys": [{"column": "no such column"}], "count": 1}
"""


@each_case_in("required", nightly=LONG)
def test_a_listed_case(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


def search(folder, edits, cases=20):
    """In a process of its own, since a new node type stays registered."""
    head = copy_flowfile(folder / "head", *edits)
    words = [
        "--flowfile",
        head,
        "--against",
        copy_flowfile(folder / "base"),
        "--cases",
        cases,
        "--seed",
        1,
        "--jobs",
        1,
    ]
    done = parity("fuzz", *words, "--out", "run", cwd=folder, env=os.environ)
    return done, Scoreboard.read(folder / "run/scoreboard.json")


@pytest.mark.nightly
@pytest.mark.parametrize("is_right", [True, False], ids=["right", "wrong"])
@pytest.mark.parametrize("new", NEW_TYPES, ids=lambda new: new.name)
def test_a_new_node_type_is_green_only_when_its_export_is_right(tmp_path, new, is_right):
    done, board = search(tmp_path, edits_adding(new, is_right))
    assert done.returncode == (0 if is_right else 1), done.stdout + done.stderr
    assert {finding.node_type for finding in board.findings if finding.blocks} == (set() if is_right else {new.name})


@pytest.mark.nightly
def test_a_new_node_type_that_no_case_compares_blocks_and_is_named(tmp_path):
    """The plugin's generator takes the place of the guessed one, and each of its flows fails on both sides."""
    (tmp_path / "pyproject.toml").write_text('[tool.parity]\nplugin = "parity_plugin"\n')
    (tmp_path / "parity_plugin.py").write_text(PLUGIN)
    done, _ = search(tmp_path, edits_adding(TOP_ROWS))
    assert done.returncode == 2, done.stdout + done.stderr
    assert "top_rows" in done.stdout + done.stderr


@pytest.mark.nightly
def test_a_fault_in_a_changed_dependency_is_found(tmp_path):
    package = "polars_expr_transformer"
    shutil.copytree(Path(importlib.util.find_spec(package).origin).parent, tmp_path / "head" / package)
    default = "# Default case\n            .otherwise(pl.lit({}))"
    edit_file(tmp_path / "head", f"{package}/funcs/type_conversions.py", default.format(False), default.format(True))
    done, board = search(tmp_path, [], cases=60)
    assert done.returncode == 1, done.stdout + done.stderr
    assert any("to_boolean" in (tmp_path / "run" / finding.flow).read_text() for finding in board.findings)
