"""parity coverage"""

from pathlib import Path

import click

from parity.check.status import INTERRUPTED
from parity.cli.options import DEFAULT_SECONDS, FILE, budget_options, flowfile_option, jobs_option, no_ledger_option
from parity.sides import EXPORTERS


@click.command()
@budget_options
@click.option("--seed", type=int, metavar="N", default=0, show_default=True, help="Chooses the cases.")
@jobs_option
@no_ledger_option
@flowfile_option
@click.option("--json", "json_file", type=FILE, help="Also write the report here, with every missed branch.")
def coverage(
    time_limit: float | None,
    cases: int | None,
    seed: int,
    jobs: int,
    no_ledger: bool,
    flowfile: str | None,
    json_file: Path | None,
) -> int:
    """Show the nodes, settings, methods and branches that fuzzing reaches."""
    from parity.runner.client import GENERATED
    from parity.runner.parallel import started_workers
    from parity.runner.target import find_target
    from parity.storage import COVERAGE_FILE, check_output, write_json

    if json_file:
        check_output(json_file, COVERAGE_FILE, "--json")
    if time_limit is None and cases is None:
        time_limit = DEFAULT_SECONDS
    target = find_target(flowfile)
    with started_workers(min(jobs, cases or jobs), target, GENERATED) as workers:
        from parity.fuzz.assembly import choose_search
        from parity.fuzz.coverage.survey import Survey
        from parity.fuzz.coverage.text import describe
        from parity.fuzz.loop import Budget
        from parity.fuzz.plan import Plan
        from parity.fuzz.state import SearchState
        from parity.ledger.entries import Ledger
        from parity.strategies.recipes import weights_for

        release = workers[0].about
        steering = Ledger() if no_ledger else Ledger.load().for_worker(workers[0])
        plan = Plan(seed, weights_for(release), EXPORTERS, steering, release)
        budget = Budget(time_limit, cases)
        click.echo(f"Generating flows for Flowfile {release.version} with seed {seed}, {len(workers)} at a time")
        report = Survey(choose_search(plan, budget, SearchState()), budget, workers).run()
    click.echo(describe(report))
    if json_file:
        write_json(json_file, report.model_dump(mode="json"))
    return INTERRUPTED if report.interrupted else 0
