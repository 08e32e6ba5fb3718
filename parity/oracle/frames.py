"""Operations on frames that work whatever their columns are called and whatever types they have."""

import re
from collections.abc import Sequence

import polars as pl

# By name, since a script may run on a Polars that has no Float16.
_SORTABLE: dict[str, pl.DataType] = {"Categorical": pl.String(), "Null": pl.Boolean(), "Float16": pl.Float32()}
OBJECTS = pl.Struct({"object": pl.String})  # the type of a column that held Python objects
CELLS = pl.Struct({"cell": pl.String})  # that of a sheet's column: each cell has its own type, which its text shows
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")


def take(frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    # Not `select`, which reads "*" and "^a$" as patterns, and not a list of series, which renames "".
    if frame.columns == names:
        return frame
    return pl.DataFrame({name: frame.get_column(name) for name in names})


def rows_at(frame: pl.DataFrame, places: pl.Series) -> pl.DataFrame:
    if places.is_empty():  # Polars panics when it gathers nothing from an Array column of several chunks
        return frame.clear()
    return pl.DataFrame({column.name: column.alias("c").gather(places) for column in frame})


def plain(frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The named columns as c0, c1 and so on, in types that sort and join."""
    columns = [frame.get_column(name).alias(f"c{place}") for place, name in enumerate(names)]
    return pl.DataFrame([_as_sortable(column) for column in columns])


def _as_sortable(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    return column if (other := sortable(dtype)) is dtype else column.cast(other)


def sortable(dtype: pl.DataType) -> pl.DataType:
    if isinstance(dtype, pl.List | pl.Array):
        return pl.List(sortable(_instance(dtype.inner)))
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: sortable(_instance(field.dtype)) for field in dtype.fields})
    return _SORTABLE.get(dtype.base_type().__name__, dtype)


def _instance(dtype: pl.DataType | type[pl.DataType] | object) -> pl.DataType:
    made = dtype() if isinstance(dtype, type) else dtype
    assert isinstance(made, pl.DataType)
    return made


def row_hashes(frame: pl.DataFrame, names: Sequence[str]) -> pl.Series:
    """Equal for the rows that are equal in the named columns."""
    return plain(frame, names).hash_rows() if names else pl.zeros(frame.height, pl.UInt64, eager=True)


def texts_in(column: pl.Series) -> pl.Series | None:
    """The cells of a column of texts, or of a sheet's column."""
    if column.dtype == CELLS:
        return column.struct.field("cell")
    return column if column.dtype == pl.String else None


def as_numbers(column: pl.Series) -> pl.Series:
    """As Float64, also from text. What is no number becomes null."""
    if (texts := texts_in(column)) is not None:
        return texts.cast(pl.Float64, strict=False)
    if column.dtype.is_numeric():
        return column.cast(pl.Float64)
    return pl.repeat(None, column.len(), dtype=pl.Float64, eager=True)


def count_distinct(frame: pl.DataFrame, names: Sequence[str]) -> int:
    """How many different rows the named columns hold."""
    return plain(frame, names).n_unique() if names else min(frame.height, 1)


def lonely_places(ours: pl.DataFrame, theirs: pl.DataFrame, names: Sequence[str]) -> tuple[pl.Series, pl.Series]:
    """Where each frame has rows without a partner in the other, judged by the named columns."""
    our_keys, their_keys = row_keys(ours, names), row_keys(theirs, names)
    return (~our_keys.is_in(their_keys.implode())).arg_true(), (~their_keys.is_in(our_keys.implode())).arg_true()


def row_keys(frame: pl.DataFrame, names: Sequence[str]) -> pl.Series:
    """A hash of each row, together with how many equal rows stand before it."""
    keys = pl.DataFrame({"row": row_hashes(frame, names)})
    copy = pl.lit(0) if keys["row"].n_unique() == keys.height else pl.int_range(pl.len()).over("row")
    return keys.with_columns(copy=copy.cast(pl.Int64)).hash_rows()


def hold_the_same_rows(ours: pl.DataFrame, theirs: pl.DataFrame) -> bool:
    """For plain frames. Ordering them by a hash is far quicker than by all their columns, and true is certain."""
    if not ours.width or ours.equals(theirs):
        return True
    return ours[ours.hash_rows().arg_sort()].equals(theirs[theirs.hash_rows().arg_sort()])


def hold_other_rows(ours: pl.DataFrame, theirs: pl.DataFrame) -> bool:
    """For plain frames. Equal rows have equal hashes, so true is certain. Nested values are not hashed."""
    flat = [name for name, dtype in ours.schema.items() if not dtype.is_nested()]
    return bool(flat) and ours[flat].hash_rows().sum() != theirs[flat].hash_rows().sum()


def without_objects(frame: pl.DataFrame) -> pl.DataFrame:
    """Polars can neither sort nor compare Python objects, so each is replaced by what it prints as."""
    if pl.Object not in frame.dtypes:
        return frame
    columns = {}
    for column in frame:
        if column.dtype == pl.Object:
            printed = [_ADDRESS.sub("", repr(value)) for value in column]
            columns[column.name] = pl.Series("object", printed, pl.String).to_frame().to_struct()
        else:
            columns[column.name] = column
    return pl.DataFrame(columns)
