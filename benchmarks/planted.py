"""How many wrong values `parity check` reports when they are planted above, at and below chance.

python benchmarks/planted.py --flows 1000
"""

import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click
from faults import Fault, FaultyCopy
from planting import CHANCES, PLACES, PLANT, planted_flows

from parity.runner.client import Worker
from parity.storage import to_yaml, write_text
from parity.strategies.seeded import example


def write_flows(folder: Path, count: int, seed: int) -> dict[str, tuple[str, str]]:
    """Only flows whose wrong value reaches the output. Returns the kind of chance and the place of each."""
    written: dict[str, tuple[str, str]] = {}
    kinds = itertools.cycle(itertools.product(CHANCES, PLACES))
    with Worker() as worker:
        for number, (chance, place) in enumerate(kinds):
            planted = example(planted_flows(chance, place), f"{seed} {number}")
            if planted.reaches_the_output(worker):
                path = folder / f"{number}.yaml"
                write_text(path, to_yaml(planted.case.to_flow()))
                written[str(path)] = chance, place
            if len(written) == count:
                break
    return written


@click.command(help=__doc__)
@click.option("--flows", "count", default=1_000)
@click.option("--seed", default=1)
@click.option("--python", default=sys.executable, help="One that holds another release of flowfile-parity.")
def main(count: int, seed: int, python: str) -> None:
    file, old, new = PLANT
    fault = Fault(id="planted", tags=[], file=file, old=old, new=new, witness=[])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flows = write_flows(folder / "flows", count, seed)
        with FaultyCopy(folder / "flowfile").holding(fault) as target:
            options = ["--exporter", "polars", "--flowfile", str(target.name), "--json", "board.json"]
            command = [python, "-m", "parity", "check", str(folder / "flows"), "--no-ledger", *options]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)
        results = json.loads((folder / "board.json").read_text())["results"]

    reported = {result["case"] for result in results if result["verdict"] == "mismatch"}
    missed = Counter(kind for flow, kind in flows.items() if flow not in reported)
    for (chance, place), times in sorted(missed.items()):
        click.echo(f"missed {times} planted {place} {chance!r}")
    click.echo(f"{len(reported)} of {count} reported ({len(reported) / count:.1%})")


if __name__ == "__main__":
    main()
