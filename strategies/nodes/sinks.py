"""Nodes that write data to a file or a database."""

from more_itertools import all_unique

from parity.flow.case import Settings
from parity.flow.shapes import InlineTable
from parity.outcome import Profile
from parity.strategies.draw import Draw, UnfitError, generates
from parity.strategies.nodes.sources import DELIMITERS, connection, file_name, sheet_name

_COMPRESSIONS = {
    "parquet": ("zstd", "snappy", "gzip", "lz4", "brotli", "uncompressed"),
    "ipc": ("uncompressed", "lz4", "zstd"),
    "ndjson": ("uncompressed", "gzip", "zstd"),
    "avro": ("uncompressed", "snappy", "deflate"),
}
_WRITE_MODES = {"csv": ("append", "create"), "excel": ("create", "update")}  # besides overwrite
_NESTED = ("List", "Array", "Struct")


def _older_table() -> InlineTable:
    return {"columns": [{"name": "old", "data_type": "Int64"}], "data": [[1]]}


@generates("output", weight=1.5, likes=["foreign-text"])
def output(g: Draw, table: Profile) -> Settings:
    file_type = g.option(("csv", "parquet", "excel", "csv", "ipc", "ndjson", "avro"))
    if file_type == "csv" and any(column.base in _NESTED for column in table.columns):
        raise UnfitError
    name = file_name(g, file_type)
    options: Settings = {} if g.sometimes("old-spellings") else {"file_type": file_type}
    if file_type == "csv":
        options["delimiter"] = g.option(DELIMITERS)
        options["encoding"] = g.pick(("latin1", "utf8", "utf-16")) if g.chance(0.2) else "utf-8"
    elif file_type == "excel":
        options["sheet_name"] = sheet_name(g)
    else:
        options["compression"] = g.option(_COMPRESSIONS[file_type])
    mode = g.option(("overwrite", *_WRITE_MODES.get(file_type, ("create",)), "overwrite"))
    if g.chance(0.15 if mode == "create" else 0.6):
        g.carry(f"out/{g.node_id}/{name}", {"format": file_type, "table": _older_table(), "sheet": "Old"})
    settings = {"name": name, "directory": f"out/{g.node_id}", "file_type": file_type, "table_settings": options}
    return {"output_settings": {**settings, "write_mode": mode}}


@generates("database_writer", weight=0.4)
def database_writer(g: Draw, table: Profile) -> Settings:
    mode = g.option(("append", "replace", "fail"))
    existing = _older_table()
    if all_unique(table.names, key=str.lower):  # SQLite's names ignore case
        existing["columns"] = [{"name": column.name, "data_type": column.base} for column in table.columns]
        existing["data"] = [[None] for _ in table.columns]
    existing_name = "other" if mode == "fail" or g.chance(0.3) else "t"
    settings = connection(g, f"out/sink{g.node_id}", existing, existing_name)
    settings |= {"table_name": "t", "if_exists": mode, "schema_name": "main" if g.chance(0.2) else None}
    return {"database_write_settings": settings}
