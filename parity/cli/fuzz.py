"""parity fuzz"""

import secrets
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.options import (
    DEFAULT_OUT,
    DEFAULT_SECONDS,
    FILE,
    budget_options,
    exporter_option,
    jobs_option,
    no_ledger_option,
    out_option,
    target_options,
)
from parity.sides import Side

if TYPE_CHECKING:
    from parity.flow.setup import Setup

_LIMITS_OF_OWN_FLOWS = (60, 4_096)  # seconds and MiB for one case; taking rows from a large workbook is slowest


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise click.BadParameter("give it as K/N, with K from 1 to N")
    return int(number), int(count)


@click.command()
@click.argument("flows", metavar="[FLOW]...", nargs=-1)
@budget_options
@click.option("--seed", type=int, metavar="N", help="By default a fresh one, which is printed.")
@jobs_option
@out_option(DEFAULT_OUT)
@click.option("--max-findings", type=click.IntRange(min=1), metavar="N", help="Stop after this many new findings.")
@no_ledger_option
@click.option(
    "--against",
    metavar="FLOWFILE",
    help="Aim at what differs from this base, and report only what does not fail there in the same way. "
    "A release number, a folder, or a git ref of the checkout.",
)
@exporter_option
@target_options
@click.option("--node", "nodes", multiple=True, metavar="TYPE", help="Focus on this node type. Repeatable.")
@click.option("--shard", default="1/1", metavar="K/N", callback=_shard, help="Run only the K-th of every N cases.")
@click.option("--state", type=FILE, help="Carry what guides the search in this file.")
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
    from parity.runner.client import Limits, Worker, limits_of_generated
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
    base = find_base(against, target) if against else None
    limits = Limits(*_LIMITS_OF_OWN_FLOWS) if flows else limits_of_generated(setup.engine)
    files = _flow_files(flows, out)
    with ExitStack() as stack:
        stack.enter_context(output_folder(out, map(Path, files)))
        count = min(jobs, cases or jobs)
        # With a base, a job imports Flowfile twice. Half of the jobs then fill the cores, and can begin twice as soon.
        starts_now = [base is None or job < count / 2 for job in range(count)]
        workers = [stack.enter_context(Worker(target, limits, now)) for now in starts_now]
        bases = [stack.enter_context(Worker(base, limits, now)) if base else None for now in starts_now]

        # Only now, so that the workers import Flowfile in the meantime.
        from parity.check.checker import Checker
        from parity.findings.scoreboard import RunSummary
        from parity.flow.loading import load_case
        from parity.fuzz import assembly
        from parity.fuzz.flows.run import FlowsRun
        from parity.fuzz.loop import Budget
        from parity.fuzz.progress import run_and_report
        from parity.fuzz.record import RunRecord
        from parity.fuzz.state import SearchState
        from parity.ledger.entries import Ledger

        learnt, ledger = SearchState.read(state), Ledger.load().for_worker(workers[0])
        checkers = [Checker(worker, ledger, its_base) for worker, its_base in zip(workers, bases, strict=True)]
        about = RunSummary(seed=seed, cases=cases, against=against, engine=setup.engine, flows=files)
        about.shard, about.shards = shard
        about.script = str(setup.script) if setup.script else None
        record = RunRecord(assembly.new_board(workers[0], about), out, started, max_findings)
        budget = Budget(time_limit, cases)
        if flows:
            return run_and_report(FlowsRun(partial(load_case, setup=setup), exporters, budget, checkers, record))
        run = assembly.generated_run(checkers, budget, record, exporters, nodes, learnt, known_as_new=no_ledger)
        try:
            return run_and_report(run)
        finally:
            if state:
                run.source.handed_on().write(state)


def _flow_files(names: tuple[str, ...], out: Path) -> list[str]:
    """A folder of flows may also hold the repros that an earlier run left."""
    from parity.flow.loading import flow_files
    from parity.storage import RUN_FOLDERS

    def is_a_repro(flow: Path) -> bool:
        return any(flow.resolve().is_relative_to(out.resolve() / name) for name in RUN_FOLDERS)

    files: list[str] = []
    for name in dict.fromkeys(names):
        inside = flow_files(Path(name)) if Path(name).is_dir() else []
        files += [str(path) for path in inside if not is_a_repro(path)] or [name]
    return files
