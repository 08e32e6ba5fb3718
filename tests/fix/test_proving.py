"""`parity fix apply` proves a right patch, and refuses one that does harm."""

import json
import os
import re
import shutil
import subprocess
import sys

import click
import pytest
from fix_examples import (
    AVRO,
    AVRO_FIX,
    COUNT,
    COUNT_FIX,
    COUNT_REFUSED,
    ENGINE_FROM_EXPORTER,
    FLOWFRAME_PIVOT_BROKEN,
    HANDLERS,
    ISSUE,
    NULL_KEY,
    NULL_KEY_FAILS_TOO,
    NULL_KEY_FIX,
    OTHER_NODES_BROKEN,
    TINY,
    ZERO,
    ZERO_FIX,
    Fix,
    appended,
    git,
    in_checkout,
    with_installed_bytecode,
    write_avro_corpus,
    zero_special_cased,
)
from helpers import REVERSED_SORT

from parity.errors import InputError
from parity.fix.records import Proof
from parity.ledger.entries import LEDGER_FORMAT, Ledger, LedgerFile
from parity.runner.target import package_folders

pytestmark = pytest.mark.slow

FLOWFRAME_SIDES = ("flowframe", "project", "notebook")
QUESTION = "Should a null key get a column of its own, or be dropped?"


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
    # The search now has its turn, and finds that a count without nulls was right before.
    (lost,) = re.findall(r"--waive '(lost-\w+)=", output)
    assert status == 1
    status, output = fix.run("apply", "--accept", fix.mark(COUNT), *TINY, *waive, "--waive", f"{lost}=It is meant.")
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


def test_a_fixed_entry_of_a_lower_ledger_is_retired(corpus):
    entry, own = Ledger.load([corpus]).entry(COUNT), LedgerFile(format=LEDGER_FORMAT)
    entry.rules = []
    own.revise([entry], inherited=[COUNT])
    assert (own.entries, own.retired) == ([], [COUNT])
