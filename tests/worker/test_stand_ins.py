"""A stand-in gives the columns that the flow saved, or is refused with the cause."""

import datetime
import io
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
from helpers import ROOT

from parity.errors import InputError
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.worker.stores.files import write_file

MARCH_4 = datetime.datetime(2024, 3, 4, 10, 5)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pl.DataFrame(columns).write_parquet(file)
    return file.getvalue()


def short(value):
    return "file" if isinstance(value, bytes) else None


@pytest.fixture
def read(tmp_path):
    def as_frame(suffix, content, types):
        source = tmp_path / f"rows.{suffix}"
        source.write_bytes(content)
        fields = [{"name": name, "data_type": dtype} for name, dtype in types.items()]
        write_file(tmp_path / "made.parquet", {"format": "stand_in", "source": str(source), "fields": fields})
        return pl.read_parquet(tmp_path / "made.parquet")

    return as_frame


@pytest.mark.parametrize(
    ("suffix", "content", "types", "rows"),
    [
        ("csv", b'b,a\r1,""\r\r2,', {"a": "String", "b": "Int8"}, [("", 1), (None, 2)]),
        ("csv", b"a\n1\n\n2\n", {"a": "Int64"}, [(1,), (None,), (2,)]),
        ("csv", b'"a,b";c\nTRUE;1.5\n', {"a,b": "Boolean", "c": "Decimal(5, 2)"}, [(True, Decimal("1.50"))]),
        ("csv", b"a\n2024-03-04T10:05\n2024-03-04 10:05:00.000\n", {"a": "Datetime"}, [(MARCH_4,), (MARCH_4,)]),
        (
            "csv",
            b"a\n2024-03-04T11:05+01:00\n",
            {"a": "Datetime('us', 'UTC')"},
            [(MARCH_4.replace(tzinfo=datetime.timezone.utc),)],
        ),
        ("csv", b"a,b,c,d\n007,1,2024-03-04,10:05\n", {}, [("007", 1, MARCH_4.date(), MARCH_4.time())]),
        ("json", b'[{"a": 2.0, "b": [1]}, {}]', {"a": "Int64", "b": "List(Int64)"}, [(2, [1]), (None, None)]),
        ("json", b"[]", {"a": "Int64"}, []),
        ("xlsx", workbook([[], [None, "a"], [None, MARCH_4]]), {"a": "Datetime"}, [(MARCH_4,)]),
        ("parquet", parquet(b=[1], a=["x"]), {"a": "String", "b": "Int32"}, [("x", 1)]),
    ],
    ids=short,
)
def test_a_clear_file_gives_its_rows(read, suffix, content, types, rows):
    assert read(suffix, content, types).rows() == rows


@pytest.mark.parametrize(
    ("suffix", "content", "types", "cause"),
    [
        ("csv", b"a\n03/04/2024\n", {"a": "Date"}, "row 1 holds '03/04/2024'; write it as 2024-03-31"),
        ("csv", b"a\n03-04-24\n", {"a": "Date"}, "holds '03-04-24'"),
        ("csv", b"a\n03/04/2024\n", {}, "may be text, or numbers or dates"),
        ("csv", b"a\n1\n2\nn/a\n", {}, "holds 'n/a'"),
        ("csv", b"a\n2024-03-04 10:05\n", {"a": "Date"}, "is Date"),
        ("csv", b"a\n2024-03-04 10:05+01:00\n", {"a": "Datetime"}, "is Datetime"),
        ("csv", b"a\n1.239\n", {"a": "Decimal(5, 2)"}, "holds '1.239'"),
        ("csv", b"a;b\n1.234;x\n", {"a": "Float64", "b": "String"}, "decimals or thousands"),
        ("csv", b"Orders,\na,b\n1,2\n", {}, "no title above it"),
        ("csv", b"a,b\n1\n", {}, "as many cells as the first"),
        ("csv", b"a,b\n1,2\n,\n", {}, "row 3 is empty"),
        ("csv", b"a,b\nx,1\ny,2\nTotal,3\n", {}, "totals of the rows above"),
        ("csv", b"a\nZo\xeb\n", {}, "save the file as UTF-8"),
        ("json", b'[{"a": 1.9}]', {"a": "Int64"}, "holds '1.9'"),
        ("json", b'[{"a": [1.9]}]', {"a": "List(Int64)"}, "does not hold one type"),
        ("json", b'[{"a": 7}]', {"a": "String"}, "store that as text"),
        ("json", b'[{"a": 1, "a": 2}]', {}, "the key 'a' twice"),
        ("jsonl", b'{"A": 1}', {"a": "Int64"}, r"the flow saved \['a'\]"),
        ("xlsx", workbook([["a"], [1.9]]), {"a": "Int64"}, "holds '1.9'"),
        ("xlsx", workbook([["a"], [45355]]), {"a": "Date"}, "holds '45355'"),
        ("xlsx", workbook([["a"], ["=1+1"]]), {}, "a formula with no value"),
        ("xlsx", workbook([["a"], [1]], [["a"], [2]]), {}, "2 sheets"),
        ("parquet", parquet(a=[1.9]), {"a": "Int64"}, "is Float64, and the flow saved Int64"),
    ],
    ids=short,
)
def test_an_unclear_file_is_refused_with_its_cause(read, suffix, content, types, cause):
    with pytest.raises(InputError, match=cause):
        read(suffix, content, types)


@pytest.mark.parametrize(("name", "cause"), [("stand-in-title-row", "no title"), ("stand-in-us-dates", "03/04/2024")])
def test_a_check_refuses_such_a_file(worker, name, cause):
    folder = ROOT / "tests/cases/oracle" / name
    setup = Setup(inputs={"1": folder / f"{name}.csv"})
    with pytest.raises(InputError, match=f"cannot stand in for node 1 .*{cause}"):
        worker.diagnose(worker.admit(lambda: load_case(folder / "flow.yaml", setup)))
