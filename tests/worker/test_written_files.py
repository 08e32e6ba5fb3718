"""Two written files give the same tables only if they hold the same."""

import datetime
import gzip
import io

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.worker.stores.written import delta_tables
from parity.worker.stores.written_files import RAW_BYTES, RAW_LINES, read_file

cells = st.none() | st.text('ab,"\n\r é', max_size=4)
tables = st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[cells] * width), max_size=4))


def read(content, file_type="csv"):
    table = read_file(content, file_type)[""]
    return table.columns, table.rows()


def seen(content, file_type="csv"):
    return {name: (table.schema, table.rows()) for name, table in read_file(content, file_type).items()}


@settings(max_examples=200)
@given(tables)
def test_a_csv_file_gives_back_the_cells_that_were_written(rows):
    names = ["x", "y", "z"][: len(rows[0]) if rows else 1]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    assert read(frame.write_csv().encode()) == (names, frame.rows())
    assert read(frame.write_csv(line_terminator="\r\n").encode()) == (names, frame.rows())
    no_table = read(b"a,a\n" + frame.write_csv(include_header=False).encode())
    assert no_table == ([RAW_LINES], [(repr(list(row)),) for row in [("a", "a"), *rows]])


def test_a_long_cell_is_read_whole():
    long = "x" * 200_000
    assert read(f"a\n{long}1\n".encode()) == (["a"], [(f"{long}1",)])
    assert read(f"a,b\n{long}1\n".encode()) != read(f"a,b\n{long}2\n".encode())


@pytest.mark.parametrize(
    "other",
    [
        b"a,b\n1\n",
        b"a,b\n1,,\n",
        b"a,b\n1,\n\n",
        b"\na,b\n1,\n",
        b"\xef\xbb\xbfa,b\n1,\n",
        b"",
        b'a,b\n1,""\n',
        b"a,b\n1,",
        b"a,b\r\n1,\r\n",
        b"a,b\n1,\r\n",
        b"a,b\r1,\r",
        gzip.compress(b"a,b\n1,\n", mtime=0),
    ],
)
def test_what_a_lenient_reader_would_smooth_over_still_differs(other):
    assert seen(other) != seen(b"a,b\n1,\n")


def test_quoting_is_not_data():
    assert seen(b'"a","b"\n"1",\n') == seen(b"a,b\n1,\n")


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
    assert read_file(book.getvalue(), "excel")["Data"].select(pl.all().struct.field("cell").name.keep()).rows() == [
        ("1", "'x'"),
        (None, "'y'"),
    ]


def test_a_line_end_inside_a_cell_is_no_line_end():
    assert seen(b'a\n"x\r\ny"\n')["(line ends)"] == seen(b"a\nx\n")["(line ends)"]


def workbook(method, *arguments):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        getattr(sheet, f"write_{method}")(1, 0, *arguments)
    return file.getvalue()


@pytest.mark.parametrize(
    ("method", "value"),
    [("number", 1), ("boolean", True), ("formula", "=1+1"), ("datetime", datetime.datetime(2024, 5, 6, 7, 8, 9))],
)
def test_a_cell_differs_from_the_text_that_it_prints_as(method, value):
    assert seen(workbook(method, value), "excel") == seen(workbook(method, value), "excel")
    assert seen(workbook(method, value), "excel") != seen(workbook("string", str(value)), "excel")


def parquet(frame, **options):
    file = io.BytesIO()
    frame.write_parquet(file, **options)
    return seen(file.getvalue(), "parquet")


def test_a_parquet_type_is_data_where_another_reader_sees_it_otherwise():
    columns = {"n": [1], "l": [["x"]], "d": pl.Series([1]).cast(pl.Decimal(5, 2))}
    frame = pl.DataFrame(columns | {"t": pl.Series([1]).cast(pl.Datetime("ns"))})
    assert parquet(frame) == parquet(frame, use_pyarrow=True, compression="gzip")
    old_times = parquet(frame, use_pyarrow=True, pyarrow_options={"use_deprecated_int96_timestamps": True})
    assert old_times[""] == parquet(frame)[""]
    assert old_times != parquet(frame)


@pytest.mark.parametrize("folder", ["plain", "with space"])
@pytest.mark.parametrize(("dtype", "part"), [(pl.Array(pl.Int64, 2), "part"), (pl.List(pl.Int64), "a:/b")])
def test_a_delta_table_that_polars_cannot_read_is_read_back(tmp_path, folder, dtype, part):
    rows = pl.DataFrame({"a": [[3, 4], [1, 2], None], part: [None, "x/ %20", "y"]}, {"a": dtype, part: pl.String})
    rows.write_delta(tmp_path / folder / "t", delta_write_options={"partition_by": part})
    assert delta_tables(tmp_path / folder)["table t"].sort(part).rows() == rows.rows()


def test_a_delta_table_that_cannot_be_opened_is_described_by_its_error(tmp_path):
    pl.DataFrame({"a": [1]}).write_delta(tmp_path / "t")
    assert list(delta_tables(tmp_path)) == ["table t", "settings of table t"]
    next(tmp_path.rglob("*.json")).write_text("{}")
    (described,) = delta_tables(tmp_path).values()
    assert described.item().startswith("cannot be opened: ")
