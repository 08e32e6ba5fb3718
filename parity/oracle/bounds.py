"""Whether a table is one that the engine could give, judged by its results in several scenarios.

Rows are paired by the columns that no scenario moves. A row may be missing only if some scenario lacks it, and a cell
may differ only as it does between the scenarios. So a doubt excuses its own cell or row, and nothing else.
"""

from collections.abc import Sequence

import polars as pl

from parity.oracle.compare import UNBOUNDED_DOUBT, Breach, breach_in_draws, first_breach
from parity.oracle.frames import as_numbers, row_hashes
from parity.oracle.promise import Promise
from parity.oracle.tolerance import Tolerance

_LAST_DIGITS = 1e-11  # the share of itself within which a number has only been rounded otherwise
_SLACK = 1e-13  # the share of itself by which a number in doubt may have been rounded once more
_WIDENING = 2  # times its width, on each side of a range whose ends the scenarios may have missed
_AT_AN_END = 3  # scenarios in the outer tenth of a range, which show that it ends there
_OF_TWO_VALUES = 8  # scenarios for each, which show that a cell has no third value
_LOWEST_AND_HIGHEST = [1, 2]  # the scenarios in which every sum is at one end of its range
_THEIRS = -1  # in place of a scenario's number

_NUMBER, _HASH = pl.col("number"), pl.col("hash")
_IS_THEIRS = pl.col("scenario") == _THEIRS


def breach_of_bounds(
    results: Sequence[pl.DataFrame], other: pl.DataFrame, promise: Promise, is_final: bool = True
) -> Breach | None:
    """The first result is the engine's own. Unless `is_final`, a cell that jumps must have a value that was seen."""
    alike = [result for result in results if dict(result.schema) == dict(other.schema)]
    if not alike:
        is_fixed = all(dict(result.schema) == dict(results[0].schema) for result in results)
        return first_breach(results[0], other, promise) if is_fixed else _in_doubt("the columns differ")
    breach = _Bounds(alike, other, promise, is_final).breach() or breach_in_draws(alike[0], other, promise)
    if breach is None or breach.kind == UNBOUNDED_DOUBT or alike[0] is results[0]:
        return breach
    # The reader is shown the engine's own result, from which this side differs in its columns first of all.
    return first_breach(results[0], other, promise)


def _in_doubt(what: str) -> Breach:
    return Breach(UNBOUNDED_DOUBT, f"{what}, in a way that depends on the last digits of a float sum")


