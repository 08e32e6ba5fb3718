"""What a pull request's comment and a job summary say."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from parity.findings.scoreboard import CaseResult, Counts, FindingSummary, Scoreboard
from parity.findings.wording import changed_sentence, unexecuted_lines
from parity.outcome import Verdict
from parity.rendering import block, code, command_line, counted
from parity.reporting.changes import Kind, RowChange, changes, counts_by_exporter, missing_work, new_findings
from parity.reporting.fitting import STATUSES, Comment, Item, Section
from parity.reporting.repros import case_file, run_file
from parity.sides import Side

MAX_QUOTED = 300  # characters of one name or message
_SIGHTED_AS = {"changed": Kind.CHANGED, "improved": Kind.IMPROVED, "accepted": Kind.ACCEPTED}
_FOUND_AS = (Kind.REGRESSION, Kind.NEW_AND_WRONG, Kind.FINDING)
_ADVICE = {
    Kind.NEW_AND_WRONG: "The base cannot run these, and the ledger does not explain them.",
    Kind.CHANGED: "These failed on the base too, in another way.",
    Kind.STALE: "These have improved: they now agree. `parity ledger retire` drops their entries.",
}
MAX_LISTED = 20  # rows of the table, gaps of a merged run, and files with lines that never ran


@dataclass
class Source:
    """A scoreboard, and the file beside which its repros are found."""

    board: Scoreboard
    path: Path

    @classmethod
    def read(cls, path: Path) -> "Source":
        return cls(Scoreboard.read(path), path)


def diff_comment(old: Source | Path, new: Source, fuzz: Source | None = None) -> Comment:
    """`old` is a bare path where the baseline is missing. `fuzz` is a run whose findings are added."""
    baseline = old.board if isinstance(old, Source) else None
    changed = changes(baseline, new.board) if baseline else []
    found = [(finding, new) for finding in new_findings(new.board, baseline)]
    runs = [new]
    if fuzz:
        found += [(finding, fuzz) for finding in new_findings(fuzz.board)]
        runs.append(fuzz)
    boards = [run.board for run in runs]
    sections = _sections(runs, found, changed)
    worse = bool(found) or any(change.worse for change in changed)
    warnings = _warnings(boards)
    notes = [*_version_notes(baseline, boards), *_run_notes(boards)]
    if baseline is None:
        verdict = f"**Parity: the baseline is missing.** There is no {_quoted(old)}, so nothing was compared."
    elif sections or warnings or _numbers(baseline.counts) != _numbers(new.board.counts):
        tallies = ", ".join(section.tally for section in sections) or "no case changed"
        verdict = f"**Parity: {_headline(worse, bool(warnings))}.** {tallies.capitalize()}."
    else:
        return Comment(" ".join([f"**Parity: no change.** {_totals(new.board.counts)}.", *notes]))
    verdict = " ".join([verdict, *_never_ran(boards)])
    if worse:
        notes.append(_how_to_accept(old, new, fuzz))
    if baseline and baseline.flowfile != new.board.flowfile:
        notes.insert(0, f"Flowfile {_quoted(baseline.flowfile)} → {_quoted(new.board.flowfile)}.")
    return Comment(verdict, worse, _table(baseline, new.board), [*warnings, *notes], sections)


def _never_ran(boards: list[Scoreboard]) -> list[str]:
    counts = [sum(map(len, board.changed.unexecuted.values())) for board in boards if board.changed]
    return [f"**{counted(count, 'changed line')} never ran.**" for count in counts if count]


def _how_to_accept(old: Source | Path, new: Source, fuzz: Source | None) -> str:
    words: list[object] = [new.path, *([fuzz.path.parent] if fuzz else [])]
    if isinstance(old, Source):
        words += ["--baseline", old.path]
    command = command_line("ledger", "accept", *words, *(new.board.options or (fuzz.board.options if fuzz else [])))
    return f"If all of this is meant, run this command, and commit what it writes:\n\n{block(command, 'sh')}"


def _headline(worse: bool, incomplete: bool) -> str:
    if worse:
        return "worse"
    return "incomplete" if incomplete else "no worse"


def run_summary(source: Source) -> Comment:
    """One scoreboard on its own."""
    board = source.board
    failing = [RowChange(Kind.ADDED, None, row) for row in board.results if row.status in ("failed", "xpassed")]
    found = [(finding, source) for finding in new_findings(board)]
    sections = _sections([source], found, [])
    if failing:
        sections.append(Section(("failing case", "failing cases"), len(failing), _case_items(failing, source.path)))
    warnings = _warnings([board])
    tallies = [section.tally for section in sections]
    if warnings:
        tallies.append("incomplete")
    verdict = f"**Parity: {', '.join(tallies) or 'nothing new'}.** Flowfile {_quoted(board.flowfile)}."
    verdict = " ".join([verdict, *_never_ran([board])])
    notes = [*warnings, *_version_notes(None, [board]), *_run_notes([board])]
    return Comment(verdict, bool(found or failing), _table(None, board), notes, sections)


def _quoted(text: object) -> str:
    whole = str(text)
    return code(whole if len(whole) <= MAX_QUOTED else f"{whole[:MAX_QUOTED]}…")


def _side(name: str) -> str:
    return name if name in list(Side) else _quoted(name.replace("|", "¦"))  # a bar would end a table's cell


def _sides(names: list[str]) -> str:
    return ", ".join(map(_side, names))


def side_order(name: str) -> tuple[int, str]:
    return (*Side, name).index(name), name


def _numbers(counts: Counts) -> list[int]:
    return [getattr(counts, status) for status in STATUSES]


def _totals(counts: Counts) -> str:
    pairs = zip(_numbers(counts), STATUSES, strict=True)
    return ", ".join(f"{count:,} {status}" for count, status in pairs if count or status == "passed")


def _table(old: Scoreboard | None, new: Scoreboard) -> list[list[str]]:
    def row(name: str, before: Counts, after: Counts) -> list[str]:
        pairs = zip(_numbers(before), _numbers(after), strict=True)
        return [name, *(_moved(was, now) for was, now in pairs)]

    old = old or new
    before, after = counts_by_exporter(old), counts_by_exporter(new)
    names = sorted(before.keys() | after.keys(), key=side_order)[:MAX_LISTED]
    rows = [row(_side(name), before.get(name, Counts()), after.get(name, Counts())) for name in names]
    return [*rows, row("**total**", old.counts, new.counts)]


def _moved(was: int, now: int) -> str:
    return f"{now:,}" if was == now else f"{was:,} → **{now:,}**"


def _warnings(boards: list[Scoreboard]) -> list[str]:
    warnings = []
    if missing := [_quoted(gap) for board in boards for gap in missing_work(board)]:
        warnings.append(f"**The run is incomplete:** {', '.join(_cut_short(missing))}.")
    for board in boards:
        if unexecuted := unexecuted_lines(board):
            files = _cut_short([f"{_quoted(file)}: {lines}" for file, lines in unexecuted.items()])
            warnings.append(f"**{changed_sentence(board)}**\n\n" + "\n".join(f"- {file}" for file in files))
    return warnings


def _cut_short(items: list[str]) -> list[str]:
    if len(items) <= MAX_LISTED:
        return items
    return [*items[:MAX_LISTED], f"and {len(items) - MAX_LISTED:,} more"]


def _version_notes(baseline: Scoreboard | None, boards: list[Scoreboard]) -> list[str]:
    notes = list(dict.fromkeys(f"Polars: {_polars(board)}." for board in boards if board.polars))
    if notes and baseline and baseline.polars and _polars(baseline) != _polars(boards[0]):
        notes.append(f"The baseline had {_polars(baseline)}.")
    return notes


def _polars(board: Scoreboard) -> str:
    return f"{_quoted(board.polars)} in the engine, {_quoted(board.script_polars or board.polars)} for the script"


def _run_notes(boards: list[Scoreboard]) -> list[str]:
    notes = []
    for board in boards:
        if board.counts.intended:
            notes.append(f"Another {counted(board.counts.intended, 'check')} differed as intended.")
        if board.run is None:
            continue
        cases = counted(board.stats.cases, "generated case")
        if board.run.against:
            cases += " against the base"
        parts = [f"{cases}, with seed {board.run.seed}"]
        if board.flaky:
            parts.append(f"{len(board.flaky):,} did not reproduce")
        if board.killed:
            parts.append(f"{len(board.killed):,} passed a limit or killed a worker")
        if unconfirmed := [_quoted(one.signature) for one in board.sightings if one.why == "unconfirmed"]:
            parts.append(f"excused only once they were shrunk: {', '.join(_cut_short(unconfirmed))}")
        notes.append("; ".join(parts) + ".")
        if changed_sentence(board) and not unexecuted_lines(board):
            notes.append(changed_sentence(board))
    return notes


def _sections(
    runs: list[Source], found: list[tuple[FindingSummary, Source]], changed: list[RowChange]
) -> list[Section]:
    """What the search found stands first, since it is shrunk. The rows that changed are those of the first run."""
    items: dict[Kind, list[Item]] = {kind: [] for kind in Kind}
    for finding, run in found:
        items[_kind_of(finding)].append(_finding_item(finding, run))
    for run in runs:
        for seen in (sighting for sighting in run.board.sightings if sighting.why in _SIGHTED_AS):
            items[_SIGHTED_AS[seen.why]].append(Item(f"{_quoted(seen.signature)} on {_sides(seen.exporters)}"))
    sections = []
    for kind, searched in items.items():
        rows = sorted((change for change in changed if change.kind is kind), key=lambda change: not change.worse)
        is_folded = kind is Kind.STALE or not (kind in _FOUND_AS or any(change.worse for change in rows))
        names = [Item(_quoted(name)) for name in dict.fromkeys(change.latest.case for change in rows)]
        listed = searched + (names if is_folded else _case_items(rows, runs[0].path))
        if listed:
            sections.append(Section(kind.value, len(searched) + len(rows), listed, _ADVICE.get(kind, ""), is_folded))
    return sections


def _kind_of(finding: FindingSummary) -> Kind:
    if finding.regression:
        return Kind.REGRESSION
    return Kind.NEW_AND_WRONG if finding.blocks else Kind.FINDING


def _case_items(changed: list[RowChange], scoreboard: Path) -> list[Item]:
    """A line for each case, and a further one only where its exporters did not change alike."""
    alike: dict[tuple[str, str], list[RowChange]] = {}
    for change in changed:
        states = " → ".join(_state(result) for result in (change.old, change.new) if result)
        alike.setdefault((change.latest.case, states), []).append(change)
    items, seen = [], set()
    for (case, states), group in alike.items():
        first = group[0]
        sides = sorted((change.latest.exporter for change in group), key=side_order)
        item = Item(f"{_quoted(case)} on {_sides(sides)}: {states}")
        if first.new and first.new.reason:
            place = "" if first.new.node is None else f"at node {first.new.node}: "
            item.line += f"<br>{place}{_quoted(first.new.reason)}"
        needs_repro = first.kind not in (Kind.ADDED, Kind.REMOVED) or first.latest.status == "failed"
        if first.new and first.new.witness:
            item.witness = first.new.witness
        elif needs_repro and case not in seen:
            item.locate = partial(case_file, case, scoreboard)
        items.append(item)
        seen.add(case)
    return items


def _state(result: CaseResult) -> str:
    details = []
    if result.verdict != Verdict.MATCH:
        details.append(_quoted(result.signature or result.verdict))
    if result.known:
        details.append(_quoted(result.known))
    return f"{result.status} ({', '.join(details)})" if details else result.status


def _finding_item(finding: FindingSummary, source: Source) -> Item:
    line = _quoted(finding.id)
    if finding.exporters:
        line += f" on {_sides(finding.exporters)}"
    if finding.kind == Side.ENGINE.finding_kind:
        line += ": the engine's own result changed"
    elif finding.silent:
        line += ": a wrong result, with no error"
    if finding.title:
        line = f"{_quoted(finding.title)}<br>{line}"
    if finding.node is not None:
        line += f"<br>It starts at node {finding.node} ({_quoted(finding.node_type)})."
    if place := finding.source or finding.handler:
        line += f"<br>Look at {_quoted(place)}."
    return Item(line, partial(run_file, finding.flow, source.path))
