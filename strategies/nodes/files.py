"""Nodes that bring data in or write it out."""

from parity.flow.case import Settings
from parity.outcome import Profile
from parity.strategies import frames
from parity.strategies.choices import UnfitError
from parity.strategies.draw import Draw, generates

_TEXT_TYPES = ("Int64", "String", "Float64", "Boolean", "Date", "Datetime")
_SUFFIXES = {"csv": "csv", "parquet": "parquet", "excel": "xlsx", "ipc": "arrow", "ndjson": "ndjson", "avro": "avro"}
_SUFFIXES |= {"ipc_stream": "arrows"}
_COMPRESSIONS = {
    "parquet": ("zstd", "snappy", "gzip", "lz4", "brotli", "uncompressed"),
    "ipc": ("uncompressed", "lz4", "zstd"),
    "ndjson": ("uncompressed", "gzip", "zstd"),
    "avro": ("uncompressed", "snappy", "deflate"),
}
_UTF8 = ("utf8", "utf8-lossy", "UTF-8")  # a folder can be read in no other encoding
_DELIMITERS = (",", ";", "\t", "|")
_EXISTING: Settings = {"columns": [{"name": "old", "data_type": "Int64"}], "data": [[1]]}


@generates("manual_input", inputs=[0], weight=12)
def manual_input(g: Draw) -> Settings:
    table = frames.table(g)
    if g.chance(0.1):  # the Designer's grid holds every cell as text
        for column, cells in zip(table["columns"], table["data"], strict=True):
            if column["data_type"] in ("Int64", "Float64"):
                cells[:] = [None if cell is None else str(cell) for cell in cells]
    return {"raw_data_format": table}


def _file_name(g: Draw, file_type: str) -> str:
    stem = g.pick(("my data", "it's", "é", "a[1]", "{x}")) if g.sometimes("awkward-text", 0.3) else "data"
    return f"{stem}.{_SUFFIXES[file_type]}"


def _sheet(g: Draw) -> str:
    return g.pick(("it's", 'q"t', "é {x}")) if g.sometimes("awkward-text") else g.pick(("Sheet1", "Data"))


@generates("read", inputs=[0], weight=3)
def read(g: Draw) -> Settings:
    file_type = g.option(("csv", "parquet", "csv", "excel", "ipc", "csv", "ndjson", "avro", "ipc_stream"))
    table = frames.table(g, None if file_type in ("parquet", "ipc", "ipc_stream") else _TEXT_TYPES)
    spec: Settings = {"format": file_type, "table": table}
    options = _csv_options(g, spec) if file_type == "csv" else _excel_options(g, spec) if file_type == "excel" else {}
    folder = f"files/{g.node_id}"
    received = {"path": g.carry(f"{folder}/{_file_name(g, file_type)}", spec), "file_type": file_type}
    if file_type in ("csv", "parquet", "ipc") and options.get("encoding", "utf8") in _UTF8 and g.chance(0.2):
        g.carry(
            f"{folder}/more.{_SUFFIXES[file_type]}",
            {**spec, "table": {**table, "data": [c[:2] for c in table["data"]]}},
        )
        received |= {"path": g.pick((folder, f"{folder}/*.{_SUFFIXES[file_type]}")), "scan_mode": "directory"}
    elif g.chance(0.1):  # as the Designer saves it
        received |= {"scan_mode": "single_file", "name": received["path"].rpartition("/")[2]}
    if g.chance(0.12):
        received["include_file_paths"] = g.new_name(column["name"] for column in table["columns"])
    if g.sometimes("stale-settings"):  # the schema as it was when the file was last looked at
        received["fields"] = [*table["columns"][1:], *g.pick(([], [{"name": "gone", "data_type": "String"}]))]  # type: ignore[assignment]
    return {"received_file": {**received, "table_settings": {"file_type": file_type, **options}}}


def _csv_options(g: Draw, spec: Settings) -> Settings:
    spec |= {"delimiter": g.option(_DELIMITERS), "header": g.chance(0.8), "newline": g.pick(("\n", "\r\n"))}
    options = {"delimiter": spec["delimiter"], "has_headers": spec["header"]}
    if g.chance(0.2):
        spec["preamble"] = ["title"] * g.between(1, 2)
        options["starting_from_line"] = len(spec["preamble"])
    if g.chance(0.25):
        options["encoding"] = g.option(("utf8", "utf8-lossy", "latin1", "utf-16", "cp1252", "UTF-8"))
        spec["encoding"] = options["encoding"].replace("utf8-lossy", "latin1")
    if g.chance(0.08):
        spec["quote"] = options["quote_char"] = "'"
    if g.chance(0.08):
        spec["ragged"], options["truncate_ragged_lines"] = [[1] * (len(spec["table"]["columns"]) + 1)], g.chance(0.8)
    if g.chance(0.25):
        options |= g.option(
            (
                {"infer_schema": False},
                {"infer_schema_length": 1},
                {"infer_schema_length": 100},
                {"ignore_errors": True},
                {"row_delimiter": spec["newline"]},
            )
        )
    return options


