"""Run as a script, with Flowfile's environment pointing at a new home: fills it through Flowfile's own API."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

CUSTOM_NODE = """import polars as pl
from flowfile import node_designer as nd


class Doubler(nd.CustomNodeBase):
    node_name: str = "Double It"

    def process(self, *inputs):
        return inputs[0].with_columns(twice=pl.col("n") * 2)
"""


def refuse_connections(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise ConnectionRefusedError("Flowfile would dial its worker service")


def main(home, data):
    sys.addaudithook(refuse_connections)
    import duckdb
    import flowfile as ff
    from flowfile_core.database.connection import get_db_context
    from flowfile_core.database.models import CatalogNamespace, FlowRegistration

    (home / "user_defined_nodes/any_name.py").write_text(CUSTOM_NODE)
    with get_db_context() as catalog:
        catalog.add(CatalogNamespace(id=40, name="Sales", level=0, owner_id=1))
        catalog.add(CatalogNamespace(id=41, name="raw", level=1, parent_id=40, owner_id=1))
        catalog.add(CatalogNamespace(id=50, name="Lake", level=0, owner_id=1, storage_uri="s3://private/lake"))
        for number, name in enumerate(("outer", "inner"), start=7):
            path = str(home / f"flows/{name}.yaml")
            catalog.add(FlowRegistration(id=number, flow_uuid=f"{name}-uuid", name=name, flow_path=path, owner_id=1))
        catalog.commit()

    rows = ff.from_dict({"n": [1, 2, 3], "y": [2.0, 4.5, 6.0]})
    ff.write_catalog_table(rows, "orders", namespace_id=41)
    rows.flow_graph.flow_settings.source_registration_id = 7
    rows.train_model(target="y", features=["n"], publish_to_catalog=True, model_name="line", namespace_id=41).collect()

    with closing(sqlite3.connect(data / "shop.db")) as database, database:
        database.execute("create table orders as select 1 as n union all select 2")
    with duckdb.connect(data / "lake.duckdb") as database:
        database.execute("create table orders as select * from range(1, 3) t(n)")
    for name, kind, file in (("my shop", "sqlite", "shop.db"), ("lake", "duckdb", "lake.duckdb")):
        ff.create_database_connection(name, database_type=kind, database=str(data / file), username="", password="")
    ff.create_database_connection(
        "remote", database_type="postgresql", host="db.invalid", database="d", username="me", password="secret"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
