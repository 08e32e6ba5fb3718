"""Nodes that bring data in from the flow itself, from files and from a database."""

import datetime
from collections.abc import Iterable
from itertools import cycle
from typing import Any

from more_itertools import all_unique, take

from parity.flow.case import Settings
from parity.flow.edits import columns_in
from parity.flow.shapes import FileSpec, InlineTable
from parity.strategies import frames
from parity.strategies.draw import Draw, UnfitError, generates
from parity.strategies.nodes.sql import sql_text
from parity.strategies.texts import DATE_FORMATS
from parity.strategies.values import OLD_TYPE_NAMES

SUFFIXES = {
    "csv": "csv",
    "parquet": "parquet",
    "excel": "xlsx",
    "ipc": "arrow",
    "ndjson": "ndjson",
    "avro": "avro",
    "ipc_stream": "arrows",
}
_OTHER_SUFFIXES = {"csv": ("txt", "tsv", "csv.gz"), "parquet": ("pq",), "ipc": ("feather",), "ndjson": ("jsonl",)}
_AWKWARD_STEMS = (
    *("my data", "it's", "a[1]", "{x}", "a.b", "df_1", "Report (2)", "Q1 & Q2", "50%", "a#1", "$5", "~a", " a", "a,b"),
    *('say "x"', "a\\new", "pl.col", "2024-01-05"),
)
DELIMITERS = (",", ";", "\t", "|")
# The engine tells a CSV's types from its first 10,000 rows, and Polars from its first 100.
PAST_ENGINE_INFERENCE = 10_020
PAST_POLARS_INFERENCE = 120
_TEXT_TYPES = ("Int64", "String", "Float64", "Boolean", "Date", "Int64", "String", "Float64", "Datetime")
_TYPED_FORMATS = ("parquet", "ipc", "ipc_stream")
_UTF8 = ("utf8", "utf8-lossy", "UTF-8", "utf-8")  # a folder can be read in no other encoding


@generates("manual_input", inputs=[0], weight=12)
def manual_input(g: Draw) -> Settings:
    table = frames.table(g)
    if g.own_tables is not None:
        return {"raw_data_format": table}
    as_text = g.sometimes("values-as-text")  # the Designer's grid holds every cell as text
    for column, cells in columns_in([table]):
        dtype = column["data_type"]
        if as_text and dtype in ("Int64", "Float64"):
            cells[:] = [None if cell is None else str(cell) for cell in cells]
        elif dtype == "Float64" and g.sometimes("old-spellings"):  # JSON from a browser has 2 for 2.0
            cells[:] = [_without_zero_fraction(cell) for cell in cells]
        if dtype in OLD_TYPE_NAMES and g.sometimes("old-spellings", 0.15):
            column["data_type"] = OLD_TYPE_NAMES[dtype]
    return {"raw_data_format": table}


def _without_zero_fraction(cell: float | None) -> Any:
    return int(cell) if cell is not None and cell.is_integer() and abs(cell) < 2**53 else cell


def file_name(g: Draw, file_type: str) -> str:
    stem, suffix = "data", SUFFIXES[file_type]
    if g.sometimes("awkward-text", 0.6):
        stem = g.pick(_AWKWARD_STEMS)
    elif g.sometimes("foreign-text"):
        stem = g.pick(("é", "日本", "🙂"))
    if g.sometimes("old-spellings", 0.3):
        suffix = g.pick((suffix.upper(), *_OTHER_SUFFIXES.get(file_type, ())))
    return f"{stem}.{suffix}"


def sheet_name(g: Draw) -> str:
    if g.sometimes("awkward-text"):
        return g.pick(("it's", 'q"t', "é {x}"))
    return g.pick(("Sheet1", "Data", "My sheet", "2024"))


