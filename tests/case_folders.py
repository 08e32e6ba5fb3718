"""Runs a folder of tests/cases that has a case.json, in a copy, and holds the outcome against what that file says.

| key | means |
|---|---|
| `run` | The arguments of `parity`, or a `python` command. |
| `edits` | Text replacements in a copy of Flowfile, which is `{head}`. The installed one is `{base}`. |
| `exit` | The right exit statuses. |
| `says`, `never` | Regular expressions that the output, joined into one line, must and must not hold. |
| `status` | The right status of the first result in `board.json`. |

Python files have `.txt` added to their names, so that no tool takes them for this project's code.
"""

import importlib.util
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, copy_flowfile, parity


def each_case_in(kind, nightly=()):
    """`nightly` names those that take too long for every run."""
    folders = sorted(path.parent for path in (ROOT / "tests/cases" / kind).glob("*/case.json"))
    cases = [pytest.param(one, id=one.name, marks=[pytest.mark.nightly] * (one.name in nightly)) for one in folders]
    return pytest.mark.parametrize("folder", cases)


def _as_list(patterns):
    return [patterns] if isinstance(patterns, str) else patterns


def assert_gives_its_result(folder, tmp_path, wanted=None):
    wanted = wanted or json.loads((folder / "case.json").read_text())
    copy = shutil.copytree(folder, tmp_path / "case")
    for path in list(copy.rglob("*.py.txt")):
        path.rename(path.with_suffix(""))
    places = {"base": Path(importlib.util.find_spec("flowfile_core").origin).parents[1]}
    if "{head}" in wanted["run"]:
        edits = [(edit["file"], edit["old"], edit["new"]) for edit in wanted.get("edits", [])]
        places["head"] = copy_flowfile(tmp_path / "head", *edits)
    first, *rest = (word.format(**places) for word in shlex.split(wanted["run"]))
    if first == "python":
        done = subprocess.run([sys.executable, *rest], cwd=copy, capture_output=True, text=True)
    else:
        done = parity(first, *rest, cwd=copy)
    output = done.stdout + done.stderr
    assert done.returncode in wanted["exit"], output
    for pattern in _as_list(wanted.get("says", [])):
        assert re.search(pattern, output.replace("\n", " ")), output
    for pattern in _as_list(wanted.get("never", [])):
        assert not re.search(pattern, output.replace("\n", " ")), output
    if "status" in wanted:
        assert json.loads((copy / "board.json").read_text())["results"][0]["status"] == wanted["status"], output
