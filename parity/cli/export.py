"""parity export"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from parity.cli.flow_options import flow_options
from parity.cli.options import FILE, FOLDER, limit_options, target_options
from parity.errors import InputError
from parity.sides import Side

if TYPE_CHECKING:
    from parity.flow.case import Case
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
@click.option("--unmended", is_flag=True, help="Hand over the export as Flowfile makes it.")
@flow_options
@target_options
@limit_options
def export(
    flow: Path,
    out: Path,
    exporter: str,
    unmended: bool,
    setup: "Setup",
    flowfile: str | None,
    polars: str | None,
    timeout: float,
    memory: int,
) -> int:
    """Hand over a flow's script, mended of known bugs and checked, with its requirements and a test.

    A file that you have edited stays as it is. If that is the script, it is the one that is checked.
    """
    from parity.runner.client import Limits, Worker
    from parity.runner.target import find_target

    if setup.script or setup.inputs:
        raise click.UsageError("export hands over the flow as it is; give --script and --input to `parity check`")
    with Worker(find_target(flowfile, polars), Limits(timeout, memory)) as worker:  # starts while the rest is imported
        from parity.adapter.layout import MAIN
        from parity.check.checker import Checker
        from parity.check.mended_export import needed_mends
        from parity.cli.checking import Batch
        from parity.findings import shipping
        from parity.findings.mending_diff import mending_diff
        from parity.findings.real_paths import export_with_real_paths
        from parity.flow.loading import load_case
        from parity.flow.user_script import read_script
        from parity.ledger.entries import Ledger
        from parity.ledger.mending import mended
        from parity.rendering import one_line
        from parity.storage import write_unless_edited

        checker, side = Checker(worker, Ledger.load().for_worker(worker)), Side(exporter)
        script = out / shipping.ENTRY

        def checked(load: Callable[[str], "Case"]) -> Batch:
            batch = Batch([checker], (side,), load)
            batch.check_all([str(flow)])
            if batch.is_interrupted:
                raise click.Abort
            return batch

        @cache
        def as_handed_over(name: str) -> "Case":
            """A project is run by its main.py."""
            shipped = load_case(name, replace(setup, script=script))
            if side is Side.PROJECT and shipped.script:
                main = read_script(out / MAIN, Path(shipped.script.folder))
                shipped.script = replace(main, places=shipped.script.places)
            return shipped

        case = worker.admit(lambda: load_case(flow, setup))
        mends, agrees = ([], False) if unmended else needed_mends(checker, case, side)
        to_ship = mended(case, mends)
        files = export_with_real_paths(worker, to_ship, side)
        if not files:
            return checked(lambda _: case).exit_status() or _nothing_to_hand_over(flow)
        kept = write_unless_edited(out, files)
        if shipping.ENTRY not in kept:
            click.echo("".join(mending_diff(checker, case, side, mends)), nl=False)
        status = 0
        if not (agrees or kept):  # only an export can be traced to its nodes, and to the known bugs
            status = (batch := checked(lambda _: to_ship)).exit_status()
        if not status:  # nothing is proved but by a run of the very files
            status = (batch := checked(as_handed_over)).exit_status()

        beside, remarks = shipping.companions(flow, out, setup, case, as_handed_over, worker)
        kept += write_unless_edited(out, beside)
    batch.summarise()
    lines = [f"{out / name} was edited, and so stays as it is." for name in kept]
    lines.append(f"{out} holds {', '.join([*files, *beside])}.")
    lines += remarks
    if status:
        lines.append(
            f"{out if side is Side.PROJECT else script} is not proved. Edit it or the flow, and run this command again."
        )
    click.echo("\n".join(map(one_line, lines)))
    return status


def _nothing_to_hand_over(flow: Path) -> int:
    raise InputError(f"{flow}: the exporter gives no script for this flow")
