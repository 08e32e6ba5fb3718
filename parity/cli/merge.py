"""parity merge"""

from pathlib import Path

import click

from parity.cli.options import out_option


@click.command()
@click.argument("shards", metavar="SHARD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option(Path("reports/merged"))
def merge(shards: tuple[Path, ...], out: Path) -> int:
    """Join the shards of a run (folders or scoreboards) into one."""
    from parity.rendering import one_line
    from parity.reporting.changes import new_findings
    from parity.reporting.merging import merge_shards
    from parity.reporting.repros import SCOREBOARD, scoreboard_path

    board = merge_shards([scoreboard_path(shard) for shard in shards], out)
    found = new_findings(board)
    click.echo(f"{board.stats.cases} cases, {len(found)} new findings\nScoreboard: {out / SCOREBOARD}")
    for gap in board.gaps:
        click.echo(f"error: {one_line(gap)}", err=True)
    if board.broken:
        click.echo(f"error: the harness failed on {len(board.broken)} cases; see {out / board.broken[0]}", err=True)
        return 3
    if board.gaps:
        return 2
    # A generated case that failed counts through its finding, since it may not have been confirmed.
    has_failed_case = any(result.status in ("failed", "xpassed") for result in board.results)
    return 1 if found or has_failed_case else 0
