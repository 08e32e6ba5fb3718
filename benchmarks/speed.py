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
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import click
import psutil
from more_itertools import chunked

from parity.check.checker import Checker
from parity.flow.case import Case, Edge, Node, Port
from parity.fuzz.plan import SCRIPTS, Plan
from parity.fuzz.search import Search
from parity.fuzz.state import SearchState
from parity.ledger.entries import Ledger
from parity.runner.client import GENERATED, Worker
from parity.storage import write_json
from parity.strategies.recipes import weights_for

HERE = Path(__file__).parent
SEED = 1
POLL_SECONDS = 0.1
FLOWS_PER_LOOP = 100  # the plain loop slows down as it leaks, so it is started afresh after this many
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


def measured(*words: object, home: Path) -> Cost:
    cost, began = Cost(), time.monotonic()
    with launch(*words, home=home) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                cost.sample([process, *process.children(recursive=True)])
            time.sleep(POLL_SECONDS)
    cost.seconds, cost.status = time.monotonic() - began, process.returncode
    if cost.status not in (0, 1):
        raise click.ClickException(f"{' '.join(map(str, words))} ended with the status {cost.status}")
    return cost


def plain_seconds(home: Path, cases: list[Case]) -> float:
    """The CPU time of the plain loop on these flows, once it is warm."""
    paths = [home / f"plain-{number}.json" for number in range(len(cases) + 1)]
    for path, case in zip(paths, [chain(5, 10), *cases], strict=True):
        write_json(path, case.to_flow())
    printed, _ = launch(HERE / "plain_loop.py", home=home, stdout=subprocess.PIPE).communicate(
        "\n".join(map(str, paths))
    )
    return sum(map(float, printed.split()[1:]))


def own_cpu_seconds() -> float:
    """Of this process and its workers."""
    cost = Cost()
    cost.sample([psutil.Process(), *psutil.Process().children(recursive=True)])
    return cost.cpu_seconds


def searched(count: int) -> Iterator[tuple[Case, float]]:
    """The cases of `fuzz --cases`, each with the CPU seconds of drawing and checking it."""
    with Worker(limits=GENERATED) as worker:
        checker = Checker(worker, Ledger.load().for_worker(worker))
        plan = Plan(SEED, weights_for(worker.about), SCRIPTS, checker.ledger, worker.about, extra_sides=False)
        search = Search(plan, SearchState())
        for number in range(count):
            began = own_cpu_seconds()
            drawn = search.draw(number, checker)
            search.check(drawn, checker)
            yield drawn.case, own_cpu_seconds() - began


def is_plain(case: Case) -> bool:
    """The plain loop has no stores, takes no arguments and compares no files."""
    return bool(case.nodes) and not (case.files or case.arguments or any(node.traits.writes for node in case.nodes))


def fuzz(*options: object) -> tuple[object, ...]:
    return ("-m", "parity", "fuzz", "--seed", SEED, "--out", "run", *options)


def throughput(home: Path, cases: int) -> None:
    """The two take turns, so that both meet the machine in the same state. Neither pays for its start."""
    every, same, theirs = [], [], 0.0
    for batch in chunked(searched(cases), FLOWS_PER_LOOP):
        plain = [(case, seconds) for case, seconds in batch if is_plain(case)]
        every, same = every + batch, same + plain
        theirs += plain_seconds(home, [case for case, _ in plain])
    nodes, ours = sum(len(case.nodes) for case, _ in same), sum(seconds for _, seconds in same)
    rate = sum(len(case.nodes) for case, _ in every) / sum(seconds for _, seconds in every)
    click.echo(f"the search: {rate:.0f} nodes per CPU second, on all {len(every)} cases")
    click.echo(
        f"on the {len(same)} of them that the plain loop can run: {nodes / ours:.0f}, against its {nodes / theirs:.0f}"
    )
    click.echo(f"that is {theirs / ours:.2f} times the plain loop")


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
