"""The keys of a carried database's tables."""

import pytest

from parity.worker.stores.databases import connect, read_keys, read_row_ids, read_tables, write_database

COLUMNS = [{"name": name, "data_type": "Int64"} for name in ("shop id", "day", "order")]
TABLE = {"columns": COLUMNS, "data": [[1, 1, 1, None, None], [1, 1, 2, 3, 3], [1, 2, 3, 4, 5]]}

both_kinds = pytest.mark.parametrize("kind", ["sqlite", "duckdb"])


@both_kinds
def test_a_row_that_repeats_a_key_is_left_out_but_nulls_repeat_nothing(tmp_path, kind):
    unique = {"t": [["shop id", "day"], ["order"]]}
    spec = {"format": kind, "tables": {"t": TABLE}, "unique": unique}
    write_database(tmp_path / "shop.db", spec)
    assert read_tables(tmp_path / "shop.db", spec, 10)["t"]["order"].to_list() == [1, 3, 4, 5]
    assert sorted(read_keys(tmp_path / "shop.db", spec)["t"]) == sorted(unique["t"])


@both_kinds
def test_only_a_unique_index_on_plain_columns_is_a_key(tmp_path, kind):
    spec = {"format": kind, "tables": {"t": TABLE}}
    write_database(tmp_path / "shop.db", spec)
    with connect(tmp_path / "shop.db", spec) as database:
        database.execute("create index plain on t (day)")
        database.execute("""create unique index computed on t (day, (coalesce("order", 0) || 'a, [b'))""")
        database.execute("create table unused (k integer primary key)")
    assert read_keys(tmp_path / "shop.db", spec) == {"t": []}


def test_an_integer_primary_key_holds_no_fraction_and_no_null(tmp_path):
    table = {"columns": COLUMNS[:2], "data": [[1, 3.5, None], [1, 2, 3.5]]}
    spec = {"format": "sqlite", "tables": {"t": table}, "row_ids": {"t": "shop id"}}
    write_database(tmp_path / "shop.db", spec)
    assert read_tables(tmp_path / "shop.db", spec, 10)["t"].rows() == [(1, 1), (2, 3.5)]
    assert read_row_ids(tmp_path / "shop.db", spec) == spec["row_ids"]


@pytest.mark.parametrize("fields", ["k bigint primary key", "k integer unique", "k integer, j, primary key (k, j)"])
def test_another_key_of_sqlite_may_hold_any_value(tmp_path, fields):
    spec = {"format": "sqlite", "tables": {"t": TABLE}}
    with connect(tmp_path / "shop.db", spec) as database:
        database.execute(f"create table t ({fields})")
        database.execute("insert into t (k) values (3.5)")
    assert read_row_ids(tmp_path / "shop.db", spec) == {}
