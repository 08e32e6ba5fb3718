"""`parity fix` on a git checkout of the real Flowfile, with three of its live bugs."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, nullcontext

import click
import pytest
from fix_examples import (
    AVRO,
    AVRO_FIX,
    COUNT,
    COUNT_FIX,
    COUNT_REFUSED,
    ENGINE,
    ENGINE_FROM_EXPORTER,
    FLOWFRAME_PIVOT_BROKEN,
    HANDLERS,
    NULL_KEY,
    NULL_KEY_FAILS_TOO,
    NULL_KEY_FIX,
    OTHER_NODES_BROKEN,
    TINY,
    ZERO,
    ZERO_FIX,
    Fix,
    git,
    in_checkout,
    make_checkout,
    new_file,
    patch_of,
    with_installed_bytecode,
    write_avro_corpus,
    write_corpus,
    zero_special_cased,
)
from helpers import GENERATOR, REVERSED_SORT, parity

from parity.errors import InputError
from parity.fix import apply
from parity.fix.proving import Prover
from parity.fix.records import Proof
from parity.fix.snapshots import Snapshots
from parity.fix.workspace import opened
from parity.ledger.entries import LEDGER_FORMAT, Ledger, LedgerFile
from parity.runner.shared_worker import shared_worker
from parity.runner.target import package_folders

pytestmark = pytest.mark.slow

ISSUE = "https://example.org/issues/1"
FLOWFRAME_SIDES = ("flowframe", "project", "notebook")
QUESTION = "Should a null key get a column of its own, or be dropped?"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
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


@pytest.fixture(scope="module", autouse=True)
def _compiled_sources():
    """A restored source has no bytecode, without which each import of Flowfile takes more than twice as long."""
    restore = Snapshots.restore
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Snapshots, "restore", lambda *arguments: with_installed_bytecode(restore(*arguments)))
        yield


@contextmanager
def appended(path, text="\n# an edit\n"):
    before = path.read_bytes()
    path.write_bytes(before + text.encode())
    try:
        yield
    finally:
        path.write_bytes(before)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json")}


def problems(fix, gap, edits, *budgets):
    fix.json("stage", fix.resolved(gap, edits))
    proof = fix.json("apply", "--accept", fix.mark(gap), *TINY, *budgets, status=1)
    assert proof["result"] == "refused"
    assert all(os.path.isfile(seen["flow"]) for seen in proof["observations"])
    with pytest.raises(InputError, match="the patch was refused"):
        fix.run("package")
    return {(seen["kind"], seen["side"]): seen["message"] for seen in proof["observations"]}


@pytest.mark.nightly
def test_three_live_bugs_go_from_prepare_to_package(fix, corpus, tmp_path):
    candidates = fix.resolved(COUNT, COUNT_FIX), fix.resolved(ZERO, ZERO_FIX)
    manifest = fix.json("stage", *candidates, fix.resolved(NULL_KEY, NULL_KEY_FIX, "engine"))["manifest"]
    proof = fix.json("apply", "--accept-all", "--manifest", manifest, *TINY, "--variants", 3, "--jobs", 2)
    assert proof["result"] == "proved"
    assert min(proof["witnesses"].values()) > 2
    assert any(
        "(pivot), which now runs" in seen["message"] for seen in proof["observations"] if seen["kind"] == "changed"
    )
    # The null key's column stands first in the engine and last in the export. That is no reason to refuse.
    assert any(
        "the columns stand as" in seen["message"] for seen in proof["observations"] if seen["kind"] == "uncovered"
    )

    package = fix.folder / "package"
    tests = [name for name in fix.json("package")["files"] if name.startswith("tests/")]
    assert len(tests) == 6  # the leading zero fails on four exporters
    body = (package / "pull_request.md").read_text()
    assert "| **total** | 7 → **16** | 0 | 6 → **0** | 0 | 3 → **0** |" in body
    assert "```text\nThe other side is right. @someone\n```" in body
    assert "(pivot), which now runs" in body

    git(tmp_path, "clone", "-q", fix.checkout, "clean")
    git(tmp_path / "clean", "apply", package / "fix.patch")
    with_installed_bytecode(tmp_path / "clean")
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(package_folders(tmp_path / "clean")),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    command = [sys.executable, "-m", "pytest", "-q", package / tests[0]]  # `package` has run all six
    run = subprocess.run(command, cwd=tmp_path / "clean", env=environment, capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout

    git(shutil.copytree(corpus, tmp_path / "corpus"), "apply", package / "ledger.patch")
    assert Ledger.load([tmp_path / "corpus"]).entries == []

    proved = fix.folder / "applied/source" / in_checkout(HANDLERS)
    with appended(proved), pytest.raises(InputError, match=r"edited after it was proved \(.*transform_handlers.py\)"):
        fix.run("package")
    fix.json("stage", fix.candidate(COUNT, status="deferred", issue=ISSUE), "--replace")
    with pytest.raises(InputError, match="a candidate was replaced after it was proved"):
        fix.run("package")
    assert (package / "fix.patch").is_file()

    assert fix.json("apply", "--reset")["result"] == "baseline"
    assert proved.read_bytes() == (fix.checkout / in_checkout(HANDLERS)).read_bytes()
    with pytest.raises(InputError, match="no candidate is applied"):
        fix.run("package")


@pytest.mark.nightly
def test_a_deferred_gap_stays_a_strict_xfail(fix, corpus, tmp_path):
    asked = fix.candidate(NULL_KEY, status="needs_input", question=QUESTION)
    manifest = fix.json("stage", fix.candidate(COUNT, status="deferred", issue=ISSUE), asked)["manifest"]
    with pytest.raises(InputError, match="still needs input: Should a null key"):
        fix.run("apply", "--accept", fix.mark(NULL_KEY))
    assert list(fix.json("apply", "--accept-all", "--manifest", manifest)["accepted"]) == [fix.mark(COUNT)]
    test = "tests/test_pivot_count_nulls_polars.py"
    assert fix.json("package")["files"] == ["ledger.patch", "pull_request.md", test]
    assert f"xfail(strict=True, reason={ISSUE!r})" in (fix.folder / "package" / test).read_text()
    git(shutil.copytree(corpus, tmp_path / "corpus"), "apply", fix.folder / "package/ledger.patch")
    assert Ledger.load([tmp_path / "corpus"]).entry(COUNT).issue == ISSUE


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


@pytest.mark.nightly
def test_a_patch_for_the_repros_values_is_refused(fix):
    edits = zero_special_cased('v in ("007", "07", "00") and field_dtype == "String"')
    found = problems(fix, ZERO, edits, "--variants", 10)
    assert {kind for kind, _ in found} == {"survivor"}
    assert re.search("passes, but it still fails if .* SyntaxError", found["survivor", "polars"])


@pytest.mark.nightly
def test_a_patch_that_breaks_another_exporter_is_refused(fix):
    found = problems(fix, COUNT, COUNT_FIX + FLOWFRAME_PIVOT_BROKEN)
    assert set(found) == {("lost", side) for side in FLOWFRAME_SIDES}
    assert "was passed (match) and is now failed (mismatch)" in found["lost", "flowframe"]

    # The three share one name, and a waiver of another name does not let them pass.
    proof = Proof.read(fix.folder / "applied/proof.json", "")
    (name,) = {seen.name for seen in proof.problems}
    assert proof.model_copy(update={"waivers": {"lost-000000": "A reason"}}).problems
    assert not proof.model_copy(update={"waivers": {name: "A reason"}}).problems


@pytest.mark.nightly
def test_a_patch_that_breaks_a_corpus_flow_is_refused(fix):
    found = problems(fix, COUNT, [*COUNT_FIX, REVERSED_SORT])
    assert "corpus/regression/sorted.yaml was passed (match) and is now failed" in found["lost", "polars"]


@pytest.mark.nightly
def test_a_patch_that_breaks_only_generated_flows_is_refused(fix):
    found = problems(fix, COUNT, COUNT_FIX + OTHER_NODES_BROKEN, "--cases", 3)
    assert "cannot be exported to the Polars script" in found["lost", "polars"]


@pytest.mark.nightly
def test_an_exporter_patch_that_reaches_into_the_engine_is_refused(fix):
    found = problems(fix, COUNT, ENGINE_FROM_EXPORTER)
    assert "claims the exporter, but the engine changed at node 2 (pivot)" in found["engine", None]


@pytest.mark.nightly
def test_a_refusal_is_no_fix_unless_a_reviewer_waives_it(fix):
    assert "is refused" in problems(fix, COUNT, COUNT_REFUSED)["hidden", "polars"]
    (seen,) = json.loads((fix.folder / "applied/proof.json").read_text())["observations"]
    waive = ("--waive", f"{seen['name']}=Refusing is better than a wrong count. @someone")
    status, output = fix.run("apply", "--accept", fix.mark(COUNT), *TINY, *waive)
    assert (status, "apart from what is waived" in output) == (0, True), output

    assert fix.json("package")["files"] == ["fix.patch", "ledger.patch", "pull_request.md"]
    body = (fix.folder / "package/pull_request.md").read_text()
    assert f"### `{seen['name']}`" in body
    assert "is refused" in body
    assert "```text\nRefusing is better than a wrong count. @someone\n```" in body


@pytest.mark.parametrize(
    ("waiver", "error", "reason"),
    [
        ("lost-000000=A reason", InputError, "--waive lost-000000: the proof has no observation of that name"),
        ("lost-000000", click.BadParameter, "and your reason"),
        ("lost-000000= ", click.BadParameter, "and your reason"),
    ],
)
def test_a_waiver_needs_an_observation_and_a_reason(fix, waiver, error, reason):
    with pytest.raises(error, match=reason):
        fix.run("apply", "--reset", "--waive", waiver)


@pytest.mark.nightly
def test_failing_where_the_engine_already_failed_is_agreement(prepared, tmp_path):
    """The engine cannot write UInt16 to Avro. The export used to write nothing, and now fails as the engine does."""
    fix = Fix(tmp_path / "fix", prepared.checkout)
    fix.json("prepare", AVRO, "--flowfile", fix.checkout, "--corpus", write_avro_corpus(tmp_path / "corpus"))
    fix.json("stage", fix.resolved(AVRO, AVRO_FIX))
    assert fix.json("apply", "--accept", fix.mark(AVRO), *TINY)["result"] == "proved"
    rows = json.loads((fix.folder / "applied/scoreboard.json").read_text())["results"]
    assert {(row["case"], row["verdict"]) for row in rows if row["exporter"] == "polars"} == {
        ("corpus/known/written.yaml", "match"),
        ("corpus/known/unwritable.yaml", "both-error"),
    }
    assert Ledger.load([fix.folder / "applied/corpus/1"]).entries == []


@pytest.mark.nightly
def test_an_error_on_both_sides_is_no_fix_for_a_bug_of_the_engine(fix):
    assert "is both-error" in problems(fix, NULL_KEY, NULL_KEY_FAILS_TOO)["hidden", "polars"]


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


def test_a_fixed_entry_of_a_lower_ledger_is_retired(corpus):
    entry, own = Ledger.load([corpus]).entry(COUNT), LedgerFile(format=LEDGER_FORMAT)
    entry.rules = []
    own.revise([entry], inherited=[COUNT])
    assert (own.entries, own.retired) == ([], [COUNT])
