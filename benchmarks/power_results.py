"""The results of power.py: a file with one line for each run, and the table that is made from it."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from faults import Fault
from pydantic import BaseModel, ValidationError

from parity.errors import InputError

RESULT_FORMAT = 1
_GROUPS = ("simple", "beside-known", "hard", "service", "api", "blind", "carried")
_FUZZING = ("against", "ledger")  # the searches whose misses are listed by name


class Run(NamedTuple):
    """One search for one fault. A result counts only for a run that is the same in every field."""

    mode: str
    fault: str
    seed: int
    limit: float
    jobs: int


class Result(BaseModel):
    format: int = RESULT_FORMAT
    mode: str
    fault: str
    seed: int
    limit: float
    jobs: int
    seconds: float | None = None  # None for a miss
    nodes: int | None = None
    rows: int | None = None
    signature: str = ""
    others: list[str] = []  # what was reported before, and is not the fault

    @property
    def run(self) -> Run:
        return Run(self.mode, self.fault, self.seed, self.limit, self.jobs)

    @property
    def caught(self) -> bool:
        return self.seconds is not None

    def describe(self) -> str:
        outcome = f"{self.seconds} s, {self.signature}" if self.caught else "missed"
        return f"{self.mode} {self.fault}, seed {self.seed}: {outcome}"


def read_results(path: Path) -> dict[Run, Result]:
    if not path.exists():
        return {}
    results = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        try:
            result = Result.model_validate_json(line)
        except ValidationError:
            continue  # blank, or cut short by an interruption: that run is made again
        if result.format > RESULT_FORMAT:
            raise InputError(f"{path}: its format is newer than this benchmark reads")
        results[result.run] = result
    return results


def append_result(path: Path, result: Result) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    earlier = path.read_bytes() if path.exists() else b""
    with path.open("a", encoding="utf-8") as file:
        if earlier and not earlier.endswith(b"\n"):
            file.write("\n")  # an interruption cut the last line short
        file.write(result.model_dump_json() + "\n")


def summary(planned: Sequence[Run], results: Mapping[Run, Result], faults: Sequence[Fault]) -> Iterator[str]:
    """A Markdown table, then the misses. A run that was not made is neither a catch nor a miss."""
    yield "| search | faults | runs | caught | median seconds | median nodes | median rows |"
    yield "|---|---|---|---|---|---|---|"
    for mode in dict.fromkeys(run.mode for run in planned):
        for group in _GROUPS:
            members = {fault.id for fault in faults if group in fault.names}
            runs = [run for run in planned if run.mode == mode and run.fault in members]
            made = [results[run] for run in runs if run in results]
            if runs:
                yield "| " + " | ".join([mode, group, *_figures(made, len(runs))]) + " |"
    for run in planned:
        if run.mode in _FUZZING and run in results and not results[run].caught:
            yield results[run].describe()


def _figures(made: list[Result], planned: int) -> list[str]:
    """In the median of the seconds, a miss counts as endless. The sizes are those of the catches."""
    count = str(planned) if len(made) == planned else f"{len(made)} of {planned}"
    caught = [result for result in made if result.caught]
    share = f"{len(caught)} ({len(caught) / len(made):.0%})" if made else "-"
    seconds = [math.inf if result.seconds is None else result.seconds for result in made]
    nodes = [result.nodes or 0 for result in caught]
    rows = [result.rows or 0 for result in caught]
    return [count, share, _median(seconds), _median(nodes), _median(rows)]


def _median(values: Sequence[float]) -> str:
    if not values:
        return "-"
    median = statistics.median(values)
    return "-" if math.isinf(median) else f"{median:.3g}"
