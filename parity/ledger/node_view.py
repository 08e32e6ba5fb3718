"""One node of a case, as a rule looks at it and an edit changes it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from more_itertools import map_reduce

from parity.flow import edits, freezing
from parity.flow.case import Case, Node, Place, Settings, places
from parity.flow.shapes import InlineTable
from parity.ledger.canonical import canonical, described
from parity.outcome import Column, Profile

PROGRAM = "program"  # a FlowFrame program is treated as one node of this type, with one setting of this name
ROW_FACTS = ("renamed", "altered", "is_key", "clashes", "other_type")
_CELLS_LOOKED_AT = 100


@dataclass
class NodeView:
    case: Case
    node: Node
    inputs: list[Profile]

    @classmethod
    def of_program(cls, case: Case) -> "NodeView":
        node = Node(0, PROGRAM, {PROGRAM: list(case.program)})
        return cls(Case([node]), node, [])

    @cached_property
    def settings(self) -> Settings:
        return canonical(self.node)

    @cached_property
    def places(self) -> list[Place]:
        """Without the half of a filter that its mode switches off."""
        advanced = (self.settings.get("filter_input") or {}).get("mode") == "advanced"
        unused = "basic_filter" if advanced else "advanced_filter"
        return [place for place in places(self.settings) if unused not in place.path]

    @cached_property
    def _by_name(self) -> Mapping[str, list[Place]]:
        return map_reduce(self.places, lambda place: place.name)

    def find(self, settings: Iterable[str], lists: bool = False) -> list[Place]:
        """The single values, or the lists, of these names. `right_select.keep` is a `keep` inside `right_select`."""
        found = []
        for *outer, name in (setting.split(".") for setting in settings):
            for place in self._by_name.get(name, ()):
                wanted = isinstance(place.value, list) if lists else not isinstance(place.value, list | dict)
                if wanted and all(step in place.path for step in outer):
                    found.append(place)
        return found

    def value(self, place: Place) -> Any:
        return self.case.resolve(place.value)

    def described(self, place: Place) -> dict[str, Any]:
        return described(self.node.type, self.settings, place.path)

    def is_default(self, place: Place) -> bool:
        default = self.described(place).get("default")
        return bool(place.value == default) or (default is None and place.value in ("", False))

    def input_of(self, place: Place) -> int:
        """Which input has the column that a setting names."""
        on_the_right = "right_select" in place.path or place.name == "right_col"
        return len(self.inputs) - 1 if on_the_right else 0

    def column(self, place: Place) -> Column | None:
        columns = self.inputs[self.input_of(place)].columns if self.inputs else ()
        return next((column for column in columns if column.name == self.value(place)), None)

    def columns(self, settings: list[str]) -> list[Column]:
        """Those that the settings name; with no settings, all that the node is given."""
        if settings:
            return list(filter(None, map(self.column, self.find(settings))))
        return [column for table in self.data for column in table.columns]

    @cached_property
    def data(self) -> list[Profile]:
        """What the node works on: its inputs, or for a source the tables that the case carries for it."""
        return self.inputs if self.node.inputs else [table_profile(table) for table in self.tables()]

    def tables(self) -> list[InlineTable]:
        """The same as inline tables, which can be changed in place. Inputs must have been frozen."""
        sources = [self.case.node(edge.source.node) for edge in self.node.inputs] or [self.node]
        return [table for source in sources for table in freezing.tables_of(self.case, source)]

    def row_has(self, place: Place, wanted: Mapping[str, Any]) -> bool:
        """Whether the mapping in which a setting stands has these values. ROW_FACTS count as settings of a row."""
        row = place.holder if isinstance(place.holder, dict) else {}
        if "old_name" in row:
            row = row | self._row_facts(Place(row, "old_name", (*place.path[:-1], "old_name")))
        return all(row.get(name) == value for name, value in wanted.items())

    def _row_facts(self, place: Place) -> dict[str, bool]:
        row, name, column = place.holder, self.value(place), self.column(place)
        right = self.input_of(place) > 0
        keys = [self.value(key) for key in self.find(["right_col" if right else "left_col"])]
        opposite = self.inputs[0 if right else 1].names if len(self.inputs) == 2 else []
        renamed = row.get("new_name") not in (None, "", name)
        return {
            "renamed": renamed,
            "altered": renamed or bool(row.get("is_altered")),
            "is_key": name in keys,
            "clashes": (row.get("new_name") or name) in opposite,
            "other_type": column is not None and row.get("data_type") not in (None, column.dtype, column.base),
        }

    def draft(self) -> "NodeView":
        """A copy in canonical form, whose settings and tables an edit may change in place."""
        case = replace(self.case, program=[]).copy()
        draft = NodeView(case, case.node(self.node.id), self.inputs)
        draft.node.settings = draft.settings
        return draft

    def finished(self) -> Case:
        """The case of a draft, without the nodes that read an output which the edit took away."""
        if self.node.type == PROGRAM:
            return Case([], program=self.settings[PROGRAM])
        return self.case.without(
            node.id
            for node in self.case.nodes
            if any(source == self.node.id and handle >= self.node.handles for (source, handle), _ in node.inputs)
        )


def table_profile(table: InlineTable) -> Profile:
    columns = []
    for column, cells in zip(table["columns"], table["data"], strict=False):
        values = tuple(cell for cell in cells[:_CELLS_LOOKED_AT] if cell is not None)
        traits = frozenset(trait for trait, holds in edits.CELL_TRAITS.items() if any(map(holds, cells)))
        columns.append(Column(column["name"], column.get("data_type", "String"), values, traits))
    return Profile(tuple(columns), max(map(len, table["data"]), default=0))
