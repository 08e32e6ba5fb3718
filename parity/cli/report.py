"""parity report"""

from pathlib import Path

import click

from parity.cli.options import DEFAULT_OUT, FILE, jobs_option, target_options

LEDGER_PAGE = Path("reports/ledger.html")


@click.command()
@click.argument("scoreboard", type=click.Path(path_type=Path), required=False)
@click.option("--ledger", is_flag=True, help="Make the page of the known divergences instead, by running their flows.")
@target_options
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
    type=FILE,
    help=f"By default the page is report.html beside the scoreboard, or {LEDGER_PAGE}. The other formats are printed.",
)
@jobs_option
def report(
    scoreboard: Path | None,
    ledger: bool,
    flowfile: str | None,
    polars: str | None,
    form: str,
    out: Path | None,
    jobs: int,
) -> int:
    """Write one HTML page from a scoreboard or a run's folder, by default the last fuzz run."""
    if ledger and (scoreboard or form != "html"):
        raise click.UsageError("--ledger makes a page of the ledger, and takes no scoreboard and no other --format")
    if not ledger and (flowfile or polars):
        raise click.UsageError("--flowfile and --polars go with --ledger; a scoreboard has its results already")
    if ledger:
        _report_ledger(flowfile, polars, out or LEDGER_PAGE, jobs)
    else:
        _report_run(scoreboard or DEFAULT_OUT, form, out)
    return 0


def _report_run(scoreboard: Path, form: str, out: Path | None) -> None:
    import json

    from parity.reporting.comment import Source, run_summary
    from parity.reporting.issues import issues
    from parity.reporting.page import PAGE, page
    from parity.reporting.repros import scoreboard_path
    from parity.storage import REPORT_FILE, check_output, write_text

    source = Source.read(scoreboard_path(scoreboard))
    if form == "html":
        text = page(source)
        out = out or source.path.with_name(PAGE)
    elif form == "markdown":
        text = run_summary(source).markdown()
    else:
        text = json.dumps(issues(source), indent=2) + "\n"
    if out is None:
        click.echo(text.encode(), nl=False)  # UTF-8, whatever the locale
        return
    check_output(out, REPORT_FILE, "--out")
    write_text(out, text)
    click.echo(f"Report: {out}")


def _report_ledger(flowfile: str | None, polars: str | None, out: Path, jobs: int) -> None:
    from parity.ledger.entries import Ledger
    from parity.reporting.ledger_page import ledger_page
    from parity.runner.client import GENERATED
    from parity.runner.parallel import started_workers
    from parity.runner.target import find_target
    from parity.storage import REPORT_FILE, check_output, write_text

    check_output(out, REPORT_FILE, "--out")
    options = []
    for option, value in (("--flowfile", flowfile), ("--polars", polars)):
        if value:
            options += [option, value]
    with started_workers(jobs, find_target(flowfile, polars), GENERATED) as workers:
        ledger = Ledger.load().for_worker(workers[0])
        write_text(out, ledger_page(workers, ledger, ledger.ranked(), options))
    click.echo(f"Report: {out}")
