"""Settings that Flowfile opens but that make no sense. Either side may fail on them, or quietly do something."""

from typing import Any

from parity.flow.case import Place, Settings, places
from parity.flow.vocabulary import COLUMN_SETTINGS, NEW_COLUMN_SETTINGS
from parity.outcome import Profile
from parity.strategies.draw import Draw

# Settings for which Flowfile's models take any value of the right type.
_FREE_CHOICES = {
    "agg": ("avg", "Sum", "average", "len", "implode"),
    "aggregations": ("avg", "Sum", "len"),
    "operator": ("like", "EQUALS", "not in"),
    **dict.fromkeys(("table_name", "model_name", "formula"), ("",)),  # not filled in yet
}
_FREE_NUMBERS = frozenset({"sample_size", "offset", "min_periods", "starting_from_line", "seed"})
_VALIDATED = frozenset({"gate_input", "splits", "output_settings"})  # with a mistake here, the flow does not open
_LISTS = frozenset({"sort_input", "agg_cols", "select_input", "join_mapping", "order_by", "aggregations"})


def spoil(g: Draw, settings: Settings, table: Profile) -> bool:
    """Put one mistake into a node's settings, if they have a place for one."""
    spoilable = [(place, wrong) for place in places(settings) if (wrong := _wrong_values(place, table))]
    if not spoilable:
        return False
    place, wrong = g.pick(spoilable)
    place.holder[place.key] = g.pick(wrong)
    return True


def _wrong_values(place: Place, table: Profile) -> list[Any]:
    name, value = place.name, place.value
    if isinstance(value, list) and value and name in _LISTS | COLUMN_SETTINGS:
        return [[*value, value[0]], []]
    if isinstance(value, int) and name in _FREE_NUMBERS:
        return [-1, -3]
    if not isinstance(value, str) or place.path[0] in _VALIDATED:
        return []
    if name in COLUMN_SETTINGS:
        return ["missing", "", value.swapcase(), f"{value} ", *table.names]  # the others may have an unfit type
    if name in NEW_COLUMN_SETTINGS:
        return ["", *table.names]
    return list(_FREE_CHOICES.get(name, ()))