class _Bounds:
    def __init__(self, results: Sequence[pl.DataFrame], other: pl.DataFrame, promise: Promise, is_final: bool) -> None:
        self._results, self._other, self._promise, self._is_final = results, other, promise, is_final
        self._names = [name for name in results[0].columns if name not in promise.loose]
        tables = [*enumerate(results), (_THEIRS, other)]
        # All the rows of all the tables, one below the other.
        self._rows = pl.concat(pl.select(place=pl.int_range(one.height)).with_columns(scenario=n) for n, one in tables)
        self._columns = {name: pl.concat(one.get_column(name) for _, one in tables) for name in self._names}
        self._hashes = {name: row_hashes(column.to_frame("c"), ["c"]) for name, column in self._columns.items()}

    def breach(self) -> Breach | None:
        key, keys = self._key()
        strange = {name: self._strange_cells(name, keys) for name in self._names if name not in key}
        too_far = {name: self._mask(cells) for name, cells in strange.items()}
        rows = self._strange_rows(keys)
        ours, theirs = self._results[0].height, self._other.height
        has_a_fixed_height = all(result.height == ours for result in self._results)
        if ours != theirs and (has_a_fixed_height or rows["is_certain"].any()):
            return Breach("rows", f"{ours} rows in the engine and {theirs} on this side", key, too_far)
        if any(found["is_certain"].any() for found in (rows, *strange.values())):
            wrong = [name for name, cells in too_far.items() if cells.any()]
            return Breach("values", "the rows hold other values", [*key, *wrong], too_far)
        misplaced = self._misplaced(keys)
        if misplaced["is_certain"].any():
            first = min(misplaced.filter("is_certain")["place"])
            return Breach("order", f"the same rows in another order, from row {first + 1} on", key, too_far)
        has_doubts = any(found.height for found in (rows, misplaced, *strange.values()))
        return _in_doubt("the rows differ") if has_doubts else None

    def _mask(self, cells: pl.DataFrame) -> pl.Series:
        return pl.int_range(self._other.height, eager=True).is_in(cells["place"].implode())

    def _key(self) -> tuple[list[str], pl.Series]:
        """The columns by which rows are paired, and each row's hash of them."""
        ours, seen = self._results[0].height, self._rows.height - self._other.height

        def counted(hashes: pl.Series) -> tuple[int, int]:
            """How many further values the scenarios bring, and how many the engine's own table has."""
            own = hashes.head(ours).n_unique()
            return hashes.head(seen).n_unique() - own, own

        alone = {name: counted(hashes) for name, hashes in self._hashes.items() if name not in self._promise.inexact}
        key: list[str] = []
        keys = pl.zeros(self._rows.height, pl.UInt64, eager=True)
        further, own = counted(keys)
        for name in sorted(alone, key=lambda name: (alone[name][0], -alone[name][1])):
            longer = pl.DataFrame({"key": keys, "column": self._hashes[name]}).hash_rows()
            now_further, now_own = counted(longer)
            # A column that moves belongs to the key only if it tells more rows apart than it splits.
            if now_further == further or now_own - own > now_further - further:
                key, keys, further, own = [*key, name], longer, now_further, now_own
        return key, keys

    def _strange_rows(self, keys: pl.Series) -> pl.DataFrame:
        """The keys that this side has more often or less often than any scenario."""
        counts = self._rows.with_columns(key=keys).group_by("key", "scenario").len()
        seen = pl.col("len").filter(~_IS_THEIRS)
        tally = counts.group_by("key").agg(
            theirs=pl.col("len").filter(_IS_THEIRS).sum(),
            least=pl.when(seen.len() == len(self._results)).then(seen.min()).otherwise(0),
            most=seen.max().fill_null(0),
            scenarios=seen.len(),
        )
        # While some row has shown only once, there may be others that have not shown yet.
        has_all_rows = not (tally["scenarios"] == 1).any()
        is_missing = pl.col("theirs") < pl.col("least")
        strange = tally.filter(is_missing | (pl.col("theirs") > pl.col("most")))
        return strange.select(is_certain=is_missing | has_all_rows)

    def _strange_cells(self, name: str, keys: pl.Series) -> pl.DataFrame:
        cells = self._rows.with_columns(key=keys, hash=self._hashes[name], number=as_numbers(self._columns[name]))
        return self._strangers(cells, self._promise.inexact.get(name))

    def _misplaced(self, keys: pl.Series) -> pl.DataFrame:
        """Each row must stand where it does in some scenario, and each place must hold what it does in one."""
        found = [pl.DataFrame(schema={"place": pl.Int64, "is_certain": pl.Boolean})]
        places = self._rows["place"]
        if self._promise.total:
            found.append(self._strangers(self._rows.with_columns(key=keys, hash=places, number=places * 1.0)))
        for name in self._names if self._promise.total else self._promise.keys:
            cells = self._strange_cells(name, places)
            found.append(cells.filter("is_certain") if self._promise.total else cells)
        return pl.concat(found)

    def _strangers(self, cells: pl.DataFrame, tolerance: Tolerance | None = None) -> pl.DataFrame:
        """The places of this side's cells that lie outside what the scenarios give for the same key."""
        cells = cells.with_columns(number=pl.when(_NUMBER.is_finite()).then(_NUMBER), nth=0)
        if cells.select("key", "scenario").is_duplicated().any():  # rows with one key are paired in sorted order
            cells = cells.sort("number", "hash").with_columns(nth=pl.int_range(pl.len()).over("key", "scenario"))
        seen, slot = cells.filter(~_IS_THEIRS), ["key", "nth"]
        unseen = cells.filter(_IS_THEIRS).join(seen, on=[*slot, "hash"], how="anti")
        ranges = _ranges(seen.join(unseen, on=slot, how="semi"), self._is_final)
        if tolerance:
            ranges = ranges.with_columns(low=tolerance.lowest(ranges["low"]), high=tolerance.highest(ranges["high"]))
        is_within = _NUMBER.is_between(pl.col("low"), pl.col("high")) & (pl.col("is_a_range") | bool(tolerance))
        return unseen.join(ranges, on=slot).filter(~is_within.fill_null(False)).select("place", "is_certain")


def _ranges(cells: pl.DataFrame, is_final: bool) -> pl.DataFrame:
    """For each cell, the range that its numbers can have, and whether all its other values have been seen."""
    low, high = _NUMBER.min(), _NUMBER.max()
    width, size = high - low, _NUMBER.abs().max()
    at_the_ends = [((_NUMBER - end).abs() <= width / 10).sum() for end in (low, high)]
    in_last_digits = width <= _LAST_DIGITS * size
    extremes = _NUMBER.filter(pl.col("scenario").is_in(_LOWEST_AND_HIGHEST))
    follows_the_sums = (extremes.min() == low) & (extremes.max() == high)  # so its ends are known
    may_reach_further = ~follows_the_sums.fill_null(False) & (
        in_last_digits | (pl.min_horizontal(at_the_ends) < _AT_AN_END)
    )
    has_two_values = (_HASH.n_unique() == 2) & (_HASH.unique_counts().min() >= _OF_TWO_VALUES)
    margin = pl.when(width > 0).then(_WIDENING * width * may_reach_further + _SLACK * size).otherwise(0)
    return cells.group_by("key", "nth").agg(
        low=low - margin,
        high=high + margin,
        is_a_range=(width > 0) & (in_last_digits | (is_final & ~has_two_values)),
        is_certain=~(_HASH.is_unique() & _NUMBER.is_null()).any(),
    )
