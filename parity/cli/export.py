"""parity export"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.options import FILE, FOLDER, flowfile_option, memory_option, polars_option, timeout_option
from parity.errors import InputError
from parity.sides import Side

if TYPE_CHECKING:
    from parity.flow.setup import Setup


@click.command()
@click.argument("flow", type=FILE)
@click.option("--out", required=True, type=FOLDER, help="The folder to fill.")
@click.option(
    "--exporter",
    type=click.Choice([Side.POLARS.value, Side.FLOWFRAME.value, Side.PROJECT.value], case_sensitive=False),
    default=Side.POLARS.value,
    show_default=True,
    help="The export to hand over.",
)
@flow_options
@flowfile_option
@polars_option
@timeout_option
@memory_option
def export(
    flow: Path,
    out: Path,
    exporter: str,
    setup: "Setup",
    flowfile: str | None,
    polars: str | None,
    timeout: float,
    memory: int,
) -> int:
    """Check a flow, and hand over its script with its requirements and a test.

    A file that you have edited stays as it is. If that is the script, it is the one that is checked.
    """
    from parity.runner.client import Limits, Worker
    from parity.runner.target import find_target

    if setup.script or setup.inputs:
        raise click.UsageError("export hands over the flow as it is; give --script and --input to `parity check`")
    with Worker(find_target(flowfile, polars), Limits(timeout, memory)) as worker:  # starts while the rest is imported
        from parity.check.checker import Checker
        from parity.cli.checking import Batch
        from parity.findings import shipping
        from parity.findings.real_paths import with_real_paths
        from parity.flow.loading import load_case
        from parity.ledger.entries import Ledger
        from parity.rendering import one_line
        from parity.storage import write_unless_edited

        checkers, side = [Checker(worker, Ledger.load().for_worker(worker))], Side(exporter)

        def checked(load_with: "Setup") -> Batch:
            batch = Batch(checkers, (side,), partial(load_case, setup=load_with))
            batch.check_all([str(flow)])
            if batch.is_interrupted:
                raise click.Abort
            return batch

        case = worker.admit(lambda: load_case(flow, setup))
        script = out / shipping.ENTRY
        fresh = None if script.exists() else checked(setup)  # the worker then has the export already
        files = with_real_paths(case, worker.exported(case, side))
        if not files:
            return (fresh or checked(setup)).exit_status() or _nothing_to_hand_over(flow)
        kept = write_unless_edited(out, files)
        statuses = []
        if fresh or not kept:  # only an export can be traced to its nodes, and to the known bugs
            statuses.append((batch := fresh or checked(setup)).exit_status())
        # The file itself is run too, since its paths are no longer those of the scratch folder.
        if not any(statuses) and (kept or side is not Side.PROJECT):
            statuses.append((batch := checked(replace(setup, script=script))).exit_status())

        beside = shipping.companions(flow, out, setup, files, worker)
        kept += write_unless_edited(out, beside)
    batch.summarise()
    lines = [f"{out / name} was edited, and so stays as it is." for name in kept]
    lines.append(f"{out} holds {', '.join([*files, *beside])}.")
    lines += shipping.needs_in_production(case, beside[shipping.REQUIREMENTS].split())
    if any(statuses):
        lines.append(f"{script} is not proved. Edit it or the flow, and run this command again.")
    click.echo("\n".join(map(one_line, lines)))
    return max(statuses)


def _nothing_to_hand_over(flow: Path) -> int:
    raise InputError(f"{flow}: the exporter gives no script for this flow")
