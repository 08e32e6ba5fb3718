"""The harness beside a plain loop, and how its cost grows. Every figure is a ratio from this one run.

python benchmarks/speed.py [throughput] [jobs] [first] [memory] [start] [growth]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import click
import psutil

from parity.findings.scoreboard import Scoreboard
from parity.flow.case import Case, Edge, Node, Port
from parity.storage import write_json

HERE = Path(__file__).parent
POLL_SECONDS = 0.1
TURN_SECONDS = 5  # of the fuzzer, between two batches of the plain loop
BATCHES_PER_LOOP = 10  # the plain loop slows down as it leaks, so it is started afresh after this many
BOTH_SCRIPTS = ("--exporter", "polars", "--exporter", "flowframe")
_STEPS = (
    ("filter", {"filter_input": {"basic_filter": {"field": "a", "operator": ">=", "value": "0"}}}),
    ("formula", {"function": {"field": {"name": "c"}, "function": "[a] + 1"}}),
    ("select", {"select_input": [{"old_name": "a"}, {"old_name": "b"}], "keep_missing": False}),
    ("sort", {"sort_input": [{"column": "a", "how": "desc"}]}),
)


def chain(length: int, rows: int) -> Case:
    columns = [{"name": "a", "data_type": "Int64"}, {"name": "b", "data_type": "String"}]
    table = {"columns": columns, "data": [list(range(rows)), [f"v{row % 7}" for row in range(rows)]]}
    nodes = [Node(1, "manual_input", {"raw_data_format": table})]
    for place in range(length - 1):
        node_type, settings = _STEPS[place % len(_STEPS)]
        nodes.append(Node(place + 2, node_type, settings, [Edge(Port(place + 1))]))
    return Case(nodes)


def launch(*words: object, home: Path, stdout: int = subprocess.DEVNULL) -> psutil.Popen:
    """Python, with a private Flowfile home."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FLOWFILE_")}
    environment |= {
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home),
        "FLOWFILE_STORAGE_DIR": str(home / "storage"),
        "FLOWFILE_DB_PATH": str(home / "catalog.db"),
        "FLOWFILE_TELEMETRY": "0",
        "FLOWFILE_OFFLOAD_TO_WORKER": "0",
    }
    command = [sys.executable, *map(str, words)]
    return psutil.Popen(
        command, cwd=home, env=environment, stdin=subprocess.PIPE, stdout=stdout, stderr=subprocess.DEVNULL, text=True
    )


@dataclass
class Cost:
    """Of a process with all its descendants."""

    seconds: float = 0
    cpu_seconds: float = 0
    largest_mib: float = 0  # of any one process
    total_mib: list[float] = field(default_factory=list)  # at each sample
    status: int = 0

    def sample(self, family: list[psutil.Process]) -> None:
        # A process that has ended counts among its parent's children, but a worker's fork is never waited for.
        self.cpu_seconds = max(self.cpu_seconds, sum(sum(process.cpu_times()[:4]) for process in family))
        sizes = [process.memory_info().rss / 2**20 for process in family]
        self.largest_mib = max(self.largest_mib, *sizes)
        self.total_mib.append(sum(sizes))


def measured(*words: object, home: Path, between_turns: Callable[[], None] | None = None) -> Cost:
    cost, began = Cost(), time.monotonic()
    with launch(*words, home=home) as process:
        turn_ends = began + TURN_SECONDS
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                cost.sample(family)
                if between_turns and time.monotonic() > turn_ends:
                    with paused(family):
                        between_turns()
                    turn_ends = time.monotonic() + TURN_SECONDS
            time.sleep(POLL_SECONDS)
    cost.seconds, cost.status = time.monotonic() - began, process.returncode
    if cost.status not in (0, 1):
        raise click.ClickException(f"{' '.join(map(str, words))} ended with the status {cost.status}")
    return cost


@contextmanager
def paused(family: list[psutil.Process]) -> Iterator[None]:
    try:
        for process in family:
            process.suspend()
        yield
    finally:
        for process in family:
            with suppress(psutil.Error):
                process.resume()


