"""Sentences about a run that the terminal, the page and the comment share."""

from more_itertools import consecutive_groups

from parity.findings.scoreboard import FindingSummary, Scoreboard
from parity.outcome import Verdict
from parity.rendering import counted

MAX_RANGES = 12  # of one file's lines
# What is said of the flows that a run lists beside its findings.
SIGHTINGS = {
    "improved": "did better than before, though not all is right yet",
    "changed": "failed in another way than before",
    "accepted": "did worse than on the base, which has been accepted",
    "unconfirmed": "failed in a way that was excused only once it was shrunk",
}


def checks_sentence(board: Scoreboard) -> str:
    """A check is one flow on one exporter, so there are more checks than flows."""
    verdicts = board.stats.verdicts
    total = sum(verdicts.values())
    flows = counted(board.stats.cases, "flow")
    if not total:
        return f"{flows}, with no export checked."
    undetermined = verdicts.get(Verdict.UNDETERMINED, 0)
    agreed = sum(verdicts.get(verdict, 0) for verdict in Verdict if verdict.agrees) - undetermined
    diverged = sum(verdicts.get(verdict, 0) for verdict in Verdict if verdict.diverges)
    parts = [f"{agreed:,} agreed", f"{diverged:,} diverged"]
    if undetermined:
        parts.append(f"{undetermined:,} partly left to chance")
    if rest := total - agreed - diverged - undetermined:
        parts.append(f"{rest:,} not compared")
    sentence = f"{flows} gave {counted(total, 'check')} of an export: {', '.join(parts)}."
    if board.stats.screened:
        sentence += f" Another {counted(board.stats.screened, 'flow')} showed nothing of the change, and went unjudged."
    return sentence


def compared_nothing(board: Scoreboard) -> bool:
    checks = sum(board.stats.verdicts.values())
    return checks > 0 and board.stats.uncompared == checks and not board.findings


def undated_sentence(board: Scoreboard) -> str:
    """Empty if each finding is known to be a regression or not to be one."""
    undated = sum(finding.known is None and finding.regression is None for finding in board.findings)
    if not undated:
        return ""
    return f"{counted(undated, 'finding')} could not be tried on an earlier Flowfile, so any may be a regression."


def gaps(board: Scoreboard) -> list[str]:
    """Why the run is incomplete, if it is."""
    if board.gaps or not board.run:
        return board.gaps
    if board.run.crashed:
        return [f"it crashed with {board.run.crashed}"]
    return ["it was interrupted"] if board.run.interrupted else []


def real_data_lines(findings: list[FindingSummary]) -> list[str]:
    """What to read before findings on one's own flows are shared. Empty for generated flows."""
    lines = dict.fromkeys(f"  {line}" for finding in findings for line in finding.real_data)
    return ["Cells and arguments are invented. This much of yours had to stay:", *lines] if lines else []


def versions_sentence(board: Scoreboard) -> str:
    """Empty for a scoreboard that does not record them."""
    if not board.polars:
        return ""
    if board.script_polars in ("", board.polars):
        return f"The engine and the Polars script ran on Polars {board.polars}."
    return f"The engine ran on Polars {board.polars}, and the Polars script on {board.script_polars}."


def changed_sentence(board: Scoreboard) -> str:
    """Empty unless the run was made against a base that differs."""
    if not board.changed:
        return ""
    unreachable = sum(board.changed.unreachable.values())
    out_of_reach = "in code that no flow runs, such as imports, web routes and start-up"
    if not board.changed.total:
        return f"All of the change, {counted(unreachable, 'line')}, is {out_of_reach}." if unreachable else ""
    rest = f" The change also has {counted(unreachable, 'line')} {out_of_reach}." if unreachable else ""
    changed = counted(board.changed.total, "changed line")
    if missed := sum(map(len, board.changed.unexecuted.values())):
        return f"No case executed {missed:,} of the {changed}, so the run says nothing about that code.{rest}"
    return f"Cases executed every changed line, {board.changed.total:,} in all.{rest}"


def unexecuted_lines(board: Scoreboard) -> dict[str, str]:
    """By file, and the file with the most first."""
    by_file = board.changed.unexecuted if board.changed else {}
    files = sorted(by_file, key=lambda file: (-len(by_file[file]), file))
    return {file: _line_ranges(by_file[file]) for file in files if by_file[file]}


def _line_ranges(lines: list[int]) -> str:
    """As in "3-5, 9"."""
    runs = map(list, consecutive_groups(sorted(lines)))
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(ranges[:MAX_RANGES]) + (" and more" if len(ranges) > MAX_RANGES else "")
