"""`parity fix` prepares and stages in a folder of its own, and notices what changes behind its back."""

import json
import os
import shutil

import click
import pytest
from fix_examples import (
    COUNT,
    COUNT_FIX,
    COUNT_REFUSED,
    ENGINE,
    HANDLERS,
    ISSUE,
    NULL_KEY,
    NULL_KEY_FAILS_TOO,
    NULL_KEY_FIX,
    ZERO,
    ZERO_FIX,
    Fix,
    appended,
    git,
    in_checkout,
    new_file,
    patch_of,
)
from helpers import GENERATOR, parity

from parity.errors import InputError
from parity.fix.proving import Prover
from parity.fix.workspace import opened

pytestmark = pytest.mark.slow


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json")}


def test_an_envelope_says_where_to_look(prepared):
    envelope = prepared.envelope(COUNT)
    handler = envelope["handlers"]["polars"]
    assert "    aggregate_function='count'" in handler["emitted"]
    assert [code["name"] for code in envelope["engine"]] == ["add_pivot", "do_pivot"]
    assert handler["code"]["name"] == "_handle_pivot"
    for code in (handler["code"], *envelope["engine"]):
        lines = (prepared.checkout / code["path"]).read_text(encoding="utf-8").splitlines()
        assert "\n".join(lines[code["line"] - 1 :]).startswith(code["text"])
    assert "aggregations: [count]" in envelope["repro"]
    assert "Both sides run without an error" in envelope["explanation"]


@pytest.mark.nightly
def test_prepare_needs_the_gap_to_reproduce(fix, corpus, tmp_path):
    """On a plain folder of packages. The failed step leaves the earlier baseline as it was."""
    (tmp_path / "fixed").mkdir()
    for package in filter(lambda path: not path.name.startswith("."), fix.checkout.iterdir()):
        shutil.copytree(fix.checkout / in_checkout(f"{package.name}/"), tmp_path / "fixed" / package.name)
    (tmp_path / "count.patch").write_text(patch_of(fix.checkout, COUNT_FIX))
    git(tmp_path / "fixed", "apply", "-p2", tmp_path / "count.patch")
    before, words = contents(fix.folder), ("prepare", COUNT, "--flowfile", tmp_path / "fixed", "--corpus", corpus)
    with pytest.raises(InputError, match=r"already holds a baseline .* give --replace"):
        fix.run(*words)
    with pytest.raises(InputError, match=f"{COUNT} does not reproduce"):
        fix.run(*words, "--replace")
    fix.json("prepare", NULL_KEY, ZERO, COUNT, "--flowfile", fix.checkout, "--corpus", corpus)
    assert contents(fix.folder) == before


def test_prepare_writes_only_to_a_folder_of_its_own(prepared, corpus, tmp_path):
    (tmp_path / "package").mkdir()
    for folder, reason in [(prepared.checkout / "reports", "inside the checkout"), (tmp_path, "holds other files")]:
        with pytest.raises(InputError, match=reason):
            Fix(folder, None).run("prepare", COUNT, "--flowfile", prepared.checkout, "--corpus", corpus)
    assert not (prepared.checkout / "reports").exists()
    assert os.listdir(tmp_path) == ["package"]


@pytest.mark.parametrize(
    ("patch", "side", "reason"),
    [
        (new_file("flowfile_core/tests/test_pivot.py"), "engine", "holds expectations"),
        (new_file("corpus/ledger.yaml"), "exporter", "holds expectations"),
        (new_file("flowfile_frame/flowfile_frame/new.pyi"), "engine", "is generated"),
        (new_file("../elsewhere.py"), "exporter", "outside the checkout"),
        (new_file(".git/config"), "engine", "outside the checkout's packages"),
        (new_file(in_checkout(f"{GENERATOR}/link.py"), "../base.py", "120000"), "exporter", "a link"),
        (new_file(in_checkout(HANDLERS)), "exporter", "does not apply to the baseline: .*already exists"),
        ("not a patch", "exporter", "does not apply"),
        (COUNT_FIX + NULL_KEY_FIX, "exporter", rf"claims the exporter, but changes the engine \(.*{ENGINE}\)"),
        (COUNT_FIX, "engine", "claims the engine, but changes only the exporter"),
    ],
)
def test_stage_refuses_a_patch_that_oversteps(fix, patch, side, reason):
    with pytest.raises(InputError, match=reason):
        fix.run("stage", fix.resolved(ZERO, ZERO_FIX), fix.resolved(COUNT, patch, side))
    assert not (fix.folder / "staged.json").exists()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"status": "done"}, "'resolved', 'needs_input', 'deferred'"),
        ({"status": "resolved", "side": "exporter", "why": " ", "patch": "x"}, "why: String should have"),
        ({"status": "resolved", "side": "exporter", "why": "x"}, "either patch or patch_file"),
        ({"status": "resolved", "side": "exporter", "why": "x", "patch_file": "gone"}, "gone cannot be read"),
        ({"status": "needs_input", "question": "Help?"}, "say concretely"),
        ({"status": "deferred", "issue": "later"}, "issue: String should match"),
        ({"status": "deferred", "issue": ISSUE, "fingerprint": "0" * 16}, "no envelope of this baseline"),
        ({"status": "deferred", "issue": ISSUE, "format": 2}, "format 2 is newer"),
    ],
)
def test_stage_names_what_is_wrong_with_a_candidate(fix, fields, reason):
    with pytest.raises(InputError, match=f"{COUNT}.json: .*{reason}"):
        fix.run("stage", fix.candidate(COUNT, **fields))


