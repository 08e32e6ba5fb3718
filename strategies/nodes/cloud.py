"""Nodes that read and write cloud storage, against the worker's own S3 server."""

from parity.flow.carried import BUCKET, BUCKET_FOLDER
from parity.flow.case import Settings
from parity.flow.needs import s3_is_installed
from parity.flow.shapes import FileSpec, InlineTable
from parity.outcome import Profile
from parity.strategies import frames
from parity.strategies.draw import Draw, generates
from parity.strategies.nodes import catalog

_CONNECTION = "local_s3"
_FILE_FORMATS = {"csv": "csv", "parquet": "parquet", "json": "ndjson"}  # Flowfile's name, and ours
_DELIMITERS = (",", ";", "|", "\t")
_WEIGHT = 0.015  # the server takes a second or two to start


def _key(g: Draw, file_format: str) -> str:
    stem = g.pick(("my data", "it's", "é")) if g.sometimes("awkward-text", 0.3) else "data"
    return f"{g.node_id}/{stem}" if file_format == "delta" else f"{g.node_id}/{stem}.{file_format}"


def _located(g: Draw, key: str, file_format: str) -> Settings:
    g.carry(f"files/{_CONNECTION}.json", {"format": "s3"})
    return {
        "auth_mode": "access_key",
        "connection_name": _CONNECTION,
        "resource_path": f"s3://{BUCKET}/{key}",
        "file_format": file_format,
    }


@generates("cloud_storage_reader", inputs=[0], weight=_WEIGHT, available=s3_is_installed)
def cloud_storage_reader(g: Draw) -> Settings:
    file_format = g.option(("csv", "parquet", "delta", "csv", "json", "delta"))
    key = _key(g, file_format)
    settings = _located(g, key, file_format)
    if file_format == "delta":
        spec = catalog.delta_table(g)
        if g.flag():
            settings |= catalog.changes(g, spec, ("since_version", "since_timestamp"))
        else:
            settings["delta_version"] = g.option((0, None, 1))
    else:
        spec = {"format": _FILE_FORMATS[file_format], "table": frames.table(g, catalog.DELTA_TYPES)}
        if file_format == "csv":
            settings |= _csv_options(g, spec)
        if g.chance(0.3):
            more: InlineTable = {**spec["table"], "data": [cells[::-1] for cells in spec["table"]["data"]]}
            g.carry(f"{BUCKET_FOLDER}/{g.node_id}/more.{file_format}", {**spec, "table": more})
            settings |= {"resource_path": f"s3://{BUCKET}/{g.node_id}/", "scan_mode": "directory"}
    g.carry(f"{BUCKET_FOLDER}/{key}", spec)
    return {"cloud_storage_settings": settings}


def _csv_options(g: Draw, spec: FileSpec) -> Settings:
    spec["delimiter"] = g.option(_DELIMITERS)
    spec["header"] = g.option((True, False, True))
    encoding = g.option(("utf8", "utf8-lossy"))
    if encoding == "utf8-lossy":
        spec["encoding"] = "latin1"
    return {"csv_delimiter": spec["delimiter"], "csv_has_header": spec["header"], "csv_encoding": encoding}


@generates("cloud_storage_writer", weight=_WEIGHT, needs=["Int64"], available=s3_is_installed)
def cloud_storage_writer(g: Draw, table: Profile) -> Settings:
    file_format = g.option(("csv", "delta", "parquet", "delta", "json", "delta"))
    key = _key(g, file_format)
    settings = _located(g, key, file_format)
    if file_format == "csv":
        settings["csv_delimiter"] = g.option(_DELIMITERS)
        settings["csv_encoding"] = g.pick(("utf8", "utf8-lossy"))
    elif file_format == "parquet":
        settings["parquet_compression"] = g.option(("snappy", "gzip", "brotli", "lz4", "zstd"))
    elif file_format == "delta":
        mode = settings["write_mode"] = g.option(("append", *catalog.MERGING_MODES, "overwrite", "error"))
        if mode in catalog.MERGING_MODES:
            settings["merge_keys"] = catalog.merge_keys(g, table)
        if mode in catalog.MERGING_MODES or (mode != "error" and g.chance(0.7)):
            g.carry(f"{BUCKET_FOLDER}/{key}", {"format": "delta", "table": catalog.earlier_rows(g, table)})
        else:
            settings["partition_by"] = catalog.partitions(g, table) or None
        settings["track_changes"] = mode != "overwrite" and g.chance(0.3)
    return {"cloud_storage_settings": settings}
