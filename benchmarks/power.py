"""The share of the seeded faults that each kind of search catches, how soon, and with how small a repro.

\b
verify   each witness agrees on the unmodified release, and shows its fault
against  parity fuzz --against the unmodified release
ledger   parity fuzz with the ledger and no base
corpus   the pinned corpus alone, which needs no seed
given    a plain Hypothesis test over the same strategies
"""

import json
import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click
from faults import Fault, FaultyCopy, installed_folder, load_faults
from pydantic import BaseModel, ValidationError
from watching import ROOT, fuzz, watch

from parity.cli import run_command
from parity.errors import InputError
from parity.findings.finding import Finding
from parity.findings.scoreboard import Scoreboard
from parity.findings.shrink.attempt import tables
from parity.flow.case import Case
from parity.flow.loading import load_case
from parity.ledger.entries import Ledger
from parity.ledger.triage import Triage
from parity.outcome import Request, Verdict
from parity.runner.client import GENERATED, Worker
from parity.runner.target import Target
from parity.sides import Side
from parity.testing.assertion import FLOWFILE_VARIABLE

RESULT_FORMAT = 1
LIMITS = {"against": 60, "ledger": 120, "corpus": 600, "given": 120}  # seconds; the corpus runs to its end
Run = tuple[str, str, int]  # mode, fault, seed


class Result(BaseModel):
    format: int = RESULT_FORMAT
    mode: str
    fault: str
    seed: int
    limit: float
    jobs: int
    seconds: float | None = None  # None for a miss
    nodes: int | None = None
    rows: int | None = None
    signature: str = ""
    others: list[str] = []  # what was reported before, and is not the fault


@dataclass
class Report:
    """Something that a search reported, which may be the fault or a bug of Flowfile's own."""

    seconds: float
    case: Case
    signatures: dict[str, str]  # by side


