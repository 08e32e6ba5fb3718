"""parity check"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.options import exporter_option, flowfile_option, no_ledger_option, polars_option, seconds
from parity.sides import Side

if TYPE_CHECKING:
    from parity.flow.setup import Setup


@click.command()
@click.argument("flows", metavar="FLOW...", nargs=-1, required=True)
@flow_options
@exporter_option
@flowfile_option
@polars_option
@no_ledger_option
@click.option("--json", "json_file", type=click.Path(dir_okay=False, path_type=Path), help="Write a scoreboard here.")
@click.option("--timeout", type=seconds, metavar="SECONDS", default=600, show_default=True, help="For one flow.")
@click.option("--memory", type=click.IntRange(1), metavar="MIB", default=8192, show_default=True, help="For one flow.")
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
) -> int:
    """Check saved flows (files or folders) on each exporter.

    Given the id of a ledger entry in place of a flow, say whether that bug is fixed.
    """
    from parity.runner.client import Limits, Worker
    from parity.runner.target import find_target
    from parity.storage import SCOREBOARD_FILE, check_output

    if json_file:
        check_output(json_file, SCOREBOARD_FILE, "--json")
    with Worker(find_target(flowfile, polars), Limits(timeout, memory)) as worker:  # starts while the rest is imported
        from parity.cli.checking import Batch
        from parity.flow.loading import load_case
        from parity.ledger.checker import Checker
        from parity.ledger.entries import Ledger

        checker = Checker(worker, Ledger.load().for_worker(worker), excuse=not no_ledger)
        batch = Batch(checker, exporters, partial(load_case, setup=setup))
        batch.check_all(flows)
    if json_file:
        batch.board.write(json_file)
    batch.summarise()
    return batch.exit_status()
