"""What `parity check` costs beside another release of flowfile-parity. The two take turns, so each figure is a ratio.

python benchmarks/check_cost.py OTHER_PYTHON [small] [agreeing] [differing]
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click
import polars as pl
import psutil
from speed import POLL_SECONDS, Cost, chain

from parity.flow.case import Case, Edge, Node, Port

SHARED_EXPORTERS = ("--exporter", "polars", "--exporter", "flowframe", "--exporter", "project")
SMALL_FLOWS = 30
MANY_ROWS = 1_000_000


def write_orders(folder: Path) -> None:
    row = pl.int_range(MANY_ROWS)
    orders = pl.select(
        a=row,
        b=pl.format("customer {}", row % 5_003),
        paid=row % 3 == 0,
        amount=(row * 37 % 10_007) / 100,
        note=pl.format("order {} of the day", row % 977),
    )
    orders.write_csv(folder / "orders.csv")


def over_orders(paid: str) -> Case:
    """With "${p}" it meets a known bug: a true Boolean parameter selects the false rows."""
    read = {"path": "orders.csv", "file_type": "csv", "table_settings": {"file_type": "csv"}}
    steps = [
        ("formula", {"function": {"field": {"name": "c"}, "function": "[amount] * 2"}}),
        ("filter", {"filter_input": {"basic_filter": {"field": "paid", "operator": "not_equals", "value": paid}}}),
        ("unique", {"unique_input": {"columns": ["a"], "strategy": "first"}}),
        ("output", {"output_settings": {**read, "name": "out.csv", "directory": ".", "write_mode": "overwrite"}}),
    ]
    nodes = [Node(1, "read", {"received_file": read})]
    nodes += [Node(number + 1, *step, [Edge(Port(number))]) for number, step in enumerate(steps, start=1)]
    return Case(nodes, {"parameters": [{"name": "p", "type": "boolean", "default_value": "true"}]})


def with_code(rows: int) -> Case:
    case = chain(5, rows)
    code = {"polars_code_input": {"polars_code": "input_df.with_columns(d=pl.col('a') * 2)"}}
    case.nodes.append(Node(6, "polars_code", code, [Edge(Port(5))]))
    return case


FLOWS = {
    "small": lambda: [chain(5, 10), chain(5, 20), with_code(10)] * (SMALL_FLOWS // 3),
    "agreeing": lambda: [replace(over_orders("true"), settings={})],
    "differing": lambda: [over_orders("${p}")],
}


def cost_of(python: str, folder: Path, options: tuple[str, ...]) -> Cost:
    cost = Cost()
    command = [python, "-m", "parity", "check", ".", *options]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                cost.sample([process, *process.children(recursive=True)])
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
            write_orders(Path(folder))
            for number, case in enumerate(FLOWS[name]()):
                Path(folder, f"{number}.json").write_text(json.dumps(case.to_flow()))
            theirs, ours = (cost_of(python, Path(folder), options) for python in (other_python, sys.executable))
        seconds = _ratio(ours.cpu_seconds, theirs.cpu_seconds, "CPU seconds")
        memory = _ratio(max(ours.total_mib), max(theirs.total_mib), "MiB")
        click.echo(f"{name}: {seconds}, {memory}, exit {ours.status} and {theirs.status}")


if __name__ == "__main__":
    main()
