"""The ledger as a work list: the entries by the change, or by the function of Flowfile, that would clear them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from more_itertools import map_reduce

from parity.ledger.entries import EXPORTS, Entry
from parity.ledger.node_view import PROGRAM
from parity.rendering import counted
from parity.sides import Side

NO_PLACE = "no place is known"
ONE_BY_ONE = "Mend each of the others in its own place"
# An entry goes to the first change that has its family, or all of its node types. These are model-labelled.
_CHANGES = {
    "Pass parameters as values, in place of placeholders in the exported text": "parameters",
    "Lower join, select and pivot to Polars once, for the engine and the exporters": "join cross_join select pivot",
    "Write every name and text through one function that escapes it": "unescaped-text",
    "Build the options of readers and writers once": "read output",
    "Convert a filter's value in one place": "filter-values",
    "Translate each formula function once": "formulas",
    "Export gates, subflows and custom nodes by the rules that the engine follows": "gates-and-subflows",
}


def change_for(entry: Entry) -> str:
    fitting = (change for change, words in _CHANGES.items() if entry.family in words.split() or _is_about(entry, words))
    return next(fitting, ONE_BY_ONE)


def _is_about(entry: Entry, words: str) -> bool:
    node_types = set(entry.nodes) - {PROGRAM}
    return bool(node_types) and node_types <= set(words.split())


def by_change(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """The divergences of the exports. The change that would clear the most comes first."""
    groups = map_reduce((entry for entry in entries if entry.scope == EXPORTS), change_for)
    return dict(sorted(groups.items(), key=lambda group: (group[0] == ONE_BY_ONE, -len(group[1]))))


def apart(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """The other entries, by what they are about."""
    return map_reduce((entry for entry in entries if entry.scope != EXPORTS), lambda entry: entry.scope)


@dataclass
class SourceGroup:
    function: str
    # Each entry, with the sides on which a fix of this function would clear it.
    members: list[tuple[Entry, list[Side]]] = field(default_factory=list)

    @property
    def wrong_side(self) -> str:
        return " and ".join(sorted({entry.wrong_side for entry, _ in self.members}))

    @property
    def harm(self) -> float:
        """What one fix would clear. An entry that needs edits elsewhere too counts by its share of sides."""
        pressing = [(entry, sides) for entry, sides in self.members if entry.is_pressing]
        return sum(entry.harm * len(sides) / len(entry.exporters) for entry, sides in pressing)

    @property
    def summary(self) -> str:
        reach = sum(entry.reach or 0 for entry, _ in self.members)
        return f"{counted(len(self.members), 'bug')} in the {self.wrong_side}, with a reach of {reach}"


def function_of(source: str) -> str:
    """Without the word that points at a line in it."""
    return source.partition(" ")[0]


def by_source(entries: Iterable[Entry]) -> list[SourceGroup]:
    """What one fix would clear the most of comes first. An intended entry is no work."""
    groups: dict[str, SourceGroup] = {}
    for entry in (entry for entry in entries if not entry.intended):
        sides_by_function: dict[str, list[Side]] = {}
        for side in entry.exporters:
            sides_by_function.setdefault(function_of(entry.source_for(side) or "") or NO_PLACE, []).append(side)
        for function, sides in sides_by_function.items():
            groups.setdefault(function, SourceGroup(function)).members.append((entry, sides))
    return sorted(groups.values(), key=lambda group: (-group.harm, -len(group.members), group.function))


def listing_by_source(entries: Iterable[Entry], limit: int | None) -> Iterator[str]:
    groups = by_source(entries)
    for rank, group in enumerate(groups[:limit], start=1):
        yield f"{rank}. {group.function}: {group.summary}"
        width = max(len(entry.id) for entry, _ in group.members)
        for entry, sides in group.members:
            only = "" if sides == entry.exporters else f" (here only for {', '.join(sides)})"
            yield f"     {entry.id:<{width}}  {entry.label}: {entry.title}{only}"
    if not groups:
        yield "No entry matches."
    elif limit is not None and limit < len(groups):
        yield f"\nThese are the first {limit} of {len(groups)} functions; --all lists the rest."
