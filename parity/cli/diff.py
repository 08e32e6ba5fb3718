"""parity diff"""

from pathlib import Path

import click

from parity.check.status import FOR_MAINTAINERS, Status, exit_status
from parity.errors import InputError


@click.command()
@click.argument("old", metavar="OLD.json", type=click.Path(path_type=Path))
@click.argument("new", metavar="NEW.json", type=click.Path(path_type=Path))
@click.option(
    "--fuzz", metavar="RUN", type=click.Path(path_type=Path), help="Add the findings of this run of `fuzz --against`."
)
def diff(old: Path, new: Path, fuzz: Path | None) -> int:
    """Print what changed between two scoreboards, as Markdown."""
    from parity.reporting.changes import run_status
    from parity.reporting.comment import Source, diff_comment
    from parity.reporting.repros import scoreboard_path

    old = scoreboard_path(old)
    runs = [Source.read(scoreboard_path(path)) for path in (new, fuzz) if path]
    comment = diff_comment(Source.read(old) if old.exists() else old, *runs)
    click.echo(comment.markdown().encode(), nl=False)  # UTF-8, whatever the locale
    if not old.exists():
        raise InputError(f"{old}: the baseline is missing")
    statuses = [Status.FAILED] if comment.worse else [run_status(run.board) for run in runs]
    return exit_status(statuses, FOR_MAINTAINERS)