def test_staging_the_same_content_changes_nothing(fix, tmp_path):
    first = fix.json("stage", fix.resolved(COUNT, COUNT_FIX))
    assert (first["changed"], first["waiting"]) == ([COUNT], [ZERO, NULL_KEY])
    before, fields = contents(fix.folder), json.loads(fix.resolved(COUNT, COUNT_FIX).read_text())
    (tmp_path / "windows.patch").write_bytes(fields.pop("patch").replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "windows.json").write_text(json.dumps(fields | {"patch_file": "windows.patch"}), encoding="utf-8-sig")
    assert fix.json("stage", tmp_path / "windows.json") == first | {"changed": []}
    assert contents(fix.folder) == before
    assert "+            self._add_code(" in fix.run("stage")[1]


def test_accepting_or_declining_all_needs_the_current_manifest(fix):
    old = fix.json("stage", fix.resolved(COUNT, COUNT_FIX))["manifest"]
    with pytest.raises(InputError, match=r"another candidate is staged .* --replace"):
        fix.run("stage", fix.resolved(COUNT, COUNT_REFUSED))
    new = fix.json("stage", fix.resolved(COUNT, COUNT_REFUSED), "--replace")["manifest"]
    for choice in ("--accept-all", "--decline-all"):
        with pytest.raises(InputError, match="the staged set has changed since"):
            fix.run("apply", choice, "--manifest", old)
    run = parity("fix", "apply", "--accept-all", "--json", "--dir", fix.folder, cwd=fix.folder.parent)
    assert (run.returncode, "needs --manifest" in json.loads(run.stdout)["error"]) == (2, True)
    with pytest.raises(InputError, match="nothing is staged for it"):
        fix.run("apply", "--accept", fix.mark(ZERO))
    declined = fix.json("apply", "--decline-all", "--manifest", fix.folder / f"manifests/{new}.json")
    assert (declined["accepted"], declined["tree"]) == ({}, fix.envelope(COUNT)["tree"])


def test_patches_that_conflict_are_refused(fix):
    manifest = fix.json("stage", fix.resolved(COUNT, COUNT_REFUSED), fix.resolved(NULL_KEY, NULL_KEY_FAILS_TOO))
    with pytest.raises(InputError, match=f"the patch for {NULL_KEY} conflicts"):
        fix.run("apply", "--accept-all", "--manifest", manifest["manifest"])


def test_a_candidate_edited_after_staging_is_refused(fix):
    fix.json("stage", fix.resolved(COUNT, COUNT_FIX))
    fix.resolved(COUNT, COUNT_REFUSED)
    with pytest.raises(InputError, match=rf"{COUNT}.json: the candidate was edited after staging; .* --replace"):
        fix.run("apply", "--accept", fix.mark(COUNT))

    candidate, (staged,) = fix.resolved(COUNT, COUNT_FIX), (fix.folder / "staged").iterdir()
    staged.write_text(staged.read_text().replace("element().count()", "len()"))
    with pytest.raises(InputError, match="edited since it was written; a candidate must not change after staging"):
        fix.run("apply", "--accept", fix.mark(COUNT))
    assert "element().count()" in fix.json("stage", candidate, "--replace")["candidates"][0]["patch"]


def test_a_source_edit_after_prepare_is_refused(fix):
    candidate = fix.resolved(COUNT, COUNT_FIX)
    fix.json("stage", candidate)
    with appended(fix.checkout / in_checkout(ENGINE)):
        for words in (["stage", candidate], ["apply", "--accept", fix.mark(COUNT)], ["package"]):
            with pytest.raises(InputError, match=rf"edited after `prepare` \(.*{ENGINE}\); undo the edit"):
                fix.run(*words)
    (fix.checkout / "shared/ignored.log").touch()
    assert fix.json("stage")["candidates"]
    (fix.checkout / "shared/ignored.log").unlink()


@pytest.mark.parametrize("name", ["scoreboard.json", f"envelopes/{COUNT}.yaml", "corpus/1/ledger.yaml"])
def test_tampered_evidence_is_refused(fix, name):
    with appended(fix.folder / "baseline" / name, "\n"), pytest.raises(InputError, match=rf"\({name}\); run `parity"):
        fix.run("stage")


def test_a_damaged_snapshot_is_refused(fix):
    repository, tree = fix.folder / "baseline/source.git", fix.envelope(COUNT)["tree"]
    ours, other = (
        repository / "objects" / blob[:2] / blob[2:]
        for name in (HANDLERS, ENGINE)
        for blob in [git(repository, "--git-dir=.", "rev-parse", f"{tree}:{in_checkout(name)}").decode().strip()]
    )
    other.replace(ours)
    with pytest.raises(InputError, match="the frozen source is damaged"):
        fix.run("apply", "--reset")


def test_an_interrupted_step_loses_nothing(fix, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    fix.json("stage", fix.resolved(COUNT, COUNT_FIX))
    fix.json("apply", "--reset")
    before = contents(fix.folder)
    monkeypatch.setattr(Prover, "run", interrupt)
    with pytest.raises(click.Abort):
        fix.run("apply", "--accept", fix.mark(COUNT))
    assert contents(fix.folder) == before
    (fix.folder / "baseline").rename(fix.folder / ".baseline.old")  # as a kill between two renames leaves it
    assert fix.json("stage")["candidates"]


def test_one_step_runs_at_a_time(fix):
    with opened(fix.folder), pytest.raises(InputError, match="another run is at work"):
        fix.run("stage")
