"""The local engine against the remote one, on generated flows. A flow takes seconds.

python benchmarks/engines.py --cases 300
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from parity.errors import InputError
from parity.fuzz.plan import Plan
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import Worker, limits_of_generated
from parity.sides import EXPORTERS, Side
from parity.storage import to_yaml, write_text
from parity.strategies.recipes import weights_for


@click.command(help=__doc__)
@click.option("--cases", default=300)
@click.option("--first", default=0, help="The number of the first case, to go on with a run.")
@click.option("--seed", default=1)
@click.option("--out", type=Path, default=Path("reports/engines"), help="Where flows that raise an alarm go.")
def main(cases: int, first: int, seed: int, out: Path) -> None:
    tally: Counter[str] = Counter()
    with Worker(limits=limits_of_generated("remote")) as worker:
        ledger = Ledger.load().for_worker(worker)
        plan = Plan(seed, weights_for(worker.about), EXPORTERS, ledger, worker.about, programs=False)
        for number in range(first, first + cases):
            local, _ = plan.draw(number, worker)
            remote = replace(local, settings=local.settings | {"execution_location": "remote"})
            try:
                request = Request((Side.ENGINE,), reference=worker.snapshot(local))
                outcome = worker.diagnose(remote, request).outcomes[Side.ENGINE]
            except InputError:
                tally["not opened by Flowfile"] += 1
                continue
            tally[str(outcome.verdict)] += 1
            click.echo(f"case {number}, {len(local.nodes)} nodes: {outcome.verdict} {outcome.reason}")
            if outcome.cause:
                write_text(out / f"{seed}-{number}.yaml", to_yaml(remote.to_flow()))
    click.echo(", ".join(f"{count} {words}" for words, count in tally.most_common()))


if __name__ == "__main__":
    main()
