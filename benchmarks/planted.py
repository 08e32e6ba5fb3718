"""How many planted faults `parity check` reports, and how many of the same flows it calls wrong without them.

python benchmarks/planted.py --flows 1000
"""

import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
from faults import Fault, FaultyCopy
from planting import CHANCES, FAULT_KINDS, PLACES, PLANT, Planted, faulty_flows, planted_flows

from parity.outcome import Verdict
from parity.runner.client import Worker
from parity.storage import to_yaml, write_text
from parity.strategies.seeded import example


def drawn_flows(worker: Worker, seed: int) -> Iterator[tuple[str, Planted]]:
    """Each with its kind, and only those whose fault reaches the output. Every other one has it around chance."""
    around_chance = itertools.cycle(itertools.product(CHANCES, PLACES))
    for number, (kind, (chance, place)) in enumerate(zip(itertools.cycle(FAULT_KINDS), around_chance)):
        yield kind, example(faulty_flows(kind), f"{seed} {number}")
        planted = example(planted_flows(chance, place), f"{seed} {number}")
        if planted.reaches_the_output(worker):
            yield f"value: {place} {chance}", planted


def write_flows(folder: Path, count: int, seed: int) -> list[str]:
    """Each flow with its fault and without. Returns their kinds."""
    kinds = []
    with Worker() as worker:
        for number, (kind, planted) in enumerate(itertools.islice(drawn_flows(worker, seed), count)):
            write_text(folder / f"planted-{number}.yaml", to_yaml(planted.case.to_flow()))
            write_text(folder / f"sound-{number}.yaml", to_yaml(planted.sound.to_flow()))
            kinds.append(kind)
    return kinds


@click.command(help=__doc__)
@click.option("--flows", "count", default=1_000)
@click.option("--seed", default=1)
@click.option("--python", default=sys.executable, help="One that holds another release of flowfile-parity.")
def main(count: int, seed: int, python: str) -> None:
    file, old, new = PLANT
    fault = Fault(id="planted", tags=[], file=file, old=old, new=new, witness=[])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kinds = write_flows(folder / "flows", count, seed)
        with FaultyCopy(folder / "flowfile").holding(fault) as target:
            options = ["--exporter", "polars", "--flowfile", str(target.name), "--json", "board.json"]
            command = [python, "-m", "parity", "check", str(folder / "flows"), "--no-ledger", *options]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)
        results = json.loads((folder / "board.json").read_text())["results"]

    verdicts = {Path(result["case"]).stem: Verdict(result["verdict"]) for result in results}
    planted, reported = Counter(kind.partition(":")[0] for kind in kinds), Counter[str]()
    alarms = 0
    for number, kind in enumerate(kinds):
        # An error would be a slip in planting the fault, and is not what was to be found.
        if (verdict := verdicts.get(f"planted-{number}")) is Verdict.MISMATCH:
            reported[kind.partition(":")[0]] += 1
        else:
            click.echo(f"missed: flow {number}, {kind}: {verdict}")
        if (verdict := verdicts.get(f"sound-{number}")) is None or not verdict.agrees:
            alarms += 1
            click.echo(f"alarm without a fault: flow {number}, {kind}: {verdict}")
    for family, times in planted.items():
        click.echo(f"{family:<14} {reported[family]:>4} of {times}")
    click.echo(
        f"{reported.total()} of {count} reported ({reported.total() / count:.1%}); {alarms} alarms without a fault"
    )


if __name__ == "__main__":
    main()