@dataclass
class Bench:
    unmodified: Worker
    jobs: int

    @cached_property
    def _triage(self) -> Triage:
        return Triage(self.unmodified, Ledger.load().for_release(self.unmodified.about.version))

    def measure(self, run: Run, faulty: Target, limit: float) -> Result:
        mode, fault, seed = run
        result = Result(mode=mode, fault=fault, seed=seed, limit=limit, jobs=self.jobs)
        with (
            tempfile.TemporaryDirectory(prefix="parity-power-") as out,
            closing(getattr(self, f"_{mode}")(str(faulty.name), seed, Path(out), limit)) as reports,
        ):
            for report in reports:
                if signature := self._new_signature(report, mode):
                    result.seconds, result.signature = round(report.seconds, 1), signature
                    result.nodes = len(report.case.nodes)
                    result.rows = sum(max(map(len, table["data"]), default=0) for table in tables(report.case))
                    break
                result.others = sorted({*result.others, *report.signatures.values()})
        return result

    def _new_signature(self, report: Report, mode: str) -> str | None:
        """A signature in the report that the unmodified release does not give for the same flow."""
        if mode == "corpus":  # the tests that are red there were left out
            return next(iter(report.signatures.values()))
        examination = self._triage.examine(report.case, Request(tuple(report.signatures)))
        causes = [outcome.cause for outcome in examination.result.outcomes.values()]
        causes += [failure.cause for failure in examination.new.values()]
        old = {(cause.side, cause.signature) for cause in causes if cause}
        return next((found[1] for found in report.signatures.items() if found not in old), None)

    def _against(self, faulty: str, seed: int, out: Path, limit: float) -> Iterator[Report]:
        return self._ledger(faulty, seed, out, limit, "--against", str(installed_folder()))

    def _ledger(self, faulty: str, seed: int, out: Path, limit: float, *options: str) -> Iterator[Report]:
        for seconds, folder in fuzz(["--flowfile", faulty, "--seed", seed, "--jobs", self.jobs, *options], out, limit):
            finding = Finding.read(folder)
            yield Report(seconds, load_case(folder / "flow.yaml"), {finding.side: finding.signature})

    def _given(self, faulty: str, seed: int, out: Path, limit: float) -> Iterator[Report]:
        words = [Path(__file__).with_name("plain_given.py"), seed, out]
        variables = {FLOWFILE_VARIABLE: faulty, "HYPOTHESIS_STORAGE_DIRECTORY": str(out / "hypothesis")}
        for seconds, path in watch(words, out, lambda: sorted(out.glob("*/signatures.json")), limit, variables):
            yield Report(seconds, load_case(path.with_name("flow.yaml")), json.loads(path.read_bytes()))

    def _corpus(self, faulty: str, _seed: int, out: Path, limit: float) -> Iterator[Report]:
        options = ["-x", "--flowfile", faulty, *(f"--deselect={test}" for test in self._red_without_a_fault)]
        for seconds, test, signature in _red_tests(options, out, limit):
            flow, _, side = test.partition("::")
            yield Report(seconds, load_case(ROOT / flow), {side: signature})

    @cached_property
    def _red_without_a_fault(self) -> list[str]:
        with tempfile.TemporaryDirectory(prefix="parity-power-") as out:
            return [test for _, test, _ in _red_tests([], Path(out), math.inf)]

    def flaw(self, fault: Fault, faulty: Target) -> str | None:
        """Why the witness does not prove that the fault changes anything, if it does not."""
        case, request = fault.case(), Request((*fault.exporters, Side.ENGINE))
        before = Triage(self.unmodified).check(case, request).outcomes
        if wrong := [o for o in before.values() if not (o.verdict.agrees or o.verdict is Verdict.REFUSED)]:
            return f"on the unmodified release, {wrong[0].side} gives {wrong[0].verdict}: {wrong[0].reason}"
        with Worker(faulty, GENERATED) as worker:
            after = Triage(worker, base=self.unmodified).check(case, request).outcomes
        if not any(o.verdict.diverges and before[side].verdict.agrees for side, o in after.items()):
            return "with the fault: " + ", ".join(f"{side} {outcome.verdict}" for side, outcome in after.items())
        return None


def _red_tests(options: list[str], out: Path, limit: float) -> Iterator[tuple[float, str, str]]:
    board = out / "scoreboard.json"
    words = ["-m", "pytest", "corpus", "-q", "-p", "no:cacheprovider", f"--scoreboard={board}", *options]
    for seconds, _ in watch(words, out, lambda: [board] * board.exists(), limit):
        for row in Scoreboard.read(board).results:
            if row.status in ("failed", "xpassed"):
                yield seconds, f"{row.case}::{row.exporter}", row.signature or row.status


def _read_results(path: Path) -> list[Result]:
    results = []
    for line in path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []:
        try:
            results.append(Result.model_validate_json(line))
        except ValidationError:
            continue  # blank, or cut short by an interruption: that run is made again
    if any(result.format > RESULT_FORMAT for result in results):
        raise InputError(f"{path}: its format is newer than this benchmark reads")
    return results


def _append(path: Path, result: Result) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    cut_short = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" * cut_short + result.model_dump_json() + "\n")


def _summary(results: list[Result], faults: list[Fault]) -> Iterator[str]:
    """A Markdown table. In the median of the seconds a miss counts as endless; sizes are those of the catches."""
    beside = {fault.id for fault in faults if "beside-known" in fault.tags}
    yield "| search | faults | runs | caught | median seconds | median nodes | median rows |"
    yield "|---|---|---|---|---|---|---|"
    for mode in LIMITS:
        every = [result for result in results if result.mode == mode]
        for label, runs in (("all", every), ("beside-known", [r for r in every if r.fault in beside])):
            if runs:
                caught = [run for run in runs if run.seconds is not None]
                seconds = _median([math.inf if run.seconds is None else run.seconds for run in runs])
                sizes = " | ".join(_median([getattr(run, size) for run in caught]) for size in ("nodes", "rows"))
                share = f"{len(caught)} ({len(caught) / len(runs):.0%})"
                yield f"| {mode} | {label} | {len(runs)} | {share} | {seconds} | {sizes} |"
    for result in results:
        if result.seconds is None and result.mode in ("against", "ledger"):
            yield f"missed: {result.mode} {result.fault}, seed {result.seed}"


