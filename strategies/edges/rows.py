"""A few rows that belong together: one of each input that a key connects, with keys that no other row has."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from parity.flow.case import Case, places
from parity.flow.inputs import Input
from parity.flow.keys import key_groups, merged
from parity.strategies.edges.columns import InputColumn
from parity.strategies.edges.facts import Facts, are_distinct

_RENEWABLE = ("Int64", "Int32", "UInt32", "UInt64", "String")


@dataclass(frozen=True)
class RowSet:
    rows: dict[Input, list[list[Any]]]

    def cell(self, column: InputColumn) -> Any:
        return self.rows[column.input][0][column.place]

    def with_cell(self, column: InputColumn, cell: Any) -> "RowSet":
        """In the first of that input's rows."""
        first, *others = self.rows[column.input]
        return self.with_rows(column.input, [[*first[: column.place], cell, *first[column.place + 1 :]], *others])

    def with_rows(self, source: Input, rows: list[list[Any]]) -> "RowSet":
        return RowSet(self.rows | {source: rows})


class Keys:
    """With new keys, a set of rows is a group of its own and meets only itself in a join."""

    def __init__(self, case: Case, columns: list[InputColumn], tested: set[str], facts: Facts) -> None:
        """`tested` are the columns that a condition reads. With another value there, a row might not get through."""
        self._columns, self._facts, self._tested = columns, facts, tested
        groups = ([column for column in columns if column.name in names] for names in key_groups(case))
        self.groups = list(filter(None, groups))  # the columns of each group hold one key
        self.renewed = [group for group in self.groups if all(map(self._can_be_renewed, group))]
        # Rows that tied in a sort would leave the result to chance.
        sorted_by = {
            place.value for node in case.nodes for place in places(node.settings) if _is_a_sort_key(place.path)
        }
        others = [column for column in columns if not any(column in group for group in self.renewed)]
        identifiers = [
            column
            for column in others
            if column in facts.unique
            or (column.name in sorted_by and are_distinct(column.cells) and self._can_be_renewed(column))
        ]
        self._identifiers = {column: _numbers_after([column]) for column in identifiers if column.present}
        self._numbers = _numbers_after([column for group in self.renewed for column in group])

    def _can_be_renewed(self, column: InputColumn) -> bool:
        is_free = column.name not in self._tested and column not in self._facts.limited
        return is_free and column.base in _RENEWABLE and bool(column.present) and not column.date_format

    def group_of(self, column: InputColumn) -> list[InputColumn]:
        return next((group for group in self.groups if column in group), [])

    def connected_inputs(self) -> list[list[Input]]:
        """The others find their partners among the rows that are there already."""
        inputs = list(dict.fromkeys(column.input for column in self._columns))
        parts = [{source} for source in inputs]
        for group in self.renewed:
            parts = merged(parts, {column.input for column in group})
        return [sorted(part, key=inputs.index) for part in parts]

    def renew(self, old: RowSet) -> RowSet:
        new = RowSet({source: [list(row) for row in rows] for source, rows in old.rows.items()})
        for group in self.groups:
            own, number = [column for column in group if column.input in new.rows], next(self._numbers)
            for column in own:
                key = _key(column, group, number) if group in self.renewed else new.cell(own[0])
                for row in new.rows[column.input] if column.dtype == own[0].dtype or group in self.renewed else ():
                    row[column.place] = key
        for column, numbers in self._identifiers.items():
            for row in new.rows.get(column.input, []):
                with suppress(OverflowError):
                    row[column.place] = _key(column, [column], next(numbers))
        return new


def _is_a_sort_key(path: tuple[object, ...]) -> bool:
    return path[-1] == "column" and not {"sort_input", "order_by"}.isdisjoint(path)


def _numbers_after(columns: list[InputColumn]) -> Iterator[int]:
    """In steps of each column, past all that it holds today."""
    held = [one.number(cell) / one.step for one in columns if one.step for cell in one.present]
    return itertools.count(int(max(filter(math.isfinite, held), default=0)) + 1)


def _key(column: InputColumn, group: list[InputColumn], number: int) -> Any:
    if column.step:
        return column.cell(number * column.step)
    has_numbers = any(other.base != "String" for other in group)
    return str(number) if has_numbers else f"{group[0].present[0]}-{number}"