@generates("read", inputs=[0], weight=3, likes=["foreign-text"])
def read(g: Draw) -> Settings:
    file_type = g.option(("csv", "parquet", "csv", "excel", "ipc", "csv", "ndjson", "avro", "ipc_stream", "csv"))
    table = frames.table(g, None if file_type in _TYPED_FORMATS else _TEXT_TYPES)
    spec: FileSpec = {"format": file_type, "table": table}
    options: Settings = {}
    if file_type == "csv":
        options = _csv_options(g, spec)
    elif file_type == "excel":
        options = _excel_options(g, spec)
    path = g.carry(f"files/{g.node_id}/{file_name(g, file_type)}", spec)
    received: Settings = {"path": path, "file_type": file_type}
    if file_type in ("csv", "parquet", "ipc") and options.get("encoding", "utf8") in _UTF8 and g.chance(0.2):
        received |= _whole_folder(g, spec)
    elif g.chance(0.15):  # as the Designer saves it
        received |= {"scan_mode": "single_file", "name": path.rpartition("/")[2]}
    if g.chance(0.15):
        received["include_file_paths"] = g.new_name(column["name"] for column in table["columns"])
    if g.sometimes("stale-settings"):  # the schema as it was when the file was last looked at
        received["fields"] = [dict(column) for column in table["columns"][1:]]
        if g.chance(0.5):
            received["fields"].append({"name": "gone", "data_type": "String"})
    if not g.sometimes("old-spellings"):
        options["file_type"] = file_type
    return {"received_file": {**received, "table_settings": options}}


def typed_file(g: Draw) -> Settings:
    """The settings of a read node that brings in a table of any types, exactly as it is."""
    table = frames.table(g)
    if len(table["data"][0]) == frames.HUGE_ROWS:
        rows = g.past_a_limit(frames.HUGE_ROWS)
        table["data"] = [take(rows, cycle(cells)) for cells in table["data"]]
    path = g.carry(f"files/{g.node_id}/data.parquet", {"format": "parquet", "table": table})
    return {"received_file": {"path": path, "file_type": "parquet", "table_settings": {"file_type": "parquet"}}}


def _whole_folder(g: Draw, spec: FileSpec) -> Settings:
    folder, suffix = f"files/{g.node_id}", SUFFIXES[spec["format"]]
    table = spec["table"]
    for rows, stem in enumerate(g.some(("more", "Also", "sub/deep", "10", "9"), 1, 3), 1):
        part: InlineTable = {"columns": table["columns"], "data": [cells[:rows] for cells in table["data"]]}
        g.carry(f"{folder}/{stem}.{suffix}", {**spec, "table": part})
    if g.chance(0.3):
        g.carry(f"{folder}/notes.txt", {"format": "text", "text": "not a table"})
    return {"path": g.pick((folder, f"{folder}/*.{suffix}", f"{folder}/**/*.{suffix}")), "scan_mode": "directory"}


def _csv_options(g: Draw, spec: FileSpec) -> Settings:
    spec["delimiter"] = g.option(DELIMITERS)
    spec["header"] = not g.chance(0.25)
    spec["newline"] = g.pick(("\n", "\r\n"))
    options: Settings = {"delimiter": spec["delimiter"], "has_headers": spec["header"]}
    if g.chance(0.35):
        spec["preamble"] = [g.pick(("title", "made by x", "2024")) for _ in range(g.between(1, 3))]
        options["starting_from_line"] = len(spec["preamble"])
    if g.chance(0.4):
        encoding = g.option(("utf8", "latin1", "utf8-lossy", "utf-16", "cp1252", "UTF-8", "latin1", "utf-8"))
        options["encoding"] = encoding
        spec["encoding"] = "latin1" if encoding == "utf8-lossy" else encoding
        _put_in_a_text_cell(g, spec["table"], g.pick(("é", "größe", "€ 5")))  # on which encodings differ
    if g.chance(0.1):
        spec["quote"] = options["quote_char"] = "'"
        _put_in_a_text_cell(g, spec["table"], f"a{spec['delimiter']}b")
    if g.chance(0.1):
        spec["ragged"] = [[1] * (len(spec["table"]["columns"]) + 1)]
        options["truncate_ragged_lines"] = not g.chance(0.1)
    if g.chance(0.3):
        inference = ({"infer_schema": False}, {"infer_schema_length": 1}, {"infer_schema_length": 100})
        options |= g.option((*inference, {"infer_schema_length": 20_000}, {"row_delimiter": spec["newline"]}))
    if g.chance(0.2):
        options["ignore_errors"] = True
    if g.sometimes("values-as-text"):
        _write_dates_otherwise(g, spec["table"])
    if "huge-frames" in g.features and not g.case.nodes:
        _change_type_late(g, spec["table"], g.past_a_limit(PAST_ENGINE_INFERENCE))
    elif g.sometimes("long-frames"):
        _change_type_late(g, spec["table"], PAST_POLARS_INFERENCE)
    elif g.chance(0.7 if options.get("infer_schema_length") == 1 else 0.1):  # past a short look, but not past Polars'
        _change_type_late(g, spec["table"], frames.DRAWN_ROWS)
    return options


