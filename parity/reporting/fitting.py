"""Markdown that is cut until it fits in a GitHub comment."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from more_itertools import take

from parity.findings.scoreboard import Counts
from parity.rendering import render
from parity.reporting.repros import clipped, flow_text

MAX_BYTES = 62_000  # GitHub takes 65,536 characters, and the workflow adds a few lines of its own
MAX_LINES = 50  # of one list. The report among the run's results has them all
MAX_REPROS = 3
MAX_REPRO = 6_000  # characters; a shrunk flow has about 1,000
STATUSES = tuple(status for status in Counts.model_fields if status != "intended")  # which a note counts


@dataclass(eq=False)
class Item:
    line: str  # Markdown
    locate: Callable[[], Path | None] | None = None
    witness: str = ""  # a flow that no file holds

    @cached_property
    def repro(self) -> str:
        return clipped(flow_text(self.locate()) if self.locate else self.witness, MAX_REPRO)


@dataclass
class Section:
    words: tuple[str, str]
    count: int
    items: list[Item]
    advice: str = ""
    is_folded: bool = False  # it holds nothing that is worse

    @property
    def tally(self) -> str:
        one, several = self.words
        return f"{self.count:,} {one if self.count == 1 else several}"


@dataclass
class Comment:
    verdict: str  # Markdown, as are the notes and the table's cells
    worse: bool = False
    table: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)

    def markdown(self) -> str:
        """The ends of the longest lists go first. The verdict and the totals always stay."""
        too_long = bisect_left(range(1, MAX_LINES + 1), True, key=lambda n: len(self._render(n).encode()) > MAX_BYTES)
        return self._render(too_long)

    def _render(self, lines: int) -> str:
        shown = (item for section in self.sections for item in section.items[:lines])
        with_repro = take(MAX_REPROS, (item for item in shown if item.repro))
        text = render("comment.md.j2", **vars(self), statuses=STATUSES, lines=lines, with_repro=with_repro)
        return text.encode("utf-8", "backslashreplace").decode()  # JSON can hold half of a surrogate pair
