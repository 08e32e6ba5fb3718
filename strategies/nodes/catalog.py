"""Nodes that read and write the tables of Flowfile's catalog."""

import json
from typing import Any

from parity.flow import catalog
from parity.flow.case import Settings
from parity.flow.shapes import FileSpec, InlineTable, Row
from parity.outcome import Profile
from parity.strategies import frames
from parity.strategies.draw import Draw, UnfitError, generates
from parity.strategies.nodes.sources import require_distinct_names
from parity.strategies.nodes.sql import sql_text

DELTA_TYPES = ("Int64", "String", "Float64", "Boolean", "Date")
MERGING_MODES = ("upsert", "update", "delete")

_NAMESPACES: list[Row] = [
    {"id": 1, "name": "General", "level": 0},
    {"id": 2, "name": "default", "parent_id": 1, "level": 1},
    {"id": 3, "name": "sales", "parent_id": 1, "level": 1},
    {"id": 4, "name": "archive", "parent_id": 1, "level": 1},  # holds decoys, for a side that looks by name alone
]
_DECOY: InlineTable = {"columns": [{"name": "decoy", "data_type": "Int64"}], "data": [[0]]}
_STAMP = "Datetime(time_unit='us', time_zone='UTC')"
_JANUARY = "2024-01-01 00:00:00+00:00"
_JUNE = "2024-06-01 00:00:00+00:00"


def carry_catalog(g: Draw) -> list[int]:
    """Returns the ids of the schemas."""
    for row in _NAMESPACES:
        catalog.add_record(g.case, "catalog_namespaces", row)
    return [row["id"] for row in _NAMESPACES if row["level"]]


def draw_namespace(g: Draw) -> tuple[int, Settings]:
    """Its id, and the settings that name it."""
    namespace = g.pick(carry_catalog(g)[:-1])
    by_id, by_name = {"namespace_id": namespace}, {"namespace_full_name": _full_name(namespace)}
    return namespace, dict(g.option((by_id | by_name, by_id, by_name)))


def _full_name(namespace: int) -> str:
    return catalog.namespace_names({"catalog_namespaces": _NAMESPACES})[namespace]


def _table_name(g: Draw) -> str:
    stem = g.pick(("my table", "it's", "é")) if g.sometimes("awkward-text") else "t"
    return f"{stem}{g.node_id}"


def _carry_table(g: Draw, name: str, namespace: int, spec: FileSpec, **more: object) -> int:
    tables = catalog.carried_records(g.case).get("catalog_tables", [])
    ids = {(row["name"], row["namespace_id"]): row["id"] for row in tables}
    table_id: int = ids.get((name, namespace), len(tables) + 1)  # a node that is drawn again replaces its table
    schema = [{"name": column["name"], "dtype": column["data_type"]} for column in spec["table"]["columns"]]
    row = {"id": table_id, "name": name, "namespace_id": namespace, "schema_json": json.dumps(schema)}
    row |= {"file_path": g.carry(f"out/catalog/{table_id}", spec), **more}
    if spec.get("track_changes"):
        row |= {"cdc_enabled": True, "cdc_enabled_version": 0}
    catalog.add_record(g.case, "catalog_tables", row)
    return table_id


def delta_table(g: Draw) -> FileSpec:
    """A table of two versions."""
    table = frames.table(g, DELTA_TYPES)
    require_distinct_names([column["name"] for column in table["columns"]])
    first_rows: InlineTable = {"columns": table["columns"], "data": [cells[:2] for cells in table["data"]]}
    return {"format": "delta", "table": table, "earlier": [first_rows], "history": g.pick(("overwrite", "append"))}


def changes(g: Draw, spec: FileSpec, modes: tuple[str, ...]) -> Settings:
    """The settings that read a table's changes in the place of its rows."""
    spec["track_changes"] = True
    settings: Settings = {"cdc_mode": g.option(modes), "cdc_include_preimage": g.flag()}
    if settings["cdc_mode"] == "since_version":
        settings["cdc_from_version"] = g.pick((0, 0, 1))
    elif settings["cdc_mode"] == "since_timestamp":
        settings["cdc_from_timestamp"] = "2020-01-01T00:00:00Z"
    else:
        settings |= {"cdc_consumer_name": "nightly", "cdc_start": g.option(("beginning", "now"))}
    return settings


@generates("catalog_reader", inputs=[0], weight=0.1)
def catalog_reader(g: Draw) -> Settings:
    way = g.option(("table", "changes", "version", "history", "sql", "changes"))
    schemas = carry_catalog(g)
    namespace, spec = g.pick(schemas[:-1]), delta_table(g)
    name = f"t{g.node_id}" if way == "sql" else _table_name(g)
    settings: Settings = {}
    more: Row = {}
    if way == "sql":
        _carry_table(g, name, namespace, spec)
        text = sql_text(g.text())
        return {"sql_query": g.option((f"select *, {text} as z\nfrom {name}", f"select count(*) as n from {name}"))}
    if way == "version":
        settings["delta_version"] = g.option((0, 1))
    elif way == "changes":
        settings = changes(g, spec, ("since_version", "since_timestamp", "since_last_run"))
    elif way == "history":
        spec, more = _with_history(spec["table"], keys=[spec["table"]["columns"][0]["name"]], closed=True)
        settings["scd2_view"] = g.option(("active", "active_at", "all"))
        if settings["scd2_view"] == "active_at":
            settings["scd2_as_of"] = "2024-03-01T00:00:00Z"
    if g.chance(0.3):
        _carry_table(g, name, schemas[-1], {"format": "delta", "table": _DECOY})
    table_id = _carry_table(g, name, namespace, spec, **more)
    settings |= {"catalog_table_name": name, "catalog_namespace_id": namespace}
    if g.flag():  # as the Designer saves it
        settings |= {"catalog_table_id": table_id, "catalog_full_table_name": f"{_full_name(namespace)}.{name}"}
    return settings


