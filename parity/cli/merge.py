"""parity merge"""

from pathlib import Path

import click

from parity.check.status import FOR_MAINTAINERS, Status, exit_status
from parity.cli.options import out_option
from parity.rendering import one_line


@click.command()
@click.argument("shards", metavar="SHARD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option(Path("reports/merged"))
def merge(shards: tuple[Path, ...], out: Path) -> int:
    """Join the shards of a run (folders or scoreboards) into one."""
    from parity.reporting.changes import new_findings, run_status
    from parity.reporting.merging import merge_shards
    from parity.reporting.repros import SCOREBOARD, scoreboard_path

    board = merge_shards([scoreboard_path(shard) for shard in shards], out)
    found = new_findings(board)
    click.echo(f"{board.stats.cases} cases, {len(found)} new findings\nScoreboard: {out / SCOREBOARD}")
    for gap in board.gaps:
        click.echo(f"error: {one_line(gap)}", err=True)
    if board.broken:
        click.echo(f"error: the harness failed on {len(board.broken)} cases; see {out / board.broken[0]}", err=True)
    # A generated case that failed counts through its finding, since it may not have been confirmed.
    has_failed_case = any(result.status in ("failed", "xpassed") for result in board.results)
    status = run_status(board)  # it comes first, since the nightly job publishes findings and goes red only for this
    if status is Status.PASSED and (found or has_failed_case):
        status = Status.FAILED
    return exit_status([status], FOR_MAINTAINERS)
