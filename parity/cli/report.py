"""parity report"""

from pathlib import Path

import click

from parity.cli.options import DEFAULT_OUT


@click.command()
@click.argument("scoreboard", type=click.Path(path_type=Path), default=DEFAULT_OUT)
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "markdown", "issues"]),
    default="html",
    show_default=True,
    help="A page; a job summary; or JSON with a GitHub issue for each new finding.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="By default the page is report.html beside the scoreboard, and the other formats are printed.",
)
def report(scoreboard: Path, form: str, out: Path | None) -> int:
    """Write one HTML page from a scoreboard or a run's folder."""
    import json

    from parity.reporting.comment import Source, run_summary
    from parity.reporting.issues import issues
    from parity.reporting.page import page
    from parity.reporting.repros import scoreboard_path
    from parity.storage import write_text

    source = Source.read(scoreboard_path(scoreboard))
    if out and out.resolve() == source.path.resolve():
        raise click.UsageError("--out names the scoreboard itself")
    if form == "html":
        text, out = page(source), out or source.path.with_name("report.html")
    elif form == "markdown":
        text = run_summary(source).markdown()
    else:
        text = json.dumps(issues(source), indent=2) + "\n"
    if out:
        write_text(out, text)
    click.echo(f"Report: {out}\n" if out else text.encode(), nl=False)
    return 0
