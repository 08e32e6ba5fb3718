"""Pairing the rows of two frames by a key, so that a reader sees just the cells that differ."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from parity.oracle.evidence import SHOWN_ROWS
from parity.oracle.frames import count_distinct, lonely_places, row_hashes, rows_at
from parity.oracle.promise import Promise

_NAMED_COLUMNS = 8


class PairedRows(NamedTuple):
    places: tuple[pl.Series, pl.Series]  # on each side: first the pairs that differ, then the rows without a partner
    columns: list[str]  # that are worth showing
    counts: str


def paired_rows(
    ours: pl.DataFrame, theirs: pl.DataFrame, promise: Promise, too_far: Mapping[str, pl.Series]
) -> PairedRows | None:
    """None if there is no key. `too_far` has the verdict on each of their cells in the columns that it names."""
    fixed = [name for name in ours.columns if name not in promise.loose]
    key = _key(ours, theirs, [name for name in fixed if name not in promise.inexact and name not in too_far])
    if not key:
        return None
    our_rows, their_rows = (row_hashes(frame, key).to_frame("key").with_row_index() for frame in (ours, theirs))
    pairs = our_rows.join(their_rows, on="key", maintain_order="left")
    our_pairs, their_pairs = rows_at(ours, pairs["index"]), rows_at(theirs, pairs["index_right"])

    def differs_in(name: str) -> pl.Series:
        if name in too_far:
            return too_far[name].gather(pairs["index_right"])
        if name in promise.inexact and ours.schema[name].is_float():
            return ~promise.inexact[name].allows(our_pairs[name], their_pairs[name])
        return row_hashes(our_pairs, [name]) != row_hashes(their_pairs, [name])

    differing = {name: cells for name in fixed if name not in key and (cells := differs_in(name)).any()}
    our_lonely, their_lonely = lonely_places(ours, theirs, key)
    counts = [f"{name!r} differs in {cells.sum():,} of {pairs.height:,}" for name, cells in differing.items()]
    if len(counts) > _NAMED_COLUMNS:
        counts[_NAMED_COLUMNS:] = [f"{len(counts) - _NAMED_COLUMNS:,} more columns differ"]
    counts += [f"{our_lonely.len():,} only in the engine"] if our_lonely.len() else []
    counts += [f"{their_lonely.len():,} only on this side"] if their_lonely.len() else []
    if not counts:
        return None
    words = f"of the rows paired by {', '.join(map(repr, key))}: {'; '.join(counts)}"
    if not differing:
        return PairedRows((our_lonely, their_lonely), ours.columns, words)
    shown = pl.select(pl.any_horizontal(differing.values())).to_series().arg_true()[:SHOWN_ROWS]
    places = pairs["index"].gather(shown).append(our_lonely), pairs["index_right"].gather(shown).append(their_lonely)
    return PairedRows(places, [*key, *(name for name, cells in differing.items() if cells.gather(shown).any())], words)


def _key(ours: pl.DataFrame, theirs: pl.DataFrame, names: list[str]) -> list[str]:
    """Columns that tell the rows of each side apart, and in which the sides differ least. Empty if there are none."""
    # Hashed once, since many sets of them are tried.
    ours, theirs = (pl.DataFrame({name: row_hashes(frame, [name]) for name in names}) for frame in (ours, theirs))

    def lonely(columns: list[str]) -> int:
        return sum(places.len() for places in lonely_places(ours, theirs, columns))

    def distinct(columns: list[str]) -> int:
        return count_distinct(ours, columns) + count_distinct(theirs, columns)

    key: list[str] = []
    alone = {name: lonely([name]) for name in names}
    for name in sorted(names, key=alone.__getitem__):
        tells_more = not key or distinct([*key, name]) > distinct(key)
        if tells_more and lonely([*key, name]) <= alone[name] < ours.height + theirs.height:
            key.append(name)
            if distinct(key) == ours.height + theirs.height:
                return key
    return []
