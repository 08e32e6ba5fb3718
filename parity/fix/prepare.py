"""Freezing a baseline, and writing an envelope for each gap."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from parity.check.checker import Checker
from parity.errors import InputError
from parity.findings.corpus_scoring import corpus_flows, score
from parity.findings.finding import report
from parity.findings.scoreboard import Scoreboard
from parity.findings.upkeep import explain_entry
from parity.fix.records import FIX_FORMAT, Baseline, Envelope, Handler
from parity.fix.snapshots import Snapshots
from parity.fix.sources import engine_code, handler_code
from parity.fix.workspace import BASELINE, REPOSITORY, SCOREBOARD, Workspace, corpus_copies, file_hashes, target_in
from parity.ledger.entries import Entry, Ledger
from parity.rendering import render
from parity.runner.client import KilledError, Worker
from parity.runner.parallel import started_workers
from parity.sides import EXPORTERS, Side
from parity.storage import replacing, write_text
from parity.terminal import say


def require_apart(folder: Path, checkout: Path, corpus: Sequence[Path]) -> None:
    places = {checkout: "checkout"} | dict.fromkeys(corpus, "corpus")
    for place, what in places.items():
        if folder.resolve().is_relative_to(place):
            raise InputError(f"{folder}: lies inside the {what}, which is never written to; give another with --dir")


def prepare(workspace: Workspace, checkout: Path, ids: list[str], corpus: list[Path], replace: bool, jobs: int) -> None:
    if (workspace.folder / BASELINE).exists() and not replace:
        return _require_same(workspace, checkout, ids)
    with replacing(workspace.folder / BASELINE) as draft, tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        snapshots = Snapshots.create(draft / REPOSITORY)
        tree = snapshots.take(checkout)
        source = snapshots.restore(tree, Path(scratch, "source"))
        whole = Ledger.load(_frozen(corpus, draft))
        gaps = {}
        with started_workers(jobs, target_in(source, checkout)) as workers:
            worker = workers[0]
            ledger = whole.for_worker(worker)
            for entry in map(whole.entry, ids):
                say(f"Reproducing {entry.id}")
                _require_live(entry, ledger, worker)
                envelope = _envelope(worker, ledger, entry, source, tree)
                envelope.write(draft / "envelopes" / f"{entry.id}.json")
                write_text(draft / "envelopes" / f"{entry.id}.yaml", envelope.repro)
                gaps[entry.id] = envelope.fingerprint
            say(f"Scoring the baseline on {len(corpus_flows(ledger))} corpus flows")
            board = score([Checker(one, ledger.of_entries()) for one in workers])
        _require_pins_to_fail(board, ledger, ids)
        board.write(draft / SCOREBOARD)
        files = file_hashes(draft)
        baseline = Baseline(
            checkout=str(checkout), flowfile=board.flowfile, tree=tree, gaps=gaps, corpora=len(corpus), files=files
        )
        baseline.write(draft / "baseline.json")


def _frozen(corpus: list[Path], baseline: Path) -> list[Path]:
    copies = corpus_copies(baseline, len(corpus))
    for folder, copy in zip(corpus, copies, strict=True):
        if folder.is_dir():
            shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        else:
            copy.mkdir(parents=True)
    return copies


def _require_live(entry: Entry, live: Ledger, worker: Worker) -> None:
    if not entry.affects(worker.about.version):
        raise InputError(f"{entry.id} is about releases {entry.releases}, not {worker.about.version}")
    if entry.id not in [other.id for other in live.entries]:
        raise InputError(f"{entry.id} needs Polars {entry.polars}, and a proof runs on Flowfile's own Polars")


def _require_pins_to_fail(board: Scoreboard, ledger: Ledger, ids: list[str]) -> None:
    for row in board.results:
        for entry in ledger.pinning(row.case.removeprefix("corpus/"), Side(row.exporter)):
            if entry.id in ids and row.status != "xfailed":
                raise InputError(f"{entry.id} does not reproduce on {row.case}: {row.exporter} is {row.verdict}")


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
    finding, case = evidence.finding, evidence.case
    handlers = {}
    for side in EXPORTERS:
        if side in finding.exporters:
            with suppress(KilledError):
                handler, emitted = worker.emitted(case, side, finding.node or case.nodes[-1].id)
                handlers[side.value] = Handler(code=handler_code(source, handler), emitted=emitted)
    scripts = {side.value: evidence.files.get(f"export_{side}.py") for side in EXPORTERS}
    blamed = case.nodes if finding.node is None else [case.node(finding.node)]
    return Envelope(
        gap=entry,
        tree=tree,
        task=render("fix_task.md.j2", format=FIX_FORMAT),
        repro=str(evidence.files["flow.yaml"]),
        explanation=report(finding, case, worker.contents(case)),
        finding=finding,
        handlers=handlers,
        engine=engine_code(source, [node.type for node in blamed]),
        exports={side: str(script) for side, script in scripts.items() if script},
    )
