"""Running a search as a user would, in a process of its own, and timing what it reports from outside."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from parity.errors import HarnessError
from parity.findings.scoreboard import Scoreboard

ROOT = Path(__file__).parents[1]
_POLL_SECONDS = 0.1


def watch(
    words: Sequence[object],
    out: Path,
    reported: Callable[[], Iterable[Path]],
    limit: float,
    variables: Mapping[str, str] | None = None,
) -> Iterator[tuple[float, Path]]:
    """Run Python with these words, and yield each path that it reports with the seconds since it was started.

    The process is killed at the limit, or when the iterator is closed. Its workers then end by themselves.
    """
    out.mkdir(parents=True, exist_ok=True)
    seen: set[Path] = set()
    started = time.monotonic()
    with (out / "log").open("wb") as log:
        command, environment = [sys.executable, *map(str, words)], {**os.environ, **(variables or {})}
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log)
    try:
        while (seconds := time.monotonic() - started) <= limit:
            status = process.poll()
            for path in reported():
                if path not in seen:
                    seen.add(path)
                    yield seconds, path
            if status not in (None, 0, 1) or (status == 1 and not seen):  # a broken run must not count as a miss
                raise HarnessError(f"{' '.join(command)} failed:\n{(out / 'log').read_text(errors='replace')[-2000:]}")
            if status is not None:
                return
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    finally:
        process.send_signal(signal.SIGKILL)
        process.wait()


def fuzz(options: Sequence[object], out: Path, limit: float) -> Iterator[tuple[float, Path]]:
    """The folder of each finding of `parity fuzz`, at the moment when it is shrunk, confirmed and saved."""
    board, read_at = out / "scoreboard.json", 0
    board.unlink(missing_ok=True)

    def findings() -> list[Path]:
        nonlocal read_at
        if not board.exists() or (written := board.stat().st_mtime_ns) == read_at:
            return []
        read_at = written
        return [(out / finding.flow).parent for finding in Scoreboard.read(board).findings]

    return watch(["-m", "parity", "fuzz", "--time", limit, "--out", out, *options], out, findings, limit)
