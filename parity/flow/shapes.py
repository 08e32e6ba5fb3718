"""The shapes of a case's own data, as a flow file stores them. Flowfile's node settings stay plain dicts."""

from typing import Any, Literal, NamedTuple, TypedDict

Row = dict[str, Any]
Records = dict[str, list[Row]]  # rows of Flowfile's catalog database, by the name of their table

GZIP_START = b"\x1f\x8b"  # Polars knows a compressed file by these bytes, and not by its name


class InlineColumn(TypedDict):
    name: str
    data_type: str  # as Polars prints it


class InlineTable(TypedDict):
    """A table in the shape of a manual input's `raw_data_format`."""

    columns: list[InlineColumn]
    data: list[list[Any]]  # one list of cells for each column


class _Named(TypedDict):
    name: str


class Parameter(_Named, total=False):
    type: str  # string (the default), integer, float, boolean or enum
    default_value: str
    enum_values: list[str] | None
    description: str


class _Formatted(TypedDict):
    format: str


class FileSpec(_Formatted, total=False):
    """How to make a file that a case carries. Its `format` says which of the other keys count.

    | format | made from |
    |---|---|
    | excel | `table`, or `tables` by their sheets |
    | csv, parquet, ipc, ipc_stream, ndjson, avro | `table` |
    | stand_in | the table in the file `source`, cast to `fields`, as Parquet |
    | sqlite, duckdb | `table` and `tables`, or a copy of the database at `source` |
    | delta | `earlier` and `table` as its versions, or a copy of the table at `source` |
    | text, custom_node | `text` |
    | flow | `flow` |
    | catalog | `records` |
    | api | `table`, which a web server on this machine then serves as `api` says |
    | s3 | nothing: a connection of the file's stem leads to an S3 server on this machine |
    | bytes | `base64` |
    | copy | the file at `source` |
    """

    table: InlineTable
    source: str  # an absolute path, which is only read
    text: str
    base64: str
    encoding: str
    fields: list[InlineColumn]
    replaces: str  # the node for which a file stands in, in words
    # Tables or sheets at `source` that the flow overwrites. Each may hold today's result already, so that a side which
    # writes nothing would agree. In the copy, one of its rows is therefore doubled.
    overwritten: list[str]

    # CSV and Excel
    header: bool
    preamble: list[str]  # lines above the header
    delimiter: str
    quote: str
    newline: str
    ragged: list[list[Any]]  # further rows, of any length
    sheet: str
    margin: int  # empty columns to the left of the table
    sheets_before: list[str]  # one that holds a table keeps its place among them

    # Databases
    table_name: str  # of `table`; "t" by default
    tables: dict[str, InlineTable]
    unique: dict[str, list[list[str]]]  # each table's keys, as columns. A row that repeats a key is left out
    row_ids: dict[str, str]  # each SQLite table's `integer primary key`. A row with another value there is left out
    connection: str  # the name of its stored connection; the file's stem by default

    # Delta tables
    earlier: list[InlineTable]
    history: Literal["overwrite", "append"]  # how each version follows the one before
    track_changes: bool

    flow: dict[str, Any]  # the content of a subflow's file, whose stem is its `flow_uuid`
    name: str  # under which a subflow is registered; the file's stem by default
    records: Records
    api: dict[str, Any]


FROZEN_FILE = "frozen.parquet"


class Waiver(TypedDict):
    """One thing that a user accepts at an output."""

    kind: str  # ignore, by_value, tolerance or relative_tolerance
    value: float
    column: str | None  # None for the whole output
    line: str  # as it can stand in their file


def is_total(waiver: Waiver) -> bool:
    """Whether it leaves a whole output out."""
    return waiver["kind"] == "ignore" and waiver["column"] is None


class FrozenFrame(NamedTuple):
    path: str
    spec: FileSpec


class EngineOutputs(NamedTuple):
    frames: dict[
        int, InlineTable | bytes | None
    ]  # by final node; as Arrow if no table can hold it, a writer's without rows
    heights: dict[int, int]
    files: dict[str, bytes]  # by their paths in scratch


class Recorded(TypedDict):
    """What the engine gave at one output: the `content` of a `file`, or else a `frame` that one of `nodes` names."""

    name: str
    nodes: list[int]
    file: str | None
    format: tuple[str, str]  # the file's type and its delimiter
    content: bytes | None
    frame: InlineTable | bytes | None
    promise: Any  # an oracle.promise.Promise
    waivers: list[Waiver]


class InputSet(TypedDict):
    """One run of an exported test."""

    arguments: dict[str, Any]
    now: str | None  # for a flow that reads the clock
    places: dict[str, str]  # in scratch, for each real path. A relative one starts at the flow's folder
    files: dict[str, bytes]
    outputs: list[Recorded]


def note_overwritten(spec: FileSpec, table: str) -> None:
    spec["overwritten"] = sorted({*spec.get("overwritten", []), table})
