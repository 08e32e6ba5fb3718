"""No output option replaces a file of the user's, and each finds that out before it starts a worker."""

import json
from pathlib import Path

import pytest
from flows import sorted_rows

from parity.cli import parity
from parity.errors import InputError
from parity.findings.scoreboard import Scoreboard
from parity.runner import client
from parity.storage import locked, write_text

INTO_A_FOLDER = [
    ["fuzz", "--cases", "1"],
    ["fuzz", "flow.json", "--cases", "1"],
    ["shrink", "flow.json"],
    ["merge", "shard"],
]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and "lock" not in path.name}


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    """It holds flows and a shard, and must be the same afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(client, "WorkerProcess", lambda _: pytest.fail("the work began before the check"))
    for name in ("flow.json", "other.json", "theirs/scoreboard.json", "run/findings/id/flow.json"):
        write_text(Path(name), json.dumps(sorted_rows().to_flow()))
    Scoreboard(flowfile="0.23.3").write(Path("shard/scoreboard.json"))
    before = contents()
    yield
    assert contents() == before


@pytest.mark.parametrize(
    "words",
    [
        ["check", "--json", "flow.json", "other.json"],
        ["fuzz", "--cases", "1", "--state", "flow.json"],
        ["coverage", "--cases", "1", "--json", "flow.json"],
        ["report", "shard", "--out", "flow.json"],
        ["report", "shard", "--out", "shard/scoreboard.json"],
        *([*words, "--out", "theirs"] for words in INTO_A_FOLDER),
    ],
    ids=" ".join,
)
def test_a_file_of_another_kind_stays(words):
    with pytest.raises(InputError, match="so it stays"):
        parity.main(words, standalone_mode=False)


@pytest.mark.parametrize("words", INTO_A_FOLDER, ids=" ".join)
def test_a_second_run_into_one_folder_is_refused(words):
    with locked(Path("run")), pytest.raises(InputError, match="another run is at work"):
        parity.main([*words, "--out", "run"], standalone_mode=False)


@pytest.mark.parametrize("command", ["shrink", "fuzz"])
def test_a_run_does_not_replace_its_own_input(command):
    with pytest.raises(InputError, match="its own input"):
        parity.main([command, "run/findings/id/flow.json", "--out", "run"], standalone_mode=False)
