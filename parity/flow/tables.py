"""Between Polars frames and the tables that a flow file holds. It imports Polars, which takes a moment."""

import ast
import base64
import hashlib
import io
import json
from typing import Any

import polars as pl

from parity.flow.case import PARAMETER
from parity.flow.shapes import FROZEN_FILE, FileSpec, FrozenFrame, InlineTable
from parity.flow.vocabulary import SCALARS, SYNONYMS

_INLINE_TYPES = (*SCALARS, "Categorical", "Enum", "Null")
_UNFIT = (Exception, pl.exceptions.PanicException)  # Polars has no one error for a value that it cannot convert
_NAME_DIGITS = 12


def parse_dtype(text: str) -> pl.DataType:
    """A type from the text that Polars prints for it."""
    dtype: pl.DataType = _evaluated(ast.parse(SYNONYMS.get(text, text), mode="eval").body)
    return dtype


def _evaluated(tree: ast.expr) -> Any:
    """Only Polars' types are called, since the text can come from a user's file."""
    match tree:
        case ast.Name():
            return _evaluated(ast.Call(tree, [], []))
        case ast.Call(func=ast.Name(id=name)):
            make = getattr(pl, name)
            if not (isinstance(make, type) and issubclass(make, pl.DataType)):
                raise ValueError(f"{name} is not a column type")
            options = {str(keyword.arg): _evaluated(keyword.value) for keyword in tree.keywords}
            return make(*map(_evaluated, tree.args), **options)
        case ast.Dict():
            fields = zip(tree.keys, tree.values, strict=True)
            return {ast.literal_eval(name): _evaluated(inner) for name, inner in fields if name}
    return ast.literal_eval(tree)


def to_frame(table: InlineTable) -> pl.DataFrame:
    pairs = zip(table["columns"], table["data"], strict=True)
    return pl.DataFrame(
        [pl.Series(c["name"], values, parse_dtype(c["data_type"]), strict=False) for c, values in pairs]
    )


def to_table(frame: pl.DataFrame) -> InlineTable | None:
    """The frame as a manual input's table, if one can hold it exactly."""
    if any(str(dtype.base_type()) not in _INLINE_TYPES for dtype in frame.dtypes):
        return None
    table = to_carried_table(frame)
    return None if PARAMETER.search(str(table)) else table  # in a setting, such a text is a reference


def to_carried_table(frame: pl.DataFrame) -> InlineTable | None:
    """The same for the table of a carried file, which can also hold nested types and any text."""
    if not frame.width:
        return None
    try:
        table: InlineTable = {
            "columns": [{"name": name, "data_type": str(dtype)} for name, dtype in frame.schema.items()],
            "data": [plain_values(_in_utc(column)) for column in frame],
        }
        json.dumps([cells for cells, dtype in zip(table["data"], frame.dtypes, strict=True) if dtype.is_nested()])
        again = to_frame(table)
    except _UNFIT:
        return None
    return table if again.schema == frame.schema and again.equals(frame) else None


def _in_utc(column: pl.Series) -> pl.Series:
    """Text holds an offset only to the minute, and a century ago many zones had offsets with seconds."""
    has_zone = isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone is not None
    return column.dt.convert_time_zone("UTC") if has_zone else column


def plain_values(column: pl.Series) -> list[Any]:
    if column.dtype == pl.Duration:
        column = column.to_physical()
    elif column.dtype == pl.Time:  # a cast would drop the fraction of a second
        column = column.dt.to_string("%H:%M:%S%.f")
    elif column.dtype.is_temporal() or column.dtype in (pl.Decimal, pl.Binary, pl.Categorical):
        column = column.cast(pl.String)
    return column.to_list()


def to_frozen(frame: pl.DataFrame) -> FrozenFrame | None:
    """The frame as a Parquet file that is named after its content. None if Parquet cannot hold it."""
    if not frame.width:
        return None
    file = io.BytesIO()
    try:
        frame.write_parquet(file, compression="lz4", statistics=False)
        content = file.getvalue()
        if pl.scan_parquet(content).collect_schema() != frame.schema:
            return None
    except _UNFIT:
        return None
    folder = hashlib.sha256(content).hexdigest()[:_NAME_DIGITS]
    spec: FileSpec = {"format": "bytes", "base64": base64.b64encode(content).decode()}
    return FrozenFrame(f"files/{folder}/{FROZEN_FILE}", spec)


def frozen_table(spec: FileSpec) -> InlineTable | None:
    """The rows of a frozen frame, if a table can hold them exactly."""
    return to_carried_table(pl.read_parquet(base64.b64decode(spec["base64"])))
