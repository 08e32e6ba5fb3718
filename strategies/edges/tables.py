"""The edge cases of one flow, each as a few rows that are added to its inputs, and the tables that hold them."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from more_itertools import divide, flatten, map_reduce, take

from parity.flow.case import Case
from parity.flow.inputs import Input
from parity.flow.keys import key_groups
from parity.outcome import Condition
from parity.runner.client import Worker
from parity.strategies.edges.cells import Literals, edge_cells
from parity.strategies.edges.columns import DAY, InputColumn
from parity.strategies.edges.conditions import columns_in, conditions_of, replacements_of
from parity.strategies.edges.facts import Facts
from parity.strategies.edges.limits import AROUND, Solver
from parity.strategies.edges.rows import Keys, RowSet, with_suffix
from parity.strategies.nearby.changes import Added

STARTS = 6  # of today's rows, among which the one that gets furthest is taken
GROUP_ROWS = 4  # that share a key, so that a sum, a mean and a maximum all differ
DAYS_IN_A_ROW = 7  # so that a rolling window is full
CROSSINGS = 8  # values of each column, with which a row on a limit is tried too
MAX_DISTINCT = 10  # keys in one group
_BLIND_TO_A_SUFFIX = re.compile(r"contains|starts.with|is.(not.)?(null|empty)|not (in|equals)|!=")
MAX_TABLES = 24  # of one kind
_FOR_A_CROWD = ("number", "limit", "text")
_MANY_ALIKE = ("text", "date")  # kinds of which any few rows show as much as all


class EdgeTables:
    def __init__(self, case: Case, workers: Sequence[Worker], columns: list[InputColumn], facts: Facts) -> None:
        self._case, self._columns, self._facts = case, columns, facts
        self._conditions = conditions_of(case)
        self._literals = Literals.of(case, {column.name for column in columns})
        turning = [
            one for one in self._conditions if one.kind != "rounding" and not _BLIND_TO_A_SUFFIX.search(one.text)
        ]
        tested = {name for one in turning for name in columns_in(f"{one.left} {one.right}")}
        self._keys = Keys(case, columns, tested, facts)
        self._solver = Solver(case, workers, self._conditions, columns, self._keys)
        self._on_limits: dict[Condition, list[Added]] = {}

    @cached_property
    def tables(self) -> list[list[Added]]:
        """One for each kind of edge case, so that one kind does not drown another in a total."""
        edges = [edge for inputs in self._keys.connected_inputs() for edge in self._edges_of(inputs)]
        by_kind = map_reduce(self._facts.allowed(edges), lambda edge: edge.kind)
        limits, tables = by_kind.get("limit", []), []
        # Rows that fall into one group move each other's totals off the limit.
        margins = self._solver.probe(limits).margins
        for condition, own in self._on_limits.items():
            if 0 not in margins.get(condition, ()):
                tables += [[edge] for edge in own if any(edge.rows == other.rows for other in limits)]
        # Below a sample of the first rows, only a short table shows.
        sizes = [int((node.settings or {}).get("sample_size") or 0) for node in self._case.nodes]
        most = min((size // 2 + 1 for size in sizes if size), default=len(edges))
        counts = {kind: 1 if kind in _MANY_ALIKE else math.ceil(len(own) / most) for kind, own in by_kind.items()}
        parts = (divide(min(counts[kind], MAX_TABLES), own) for kind, own in by_kind.items())
        return [*map(list, flatten(parts)), *tables]

    @cached_property
    def one_sided_conditions(self) -> list[str]:
        """Those that no row made both true and false, in words."""
        truths = self._solver.probe([edge for table in self.tables for edge in table]).truths
        sentences = []
        for condition in (one for one in self._conditions if one.kind in ("comparison", "filter")):
            if missing := [str(truth).lower() for truth in (True, False) if not truths[condition, truth]]:
                sentences.append(f"`{condition.text}` in node {condition.node} was never {' or '.join(missing)}")
        return list(dict.fromkeys(sentences))

    def _edges_of(self, inputs: list[Input]) -> Iterator[Added]:
        starts = self._starts(inputs)
        if not starts:
            return
        passing = self._solver.to_each_output(starts)
        # A filter on a count of distinct keys lets no set of rows through alone.
        needs_a_crowd = not self._solver.reach_each_output(passing)
        for usual in passing:
            yield (plain := self._added(usual, f"{inputs[0].name} has a row with new keys", "key", "new"))
            with_partners = RowSet(starts[0].rows | usual.rows)
            edges = [*self._of_cells(usual), *self._of_join_keys(with_partners), *self._of_keys(usual, starts)]
            if with_partners != usual:
                edges.append(self._added(with_partners, "a key has a match in every input", "key", "matched"))
            if usual is passing[0]:
                edges += self._of_limits(passing, starts)
                edges += list(self._in_a_crowd(edges, usual)) if needs_a_crowd else []
            yield from (replace(edge, plain=edge.plain or plain) for edge in edges)

    def _starts(self, inputs: list[Input]) -> list[RowSet]:
        """Today's rows, with those first that are complete and hold what the flow mentions."""

        def promise(row: list[Any]) -> tuple[int, int]:
            return row.count(None), -sum(cell in self._literals.texts for cell in row)

        tables = {}
        for source in inputs:
            cells = [column.cells for column in self._columns if column.input == source]
            if rows := sorted(map(list, zip(*cells, strict=False)), key=promise):
                tables[source] = rows
        count = min(STARTS, max(map(len, tables.values()), default=0))
        return [RowSet({source: [rows[n % len(rows)]] for source, rows in tables.items()}) for n in range(count)]

    def _added(self, rows: RowSet, words: str, kind: str, subject: str) -> Added:
        return Added(self._keys.renew(rows).rows, kind, subject, words)

    def _of_cells(self, usual: RowSet) -> Iterator[Added]:
        for column in (column for column in self._columns if column.input in usual.rows):
            for kind, cell in edge_cells(column, self._literals, usual.cell(column)):
                rows = self._keys.renew(usual).with_cell(column, cell)
                yield Added(rows.rows, kind, column.subject, label=column.label, value=cell)

    def _of_join_keys(self, usual: RowSet) -> Iterator[Added]:
        for group in self._keys.groups:
            partners = [column for column in group if column.input in usual.rows]
            for column in partners if len({one.input for one in partners}) > 1 else ():
                yield from self._of_a_join_key(usual, column, partners)

    def _of_a_join_key(self, usual: RowSet, column: InputColumn, partners: list[InputColumn]) -> Iterator[Added]:
        rows = self._keys.renew(usual)
        alone = {column.input: rows.rows[column.input]}
        yield Added(alone, "key", f"unmatched {column.subject}", f"a key {column.label} has no match")
        for spelled in (str.swapcase, " {} ".format) if column.base == "String" else ():
            rows = self._keys.renew(usual)
            rows = rows.with_cell(column, spelled(str(rows.cell(column))))
            words = f"a key {column.label} differs from its match in its case or its spaces"
            yield Added(rows.rows, "key", f"respelled {column.subject}", words)
        for old, new in replacements_of(self._case) if column.base == "String" else ():
            rows = self._keys.renew(usual)
            for one in (one for one in partners if one.base == "String"):
                text = old if one is column else new
                rows = rows.with_cell(one, with_suffix(str(rows.cell(one)), f"{text}1{text}2"))
            yield Added(rows.rows, "key", f"respelled {column.subject}", f"a key {column.label} holds {old!r} twice")
        if column is partners[0]:
            rows = self._keys.renew(usual)
            for partner in partners:
                rows = rows.with_cell(partner, None)
            yield Added(rows.rows, "key", f"null {column.subject}", f"the key `{column.name}` is null on both sides")

    def _of_keys(self, usual: RowSet, starts: list[RowSet]) -> Iterator[Added]:
        for source, rows in usual.rows.items():
            twice = self._keys.renew(usual)
            twice = twice.with_rows(source, twice.rows[source] * 2)
            yield Added(twice.rows, "key", f"twice {source.name}", f"a row of {source.name} occurs twice")
            if names := [f"`{one.name}`" for group in self._keys.groups for one in group if one.input == source]:
                others = [start.rows[source][0] for start in starts[:GROUP_ROWS]]
                words = f"a key is repeated in {source.name} ({', '.join(names)})"
                yield self._added(usual.with_rows(source, [*rows, *others]), words, "key", f"repeated {source.name}")
        for column, larger in self._with_a_larger_cell(usual):
            first = self._keys.renew(usual)
            second = first.with_cell(column, larger.cell(column))
            both = first.with_rows(column.input, [first.rows[column.input][0], second.rows[column.input][0]])
            yield Added(both.rows, "key", f"twice {column.input.name}", f"two rows differ only in {column.label}")
        yield from self._sharing_a_key([usual, usual, *(rows for _, rows in self._with_a_larger_cell(usual))], "key")

    def _with_a_larger_cell(self, rows: RowSet) -> Iterator[tuple[InputColumn, RowSet]]:
        for column in self._solver.free_columns(rows):
            with suppress(ValueError, OverflowError):  # it holds no numbers, or no larger one
                yield column, rows.with_cell(column, column.cell(column.number(rows.cell(column)) + (column.step or 0)))

    def _sharing_a_key(self, sets: list[RowSet], kind: str) -> Iterator[Added]:
        """For each key in turn, the first rows of all these sets, with that key alone in common."""
        for shared in self._keys.renewed if len(self._keys.renewed) > 1 else ():
            first, *others = map(self._keys.renew, sets)
            own = [column for column in shared if column.input in first.rows]
            for column in own:
                others = [rows.with_cell(column, first.cell(column)) for rows in others]
            rows = {source: [one.rows[source][0] for one in (first, *others)] for source in first.rows}
            if own:
                yield Added(rows, kind, f"tied {own[0].subject}", f"{len(sets)} rows share one {own[0].label}")

    def _in_a_crowd(self, edges: list[Added], usual: RowSet) -> Iterator[Added]:
        """The edge cases in one group, with each key in turn still their own. A shared join key would multiply them."""
        join_keys = set().union(*key_groups(self._case, joins_only=True))
        sharable = [key for key in flatten(self._keys.renewed) if key.name not in join_keys and key.input in usual.rows]
        all_but_one = (tuple(key for key in sharable if key not in own) for own in self._keys.renewed)
        members = [edge for edge in edges if edge.kind in _FOR_A_CROWD]
        for number, shared in enumerate(filter(None, dict.fromkeys(all_but_one))):
            crowd = self._keys.renew(usual)
            for edge in members:
                rows = RowSet(edge.rows)
                for key in shared:
                    if key.input in rows.rows and key.subject != edge.subject:
                        rows = rows.with_cell(key, crowd.cell(key))
                yield replace(edge, rows=rows.rows, kind=f"crowd {number}")

    def _on_days_in_a_row(self, usual: RowSet) -> Iterator[RowSet]:
        """They start or end on its own day, as either may pass a filter. The latest comes first, and is moved."""
        dates = [column for column in self._solver.free_columns(usual) if column.date_format]
        for column, last in product(dates, (DAYS_IN_A_ROW, 0)):
            with suppress(ValueError, OverflowError):
                days = [column.number(usual.cell(column)) + (last - back) * DAY for back in range(DAYS_IN_A_ROW + 1)]
                rows = [usual.with_cell(column, column.cell(day)).rows[column.input][0] for day in days]
                yield usual.with_rows(column.input, rows)

    def _of_limits(self, passing: list[RowSet], starts: list[RowSet]) -> Iterator[Added]:
        single = [rows.firsts() for rows in passing]
        solved = self._solver.at_the_limits([*single, *passing, *self._on_days_in_a_row(passing[0])])
        donors = [*starts[:GROUP_ROWS], *flatten(solved.values())]
        for condition, found in solved.items():
            place = f"`{condition.text}` in node {condition.node}"
            for number, rows in enumerate(found):
                limit = "a half" if condition.kind == "rounding" else "the limit"
                words = f"a row lies {'next to' if number else 'on'} {limit} of {place}"
                yield (edge := self._added(rows, words, "limit", place))
                if number < AROUND and self._solver.margin(found[0], condition) == 0:
                    self._on_limits.setdefault(condition, []).append(edge)
                for other in self._crossed(rows, donors) if number < AROUND else ():
                    yield self._added(other, words, "crossed", place)
        # No single number about a set of rows moves a count of distinct keys.
        counts = {int(n) + step for n in self._literals.numbers for step in (-1, 0, 1) if 2 < n <= MAX_DISTINCT}
        for rows, count in product(
            [passing[0], *(one for found in solved.values() for one in found[2:3])], sorted(counts)
        ):
            yield from self._sharing_a_key([rows] * count, "crossed")

    def _crossed(self, rows: RowSet, donors: list[RowSet]) -> Iterator[RowSet]:
        """With one cell of another set of rows. A limit often matters only where some other condition is false."""
        yield from (rows.with_rows(source, own * 3) for source, own in rows.rows.items())  # a total adds roundings up
        for column in self._solver.free_columns(rows):
            cells = dict.fromkeys([None, *(donor.cell(column) for donor in donors if column.input in donor.rows)])
            with suppress(ValueError):  # a rounding shows only on a float with more digits
                cells = {column.cell(column.number(rows.cell(column)) + 0.0046): None} | cells
            yield from (rows.with_cell(column, cell) for cell in take(CROSSINGS, cells) if cell != rows.cell(column))
