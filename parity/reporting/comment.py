"""Scoreboards as Markdown that fits in a GitHub comment."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from parity.findings.scoreboard import CaseResult, Counts, FindingSummary, Scoreboard
from parity.rendering import code, render
from parity.reporting.changes import Change, Kind, changes, counts_by_exporter, new_findings
from parity.reporting.repros import case_file, flow_text, run_file
from parity.sides import Side

MAX_BYTES = 62_000  # GitHub takes 65,536 characters, and the workflow adds a few lines of its own
MAX_QUOTED = 300  # characters of one name or message
MAX_REPRO = 6_000  # characters; a shrunk flow has about 1,000
MAX_LISTED = 20  # rows of the table, and gaps of a merged run
STATUSES = tuple(Counts.model_fields)


@dataclass
class Source:
    """A scoreboard, and the file beside which its repros are found."""

    board: Scoreboard
    path: Path

    @classmethod
    def read(cls, path: Path) -> "Source":
        return cls(Scoreboard.read(path), path)


@dataclass
class Item:
    line: str  # Markdown
    locate: Callable[[], Path | None] | None = None

    @cached_property
    def repro(self) -> str:
        text = flow_text(self.locate()) if self.locate else ""
        return text if len(text) <= MAX_REPRO else f"{text[:MAX_REPRO]}\n# cut here: the file has the rest"


@dataclass
class Section:
    words: tuple[str, str]
    count: int
    items: list[Item]
    advice: str = ""

    @property
    def tally(self) -> str:
        return f"{self.count:,} {self.words[self.count != 1]}"


@dataclass
class Comment:
    verdict: str  # Markdown, as are the notes and the table's cells
    worse: bool = False
    table: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)

    def markdown(self) -> str:
        """Repros go first, and then the ends of the longest lists. The verdict and the totals always stay."""
        lines = _most(max((len(s.items) for s in self.sections), default=0), lambda count: self._render(count, 0))
        shown = sum(len(section.items[:lines]) for section in self.sections)
        return self._render(lines, _most(shown, partial(self._render, lines)))

    def _render(self, lines: int, repros: int) -> str:
        shown = [item for section in self.sections for item in section.items[:lines]]
        unfolded = {id(item) for item in shown[:repros]}
        dropped = any(item.repro for item in shown[repros:])
        text = render(
            "comment.md.j2", **vars(self), statuses=STATUSES, lines=lines, folds=lambda item: id(item) in unfolded
        )
        text += "\nSome repros are left out, to fit in a comment.\n" * dropped
        return text.encode("utf-8", "backslashreplace").decode()  # JSON can hold half of a surrogate pair


def _most(limit: int, text: Callable[[int], str]) -> int:
    """The highest count up to the limit whose text fits."""

    def too_long(count: int) -> bool:
        return len(text(count).encode()) > MAX_BYTES

    return bisect_left(range(1, limit), True, key=too_long) if too_long(limit) else limit


def diff_comment(old: Source | Path, new: Source, fuzz: Source | None = None) -> Comment:
    """`old` is a bare path where the baseline is missing. `fuzz` is a run whose findings are added."""
    baseline = old.board if isinstance(old, Source) else None
    changed = changes(baseline, new.board) if baseline else []
    found = [(finding, new) for finding in new_findings(new.board, baseline)]
    found += [(finding, fuzz) for finding in new_findings(fuzz.board)] if fuzz else []
    sections = [_case_section(kind, [c for c in changed if c.kind is kind], new.path) for kind in Kind]
    sections.insert(1, _finding_section(found))
    sections = [section for section in sections if section.count]
    worse = bool(found) or any(change.worse for change in changed)
    boards = [new.board, *([fuzz.board] if fuzz else [])]
    notes, gaps = _run_notes(boards), _gap_notes(boards)
    if baseline is None:
        verdict = f"**Parity: the baseline is missing.** There is no {_quoted(old)}, so nothing was compared."
    elif sections or gaps or _numbers(baseline.counts) != _numbers(new.board.counts):
        headline = "worse" if worse else "incomplete" if gaps else "no worse"
        tallies = ", ".join(section.tally for section in sections) or "no case changed"
        verdict = f"**Parity: {headline}.** {tallies.capitalize()}."
    else:
        return Comment(" ".join([f"**Parity: no change.** {_totals(new.board.counts)}.", *notes]))
    if baseline and baseline.flowfile != new.board.flowfile:
        notes.insert(0, f"Flowfile {_quoted(baseline.flowfile)} → {_quoted(new.board.flowfile)}.")
    return Comment(verdict, worse, _table(baseline, new.board), [*gaps, *notes], sections)


def run_summary(source: Source) -> Comment:
    """One scoreboard on its own."""
    board = source.board
    failing = [Change(Kind.ADDED, None, result) for result in board.results if result.status in ("failed", "xpassed")]
    sections = [
        _finding_section([(finding, source) for finding in new_findings(board)]),
        Section(("failing case", "failing cases"), len(failing), _case_items(failing, source.path)),
    ]
    sections = [section for section in sections if section.count]
    tallies = ", ".join([*["incomplete"] * bool(board.gaps), *(section.tally for section in sections)])
    verdict = f"**Parity: {tallies or 'nothing new'}.** Flowfile {_quoted(board.flowfile)}."
    return Comment(verdict, bool(sections), _table(None, board), [*_gap_notes([board]), *_run_notes([board])], sections)


def _quoted(text: object) -> str:
    whole = str(text)
    return code(whole if len(whole) <= MAX_QUOTED else f"{whole[:MAX_QUOTED]}…")


def _side(name: str) -> str:
    return name if name in list(Side) else _quoted(name.replace("|", "¦"))  # a bar would end a table's cell


def _side_order(name: str) -> tuple[int, str]:
    return (*Side, name).index(name), name


def _numbers(counts: Counts) -> list[int]:
    return [getattr(counts, status) for status in STATUSES]


def _totals(counts: Counts) -> str:
    pairs = zip(_numbers(counts), STATUSES, strict=True)
    return ", ".join(f"{count:,} {status}" for count, status in pairs if count or status == "passed")


def _table(old: Scoreboard | None, new: Scoreboard) -> list[list[str]]:
    def row(name: str, before: Counts, after: Counts) -> list[str]:
        pairs = zip(_numbers(before), _numbers(after), strict=True)
        return [name, *(f"{b:,}" if a == b else f"{a:,} → **{b:,}**" for a, b in pairs)]

    old = old or new
    before, after = counts_by_exporter(old), counts_by_exporter(new)
    names = sorted(before.keys() | after.keys(), key=_side_order)[:MAX_LISTED]
    rows = [row(_side(name), before.get(name, Counts()), after.get(name, Counts())) for name in names]
    return [*rows, row("**total**", old.counts, new.counts)]


def _gap_notes(boards: list[Scoreboard]) -> list[str]:
    gaps = [gap for board in boards for gap in board.gaps]
    listed = ", ".join(map(_quoted, gaps[:MAX_LISTED]))
    rest = f" and {len(gaps) - MAX_LISTED:,} more" * (len(gaps) > MAX_LISTED)
    return [f"**The run is incomplete:** {listed}{rest}."] if gaps else []


def _run_notes(boards: list[Scoreboard]) -> list[str]:
    notes = []
    for board in boards:
        if run := board.run:
            base = " against the base" * bool(run.against)
            note = f"{board.stats.cases:,} generated cases{base}, with seed {run.seed}"
            note += f"; {len(board.flaky):,} did not reproduce" * bool(board.flaky)
            note += f"; {len(board.killed):,} passed a limit or killed a worker" * bool(board.killed)
            notes.append(f"{note}{'; the run was interrupted' * run.interrupted}.")
    return notes


def _case_section(kind: Kind, changed: list[Change], scoreboard: Path) -> Section:
    advice = "These now agree. `parity ledger retire` drops their entries." * (kind is Kind.STALE)
    changed = sorted(changed, key=lambda change: not change.worse)  # so that they are the last to be cut
    return Section(kind.value, len(changed), _case_items(changed, scoreboard), advice)


def _case_items(changed: list[Change], scoreboard: Path) -> list[Item]:
    """A line for each case, and a further one only where its exporters did not change alike."""
    alike: dict[tuple[str, str], list[Change]] = {}
    for change in changed:
        states = " → ".join(_state(result) for result in (change.old, change.new) if result)
        alike.setdefault((change.latest.case, states), []).append(change)
    items, seen = [], set()
    for (case, states), group in alike.items():
        first = group[0]
        sides = ", ".join(map(_side, sorted((change.latest.exporter for change in group), key=_side_order)))
        reason = f"<br>{_quoted(first.new.reason)}" if first.new and first.new.reason else ""
        has_repro = first.kind not in (Kind.ADDED, Kind.REMOVED) or first.latest.status == "failed"
        locate = partial(case_file, case, scoreboard) if has_repro and case not in seen else None
        items.append(Item(f"{_quoted(case)} on {sides}: {states}{reason}", locate))
        seen.add(case)
    return items


def _state(result: CaseResult) -> str:
    details = [result.signature or result.verdict] * (result.verdict != "match") + [result.known] * bool(result.known)
    return f"{result.status} ({', '.join(map(_quoted, details))})" if details else result.status


def _finding_section(found: list[tuple[FindingSummary, Source]]) -> Section:
    items = []
    for finding, source in found:
        line = _quoted(finding.id)
        line += f" on {', '.join(map(_side, finding.exporters))}" * bool(finding.exporters)
        line += ": a wrong result, with no error" * (finding.silent and finding.kind != "engine-change")
        line += ": the engine's own result changed" * (finding.kind == "engine-change")
        line += f"<br>{_quoted(finding.title)}" * bool(finding.title)
        items.append(Item(line, partial(run_file, finding.flow, source.path)))
    return Section(("new finding", "new findings"), len(items), items)
