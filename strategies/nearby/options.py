"""A node with each of its other options, with shorter lists, and on columns of other types."""

from collections.abc import Iterator, Sequence

from more_itertools import roundrobin

from parity.flow import edits
from parity.flow.case import Case, Node, Place, places
from parity.flow.edits import Edit, with_setting
from parity.flow.vocabulary import SIMPLER, WRITTEN_TYPES
from parity.outcome import About

COMMON_TYPES = ("String", "Int64", "Float64", "Boolean", "Date", "Datetime")
# Choices that Flowfile types as any text.
_UNLISTED = {"write_mode": ["create", "append", "overwrite"]}
_RANKED_TYPES = ("String", "Int64", "Float64")  # in which cells that differ can be kept apart


def other_options(case: Case, node: Node, flowfile: About) -> Iterator[Edit]:
    """The first other option of every setting, then the second, and so on."""
    listed = {name: options for name, options in flowfile.settings.get(node.type, {}).items() if options}
    options: dict[str, Sequence[object]] = {**SIMPLER, **_UNLISTED, **listed}
    free = [place for place in places(node.settings) if place.is_free]
    return roundrobin(*(_others_at(case, node, place, options.get(place.name, ())) for place in free))


def _others_at(case: Case, node: Node, place: Place, options: Sequence[object]) -> Iterator[Edit]:
    if isinstance(place.value, bool):
        yield with_setting(case, node, place, not place.value)
    elif place.name == "file_type":
        if node.traits.writes and "table_settings" not in place.path:  # a reader's file stays as it is
            file = Place(node.settings or {}, place.path[0], place.path[:1])
            for other in (other for other in WRITTEN_TYPES if other != place.value):
                # The other settings of a file belong to its type.
                retyped = file.value | {"file_type": other, "table_settings": {"file_type": other}}
                yield with_setting(case, node, file, retyped)
    elif not isinstance(place.value, list | dict):
        yield from (with_setting(case, node, place, other) for other in options if other != place.value)


def shorter_lists(case: Case, node: Node) -> Iterator[Edit]:
    for place in (place for place in places(node.settings) if place.is_free and isinstance(place.value, list)):
        for number in range(len(place.value)):
            yield with_setting(case, node, place, [*place.value[:number], *place.value[number + 1 :]])


def other_types(case: Case, node: Node, types: Sequence[str] = COMMON_TYPES) -> Iterator[Edit]:
    """One column at a time, in every table that has it, so that keys still meet. Those that the node names go first."""
    names = dict.fromkeys(column["name"] for table in case.tables() for column in table["columns"])
    named = [place.value for place in places(node.settings)]
    for name in sorted(names, key=lambda name: name not in named):
        for dtype in types:
            other = case.copy()
            columns = [(column, cells) for column, cells in edits.columns_in(other.tables()) if column["name"] == name]
            if all(edits.base_type(column) == dtype for column, _ in columns):
                continue
            if dtype in _RANKED_TYPES:
                edits.retype(columns, dtype)
            else:
                for column, cells in columns:
                    column["data_type"] = dtype
                    cells[:] = [None if cell is None else edits.plain_cell(column) for cell in cells]
            yield Edit(other, f"{name!r} is of type {dtype}")
