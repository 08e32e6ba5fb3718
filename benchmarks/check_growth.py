"""How the cost of `parity check` grows with known bugs, chance and columns. Every figure is a ratio from this run.

python benchmarks/check_growth.py [--rows N]...
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import polars as pl

from parity.check.checker import Checker
from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import Worker
from parity.sides import EXPORTERS, Side

Step = tuple[str, Settings]
NODES = 22
UNORDERED: Step = "unique", {"unique_input": {"strategy": "any"}}


def formula(name: str, text: str) -> Step:
    return "formula", {"function": {"field": {"name": name, "data_type": "Auto"}, "function": text}}


def code(text: str) -> Step:
    return "polars_code", {"polars_code_input": {"polars_code": text}}


def chain(folder: Path, rows: int, steps: list[Step], columns: int = 0) -> Case:
    frame = pl.select(a=pl.int_range(rows)).with_columns(t=pl.datetime(2020, 1, 5) + pl.duration(seconds="a"))
    path = folder / f"{rows}-{columns}.parquet"
    frame.with_columns(**{f"c{number}": pl.col("a") * number for number in range(columns)}).write_parquet(path)
    nodes = [Node(1, "read", {"received_file": {"path": str(path), "file_type": "parquet"}})]
    for above, (node_type, settings) in enumerate(steps, start=1):
        nodes.append(Node(above + 1, node_type, settings, [Edge(Port(above))]))
    return Case(nodes)


def with_one_step(text: str) -> list[Step]:
    steps = [formula(f"n{number % 4}", f"[a] + {number}") for number in range(NODES - 2)]
    return [*steps[:13], formula("d", text), *steps[13:]]


@click.command(help=__doc__)
@click.option("--rows", "sizes", multiple=True, type=int, default=(4_000, 1_000_000), show_default=True)
def main(sizes: tuple[int, ...]) -> None:
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as name, Worker() as worker:
        folder, checker = Path(name), Checker(worker, Ledger.load().for_worker(worker))
        start = time.monotonic() - began

        def seconds(case: Case) -> float:
            began = time.monotonic()
            checker.check(worker.admit(lambda: case), Request((*EXPORTERS, Side.SCHEMA)))
            return time.monotonic() - began

        def show(what: str, make: Callable[[int], Case], small: int, large: int) -> None:
            less, more = seconds(make(small)), seconds(make(large))
            ratios = f"{more / less:.1f} times, or {(more + start) / (less + start):.1f} with the start"
            click.echo(f"{what}: {less:.1f} s and {more:.1f} s, {ratios}")

        # format_date without a format is a known bug, and with one the sides agree.
        dates = [formula(f"d{number}", "format_date([t])") for number in range(12)]
        shuffles = [code(f"input_df.with_columns(r{number}=pl.col('a').shuffle())") for number in range(12)]
        texts = ['format_date([t], "%Y-%m-%d")', "format_date([t])"]
        show("3 and 12 known bugs", lambda count: chain(folder, 20, dates[:count]), 3, 12)
        show("3 and 12 chance nodes", lambda count: chain(folder, 20, shuffles[:count]), 3, 12)
        show("50 and 500 columns below chance", lambda count: chain(folder, 20, shuffles[:1], count), 50, 500)
        sums = [code("input_df.select(pl.exclude('t').truediv(7).sum())")]
        show("50 and 500 float sums in code", lambda count: chain(folder, 200, [UNORDERED, *sums], count), 50, 500)
        for rows in sizes:
            what = f"{NODES} nodes and {rows:,} rows, without and with a known bug"
            show(what, lambda bugs, rows=rows: chain(folder, rows, with_one_step(texts[bugs])), 0, 1)


if __name__ == "__main__":
    main()