def _with_history(table: InlineTable, keys: list[str], closed: bool) -> tuple[FileSpec, Row]:
    """As the mode "scd2" leaves a table, and what the catalog notes of that. With `closed`, some rows are past."""
    require_distinct_names([*(column["name"] for column in table["columns"]), *catalog.SCD2_COLUMNS.values()])
    rows = range(len(table["data"][0]))
    past = [closed and row % 3 == 0 for row in rows]
    data: list[list[Any]] = [
        [f"key{row}" for row in rows],
        [_JUNE if row % 3 == 1 else _JANUARY for row in rows],
        [_JUNE if over else None for over in past],
        [not over for over in past],
    ]
    types = ("String", _STAMP, _STAMP, "Boolean")
    columns = frames.inline_columns(zip(catalog.SCD2_COLUMNS.values(), types, strict=True))
    whole: InlineTable = {"columns": table["columns"] + columns, "data": table["data"] + data}
    config = {"business_keys": keys, "compare_columns": [], "full_snapshot": False, **catalog.SCD2_COLUMNS}
    return {"format": "delta", "table": whole}, {"scd2_config": json.dumps(config)}


def merge_keys(g: Draw, table: Profile) -> list[str]:
    """Mostly without duplicates, on which a merge fails."""
    fitting = [column for column in table.columns if column.base in ("Int64", "String", "Date")]
    unique = [column for column in fitting if not column.traits & {"duplicates", "null", "chance"}]
    if unique:
        return [g.pick(unique).name]
    if len(fitting) > 1:  # together they may tell the rows apart
        return [column.name for column in fitting]
    if g.chance(0.8):
        raise UnfitError
    return [g.pick(fitting).name]


def earlier_rows(g: Draw, table: Profile) -> InlineTable:
    """What a table may hold before these rows are written to it: some of their keys, and perhaps another."""
    require_distinct_names(table.names)
    data = []
    for column in table.columns:
        if column.dtype not in DELTA_TYPES:
            raise UnfitError
        others = [cell for cell in (g.cell(column.dtype), g.cell(column.dtype)) if cell not in column.values]
        data.append([g.value(column), others[0] if others else None])
    return {"columns": frames.inline_columns((column.name, column.dtype) for column in table.columns), "data": data}


def partitions(g: Draw, table: Profile) -> list[str]:
    fitting = [column.name for column in table.columns if column.base in ("Int64", "Boolean")]
    return [g.pick(fitting)] if fitting and len(table.columns) > 1 and g.flag() else []


@generates("catalog_writer", weight=0.08, needs=["Int64"])
def catalog_writer(g: Draw, table: Profile) -> Settings:
    mode = g.option(("overwrite", "append", "upsert", "scd2", "update", "delete", "error"))
    name = _table_name(g)
    namespace, settings = draw_namespace(g)
    settings |= {"table_name": name, "write_mode": mode}
    if mode in (*MERGING_MODES, "scd2"):
        settings["merge_keys"] = merge_keys(g, table)
    exists = mode in MERGING_MODES or (mode != "error" and g.option((True, False, True)))
    if exists and mode == "scd2":
        spec, more = _with_history(earlier_rows(g, table), settings["merge_keys"], closed=False)
        _carry_table(g, name, namespace, spec, **more)
    elif exists:
        _carry_table(g, name, namespace, {"format": "delta", "table": earlier_rows(g, table)})
    else:
        settings["partition_by"] = partitions(g, table)
    if mode == "scd2":
        settings["scd2"] = _scd2(g, table, settings["merge_keys"], exists)
    elif mode != "overwrite":
        settings["track_changes"] = g.chance(0.3)
    if g.chance(0.3):
        settings["description"] = g.text()
    return {"catalog_write_settings": settings}


def _scd2(g: Draw, table: Profile, keys: list[str], exists: bool) -> Settings:
    settings: Settings = {
        "compare_columns": g.some([name for name in table.names if name not in keys], 0, 1),
        "full_snapshot": g.flag(),
        "output_mode": g.option(("input", "changed", "current")),
        "partition_on_current": g.flag(),
    }
    if not exists:  # an existing table fixes these names
        for setting in g.some(list(catalog.SCD2_COLUMNS), 0, len(catalog.SCD2_COLUMNS)):
            settings[setting] = f"my_{catalog.SCD2_COLUMNS[setting]}"
    return settings
