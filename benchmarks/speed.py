"""The harness beside a plain loop, and how its cost grows. Every figure is a ratio from this one run.

python benchmarks/speed.py [throughput] [start] [growth]
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil

from parity.flow.case import Case, Edge, Node, Port
from parity.storage import write_json

HERE = Path(__file__).parent
_STEPS = (
    ("filter", {"filter_input": {"basic_filter": {"field": "a", "operator": ">=", "value": "0"}}}),
    ("formula", {"function": {"field": {"name": "c"}, "function": "[a] + 1"}}),
    ("select", {"select_input": [{"old_name": "a"}, {"old_name": "b"}], "keep_missing": False}),
    ("sort", {"sort_input": [{"column": "a", "how": "desc"}]}),
)


def chain(nodes: int, rows: int) -> Case:
    columns = [{"name": "a", "data_type": "Int64"}, {"name": "b", "data_type": "String"}]
    table = {"columns": columns, "data": [list(range(rows)), [f"v{row % 7}" for row in range(rows)]]}
    first = Node(1, "manual_input", {"raw_data_format": table})
    return Case([first, *(Node(n + 2, *_STEPS[n % len(_STEPS)], [Edge(Port(n + 1))]) for n in range(nodes - 1))])


def measured(*command: object, home: Path) -> tuple[float, float, float, str]:
    """Wall seconds, CPU seconds and peak MiB of a command with all its descendants, and its output."""
    private = {"HOME": home, "FLOWFILE_STORAGE_DIR": home / "storage", "FLOWFILE_DB_PATH": home / "catalog.db"}
    private |= {"XDG_CONFIG_HOME": home, "FLOWFILE_TELEMETRY": 0, "FLOWFILE_OFFLOAD_TO_WORKER": 0}
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FLOWFILE_")} | {
        k: str(v) for k, v in private.items()
    }
    began, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    process = psutil.Popen(
        [sys.executable, *map(str, command)], cwd=home, env=environment, stdout=-1, stderr=subprocess.DEVNULL, text=True
    )
    forks: dict[int, float] = {}  # a worker's fork is killed with its parent, so no rusage ever counts it
    peak, done = 0.0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.1):
            with suppress(psutil.Error):
                workers = process.children()
                serving = [fork for worker in workers for fork in worker.children()]
                peak = max(peak, *(p.memory_info().rss / 2**20 for p in (process, *serving)))
                for worker in workers:
                    forks[worker.pid] = sum(sum(fork.cpu_times()[:4]) for fork in worker.children())

    threading.Thread(target=watch, daemon=True).start()
    output = process.communicate()[0]
    done.set()
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before + sum(forks.values())
    return time.monotonic() - began, cpu, peak, output


def throughput(home: Path, cases: int) -> None:
    write_json(home / "plain.json", chain(5, 10).to_flow())
    plain = float(measured(HERE / "plain_loop.py", home / "plain.json", home=home)[3])
    click.echo(f"plain loop: {plain:.0f} nodes per CPU second")
    walls = []
    for jobs in (1, 2):
        words = ("fuzz", "--cases", cases, "--seed", 1, "--jobs", jobs, "--out", "run")
        wall, cpu, _, _ = measured("-m", "parity", *words, "--exporter", "polars", "--exporter", "flowframe", home=home)
        nodes = sum(json.loads((home / "run/scoreboard.json").read_text())["stats"]["node_types"].values())
        click.echo(
            f"{jobs} jobs: {nodes / cpu:.0f} nodes per CPU second, {nodes / cpu / plain:.2f} times the plain loop"
        )
        walls.append(wall)
    click.echo(f"two jobs are {walls[0] / walls[1]:.2f} times as quick as one")


def start(home: Path) -> None:
    write_json(home / "small.json", chain(5, 10).to_flow())
    bare = min(measured("-c", "import flowfile", home=home)[0] for _ in range(3))
    check = min(measured("-m", "parity", "check", "small.json", home=home)[0] for _ in range(3))
    click.echo(f"check on 5 nodes: {check:.1f} s, {check / bare:.2f} times Flowfile's import")


def growth(home: Path) -> None:
    for sizes in ([(5, 100_000), (5, 1_000_000)], [(20, 10), (200, 10)]):
        for nodes, rows in sizes:
            (home / "large.json").write_text(json.dumps(chain(nodes, rows).to_flow()))
            wall, _, peak, output = measured("-m", "parity", "check", "large.json", home=home)
            click.echo(
                f"{nodes} nodes, {rows:,} rows: {wall:.1f} s, {peak:.0f} MiB, {output.count(' match')} of 3 match"
            )


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["throughput", "start", "growth"]))
@click.option("--cases", default=2_000, help="For each throughput run.")
def main(parts: tuple[str, ...], cases: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        for name, part in {
            "throughput": lambda home: throughput(home, cases),
            "start": start,
            "growth": growth,
        }.items():
            if name in parts or not parts:
                part(Path(home))


if __name__ == "__main__":
    main()
