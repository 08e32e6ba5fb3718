"""A few rows that belong together: one of each input that a key connects, with keys that no other row has."""

import math
import re
from collections import Counter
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

    def firsts(self) -> "RowSet":
        return RowSet({source: rows[:1] for source, rows in self.rows.items()})

    def ahead_of(self, other: "RowSet") -> "RowSet":
        """With the rows of each input in which the other set has several."""
        return RowSet(self.rows | {one: self.rows[one] + rows for one, rows in other.rows.items() if len(rows) > 1})

    def without(self, source: Input) -> "RowSet":
        return RowSet({other: rows for other, rows in self.rows.items() if other != source})


class Keys:
    """With new keys, a set of rows is a group of its own and meets only itself in a join."""

    def __init__(self, case: Case, columns: list[InputColumn], tested: set[str], facts: Facts) -> None:
        """`tested` are the columns that a condition reads. With another value there, a row might not get through."""
        self._columns, self._facts = columns, facts
        self._tested = tested.union(*(names for names in key_groups(case) if names & tested))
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
        self._identifiers = [column for column in identifiers if column.present]
        # The last number in use: of each identifier, and of all keys.
        self._last = Counter[InputColumn | None]({column: _highest([column]) for column in self._identifiers})
        self._last[None] = _highest([column for group in self.renewed for column in group])
        self._stems = {column: stem for group in self.groups for column, stem in _matching_cells(group).items()}

    def _can_be_renewed(self, column: InputColumn) -> bool:
        is_free = column.name not in self._tested and column not in self._facts.limited
        return is_free and column.base in _RENEWABLE and bool(column.present) and not column.date_format

    def connected_inputs(self) -> list[list[Input]]:
        """The others find their partners among the rows that are there already."""
        inputs = list(dict.fromkeys(column.input for column in self._columns))
        parts = [{source} for source in inputs]
        for group in self.renewed:
            parts = merged(parts, {column.input for column in group})
        return [sorted(part, key=inputs.index) for part in parts]

    def renew(self, old: RowSet, for_good: bool = True) -> RowSet:
        """Unless `for_good`, the next rows get the same keys."""
        last = self._last if for_good else self._last.copy()
        new = RowSet({source: [list(row) for row in rows] for source, rows in old.rows.items()})
        for group in self.groups:
            own = [column for column in group if column.input in new.rows]
            last[None] += 1
            # A key can be worked out from a date or an amount, of which each row keeps its own.
            for column in own[1:] if group[0].step and group not in self.renewed else own:
                key = (
                    self._key(column, group, last[None], new.cell(column))
                    if group in self.renewed
                    else new.cell(own[0])
                )
                for row in new.rows[column.input] if column.dtype == own[0].dtype or group in self.renewed else ():
                    row[column.place] = key
        for column in self._identifiers:
            for row in new.rows.get(column.input, []):
                last[column] += 1
                with suppress(OverflowError):
                    row[column.place] = self._key(column, [column], last[column], row[column.place])
        return new

    def _key(self, column: InputColumn, group: list[InputColumn], number: int, old: Any) -> Any:
        if column.step:
            return column.cell(number * column.step)
        if any(other.base != "String" for other in group):
            return str(number)
        return with_suffix(self._stems[column] if len(group) > 1 else str(old or ""), str(number))


def with_suffix(key: str, suffix: str) -> str:
    """Before the spaces at its end, which a flow may trim. A real number stays whole, for a finding to replace it."""
    return f"{key.rstrip()}#{suffix}{key[len(key.rstrip()) :]}"


def _matching_cells(group: list[InputColumn]) -> dict[InputColumn, str]:
    """One of each column. They are equal, or at best equal in their letters, since a flow may clean a key."""
    for spelling in (str, lambda cell: re.sub(r"[\W_]", "", str(cell)).lower()):
        cells = [{spelling(cell): str(cell) for cell in reversed(column.present)} for column in group]
        if shared := [key for key in cells[0] if all(key in own for own in cells)]:
            return {column: own[shared[-1]] for column, own in zip(group, cells, strict=True)}
    return dict.fromkeys(group, str(group[0].present[0])) if group[0].present else {}


def _is_a_sort_key(path: tuple[object, ...]) -> bool:
    return path[-1] == "column" and not {"sort_input", "order_by"}.isdisjoint(path)


def _highest(columns: list[InputColumn]) -> int:
    """In steps of each column."""
    held = [one.number(cell) / one.step for one in columns if one.step for cell in one.present]
    return int(max(filter(math.isfinite, held), default=0))