def _median(values: list[float]) -> str:
    return f"{statistics.median(values):.3g}" if values and statistics.median(values) < math.inf else "-"


def _with_each(faults: list[Fault], jobs: int, action: Callable[[Bench, Fault, Target], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="parity-faulty-") as folder, Worker(limits=GENERATED) as unmodified:
        copy, bench = FaultyCopy(Path(folder)), Bench(unmodified, jobs)
        _ = unmodified.about  # started before anything is timed
        for fault in faults:
            with copy.holding(fault) as faulty:
                action(bench, fault, faulty)


def _verify(faults: list[Fault]) -> None:
    flawed = []

    def check(bench: Bench, fault: Fault, faulty: Target) -> None:
        if flaw := bench.flaw(fault, faulty):
            flawed.append(fault.id)
        click.echo(f"{fault.id}: {flaw or 'proven'}")

    _with_each(faults, 1, check)
    click.echo(f"{len(faults) - len(flawed)} of {len(faults)} faults are proven by their witness")
    if flawed:
        sys.exit(1)


@click.command(help=__doc__)
@click.argument("modes", nargs=-1, required=True, type=click.Choice(["verify", *LIMITS]))
@click.option("--fault", "names", multiple=True, help="Only this fault, or those with this tag. Repeatable.")
@click.option("--seed", "seeds", multiple=True, type=int, default=(1, 2, 3), show_default=True, help="Repeatable.")
@click.option("--jobs", type=click.IntRange(min=1), default=2, show_default=True, help="For parity fuzz.")
@click.option("--limit", type=click.FloatRange(min=1), help="Seconds for each run, in place of the mode's own.")
@click.option(
    "--results",
    type=click.Path(dir_okay=False, path_type=Path),
    default=Path("reports/power.jsonl"),
    show_default=True,
    help="Each run is added to this file, and the runs in it are not made again.",
)
def main(
    modes: tuple[str, ...],
    names: tuple[str, ...],
    seeds: tuple[int, ...],
    jobs: int,
    limit: float | None,
    results: Path,
) -> None:
    faults = load_faults()
    if unknown := set(names) - {name for fault in faults for name in (fault.id, *fault.tags)}:
        raise InputError(f"faults.yaml has no fault and no tag {min(unknown)!r}")
    faults = [fault for fault in faults if not names or {fault.id, *fault.tags} & set(names)]
    if "verify" in modes:
        _verify(faults)
    limits = {mode: limit or LIMITS[mode] for mode in modes if mode != "verify"}
    runs = [(m, f.id, seed) for f in faults for m in limits for seed in ((0,) if m == "corpus" else sorted({*seeds}))]
    done = {
        (r.mode, r.fault, r.seed): r for r in _read_results(results) if (r.limit, r.jobs) == (limits.get(r.mode), jobs)
    }
    pending = [run for run in runs if run not in done]

    def measure(bench: Bench, fault: Fault, faulty: Target) -> None:
        for run in (run for run in pending if run[1] == fault.id):
            done[run] = result = bench.measure(run, faulty, limits[run[0]])
            _append(results, result)
            verdict = "missed" if result.seconds is None else f"{result.seconds} s, {result.signature}"
            click.echo(f"{result.mode} {fault.id}, seed {result.seed}: {verdict}", err=True)

    if pending:
        _with_each([fault for fault in faults if any(run[1] == fault.id for run in pending)], jobs, measure)
    if runs:
        click.echo("\n".join(_summary([done[run] for run in runs], faults)))


if __name__ == "__main__":
    run_command(main)