def _excel_options(g: Draw, spec: Settings) -> Settings:
    spec |= {"sheet": _sheet(g), "header": g.chance(0.85), "sheets_before": ["Other"] * g.chance(0.3)}
    options = {
        "sheet_name": spec["sheet"] if g.chance(0.85) else None,
        "has_headers": spec["header"],
        "type_inference": g.chance(0.2),
    }
    if g.chance(0.15):
        spec["preamble"], options["start_row"] = ["title"], 1
    if g.chance(0.2):
        options |= g.option(({"end_row": 2}, {"start_column": 1}, {"end_column": 1}))
    return options


@generates("list_files", inputs=[0], weight=0.4)
def list_files(g: Draw) -> Settings:
    folder = f"files/{g.node_id}"
    for name in ("a.csv", *g.some(("b.txt", ".hidden", "sub/c.csv", "sub/deep/d.txt", "E.CSV"), 2, 5)):
        g.carry(f"{folder}/{name}", {"format": "text", "text": name})
    directories = g.flag()
    return {
        "path": folder,
        "file_types": g.option(([], ["csv"], ["txt", ".CSV"])),
        "recursive": g.flag(),
        "max_depth": g.option((5, 1, 2)),
        "include_hidden": g.flag(),
        "include_directories": directories,
        "include_files": not directories or g.chance(0.7),
        "max_files": g.option((None, None, 2)),
    }


@generates("output", weight=1.5)
def output(g: Draw, table: Profile) -> Settings:
    file_type = g.option(("csv", "parquet", "excel", "csv", "ipc", "ndjson", "avro"))
    name, options = _file_name(g, file_type), {"file_type": file_type}
    modes = {"csv": ("append", "create"), "excel": ("create", "update")}.get(file_type, ("create",))
    if file_type == "csv":
        options |= {"delimiter": g.option(_DELIMITERS), "encoding": g.pick(("utf-8",) * 5 + ("latin1",))}
    elif file_type == "excel":
        options["sheet_name"] = _sheet(g)
    else:
        options["compression"] = g.option(_COMPRESSIONS[file_type])
    if g.chance(0.5):
        g.carry(f"out/{g.node_id}/{name}", {"format": file_type, "table": _EXISTING, "sheet": "Old"})
    settings = {"name": name, "directory": f"out/{g.node_id}", "file_type": file_type, "table_settings": options}
    return {"output_settings": {**settings, "write_mode": g.option(("overwrite", *modes, "overwrite"))}}


def _connection(g: Draw, folder: str, table: Settings, name: str = "t") -> Settings:
    stem = f"{'db' if folder == 'files' else 'sink'}{g.node_id}"
    g.carry(f"{folder}/{stem}.sqlite", {"format": "sqlite", "table": table, "table_name": name})
    return {"connection_mode": "reference", "database_connection_name": stem}


@generates("database_reader", inputs=[0], weight=0.5)
def database_reader(g: Draw) -> Settings:
    table = frames.table(g, ("Int64", "String", "Float64"))
    if len({column["name"].lower() for column in table["columns"]}) < len(table["columns"]):
        raise UnfitError  # SQLite's names ignore case
    settings = _connection(g, "files", table) | {"query_mode": g.option(("table", "query"))}
    if settings["query_mode"] == "table" or g.sometimes("stale-settings"):
        settings |= {"table_name": "t", "schema_name": g.pick((None, None, "main"))}
    if settings["query_mode"] == "query" or g.sometimes("stale-settings"):
        text = g.text().replace("'", "''")
        settings["query"] = g.option(
            ("select * from t", f"select *, '{text}' as z\nfrom t", "select count(*) as n from t")
        )
    return {"database_settings": settings}


@generates("database_writer", weight=0.4)
def database_writer(g: Draw, table: Profile) -> Settings:
    mode = g.option(("append", "replace", "fail"))
    columns = [{"name": column.name, "data_type": column.base} for column in table.columns]
    there = {"columns": columns, "data": [[None] for _ in columns]}
    if len({name.lower() for name in table.names}) < len(columns):  # SQLite's names ignore case
        there = _EXISTING
    settings = _connection(g, "out", there, "other" if mode == "fail" or g.chance(0.3) else "t")
    return {
        "database_write_settings": settings
        | {"table_name": "t", "if_exists": mode, "schema_name": g.pick((None,) * 4 + ("main",))}
    }
