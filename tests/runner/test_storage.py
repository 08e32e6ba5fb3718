"""Output replaces only our own earlier output, and input past a limit is refused."""

import json
import os
from pathlib import Path

import pytest
from flows import sorted_rows
from hypothesis import given, settings
from hypothesis import strategies as st

from parity import storage
from parity.errors import InputError
from parity.findings.scoreboard import Scoreboard
from parity.storage import COVERAGE_FILE, MAX_DEPTH, REPORT_FILE, SCOREBOARD_FILE, STATE_FILE

KINDS = [SCOREBOARD_FILE, STATE_FILE, COVERAGE_FILE, REPORT_FILE]
NOT_OURS = {
    "a flow": json.dumps(sorted_rows().to_flow()).encode(),
    "a flow in YAML": storage.to_yaml(sorted_rows().to_flow()).encode(),
    "another tool's scores": b'{"format": 1, "counts": {}}',
    "rows": b'[{"key": 1}]',
    "a page": b"<!DOCTYPE html><head><title>Mine</title></head>",
    "a note": b"Parity: remember this",
    "a picture": b"\x89PNG\x00\xff",
    "deep JSON": b"[" * 50_000,
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != storage.WRITTEN)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def write_all(folder, files):
    for name, text in files.items():
        storage.write_text(folder / name, text)


def write_finding(folder, files):
    with storage.replacing_output(folder) as draft:
        write_all(draft, files)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("name", NOT_OURS)
def test_a_file_of_the_users_is_no_output(tmp_path, kind, name):
    (tmp_path / "theirs").write_bytes(NOT_OURS[name])
    with pytest.raises(InputError, match=f"--json: .*theirs is not {kind.name}"):
        storage.check_output(tmp_path / "theirs", kind, "--json")


def test_our_output_is_replaced_only_by_its_own_kind(tmp_path):
    Scoreboard(flowfile="0.23.3").write(tmp_path / "board.json")
    storage.check_output(tmp_path / "board.json", SCOREBOARD_FILE, "--json")
    for kind in (STATE_FILE, COVERAGE_FILE, REPORT_FILE):
        with pytest.raises(InputError):
            storage.check_output(tmp_path / "board.json", kind, "--out")


def test_a_new_or_empty_file_may_be_written_and_the_check_makes_nothing(tmp_path):
    (tmp_path / "empty").touch()
    for name in ("empty", "new/deeper/board.json"):
        storage.check_output(tmp_path / name, SCOREBOARD_FILE, "--json")
    assert os.listdir(tmp_path) == ["empty"]


def test_what_cannot_be_written_is_refused_at_once(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a regular file"):
        storage.check_output(tmp_path / "pipe", SCOREBOARD_FILE, "--json")
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        storage.check_output(tmp_path / "file" / "board.json", SCOREBOARD_FILE, "--json")


def test_a_folder_is_held_by_one_run_at_a_time(tmp_path):
    second = storage.output_folder(tmp_path)
    with storage.output_folder(tmp_path), pytest.raises(InputError, match="another run is at work"), second:
        pass
    with storage.output_folder(tmp_path):
        pass


@pytest.mark.parametrize("name", ["scoreboard.json", "report.html"])
def test_a_folder_that_has_a_users_file_under_our_name_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name), storage.output_folder(tmp_path):
        pass
    assert os.listdir(tmp_path) == [name]


def test_a_run_cannot_replace_its_own_input(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "out")
    with pytest.raises(InputError, match="its own input"):
        storage.output_folder(tmp_path / "out", [tmp_path / "link/findings/id/flow.yaml"]).__enter__()
    with storage.output_folder(tmp_path, [tmp_path / "flow.yaml"]):
        pass


def test_a_failed_draft_leaves_the_earlier_folder(tmp_path):
    def fail_half_way():
        with storage.replacing(tmp_path / "id") as draft:
            write_all(draft, {"a": "new"})
            raise KeyboardInterrupt

    write_all(tmp_path / "id", {"a": "old"})
    with pytest.raises(KeyboardInterrupt):
        fail_half_way()
    assert contents(tmp_path) == {"id/a": "old"}


def test_a_folder_that_was_set_aside_by_a_killed_run_comes_back(tmp_path):
    write_all(tmp_path / "findings", {".id.old/note.txt": "mine", ".id.1234.draft/a": "half"})
    with storage.output_folder(tmp_path):
        assert contents(tmp_path / "findings") == {"id/note.txt": "mine"}


def test_a_finding_is_replaced_but_notes_and_edits_stay(tmp_path):
    folder = tmp_path / "id"
    write_finding(folder, {"flow.yaml": "one", "report.md": "one", "passing.yaml": "one"})
    write_all(folder, {"notes/why.txt": "a note", "report.md": "edited"})
    for text in ("two", "three"):
        write_finding(folder, {"flow.yaml": text, "report.md": text})
    kept = {"notes/why.txt": "a note", "report.md.kept": "edited"}
    assert contents(folder) == {"flow.yaml": "three", "report.md": "three"} | kept


NAMES = st.sampled_from(["a", "a.kept", "b", "files/a", "files/b"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sets(NAMES), st.sets(NAMES)), min_size=1, max_size=4))
def test_no_order_of_edits_and_runs_loses_a_users_text(tmp_path_factory, rounds):
    folder = tmp_path_factory.mktemp("run") / "id"
    for number, (edited, written) in enumerate(rounds):
        write_all(folder, {name: f"theirs {number} {name}" for name in edited})
        theirs = {text for text in contents(folder).values() if text.startswith("theirs")}
        ours = {name: f"ours {number} {name}" for name in written}
        write_finding(folder, ours)
        assert ours.items() <= contents(folder).items()
        assert set(contents(folder).values()) == theirs | set(ours.values())


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_nesting_has_one_limit_in_both_formats(tmp_path, suffix):
    path = tmp_path / f"flow.{suffix}"
    path.write_text("[" * MAX_DEPTH + "]" * MAX_DEPTH)
    assert storage.read_data(path)
    for depth in (MAX_DEPTH + 1, 600):
        path.write_text('{"a": ' * depth + "1" + "}" * depth)
        with pytest.raises(InputError, match="nested deeper than the limit"):
            storage.read_data(path)


def test_a_file_without_an_end_is_refused():
    with pytest.raises(InputError, match="larger than the limit"):
        storage.read_data(Path("/dev/zero"))
