"""The engine against itself on generated cases. Any alarm is a fault of the oracle or of the model of order.

Each case is held against the results of a second process. One with chance in it is also checked within one process,
where the flow can be cut and run again.

python benchmarks/self_check.py --cases 20000
"""

import itertools
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import psutil

from parity.check.checker import Checker
from parity.errors import HarnessError, InputError
from parity.fuzz.plan import DrawKilledError, Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request, Verdict
from parity.runner.client import GENERATED, Worker
from parity.sides import EXPORTERS, Side
from parity.storage import to_yaml, write_text
from parity.strategies.recipes import weights_for

REPORT_EVERY = 1_000  # cases


def footprint() -> str:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    memory = sum(process.memory_info().rss for process in processes) / 2**20
    return f"{memory:.0f} MiB resident, at most {max(process.num_fds() for process in processes)} descriptors"


def check_case(plan: Plan, number: int, worker: Worker, second: Worker, out: Path) -> list[str]:
    """Returns the words under which the case is counted."""
    case, _ = plan.draw(number, worker)
    if not case.nodes:
        return ["programs that built no flow"]
    try:
        result = Checker(worker, base=second).diagnose(case, Request((Side.ENGINE,)))
        if result.outcomes[Side.ENGINE].verdict is Verdict.UNDETERMINED:
            result = worker.diagnose(case, Request((Side.ENGINE,)))
    except InputError:
        return ["not opened by Flowfile"]
    except HarnessError:
        write_text(out / f"{plan.seed}-{number}.yaml", to_yaml(case.to_flow()))
        raise
    outcome = result.outcomes[Side.ENGINE]
    words = [str(outcome.verdict)]
    if result.empty:
        words.append("with only empty outputs")
    if not outcome.compared:
        words.append(f"{outcome.verdict} with no value compared")
    if outcome.cause or outcome.verdict in (Verdict.KILLED, Verdict.NEEDS_SERVICE):
        write_text(out / f"{plan.seed}-{number}.yaml", to_yaml(case.to_flow()))
        click.echo(f"case {number}: {outcome.cause and outcome.cause.signature}: {outcome.reason}")
        words.append("alarms" if outcome.cause else "not run")
    return words


@click.command(help=__doc__)
@click.option("--cases", default=20_000)
@click.option("--first", default=0, help="The number of the first case, to go on with a run.")
@click.option("--seed", default=1)
@click.option("--jobs", default=os.cpu_count())
@click.option("--node", "nodes", multiple=True)
@click.option("--out", type=Path, default=Path("reports/self-check"), help="Where flows that raise an alarm go.")
def main(cases: int, first: int, seed: int, jobs: int, nodes: tuple[str, ...], out: Path) -> None:
    numbers = itertools.count(first)
    tally: Counter[str] = Counter()

    def job(_: int) -> None:
        with Worker(limits=GENERATED) as worker, Worker(limits=GENERATED) as second:
            ledger = Ledger.load().for_worker(worker)
            plan = Plan(seed, weights_for(worker.about, nodes), EXPORTERS, ledger, worker.about, programs=not nodes)
            while (number := next(numbers)) < first + cases:
                try:
                    tally.update(check_case(plan, number, worker, second, out))
                except (HarnessError, DrawKilledError) as error:
                    click.echo(f"case {number}: {error}")
                    tally["on which the harness failed"] += 1
                if (number + 1) % REPORT_EVERY == 0:
                    click.echo(f"{number + 1} cases: {footprint()}; {dict(tally)}")

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(job, range(jobs)))
    for word, count in sorted(tally.items()):
        click.echo(f"{word:<40} {count:>6} {count / cases:7.2%}")


if __name__ == "__main__":
    main()
