"""Holding a side to what is steady: the rows, and their order, that every run of the engine gives in spite of chance.

A run can also lack a row only now and then. The rows that few runs lack tell how many more of that kind to expect.
"""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl
from more_itertools import unique_everseen

from parity.oracle.compare import Breach
from parity.oracle.frames import row_hashes, row_keys

ENOUGH_RUNS = 32  # for an alarm. Fewer only tell whether more are worth making
_SELDOM = 50  # a row that one run in so many lacks might as well have been in them all
_HASH_DIVISOR = 2**32  # so that no sum of hashes overflows

Facts = Callable[[pl.DataFrame], pl.Series]  # a hash for each thing that is true of a table


def breach_of_steady(
    results: Sequence[pl.DataFrame], other: pl.DataFrame, names: list[str], loose: frozenset[str], has_an_order: bool
) -> Breach | None:
    """In the named columns. The first result is the engine's own."""
    if not names:
        return None
    if _lacking(partial(row_keys, names=names), results, other).len():
        return Breach("values", "the rows hold other values than any order or draw of the engine gives", names)
    if not has_an_order:
        return None
    fixed = [name for name in names if name not in loose]
    each_loose = [[name] for name in names if name in loose]
    for view in unique_everseen(filter(None, [fixed, names, *each_loose]), key=tuple):
        if (places := _lacking(partial(_heads, names=view), results, other)).len():
            return Breach("order", f"no order that the engine gives has these rows down to row {places[0] + 1}", view)
    return None


def _heads(table: pl.DataFrame, names: Sequence[str]) -> pl.Series:
    """For each number of rows, a hash of the first so many in whichever order. It is steady where a tie ends."""
    return (row_hashes(table, names) // _HASH_DIVISOR + 1).cum_sum()


def _lacking(facts_of: Facts, results: Sequence[pl.DataFrame], other: pl.DataFrame) -> pl.Series:
    """The places of the steady facts that the other side lacks. There are none if luck can explain so many."""
    ours, runs = facts_of(results[0]), len(results) - 1
    absences = pl.zeros(ours.len(), pl.UInt32, eager=True)
    for result in results[1:]:
        absences += ~ours.is_in(facts_of(result).implode())
    lacking = ((absences == 0) & ~ours.is_in(facts_of(other).implode())).arg_true()
    nearly_steady = absences.is_between(1, max(1, runs // _SELDOM)).sum()
    # One more run of the engine would lack about one in `runs` of as many. An alarm needs far more than that.
    by_luck = nearly_steady if runs >= ENOUGH_RUNS else 2 * nearly_steady / runs
    return lacking if lacking.len() > by_luck else lacking.clear()
