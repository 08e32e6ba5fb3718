"""parity fuzz"""

import secrets
import signal
import time
from contextlib import ExitStack
from pathlib import Path

import click

from parity.cli.options import (
    DEFAULT_OUT,
    DEFAULT_SECONDS,
    cases_option,
    exporter_option,
    flowfile_option,
    jobs_option,
    no_ledger_option,
    time_option,
)
from parity.sides import EXPORTERS, Side


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise click.BadParameter("give it as K/N, with K from 1 to N")
    return int(number), int(count)


@click.command()
@time_option
@cases_option
@click.option("--seed", type=int, metavar="N", help="By default a fresh one, which is printed.")
@jobs_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_OUT,
    show_default=True,
    help="Where the scoreboard and the findings go.",
)
@click.option("--max-findings", type=click.IntRange(min=1), metavar="N", help="Stop after this many new findings.")
@no_ledger_option
@click.option(
    "--against", metavar="FLOWFILE", help="Report only what agrees on this base, and changes of the engine's results."
)
@exporter_option
@flowfile_option
@click.option("--node", "nodes", multiple=True, metavar="TYPE", help="Focus on this node type. Repeatable.")
@click.option("--shard", default="1/1", metavar="K/N", callback=_shard, help="Run only the K-th of every N cases.")
@click.option(
    "--state", type=click.Path(dir_okay=False, path_type=Path), help="Carry what guides the search in this file."
)
def fuzz(
    time_limit: float | None,
    cases: int | None,
    seed: int | None,
    jobs: int,
    out: Path,
    max_findings: int | None,
    no_ledger: bool,
    against: str | None,
    exporters: tuple[Side, ...],
    flowfile: str | None,
    nodes: tuple[str, ...],
    shard: tuple[int, int],
    state: Path | None,
) -> int:
    """Generate flows, and shrink each new divergence to a repro."""
    started = time.monotonic()
    from parity.runner.client import GENERATED, Worker
    from parity.runner.target import find_target

    if seed is None and shard[1] > 1:
        raise click.UsageError("--shard needs --seed, the same for every shard")
    seed = secrets.randbelow(10**9) if seed is None else seed
    target, base = find_target(flowfile), against and find_target(against)
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(target, GENERATED)) for _ in range(min(jobs, cases or jobs))]
        bases = [stack.enter_context(Worker(base, GENERATED)) if base else None for _ in workers]

        from parity.findings.scoreboard import Run
        from parity.fuzz.guide import Guide
        from parity.fuzz.plan import Plan
        from parity.fuzz.progress import Progress
        from parity.fuzz.run import Budget, FuzzRun
        from parity.ledger.entries import Ledger
        from parity.ledger.triage import Triage
        from parity.strategies.graphs import weights_for

        guide, ledger = Guide.read(state), Ledger() if no_ledger else Ledger.load()
        ledger = ledger.for_release(workers[0].about.version)
        # Against a base, the base says what is old. The ledger then only steers.
        triages = [Triage(w, Ledger() if base else ledger, b) for w, b in zip(workers, bases, strict=True)]
        releases = [worker.about for worker in (workers[0], bases[0]) if worker]
        weights = weights_for(releases[0], nodes)
        weights = {name: weight for name, weight in weights.items() if name in weights_for(releases[-1])}
        steering = ledger.for_release(releases[-1].version)  # a bug that the base lacks is what the run is after
        plan = Plan(seed, weights, exporters, steering, releases, exporters == EXPORTERS, programs=not nodes)
        budget = Budget(time_limit or (None if cases else DEFAULT_SECONDS), cases, max_findings)
        about = Run(seed=seed, cases=cases, shard=shard[0], shards=shard[1], against=against)
        run = FuzzRun(plan, budget, triages, out, about, guide, started)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: run.interrupt())
        with Progress(run) as progress:
            run.on_finding = progress.announce
            run.run(progress.update)
    if state:
        guide.write(state)
    progress.summarise(flowfile)
    return 1 if run.board.findings else 130 * about.interrupted