def _put_in_a_text_cell(g: Draw, table: InlineTable, text: str) -> None:
    columns = [cells for column, cells in columns_in([table]) if column["data_type"] == "String" and cells]
    if columns:
        g.pick(columns)[0] = text


def _write_dates_otherwise(g: Draw, table: InlineTable) -> None:
    form = g.pick(DATE_FORMATS)
    for column, cells in columns_in([table]):
        if column["data_type"] == "Date":
            column["data_type"] = "String"
            cells[:] = [cell and datetime.date.fromisoformat(cell).strftime(form) for cell in cells]


def _change_type_late(g: Draw, table: InlineTable, rows: int) -> None:
    """Two columns only, so that it stays quick. The first looks like whole numbers until its last row."""
    first, *others = table["columns"]
    numbers = [str(row % 7) for row in range(rows - 1)]
    table["columns"] = [{"name": first["name"], "data_type": "String"}, *others[:1]]
    repeated = [((cells or [None]) * rows)[:rows] for cells in table["data"][1:2]]
    table["data"] = [[*numbers, g.pick(("1.5", "x", "7"))], *repeated]


def _excel_options(g: Draw, spec: FileSpec) -> Settings:
    spec["sheet"] = sheet_name(g)
    spec["header"] = not g.chance(0.15)
    spec["sheets_before"] = ["Other"] if g.chance(0.5) else []
    options: Settings = {
        "sheet_name": None if g.chance(0.15) else spec["sheet"],
        "has_headers": spec["header"],
        "type_inference": g.chance(0.2),
    }
    if g.chance(0.15):
        spec["preamble"] = ["title"]
        options["start_row"] = 1
    if g.chance(0.2):
        options |= g.option(({"end_row": 2}, {"start_column": 1}, {"end_column": 1}))
    return options


@generates("list_files", inputs=[0], weight=0.4)
def list_files(g: Draw) -> Settings:
    folder = f"files/{g.node_id}"
    for name in ("a.csv", *g.some(("b.txt", ".hidden", "sub/c.csv", "sub/deep/d.txt", "E.CSV"), 3, 5)):
        g.carry(f"{folder}/{name}", {"format": "text", "text": name})
    directories = g.flag()
    return {
        "path": folder,
        "file_types": list(g.option(((), ("csv",), ("txt", ".CSV")))),
        "recursive": g.flag(),
        "max_depth": g.option((5, 1, 2)),
        "include_hidden": g.flag(),
        "include_directories": directories,
        "include_files": not directories or g.chance(0.7),
        "max_files": g.option((None, None, 2)),
    }


def require_distinct_names(names: Iterable[str]) -> None:
    """The names of SQLite and of Delta ignore case."""
    if not all_unique(names, key=str.lower):
        raise UnfitError


def connection(g: Draw, path: str, table: InlineTable, table_name: str, dialect: str = "sqlite") -> Settings:
    """Carry a database. Its stored connection has the name of the file."""
    g.carry(f"{path}.{dialect}", {"format": dialect, "table": table, "table_name": table_name})
    return {"connection_mode": "reference", "database_connection_name": path.rpartition("/")[2]}


@generates("database_reader", inputs=[0], weight=0.5)
def database_reader(g: Draw) -> Settings:
    table = frames.table(g, ("Int64", "String", "Float64"))
    require_distinct_names(column["name"] for column in table["columns"])
    mode = g.option(("table", "query"))
    settings = connection(g, f"files/db{g.node_id}", table, "t", g.option(("sqlite", "sqlite", "duckdb"))) | {
        "query_mode": mode
    }
    if mode == "table" or g.sometimes("stale-settings"):
        settings |= {"table_name": "t", "schema_name": g.pick((None, "", "main"))}
    if mode == "query" or g.sometimes("stale-settings"):
        queries = (
            "select * from t",
            f"select *, {sql_text(g.text())} as z\nfrom t",
            "select count(*) as n from t",
            'select * -- every column\nfrom "t"',
        )
        settings["query"] = g.option(queries)
    return {"database_settings": settings}
