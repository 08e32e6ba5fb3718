"""Whether a side that keeps giving one result could be drawing at random, as the engine does."""

import math
import random
import secrets
from typing import NamedTuple

import polars as pl

from parity.oracle.compare import FALSE_ALARM
from parity.oracle.experiment import Code, result_of
from parity.oracle.frames import plain, row_hashes
from parity.oracle.promise import Promise

DRAWS = 48  # of the engine, and at most of the side


class Aspect(NamedTuple):
    """One thing about a result that chance may decide."""

    column: str | None  # None for the choice of rows
    is_uniform: bool = False  # that the column holds one value in all its rows, whichever that is


def aspects(frame: pl.DataFrame, promise: Promise) -> dict[Aspect, object]:
    """Equal for two frames where they hold the same, in whatever order."""
    names = sorted(name for name in frame.columns if name not in promise.unstable)
    rows = row_hashes(frame, names)
    if promise.rows_free:
        return {Aspect(None): (frame.height, rows.sum())}
    found: dict[Aspect, object] = {}
    loose = sorted(promise.loose.intersection(frame.columns))
    for name, column in zip(loose, plain(frame, loose), strict=True):
        found[Aspect(name)] = pl.DataFrame({"row": rows, "value": column}).hash_rows().sum()
        if column.len() > 1 and column.hash().n_unique() == 1:
            found[Aspect(name, is_uniform=True)] = True
    return found


def seeded_draws(code: Code, promise: Promise) -> list[dict[Aspect, object]]:
    """What code without inputs gives under many seeds. There is nothing if a seed does not fix it.

    The order of a hash table varies too, but nobody is promised that it does.
    """
    state, draws = random.getstate(), []
    try:
        for seed in range(DRAWS):
            first, second = (_result_with_seed(code, seed) for _ in range(2))
            if first is None or second is None:
                return []
            draws.append(aspects(first, promise))
            if aspects(second, promise) != draws[-1]:
                return []
    finally:
        random.setstate(state)
        pl.set_random_seed(secrets.randbits(63))
    return draws


def _result_with_seed(code: Code, seed: int) -> pl.DataFrame | None:
    random.seed(seed)
    pl.set_random_seed(seed)
    return result_of(code, [])


def runs_that_prove(equal_draws: int) -> int | None:
    """How often a side must repeat what this many of the engine's draws gave too. None if that proves nothing.

    This is Fisher's exact test.
    """
    for runs in range(1, DRAWS + 1):
        if math.comb(runs + equal_draws, runs) / math.comb(runs + DRAWS, runs) < FALSE_ALARM:
            return runs
    return None
