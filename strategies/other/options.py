"""A node with each of its other options."""

from collections.abc import Iterator

from parity.flow.case import Case, Node, places
from parity.flow.edits import Edit, with_setting
from parity.flow.vocabulary import SIMPLER
from parity.outcome import About


def other_options(case: Case, node: Node, flowfile: About) -> Iterator[Edit]:
    options = flowfile.settings.get(node.type, {})
    for place in (place for place in places(node.settings) if place.is_free):
        if isinstance(place.value, bool):
            yield with_setting(case, node, place, not place.value)
        elif not isinstance(place.value, list | dict):
            others = options.get(place.name) or SIMPLER.get(place.name, ())
            yield from (with_setting(case, node, place, other) for other in others if other != place.value)
