"""The shards of one run, joined into what a single run would have written."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from more_itertools import map_reduce

from parity.errors import InputError
from parity.findings.finding import rank
from parity.findings.scoreboard import FindingSummary, RowStatus, RunSummary, Scoreboard
from parity.rendering import last_line
from parity.reporting.repros import SCOREBOARD, run_file
from parity.storage import WRITTEN, output_folder, replacing_output, writing_to

Shards = dict[Path, Scoreboard]
_FINDING_FLOW = "*/*/flow.yaml"  # as in findings/ID/flow.yaml


class _Found(NamedTuple):
    finding: FindingSummary
    shard: Path


def merge_shards(paths: list[Path], out: Path) -> Scoreboard:
    """Write the scoreboard and its repros to `out`. Whatever could not be included is named in `gaps`."""
    shards, problems = _read(paths)
    if any(path.parent.resolve() == out.resolve() for path in shards):
        raise InputError(f"{out}: holds one of the shards; give --out another folder")
    _require_one_run(shards)
    merged = _summed(list(shards.values()))
    merged.gaps[:0] = problems
    copy = partial(_copy, out, merged.gaps)
    with output_folder(out, inputs=list(shards)):
        for path, board in shards.items():
            for name in (*board.killed, *board.broken):
                copy(name, path)
            for sighting in filter(merged.add_sighting, board.sightings):
                copy(sighting.flow, path)
        found = [_Found(finding, path) for path, board in shards.items() for finding in board.findings]
        merged.findings = _smallest(found, copy)
        confirmed = {finding.id for finding in merged.findings}
        flaky = [_Found(finding, path) for path, board in shards.items() for finding in board.flaky]
        merged.flaky = _smallest([one for one in flaky if one.finding.id not in confirmed], copy)
        merged.write(out / SCOREBOARD)
    return merged


def _read(paths: list[Path]) -> tuple[Shards, list[str]]:
    """One damaged shard must not cost a night's findings."""
    shards, problems = {}, []
    for path in dict.fromkeys(paths):
        try:
            shards[path] = Scoreboard.read(path)
        except InputError as error:
            problems.append(str(error))
    if not shards:
        raise InputError(f"no shard can be read: {problems[0]}")
    numbers = {path: board.run.shard if board.run else 0 for path, board in shards.items()}
    return {path: shards[path] for path in sorted(shards, key=lambda path: numbers[path])}, problems


def _require_one_run(shards: Shards) -> None:
    first = next(iter(shards))
    expected = _settings(shards[first])
    owners: dict[str, Path] = {}
    for path, board in shards.items():
        for name, value in _settings(board).items():
            if value != expected[name]:
                raise InputError(f"{path}: not of the same run as {first}: {name} is {value}, not {expected[name]}")
        for part in _parts(board):
            if owners.setdefault(part, path) != path:
                raise InputError(f"{path}: holds {part}, and so does {owners[part]}")


def _settings(board: Scoreboard) -> dict[str, object]:
    """What the shards of one run have in common."""
    settings: dict[str, object] = {"Flowfile": board.flowfile, "seed": None}
    if board.run:
        settings |= board.run.model_dump(include={"seed", "shards", "cases"})
    return settings | {"Polars": board.polars or None, "the script's Polars": board.script_polars or None}


def _parts(board: Scoreboard) -> list[str]:
    """What no two of them may have in common."""
    if board.run:
        return [f"shard {board.run.shard}/{board.run.shards}"]
    return [f"{result.case} on {result.exporter}" for result in board.results]


def _summed(boards: list[Scoreboard]) -> Scoreboard:
    """All but the findings."""
    merged = Scoreboard(**boards[0].model_dump(include={"flowfile", "polars", "script_polars", "options", "accepted"}))
    runs = [board.run for board in boards if board.run]
    if runs:
        merged.run = _whole_run(runs)
        merged.gaps += _missing_work(runs)
    for board in boards:
        for status in get_args(RowStatus):
            merged.counts.add(status, getattr(board.counts, status))
        merged.stats.merge(board.stats)
        merged.results += board.results
        merged.gaps += board.gaps
        merged.killed += board.killed
        merged.broken += board.broken
        if merged.changed is None:
            merged.changed = board.changed
        elif board.changed:
            merged.changed.merge(board.changed)
    merged.results.sort(key=lambda result: (result.case, result.exporter))
    merged.killed.sort()
    merged.broken.sort()
    return merged


def _whole_run(runs: list[RunSummary]) -> RunSummary:
    whole = runs[0].model_copy(update={"shard": 1, "shards": 1})
    whole.seconds = max(run.seconds for run in runs)
    whole.interrupted = any(run.interrupted for run in runs)
    whole.crashed = next((run.crashed for run in runs if run.crashed), None)
    return whole


def _missing_work(runs: list[RunSummary]) -> Iterator[str]:
    count = runs[0].shards
    by_number = {run.shard: run for run in runs}
    for number in range(1, count + 1):
        run = by_number.get(number)
        if run is None:
            yield f"shard {number}/{count} is missing"
        elif run.crashed:
            yield f"shard {number}/{count} crashed: {last_line(run.crashed)}"
        elif run.interrupted:
            yield f"shard {number}/{count} did not finish"


def _smallest(found: list[_Found], copy: Callable[[str, Path], None]) -> list[FindingSummary]:
    """Of the shards' repros of one finding, the smallest is kept, with the time of the earliest."""
    kept = []
    for copies in map_reduce(found, lambda one: one.finding.id).values():
        best = min(copies, key=_preference)
        copy(best.finding.flow, best.shard)
        earliest = min(one.finding.seconds for one in copies)
        kept.append(best.finding.model_copy(update={"seconds": earliest}))
    return sorted(kept, key=rank)


def _preference(one: _Found) -> tuple[bool, bool, int, int]:
    """A repro that shows a regression must not give way to a smaller one that does not."""
    is_lost = run_file(one.finding.flow, one.shard) is None
    return is_lost, not one.finding.regression, one.finding.nodes, one.finding.rows


def _copy(out: Path, gaps: list[str], name: str, shard: Path) -> None:
    """A finding's flow comes with the rest of its folder."""
    source, target = run_file(name, shard), out / name
    if source is None or Path(name).is_absolute() or ".." in Path(name).parts:
        gaps.append(f"{shard}: its {name} is not in the shard's folder")
    elif Path(name).match(_FINDING_FLOW):
        with replacing_output(target.parent) as draft:
            skipped = shutil.ignore_patterns(WRITTEN)
            shutil.copytree(source.parent, draft, symlinks=True, ignore=skipped, dirs_exist_ok=True)
    else:
        with writing_to(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
