"""What `parity check` costs beside another release of flowfile-parity. The two take turns, so each figure is a ratio.

python benchmarks/check_cost.py OTHER_PYTHON [small] [agreeing] [differing]
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil
from speed import POLL_SECONDS, Cost, chain

from parity.flow.case import Case, Edge, Node, Port

SHARED_EXPORTERS = ("--exporter", "polars", "--exporter", "flowframe", "--exporter", "project")
SMALL_FLOWS = 30
MANY_ROWS = 1_000_000


def differing() -> Case:
    """A known bug: a true Boolean parameter selects the false rows."""
    case = chain(3, MANY_ROWS)
    case.settings["parameters"] = [{"name": "p", "type": "boolean", "default_value": "true"}]
    flag = {"function": {"field": {"name": "even"}, "function": "[a] % 2 = 0"}}
    chosen = {"filter_input": {"basic_filter": {"field": "even", "operator": "equals", "value": "${p}"}}}
    case.nodes += [Node(4, "formula", flag, [Edge(Port(3))]), Node(5, "filter", chosen, [Edge(Port(4))])]
    return case


def with_code(rows: int) -> Case:
    case = chain(5, rows)
    code = {"polars_code_input": {"polars_code": "input_df.with_columns(d=pl.col('a') * 2)"}}
    case.nodes.append(Node(6, "polars_code", code, [Edge(Port(5))]))
    return case


FLOWS = {
    "small": lambda: [chain(5, 10), chain(5, 20), with_code(10)] * (SMALL_FLOWS // 3),
    "agreeing": lambda: [chain(5, MANY_ROWS)],
    "differing": lambda: [differing()],
}


def cost_of(python: str, folder: Path, options: tuple[str, ...]) -> Cost:
    cost = Cost()
    command = [python, "-m", "parity", "check", ".", *options]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                cost.look([process, *process.children(recursive=True)])
            time.sleep(POLL_SECONDS)
    cost.status = process.returncode
    return cost


def _ratio(ours: float, theirs: float, unit: str) -> str:
    return f"{ours:.0f} against {theirs:.0f} {unit} ({ours / theirs:.2f})"


@click.command(help=__doc__)
@click.argument("other_python")
@click.argument("names", nargs=-1, type=click.Choice(list(FLOWS)))
@click.option("--all-exporters", is_flag=True, help="Let each release check all the exports that it knows.")
def main(other_python: str, names: tuple[str, ...], all_exporters: bool) -> None:
    options = () if all_exporters else SHARED_EXPORTERS
    for name in names or FLOWS:
        with tempfile.TemporaryDirectory() as folder:
            for number, case in enumerate(FLOWS[name]()):
                Path(folder, f"{number}.json").write_text(json.dumps(case.to_flow()))
            theirs, ours = (cost_of(python, Path(folder), options) for python in (other_python, sys.executable))
        seconds = _ratio(ours.cpu_seconds, theirs.cpu_seconds, "CPU seconds")
        memory = _ratio(max(ours.total_mib), max(theirs.total_mib), "MiB")
        click.echo(f"{name}: {seconds}, {memory}, exit {ours.status} and {theirs.status}")


if __name__ == "__main__":
    main()
