"""Freezing a baseline, and writing an envelope for each gap."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from parity.errors import InputError
from parity.findings.finding import report
from parity.findings.upkeep import explain_entry
from parity.fix.records import FIX_FORMAT, Baseline, Envelope, Handler
from parity.fix.scoring import corpus_flows, score
from parity.fix.snapshots import Snapshots
from parity.fix.sources import engine_code, handler_code
from parity.fix.workspace import BASELINE, REPOSITORY, Workspace, corpus_copies, file_hashes
from parity.ledger.entries import Entry, Ledger
from parity.rendering import render
from parity.runner.client import KilledError, Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS, Side
from parity.storage import write_text


def require_apart(folder: Path, checkout: Path, corpus: Sequence[Path]) -> None:
    for what, place in [("checkout", checkout), *(("corpus", place) for place in corpus)]:
        if folder.resolve().is_relative_to(place):
            raise InputError(f"{folder}: lies inside the {what}, which is never written to; give another with --dir")


def prepare(
    workspace: Workspace, checkout: Path, ids: list[str], corpus: list[Path], replace: bool, say: Callable[[str], None]
) -> None:
    if (workspace.folder / BASELINE).exists() and not replace:
        return _require_same(workspace, checkout, ids)
    with workspace.replacing(BASELINE) as draft, tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        snapshots = Snapshots.create(draft / REPOSITORY)
        tree = snapshots.take(checkout)
        source = snapshots.restore(tree, Path(scratch, "source"))
        copies = corpus_copies(draft, len(corpus))
        for folder, copy in zip(corpus, copies, strict=True):
            if folder.is_dir():
                shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
            copy.mkdir(parents=True, exist_ok=True)
        whole, gaps = Ledger.load(copies), {}
        with Worker(find_target(str(source))) as worker:
            ledger = whole.for_release(worker.about.version)
            for entry in map(whole.entry, ids):
                say(f"Reproducing {entry.id}")
                if not entry.affects(worker.about.version):
                    raise InputError(f"{entry.id} is about releases {entry.releases}, not {worker.about.version}")
                envelope = _envelope(worker, ledger, entry, source, tree)
                envelope.write(draft / "envelopes" / f"{entry.id}.json")
                write_text(draft / "envelopes" / f"{entry.id}.yaml", envelope.repro)
                gaps[entry.id] = envelope.fingerprint
            say(f"Scoring the baseline on {len(corpus_flows(ledger))} corpus flows")
            board = score(worker, ledger)
        for row in board.results:
            for entry in ledger.pinning(row.case.removeprefix("corpus/"), Side(row.exporter)):
                if entry.id in gaps and row.status != "xfailed":
                    raise InputError(f"{entry.id} does not reproduce on {row.case}: {row.exporter} is {row.verdict}")
        board.write(draft / "scoreboard.json")
        files = file_hashes(draft)
        Baseline(
            checkout=str(checkout), flowfile=board.flowfile, tree=tree, gaps=gaps, corpora=len(copies), files=files
        ).write(draft / "baseline.json")


def _require_same(workspace: Workspace, checkout: Path, ids: list[str]) -> None:
    """Asking for the baseline that is there changes nothing."""
    baseline = workspace.baseline
    if (baseline.checkout, set(baseline.gaps)) != (str(checkout), set(ids)):
        raise InputError(
            f"{workspace.folder}: already holds a baseline of {baseline.checkout} for {', '.join(baseline.gaps)}; "
            "give --replace, or another folder with --dir"
        )
    workspace.require_unedited_checkout()


def _envelope(worker: Worker, ledger: Ledger, entry: Entry, source: Path, tree: str) -> Envelope:
    evidence = explain_entry(worker, ledger, entry)
    if not evidence.confirmed:
        raise InputError(f"{entry.id} does not reproduce on every run, so no fix for it could be proved")
    finding, case, handlers = evidence.finding, evidence.case, {}
    for side in [side for side in finding.exporters if side in EXPORTERS]:
        with suppress(KilledError):
            handler, emitted = worker.emitted(case, side, finding.node or case.nodes[-1].id)
            handlers[side.value] = Handler(code=handler_code(source, handler), emitted=emitted)
    return Envelope(
        gap=entry,
        tree=tree,
        task=render("fix_task.md.j2", format=FIX_FORMAT),
        repro=str(evidence.files["flow.yaml"]),
        explanation=report(finding, case),
        finding=finding,
        handlers=handlers,
        engine=engine_code(source, [node.type for node in case.nodes if finding.node in (node.id, None)]),
        exports={side: str(code) for side in EXPORTERS if (code := evidence.files.get(f"export_{side}.py"))},
    )
