"""parity coverage"""

import os
from contextlib import ExitStack
from pathlib import Path

import click

from parity.commands import flowfile_option, no_ledger_option, seconds
from parity.outcome import EXPORTERS

DEFAULT_SECONDS = 60


@click.command()
@click.option(
    "--time", "time_limit", type=seconds, metavar="SECONDS", help=f"Stop after this long. [default: {DEFAULT_SECONDS}]"
)
@click.option(
    "--cases", type=click.IntRange(min=1), metavar="N", help="Stop after this many cases, the same for any --jobs."
)
@click.option("--seed", type=int, metavar="N", default=0, show_default=True)
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", default=os.cpu_count, help="Workers. By default one per core."
)
@no_ledger_option
@flowfile_option
@click.option(
    "--json",
    "json_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the report here, with every missed branch.",
)
def coverage(
    time_limit: float | None,
    cases: int | None,
    seed: int,
    jobs: int,
    no_ledger: bool,
    flowfile: str | None,
    json_file: Path | None,
) -> int:
    """Show which node types, settings, functions and exporter branches the generated flows reach."""
    from parity.client import GENERATED, Worker
    from parity.target import find_target

    target = find_target(flowfile)
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(target, GENERATED)) for _ in range(min(jobs, cases or jobs))]

        from parity.coverage.survey import Survey
        from parity.coverage.text import describe
        from parity.fuzz.plan import Plan
        from parity.fuzz.run import Budget
        from parity.ledger import Ledger
        from parity.storage import write_json
        from parity.strategies.graphs import weights_for

        ledger, release = Ledger() if no_ledger else Ledger.load(), workers[0].about
        plan = Plan(seed, weights_for(release), EXPORTERS, ledger.for_release(release.version), [release])
        budget = Budget(time_limit or (None if cases else DEFAULT_SECONDS), cases)
        click.echo(f"Generating flows for Flowfile {release.version} with seed {seed}, {len(workers)} at a time")
        report = Survey(plan, budget, workers).run()
    click.echo(describe(report))
    if json_file:
        write_json(json_file, report.model_dump(mode="json"))
    return 130 * report.interrupted
