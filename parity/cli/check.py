"""parity check"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.options import FILE, exporter_option, jobs_option, limit_options, no_ledger_option, target_options
from parity.sides import Side

if TYPE_CHECKING:
    from parity.flow.setup import Setup


@click.command()
@click.argument("flows", metavar="FLOW...", nargs=-1, required=True)
@flow_options
@exporter_option
@target_options
@no_ledger_option
@click.option("--json", "json_file", type=FILE, help="Write a scoreboard here.")
@limit_options
@jobs_option
def check(
    flows: tuple[str, ...],
    setup: "Setup",
    exporters: tuple[Side, ...],
    flowfile: str | None,
    polars: str | None,
    no_ledger: bool,
    json_file: Path | None,
    timeout: float,
    memory: int,
    jobs: int,
) -> int:
    """Check saved flows (files or folders) on each exporter.

    Given the id of a ledger entry in place of a flow, say whether that bug is fixed.
    """
    from parity.flow.loading import load_case, named_flows
    from parity.runner.client import Limits
    from parity.runner.parallel import started_workers
    from parity.runner.target import find_target
    from parity.storage import SCOREBOARD_FILE, check_output

    if json_file:
        check_output(json_file, SCOREBOARD_FILE, "--json")
    names = named_flows(flows)
    with started_workers(min(jobs, len(names)), find_target(flowfile, polars), Limits(timeout, memory)) as workers:
        # Only now, so that the workers import Flowfile in the meantime.
        from parity.check.checker import Checker
        from parity.cli.checking import Batch
        from parity.ledger.entries import Ledger

        ledger = Ledger.load().for_worker(workers[0])
        checkers = [Checker(worker, ledger) for worker in workers]
        batch = Batch(checkers, exporters, partial(load_case, setup=setup), known_as_new=no_ledger)
        batch.check_all(names)
    if json_file:
        batch.board.write(json_file)
    batch.summarise()
    return batch.exit_status()
