"""The engine against itself on generated cases. Any alarm is a fault of the oracle or of the model of order.

python benchmarks/self_check.py --cases 20000 --exports
"""

import itertools
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import psutil

from parity.errors import HarnessError, InputError
from parity.fuzz.plan import Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request, Result, Verdict
from parity.runner.client import GENERATED, Worker
from parity.sides import EXPORTERS, Side
from parity.storage import to_yaml, write_text
from parity.strategies.recipes import weights_for

SAMPLES = 10


def footprint() -> str:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    memory = sum(process.memory_info().rss for process in processes) / 2**20
    return f"{memory:.0f} MiB resident, at most {max(process.num_fds() for process in processes)} descriptors"


@click.command(help=__doc__)
@click.option("--cases", default=20_000)
@click.option("--seed", default=1)
@click.option("--jobs", default=os.cpu_count())
@click.option("--node", "nodes", multiple=True)
@click.option("--exports", is_flag=True, help="Run the three exports too, for their verdicts and their memory.")
@click.option("--out", type=Path, default=Path("reports/self-check"), help="Where flows that raise an alarm go.")
def main(cases: int, seed: int, jobs: int, nodes: tuple[str, ...], exports: bool, out: Path) -> None:
    numbers, tally = itertools.count(), Counter[tuple[str, str]]()
    sides = (Side.ENGINE, *EXPORTERS * exports)

    def job(_: int) -> None:
        with Worker(limits=GENERATED) as worker:
            ledger = Ledger.load().for_release(worker.about.version)
            plan = Plan(seed, weights_for(worker.about, nodes), EXPORTERS, ledger, [worker.about], programs=not nodes)
            while (number := next(numbers)) < cases:
                case, planned = plan.draw(number, worker)
                if planned == (Side.API,):  # Flowfile built no graph from the program
                    continue
                try:
                    result = worker.check(case, Request(sides))
                except HarnessError as error:
                    write_text(out / f"{seed}-{number}.yaml", to_yaml(case.to_flow()))
                    click.echo(f"case {number}: {error}")
                    tally["cases", "on which the harness failed"] += 1
                    continue
                except InputError as error:  # Flowfile does not open it
                    result = Result.all(sides, Verdict.BOTH_ERROR, str(error))
                tally.update((side, outcome.verdict) for side, outcome in result.outcomes.items())
                tally["cases", "with only empty outputs"] += result.empty
                outcome = result.outcomes[Side.ENGINE]
                tally["cases", "with no value compared"] += outcome.verdict.agrees and not outcome.compared
                if outcome.cause or outcome.verdict in (Verdict.KILLED, Verdict.NEEDS_SERVICE):
                    write_text(out / f"{seed}-{number}.yaml", to_yaml(case.to_flow()))
                    click.echo(f"case {number}: {outcome.cause and outcome.cause.signature}: {outcome.reason}")
                if (number + 1) % max(cases // SAMPLES, 1) == 0:
                    click.echo(f"{number + 1} cases: {footprint()}")

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(job, range(jobs)))
    for (side, verdict), count in sorted(tally.items()):
        click.echo(f"{side:<10} {verdict:<24} {count:>6} {count / cases:7.2%}")


if __name__ == "__main__":
    main()
