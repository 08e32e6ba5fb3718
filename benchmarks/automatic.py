"""Automatic mutants of Flowfile, and how many of them a search against the release catches in a minute.

`draw` adds a set to automatic.yaml. It takes lines at random from each function that some flow of the corpus enters,
and makes one random slip in each. `search` runs a set, one mutant after the other. It needs the whole machine.

A mutant that changes what no flow gives has the reason under `equivalent`. One that the search misses has it under
`missed`. Both are model-labelled.
"""

import ast
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from faults import FaultyCopy, installed_folder

from parity.cli.options import jobs_option
from parity.findings.corpus_scoring import corpus_flows
from parity.findings.scoreboard import Scoreboard
from parity.ledger.corpus_folders import load_corpus_flow
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.parallel import in_parallel, started_workers
from parity.runner.target import Target
from parity.sides import sides_for
from parity.storage import read_data, to_yaml

SETS = Path(__file__).with_name("automatic.yaml")
MUTATED = (
    "flowfile_core/flowfile",
    "flowfile_core/schemas",
    "flowfile_core/notebook/render.py",
    "flowfile_frame",
    "shared",
)
_OPPOSITES = {ast.Eq: ast.NotEq, ast.Lt: ast.LtE, ast.Gt: ast.GtE, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_OPPOSITES |= {ast.And: ast.Or, ast.Add: ast.Sub}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}

Mutant = dict[str, Any]


def slips(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Each is a piece of code, and what takes its place."""
    match node:
        case ast.If(test) | ast.IfExp(test):
            yield from ((test, always) for always in ("True", "False"))
        case ast.Compare(left, [operator], right) if type(operator) in _OPPOSITES:
            yield node, ast.unparse(ast.Compare(left, [_OPPOSITES[type(operator)]()], right))
        case ast.BoolOp(operator, values):
            yield from (
                (node, ast.unparse(other)) for other in (ast.BoolOp(_OPPOSITES[type(operator)](), values), *values)
            )
        case ast.Constant(bool(value)):
            yield node, repr(not value)
        case ast.Constant(int(value)):
            yield node, repr(value + 1)
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Assign([ast.Attribute() | ast.Subscript()]):
            yield node, "pass"
        case ast.Call(function, arguments, keywords):
            for left_out in keywords:
                yield node, ast.unparse(ast.Call(function, arguments, [one for one in keywords if one is not left_out]))
            if len(arguments) == 1 and not keywords:
                yield node, f"({ast.unparse(arguments[0])})"
            elif not (arguments or keywords) and isinstance(function, ast.Attribute):
                yield node, ast.unparse(function.value)


def _code_in(node: ast.AST) -> Iterator[ast.AST]:
    """Without logging, the wording of errors, and the inside of f-strings, which has no reliable positions."""
    is_logging = isinstance(node, ast.Expr) and "logger." in ast.unparse(node).partition("(")[0]
    if not (is_logging or isinstance(node, ast.Raise | ast.JoinedStr)):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _code_in(child)


def entered_functions(workers: list[Worker]) -> set[tuple[str, int]]:
    watched = tuple(str(installed_folder() / name) for name in MUTATED)

    def entered(worker: Worker, path: Path) -> set[tuple[str, int]]:
        case = load_corpus_flow(path)
        return {
            (file, -start)
            for file, start, _ in worker.compare(case, Request(sides_for(case), watched)).arcs
            if start < 0
        }

    return set().union(*in_parallel(entered, workers, corpus_flows(Ledger.load()).values()))


def mutants_by_line(functions: set[tuple[str, int]]) -> list[list[Mutant]]:
    found: dict[tuple[str, int], list[Mutant]] = {}
    for file in sorted({file for file, _ in functions}):
        name = Path(file).relative_to(installed_folder()).as_posix()
        for function in ast.walk(ast.parse(Path(file).read_bytes())):
            if (
                isinstance(function, ast.FunctionDef)
                and (file, [*function.decorator_list, function][0].lineno) in functions
            ):
                for old, new in (slip for part in function.body for node in _code_in(part) for slip in slips(node)):
                    span = [old.lineno, old.col_offset, old.end_lineno, old.end_col_offset]
                    mutant = {
                        "file": name,
                        "function": function.name,
                        "span": span,
                        "old": ast.unparse(old),
                        "new": new,
                    }
                    found.setdefault((name, old.lineno), []).append(mutant)
    return list(found.values())


def mutated(source: bytes, mutant: Mutant) -> bytes:
    first, start, last, end = mutant["span"]
    lines = source.splitlines(keepends=True)
    return b"".join(
        [*lines[: first - 1], lines[first - 1][:start], mutant["new"].encode(), lines[last - 1][end:], *lines[last:]]
    )


def search_for(copy: FaultyCopy, mutant: Mutant, seconds: int, seed: int) -> str:
    """How it was caught. Empty if it was not."""
    text = mutated((installed_folder() / mutant["file"]).read_bytes(), mutant).decode()
    options = ["--against", installed_folder(), "--time", seconds, "--seed", seed, "--max-findings", 1]
    with copy.with_text(mutant["file"], text), tempfile.TemporaryDirectory(prefix="parity-") as out:
        command = [sys.executable, "-m", "parity", "fuzz", "--flowfile", copy.folder, "--out", out, *options]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if not Path(out, "scoreboard.json").exists():
            return f"it does not start: {done.stderr.strip().splitlines()[-1]}"
        board = Scoreboard.read(Path(out, "scoreboard.json"))
    if board.findings:
        return f"{board.findings[0].id} after {board.findings[0].seconds:.0f} s"
    click.echo(f"  exit status {done.returncode}; never ran: {board.changed and board.changed.unexecuted}", err=True)
    return ""


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("counts", metavar="NAME=COUNT...", nargs=-1)
@jobs_option
def draw(counts: tuple[str, ...], jobs: int) -> None:
    sets = read_data(SETS) if SETS.exists() else {}
    with started_workers(jobs, Target()) as workers:
        lines = mutants_by_line(entered_functions(workers))
    for name, _, count in (word.partition("=") for word in counts):
        rng = random.Random(name)
        sets[name] = [rng.choice(line) for line in rng.sample(lines, int(count))]
    SETS.write_text(to_yaml(sets))
    click.echo(f"Drawn from {len(lines):,} lines")


@main.command()
@click.argument("name")
@click.argument("numbers", nargs=-1, type=int)
@click.option("--time", "seconds", default=60, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--all", "everything", is_flag=True, help="Also those that are labelled as equivalent.")
def search(name: str, numbers: tuple[int, ...], seconds: int, seed: int, everything: bool) -> None:
    mutants = read_data(SETS)[name]
    chosen = numbers or [number for number, one in enumerate(mutants) if everything or "equivalent" not in one]

    def is_caught(copy: FaultyCopy, number: int) -> bool:
        how = search_for(copy, mutants[number], seconds, seed)
        click.echo(f"{number} {mutants[number]['function']}: {how or 'NOT CAUGHT'}")
        return bool(how)

    with tempfile.TemporaryDirectory(prefix="parity-") as scratch:
        copy = FaultyCopy(Path(scratch, "head"))
        caught = [is_caught(copy, number) for number in chosen]
    click.echo(f"{sum(caught)} of {len(caught)} were caught")


if __name__ == "__main__":
    main()
