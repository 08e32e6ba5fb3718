"""What the text of a change suggests, before any case has executed it."""

import re
from collections.abc import Collection

from parity.flow.case import Node, places
from parity.flow.vocabulary import SCALARS
from parity.fuzz.aim.changes import DECIDING, Changes
from parity.outcome import About
from parity.strategies.values import NESTED_TYPES, RARE_TYPES, base_of

MAX_SHARING = 2  # a setting that more node types have points to none of them
_CALL = re.compile(r"(\w+)\(")


class Hints:
    def __init__(self, changes: Changes, flowfile: About, node_types: Collection[str]) -> None:
        self._names_read = changes.names_read
        self._words = {word.lower() for word in changes.words if isinstance(word, str)}
        self.calls = frozenset(name.rpartition(".")[2] for name in changes.names)
        self.public_calls = frozenset(name for name in self.calls if not name.startswith("_"))
        self.functions = (self._words | self.calls) & set(flowfile.functions)  # of the formula language
        changed_names = {*changes.names, *changes.modules}
        named = [name for name in node_types if name in self._words or _is_in_a_name(name, changed_names)]
        self.names_its_node_type = all(any(_is_in_a_name(kind, [name]) for kind in named) for name in changes.names)
        self.node_types = named or self._by_their_settings(flowfile, node_types)
        self.column_types = [
            dtype
            for dtype in dict.fromkeys((*SCALARS, *RARE_TYPES, *NESTED_TYPES))
            if base_of(dtype).lower() in self._words or base_of(dtype) in self._names_read
        ]

    def _by_their_settings(self, flowfile: About, node_types: Collection[str]) -> list[str]:
        found = []
        for setting, weight in sorted(self._names_read.items()):
            holders = [name for name in node_types if setting in flowfile.settings.get(name, ())]
            if len(holders) <= MAX_SHARING:
                found += [name for name in holders for _ in range(min(weight, DECIDING))]
        return found

    def held_by(self, node: Node) -> int:
        """How many of the settings, options and formula functions that the change speaks of a node holds."""
        found: set[str] = set()
        for place in places(node.settings):
            if isinstance(place.value, str):
                found |= self._words & {place.value.lower()}
                found |= (self._words | self.calls) & set(_CALL.findall(place.value))
            if place.value and place.name in self._names_read:
                found.add(place.name)
        return len(found)


def _is_in_a_name(node_type: str, names: Collection[str]) -> bool:
    """As `group_by` is in `_handle_group_by` and in `GroupByInput`."""
    spelled_out = (re.sub(r"(?<=[a-z])(?=[A-Z])|\.", "_", name).lower() for name in names)
    return any(f"_{node_type}_" in f"_{name}_" for name in spelled_out)
