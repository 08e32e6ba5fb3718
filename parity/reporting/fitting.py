"""Markdown that is cut until it fits in a GitHub comment."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from parity.findings.scoreboard import Counts
from parity.rendering import render
from parity.reporting.repros import clipped, flow_text

MAX_BYTES = 62_000  # GitHub takes 65,536 characters, and the workflow adds a few lines of its own
MAX_REPRO = 6_000  # characters; a shrunk flow has about 1,000
STATUSES = tuple(status for status in Counts.model_fields if status != "intended")  # which a note counts


@dataclass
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
        """Repros go first, and then the ends of the longest lists. The verdict and the totals always stay."""
        longest = max((len(section.items) for section in self.sections), default=0)
        lines = _most(longest, lambda count: self._render(count, 0))
        shown = sum(len(section.items[:lines]) for section in self.sections)
        return self._render(lines, _most(shown, partial(self._render, lines)))

    def _render(self, lines: int, repros: int) -> str:
        shown = [item for section in self.sections for item in section.items[:lines]]
        unfolded = {id(item) for item in shown[:repros]}
        dropped = any(item.repro for item in shown[repros:])
        text = render(
            "comment.md.j2", **vars(self), statuses=STATUSES, lines=lines, folds=lambda item: id(item) in unfolded
        )
        if dropped:
            text += "\nSome repros are left out, to fit in a comment.\n"
        return text.encode("utf-8", "backslashreplace").decode()  # JSON can hold half of a surrogate pair


def _most(limit: int, text: Callable[[int], str]) -> int:
    """The highest count up to the limit whose text fits."""

    def too_long(count: int) -> bool:
        return len(text(count).encode()) > MAX_BYTES

    return bisect_left(range(1, limit), True, key=too_long) if too_long(limit) else limit