class PlainLoop:
    def __init__(self, home: Path) -> None:
        write_json(home / "plain.json", chain(5, 10).to_flow())
        self._home = home
        self._process: psutil.Popen | None = None
        self.rates: list[float] = []  # nodes per CPU second, of each batch

    def batch(self) -> None:
        if len(self.rates) % BATCHES_PER_LOOP == 0:
            self.close()
            self._process = launch(HERE / "plain_loop.py", "plain.json", home=self._home, stdout=subprocess.PIPE)
        assert self._process
        print(file=self._process.stdin, flush=True)
        nodes, seconds = self._process.stdout.readline().split()
        self.rates.append(int(nodes) / float(seconds))

    def close(self) -> None:
        if self._process:
            self._process.communicate()


def fuzz(*options: object) -> tuple[object, ...]:
    return ("-m", "parity", "fuzz", "--seed", 1, "--out", "run", *options)


def throughput(home: Path, cases: int) -> None:
    """The two take turns, so that both meet the machine in the same state. Only ours pays for its start."""
    plain = PlainLoop(home)
    plain.batch()
    cost = measured(*fuzz("--cases", cases, "--jobs", 1, *BOTH_SCRIPTS), home=home, between_turns=plain.batch)
    plain.close()
    board = Scoreboard.read(home / "run/scoreboard.json")
    ours, theirs = sum(board.stats.node_types.values()) / cost.cpu_seconds, statistics.median(plain.rates)
    click.echo(f"plain loop: {theirs:.0f} nodes per CPU second, the median of {len(plain.rates)} batches")
    click.echo(f"parity fuzz: {ours:.0f} nodes per CPU second, {ours / theirs:.2f} times the plain loop")
    click.echo(f"that includes its start, and shrinking {len(board.findings)} findings")


def jobs(home: Path, cases: int) -> None:
    one, two = (measured(*fuzz("--cases", cases, "--jobs", count), home=home) for count in (1, 2))
    click.echo(f"two jobs are {one.seconds / two.seconds:.2f} times as quick as one")


def _import_seconds(home: Path) -> float:
    return min(measured("-c", "import flowfile", home=home).seconds for _ in range(3))


def first(home: Path, _: int) -> None:
    seconds = measured(*fuzz("--no-ledger", "--max-findings", 1), home=home).seconds
    click.echo(f"a first finding: {seconds:.1f} s, {seconds / _import_seconds(home):.2f} times Flowfile's import")


def memory(home: Path, cases: int) -> None:
    sizes = measured(*fuzz("--cases", cases, "--jobs", 2), home=home).total_mib
    quarter = len(sizes) // 4
    medians = [statistics.median(sizes[start : start + quarter]) for start in range(0, 4 * quarter, quarter)]
    listed = ", ".join(f"{size:.0f}" for size in medians)
    click.echo(f"{cases:,} cases: {listed} MiB in all processes, the median of each quarter of the run")


def start(home: Path, _: int) -> None:
    write_json(home / "small.json", chain(5, 10).to_flow())
    check = min(measured("-m", "parity", "check", "small.json", home=home).seconds for _ in range(3))
    click.echo(f"check on 5 nodes: {check:.1f} s, {check / _import_seconds(home):.2f} times Flowfile's import")


def growth(home: Path, _: int) -> None:
    for nodes, rows in ((5, 100_000), (5, 1_000_000), (20, 10), (200, 10)):
        (home / "large.json").write_text(json.dumps(chain(nodes, rows).to_flow()))
        cost = measured("-m", "parity", "check", "large.json", home=home)
        click.echo(
            f"{nodes} nodes, {rows:,} rows: {cost.seconds:.1f} s, {cost.largest_mib:.0f} MiB, exit {cost.status}"
        )


PARTS = {part.__name__: part for part in (throughput, jobs, first, memory, start, growth)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--cases", default=2_000, help="For throughput, jobs and memory.")
def main(parts: tuple[str, ...], cases: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        for name in parts or PARTS:
            PARTS[name](Path(home), cases)


if __name__ == "__main__":
    main()
