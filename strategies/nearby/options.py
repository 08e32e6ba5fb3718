"""A node with each of its other options, with shorter lists, and on columns of other types."""

from collections.abc import Iterator, Sequence

from parity.flow import edits
from parity.flow.case import Case, Node, Place, Settings, places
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
    changes: list[tuple[int, Place, object]] = []
    for place in (place for place in places(node.settings) if place.is_free):
        if isinstance(place.value, bool):
            changes.append((0, place, not place.value))
        elif place.name == "file_type":
            if node.traits.writes and "table_settings" not in place.path:  # a reader's file stays as it is
                file = Place(node.settings or {}, place.path[0], place.path[:1])
                types = [other for other in WRITTEN_TYPES if other != place.value]
                changes += [(turn, file, _as_type(file.value, other)) for turn, other in enumerate(types)]
        elif not isinstance(place.value, list | dict):
            others = [o for o in options.get(place.name, ()) if o != place.value]
            changes += [(turn, place, other) for turn, other in enumerate(others)]
    changes.sort(key=lambda change: change[0])
    return (with_setting(case, node, place, value) for _, place, value in changes)


def _as_type(file: Settings, file_type: str) -> Settings:
    """The other settings of a file belong to its type."""
    return file | {"file_type": file_type, "table_settings": {"file_type": file_type}}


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
