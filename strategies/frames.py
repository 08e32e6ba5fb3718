"""Tables, in the shape of a manual input."""

from collections.abc import Sequence
from typing import Any

from parity.flow.case import Settings
from parity.strategies import values
from parity.strategies.draw import Draw

ROWS = (1, 2, 3, 4, 5, 5, 6, 6, 7, 8, 8, 10, 12)
# Past the sizes at which Flowfile and Polars stop looking: 100 rows for type inference, 200 pivot values.
LONG_ROWS = (30, 120, 260)


def table(g: Draw, types: Sequence[str] | None = None) -> Settings:
    """`types` limits the column types, for formats that cannot hold them all."""
    wanted = [dtype for dtype in g.wanted_types if types is None or dtype in types]
    dtypes = [*wanted, *(_dtype(g, types) for _ in range(g.between(1 if wanted else 2, 3)))]
    names: list[str] = []
    # A later table often has names of its own, or every join and union would be about names that clash.
    for plain in (values.OTHER_NAMES if g.case.nodes and g.chance(0.5) else values.PLAIN_NAMES)[: len(dtypes)]:
        names.append(
            g.pick([n for n in values.AWKWARD_NAMES if n not in names]) if g.sometimes("awkward-names") else plain
        )
    rows = 0 if g.sometimes("empty-frames") else g.pick(LONG_ROWS) if g.sometimes("long-frames") else g.pick(ROWS)
    return {
        "columns": [{"name": name, "data_type": dtype} for name, dtype in zip(names, dtypes, strict=False)],
        "data": [_column(g, dtype, rows) for dtype in dtypes[: len(names)]],
    }


def _dtype(g: Draw, types: Sequence[str] | None) -> str:
    if types is not None:
        return g.option(types)
    return g.option(values.RARE_TYPES if g.sometimes("rare-types") else values.COMMON_TYPES)


def _column(g: Draw, dtype: str, rows: int) -> list[Any]:
    if g.sometimes("nulls", 0.04):
        return [None] * rows
    pool = g.pool(dtype)
    if g.chance(0.25) and rows <= len(pool):  # a key without ties
        return g.some([*pool, *[None] * g.sometimes("nulls")], rows, rows)
    few = [*g.some(pool, 2, 5), *([None] if g.sometimes("nulls", 0.6) else [])]
    if rows in LONG_ROWS:
        if dtype == "Int64" and g.chance(0.5):
            return list(range(rows))
        pattern = [g.pick(few) for _ in range(7)]
        return [*(pattern[row % 7] for row in range(rows - 1)), g.pick(pool)]  # with a surprise at the end
    return [g.pick(few) for _ in range(rows)]
