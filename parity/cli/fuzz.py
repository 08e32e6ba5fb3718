"""parity fuzz"""

import secrets
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.fuzz_flows import fuzz_flows
from parity.cli.options import (
    DEFAULT_OUT,
    DEFAULT_SECONDS,
    cases_option,
    exporter_option,
    flowfile_option,
    jobs_option,
    no_ledger_option,
    polars_option,
    time_option,
)
from parity.sides import EXPORTERS, Side

if TYPE_CHECKING:
    from parity.flow.setup import Setup


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise click.BadParameter("give it as K/N, with K from 1 to N")
    return int(number), int(count)


@click.command()
@click.argument("flows", metavar="[FLOW]...", nargs=-1)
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
    "--against",
    metavar="FLOWFILE",
    help="Aim at what differs from this base, and report only what does not fail there in the same way. "
    "A release number, a folder, or a git ref of the checkout.",
)
@exporter_option
@flowfile_option
@polars_option
@click.option("--node", "nodes", multiple=True, metavar="TYPE", help="Focus on this node type. Repeatable.")
@click.option("--shard", default="1/1", metavar="K/N", callback=_shard, help="Run only the K-th of every N cases.")
@click.option(
    "--state", type=click.Path(dir_okay=False, path_type=Path), help="Carry what guides the search in this file."
)
@flow_options
def fuzz(
    flows: tuple[str, ...],
    setup: "Setup",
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
    polars: str | None,
    nodes: tuple[str, ...],
    shard: tuple[int, int],
    state: Path | None,
) -> int:
    """Generate flows, and shrink each new divergence to a repro.

    Given saved flows (files or folders), keep their graphs and vary their rows, their parameters and the outputs that
    exist already. Known bugs then count, as they do in `check`.
    """
    started = time.monotonic()
    from parity.runner.client import Worker, limits_of_generated
    from parity.runner.target import find_base, find_target
    from parity.storage import STATE_FILE, check_output, output_folder

    if flows and (against or nodes or state or shard[1] > 1):
        raise click.UsageError("--against, --node, --shard and --state steer generated flows, and take no FLOW")
    if not flows and (setup.params or setup.inputs or setup.home or setup.script):
        raise click.UsageError("--script, --param, --input and --flowfile-home need a FLOW")
    if seed is None and shard[1] > 1:
        raise click.UsageError("--shard needs --seed, the same for every shard")
    if seed is None:
        seed = secrets.randbelow(10**9)
    if time_limit is None and cases is None:
        time_limit = DEFAULT_SECONDS
    if state:
        check_output(state, STATE_FILE, "--state")
    target = find_target(flowfile, polars)
    if flows:
        return fuzz_flows(flows, setup, target, exporters, seed, time_limit, cases, max_findings, jobs, out, started)
    base = find_base(against, target) if against else None
    limits = limits_of_generated(setup.engine)
    with ExitStack() as stack:
        stack.enter_context(output_folder(out))
        count = min(jobs, cases or jobs)
        # With a base, a job imports Flowfile twice. Half of the jobs then fill the cores, and can begin twice as soon.
        starts_now = [base is None or job < count / 2 for job in range(count)]
        workers = [stack.enter_context(Worker(target, limits, now)) for now in starts_now]
        bases = [stack.enter_context(Worker(base, limits, now)) if base else None for now in starts_now]

        # Only now, so that the workers import Flowfile in the meantime.
        from parity.cli.fuzz_running import run_and_report
        from parity.findings.scoreboard import RunSummary
        from parity.fuzz import assembly
        from parity.fuzz.aim.changes import Changes
        from parity.fuzz.loop import Budget
        from parity.fuzz.plan import Plan
        from parity.fuzz.record import RunRecord
        from parity.fuzz.run import FuzzRun
        from parity.fuzz.state import SearchState
        from parity.ledger.checker import Checker
        from parity.ledger.entries import Ledger
        from parity.strategies.recipes import weights_for

        learnt, ledger = SearchState.read(state), Ledger.load()
        changes = Changes.between(target, base) if base else None
        head = workers[0]
        checkers = [
            Checker(worker, ledger.for_worker(head), its_base, excuse=not no_ledger)
            for worker, its_base in zip(workers, bases, strict=True)
        ]
        # By the base's bugs: one that the base lacks is what the run is after.
        steering = Ledger([], ledger.folders) if no_ledger else ledger.for_worker(bases[0] or head)
        weights = weights_for(head.about, nodes)
        plan = Plan(seed, weights, exporters, steering, [head.about], exporters == EXPORTERS, programs=not nodes)
        budget = Budget(time_limit, cases)
        search = assembly.choose_search(plan, budget, learnt, bases[0], changes)
        about = RunSummary(
            seed=seed, cases=cases, shard=shard[0], shards=shard[1], against=against, engine=setup.engine
        )
        record = RunRecord(assembly.new_board(head, about), out, started, max_findings)
        try:
            return run_and_report(FuzzRun(search, budget, checkers, record))
        finally:
            if state:
                search.handed_on().write(state)
