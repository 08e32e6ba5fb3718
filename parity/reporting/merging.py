"""The shards of one run, joined into what a single run would have written."""

import shutil
from pathlib import Path

from parity.errors import InputError
from parity.findings.finding import rank
from parity.findings.scoreboard import FindingSummary, Run, Scoreboard
from parity.reporting.repros import SCOREBOARD, run_file

Shards = dict[Path, Scoreboard]


def merge_shards(paths: list[Path], out: Path) -> Scoreboard:
    """Write the scoreboard and its repros to `out`. Whatever could not be included is named in `gaps`."""
    shards, gaps = _read(paths)
    if any(path.parent.resolve() == out.resolve() for path in shards):
        raise InputError(f"{out}: holds one of the shards; give --out another folder")
    _require_one_run(shards)
    runs = [board.run for board in shards.values() if board.run]
    merged = Scoreboard(flowfile=next(iter(shards.values())).flowfile, gaps=gaps + _absent(runs))
    for path, board in shards.items():
        for status in type(board.counts).model_fields:
            merged.counts.add(status, getattr(board.counts, status))  # type: ignore[arg-type]
        merged.stats.merge(board.stats)
        merged.results += board.results
        merged.gaps += board.gaps
        merged.killed += board.killed
        for name in board.killed:
            _copy(name, path, out, merged)
    merged.results.sort(key=lambda result: (result.case, result.exporter))
    merged.killed.sort()
    merged.findings = _smallest([(f, path) for path, board in shards.items() for f in board.findings], out, merged)
    confirmed = {finding.id for finding in merged.findings}
    flaky = [(f, path) for path, board in shards.items() for f in board.flaky if f.id not in confirmed]
    merged.flaky = _smallest(flaky, out, merged)
    if runs:
        seconds, interrupted = max(run.seconds for run in runs), any(run.interrupted for run in runs)
        merged.run = runs[0].model_copy(
            update={"shard": 1, "shards": 1, "seconds": seconds, "interrupted": interrupted}
        )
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
    return dict(sorted(shards.items(), key=lambda item: item[1].run.shard if item[1].run else 0)), problems


def _require_one_run(shards: Shards) -> None:
    def settings(board: Scoreboard) -> dict[str, object]:
        run = board.run.model_dump(include={"seed", "shards", "cases"}) if board.run else {}
        return {"Flowfile": board.flowfile, "seed": None} | run

    first = next(iter(shards))
    owners: dict[str, Path] = {}
    for path, board in shards.items():
        theirs = settings(shards[first])
        for name, value in settings(board).items():
            if value != theirs[name]:
                raise InputError(f"{path}: not of the same run as {first}: {name} is {value}, not {theirs[name]}")
        parts = [f"{result.case} on {result.exporter}" for result in board.results]
        for part in [f"shard {board.run.shard}/{board.run.shards}"] if board.run else parts:
            if owners.setdefault(part, path) != path:
                raise InputError(f"{path}: holds {part}, and so does {owners[part]}")


def _absent(runs: list[Run]) -> list[str]:
    count = runs[0].shards if runs else 0
    present = {run.shard for run in runs}
    return [
        *(f"shard {number}/{count} is missing" for number in range(1, count + 1) if number not in present),
        *(f"shard {run.shard}/{count} did not finish" for run in runs if run.interrupted),
    ]


def _smallest(found: list[tuple[FindingSummary, Path]], out: Path, merged: Scoreboard) -> list[FindingSummary]:
    """Of the shards' repros of one finding, the smallest is kept, with the time of the earliest."""
    by_id: dict[str, list[tuple[FindingSummary, Path]]] = {}
    for finding, path in found:
        by_id.setdefault(finding.id, []).append((finding, path))
    kept = []
    for copies in by_id.values():
        best, path = min(copies, key=lambda c: (run_file(c[0].flow, c[1]) is None, c[0].nodes, c[0].rows))
        _copy(best.flow, path, out, merged)
        kept.append(best.model_copy(update={"seconds": min(finding.seconds for finding, _ in copies)}))
    return sorted(kept, key=rank)


def _copy(name: str, scoreboard: Path, out: Path, merged: Scoreboard) -> None:
    """A finding's flow comes with the rest of its folder."""
    source = run_file(name, scoreboard)
    if source is None or Path(name).is_absolute() or ".." in Path(name).parts:
        merged.gaps.append(f"{scoreboard}: its {name} is not in the shard's folder")
        return
    target = out / name
    try:
        if len(Path(name).parts) == 3:  # findings/ID/flow.yaml
            shutil.rmtree(target.parent, ignore_errors=True)
            shutil.copytree(source.parent, target.parent, symlinks=True)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    except OSError as error:
        raise InputError(f"{target}: cannot be written: {error.strerror or error}") from error
