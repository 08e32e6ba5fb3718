"""Plain words for what is particular about a node. Triggers are written in them; docs/ledger.md lists them."""

import re
from dataclasses import dataclass, field
from typing import Any

from parity.flow.case import Case, Node, places
from parity.ledger.features.context import file_words, flow_words, wiring_words
from parity.ledger.features.settings import inactive_settings, setting_words, with_blanks
from parity.ledger.features.texts import program_words
from parity.outcome import Divergence, Profile
from parity.sides import Side

# True of nearly every repro, so they say nothing about a cause.
_ORDINARY = re.compile(
    r".*[:=](Int64|String|duplicates|manual_input)|.*#1|final|(table|input):name~.*"
    r"|inputs:other-(columns|types)|flow\.parameter"
)


@dataclass
class Features:
    words: set[str] = field(default_factory=set)
    items: dict[tuple[Any, ...], set[str]] = field(
        default_factory=dict
    )  # the words of each row of a list, on their own

    def essential(self) -> list[str]:
        """For a shrunk case, these describe its cause."""
        return sorted(word for word in self.words if not _ORDINARY.fullmatch(word) or word.endswith("data_type=String"))


def cause_features(case: Case, cause: Divergence) -> Features:
    if cause.side == Side.API:
        return Features(set(program_words(case.program)))
    if cause.node is not None:
        found = node_features(case, case.node(cause.node), cause.inputs)
        if cause.engine and cause.node_type == "read":  # all that is known of a file that the case does not carry
            found.words |= {f"read:type={dtype.partition('(')[0]}" for dtype in cause.engine.schema.values()}
        return found
    whole = Features()
    for node in case.nodes:
        found = node_features(case, node, [])
        whole.words |= found.words
        whole.items[(node.id,)] = found.words | {f"node={node.type}"}
    return whole


def node_features(case: Case, node: Node, inputs: list[Profile]) -> Features:
    found = Features({*flow_words(case), *wiring_words(case, node, inputs), *file_words(case, node)})
    inactive = inactive_settings(node)
    for place in places(with_blanks(node)):
        if inactive.intersection(place.path):
            found.words.update([f"stale:{place.key}"] if place.key in inactive and place.value else [])
            continue
        words = set(setting_words(case, node, place, inputs))
        found.words |= words
        row = max((depth for depth, part in enumerate(place.path[:-1]) if isinstance(part, int)), default=None)
        found.items.setdefault(() if row is None else place.path[: row + 1], set()).update(words)
    return found
