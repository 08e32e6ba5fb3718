"""Polars reads the keys of a wide JSON object in an order that changes from one process to the next."""

from dataclasses import replace

import polars as pl
from polars.datatypes import DataTypeClass

from parity.oracle.promise import FREE, Promise

KEYS_IN_ORDER = 32  # its parser puts any more into a hash table

DataType = pl.DataType | DataTypeClass


def with_sorted_fields(dtype: DataType) -> DataType:
    """The same type in every process: each wide struct in it has its fields sorted by name."""
    if isinstance(dtype, pl.List):
        return pl.List(with_sorted_fields(dtype.inner))
    if not isinstance(dtype, pl.Struct):
        return dtype
    fields = [pl.Field(field.name, with_sorted_fields(field.dtype)) for field in dtype.fields]
    if len(fields) > KEYS_IN_ORDER:
        fields.sort(key=lambda field: field.name)
    return pl.Struct(fields)


def read_from_json(promise: Promise, frame: pl.DataFrame) -> Promise:
    """What is left of a reader's promise if it made this frame from JSON."""
    if any(with_sorted_fields(dtype) != dtype for dtype in frame.dtypes):  # even the types are left to chance
        return FREE
    return replace(promise, columns_in_any_order=frame.width > KEYS_IN_ORDER)
