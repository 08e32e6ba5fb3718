"""Two written files give the same tables only if they hold the same."""

import csv
import gzip
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.worker.stores.written_files import RAW_BYTES, RAW_LINES, read_file

cells = st.none() | st.text('ab,"\n\r é', max_size=4)
tables = st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[cells] * width), max_size=4))


def read(content, file_type="csv"):
    table = read_file(content, file_type)[""]
    return table.columns, table.rows()


@settings(max_examples=200)
@given(tables)
def test_a_csv_file_gives_back_the_cells_that_were_written(rows):
    names = ["x", "y", "z"][: len(rows[0]) if rows else 1]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    assert read(frame.write_csv().encode()) == (names, frame.fill_null("").rows())


def test_a_long_cell_is_read_whole():
    long = "x" * 200_000
    limit = csv.field_size_limit()
    assert read(f"a\n{long}1\n".encode()) == (["a"], [(f"{long}1",)])
    assert read(f"a,b\n{long}1\n".encode()) != read(f"a,b\n{long}2\n".encode())
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize(
    "other",
    [b"a,b\n1\n", b"a,b\n1,,\n", b"a,b\n1,\n\n", b"\na,b\n1,\n", b"\xef\xbb\xbfa,b\n1,\n", b""],
)
def test_what_a_lenient_reader_would_smooth_over_still_differs(other):
    assert read(other) != read(b"a,b\n1,\n")


@pytest.mark.parametrize(
    "other", [b'"a","b"\n"1",\n', b'a,b\n1,""\n', b"a,b\n1,", gzip.compress(b"a,b\n1,\n", mtime=0)]
)
def test_quoting_and_compression_are_not_data(other):
    assert read(other) == read(b"a,b\n1,\n")


def test_a_header_that_repeats_a_name_gives_lines():
    assert read(b"a,a\n1,2\n") == ([RAW_LINES], [("['a', 'a']",), ("['1', '2']",)])


@pytest.mark.parametrize("file_type", ["parquet", "ipc", "avro", "ndjson", "excel"])
def test_files_that_are_no_tables_are_described_by_their_bytes(file_type):
    assert read(b"one", file_type)[0] == [RAW_BYTES]
    assert read(b"one", file_type) == read(b"one", file_type)
    assert read(b"one", file_type) != read(b"two", file_type)


def test_a_field_that_appears_late_in_json_lines_is_read():
    content = b'{"a": 1}\n' * 200 + b'{"a": 1, "b": 2}\n'
    assert read(content, "ndjson")[0] == ["a", "b"]


@pytest.mark.parametrize("compression", ["uncompressed", "gzip", "zstd"])
def test_wide_json_lines_keep_the_order_of_their_columns(compression):
    wide = {f"c{number}": number for number in range(40, 0, -1)}
    file = io.BytesIO()
    pl.DataFrame([wide | {"nested": [wide]}]).write_ndjson(file, compression=compression)
    table = read_file(file.getvalue(), "ndjson")[""]
    assert table.columns == [*wide, "nested"]
    assert list(table["nested"][0][0].items()) == sorted(wide.items())


def test_each_sheet_of_a_workbook_is_a_table():
    book = io.BytesIO()
    pl.DataFrame({"a": [1, None], "b": ["x", "y"]}).write_excel(book, worksheet="Data")
    assert read_file(book.getvalue(), "excel")["Data"].rows() == [("1", "x"), ("", "y")]
