"""Showing a difference to a reader, and telling whether two differences are the same one."""

import hashlib
import unicodedata
from collections.abc import Iterable

import polars as pl

from parity.oracle.frames import CELLS, plain
from parity.oracle.promise import Promise
from parity.outcome import Excerpt

SHOWN_ROWS = 5
SHOWN_CHARACTERS = 120  # of a cell
_LEAD_CHARACTERS = 30  # shown before the place where two long cells part
_DIGEST_LENGTH = 12
_WORKERS_FOLDER = r"/parity-worker-\w{8}/"  # a cell can hold a path, also one that another worker has read


def excerpts(ours: pl.DataFrame, theirs: pl.DataFrame, our_height: int, their_height: int) -> tuple[Excerpt, Excerpt]:
    """The first rows of each frame as text. Cells that differ never print alike."""
    our_cells = {column.name: _texts(column) for column in ours.head(SHOWN_ROWS)}
    their_cells = {column.name: _texts(column) for column in theirs.head(SHOWN_ROWS)}
    return _excerpt(ours, our_cells, their_cells, our_height), _excerpt(theirs, their_cells, our_cells, their_height)


def _excerpt(frame: pl.DataFrame, cells: dict[str, list[str]], opposite: dict[str, list[str]], height: int) -> Excerpt:
    columns = [[_shown(text, opposite.get(name, [])) for text in texts] for name, texts in cells.items()]
    schema = {name: "cell" if dtype == CELLS else str(dtype) for name, dtype in frame.schema.items()}
    return Excerpt(schema, [list(row) for row in zip(*columns, strict=True)], height)


def _shown(text: str, opposite: list[str]) -> str:
    """A cell, cut to length so that it can still be told from each other cell on the opposite side."""
    rivals = [other for other in opposite if other != text]
    if any(unicodedata.normalize("NFKC", other) == unicodedata.normalize("NFKC", text) for other in rivals):
        return _shown(_escaped(text), [_escaped(other) for other in rivals])
    if len(text) <= SHOWN_CHARACTERS:
        return text
    shared = max((_shared_start(text, other) for other in rivals), default=0)
    start = shared - _LEAD_CHARACTERS if shared >= SHOWN_CHARACTERS else 0
    before = "..." if start else ""
    after = "..." if start + SHOWN_CHARACTERS < len(text) else ""
    return before + text[start : start + SHOWN_CHARACTERS] + after


def _shared_start(text: str, other: str) -> int:
    unequal = (place for place, (a, b) in enumerate(zip(text, other, strict=False)) if a != b)
    return next(unequal, min(len(text), len(other)))


def _escaped(text: str) -> str:
    return text.encode("ascii", "backslashreplace").decode()


def _texts(column: pl.Series) -> list[str]:
    column = column.alias("c")
    texts = _texts_of_values(column)
    return ["null" if missing else text for text, missing in zip(texts, column.is_null(), strict=True)]


def _texts_of_values(column: pl.Series) -> list[str]:
    if column.dtype == CELLS:
        return [cell or "null" for cell in column.struct.field("cell")]
    if isinstance(column.dtype, pl.List | pl.Array):
        return ["" if items is None else f"[{', '.join(_texts(items))}]" for items in column]
    if isinstance(column.dtype, pl.Struct):
        fields = {field.name: _texts(field) for field in column.struct.unnest()}
        rows = range(column.len())
        return ["{" + ", ".join(f"{name}: {texts[row]}" for name, texts in fields.items()) + "}" for row in rows]
    if column.dtype.is_temporal():
        return [str(value) for value in _temporal_texts(column)]
    return [repr(value) for value in column.to_list()]


def _temporal_texts(column: pl.Series) -> pl.Series:
    """Made by Polars, because Python's own types hold neither nanoseconds nor every year."""
    if column.dtype == pl.Duration:
        return column.to_physical()
    try:
        return column.dt.to_string("%H:%M:%S%.f") if column.dtype == pl.Time else column.cast(pl.String)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):  # a year past the calendar's end
        return column.to_physical()


def digest(frames: Iterable[pl.DataFrame], promise: Promise) -> str:
    """A hash of all that the promise fixes in these frames."""
    return text_digest(repr([_fixed_content(frame, promise) for frame in frames]))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:_DIGEST_LENGTH]


def _fixed_content(frame: pl.DataFrame, promise: Promise) -> object:
    schema = sorted((name, str(dtype)) for name, dtype in frame.schema.items())
    if promise.rows_free:
        return schema
    names = sorted(set(frame.columns) - promise.unstable)
    if not names:
        return schema, frame.height
    rows = plain(frame, names).with_columns(pl.col(pl.String).str.replace_all(_WORKERS_FOLDER, "/"))
    if promise.total:
        rows = rows.with_row_index()
    return schema, frame.height, rows.hash_rows().sum()
