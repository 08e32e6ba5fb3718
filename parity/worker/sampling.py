"""A user's flow on a few of its own rows, which it then carries as tables. `parity fuzz FLOW` varies those."""

import codecs
import csv
import glob
import io
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl

from parity.failure import CAUGHT, Failure
from parity.flow import carried, mirror
from parity.flow.case import Case, Node, Settings, UserScript
from parity.flow.code_reads import ReadingCall, reading_calls
from parity.flow.inputs import flow_words, input_tables, keep_rows, words_in
from parity.flow.keys import key_groups
from parity.flow.shapes import FileSpec, InlineColumn, InlineTable
from parity.flow.tables import to_frame, to_table
from parity.worker.stores.databases import connect, read_tables

SCANNED_ROWS = 10_000  # of each input: as many as the engine infers a CSV file's types from
FIRST_ROWS = 8
MAX_ROWS = 40
MATCHES_PER_COLUMN = 4  # rows kept for holding a value that the flow names
_SUFFIXES = {"csv": ("*.csv", "*.CSV"), "parquet": ("*.parquet",), "ipc": ("*.arrow", "*.ipc", "*.feather")}
_DECLARED = {
    "DATETIME": "Datetime",
    "TIMESTAMP": "Datetime",
    "DATE": "Date",
    "BOOL": "Boolean",
    "INT": "Int64",
    **dict.fromkeys(("REAL", "FLOA", "DOUB"), "Float64"),
    **dict.fromkeys(("TEXT", "CHAR", "CLOB"), "String"),
}


class CannotSampleError(Exception):
    """A carried table cannot stand for this input."""


@dataclass
class _Reading:
    """A node's reading of one file."""

    node: Node
    path: Path
    spec: FileSpec
    lead_to: Callable[[str], None]  # has the node read the file of that name in another folder


def sample(case: Case, few_rows: bool) -> tuple[Case, list[str]]:
    """The small case, and why any input stays as it is. The case's files must be in the current folder."""
    case, notes = case.copy(), []
    case.carries_its_outputs = True  # whether one exists already is among the variations
    readings: list[_Reading] = []
    for node in case.nodes:
        for read in _ways_of_reading(case, node):
            try:
                readings += filter(None, [read()])
            except CAUGHT as error:
                notes.append(f"the file of node {node.id}: {_reason(error)}")
    for flow, node in carried.all_nodes(case):
        if flow is not case and (node.type == "read" or reading_calls(mirror.code_of(flow, node))):
            notes.append(f"the file of node {node.id} in a subflow: only the flow's own files are varied")
    for reading in readings:
        same_file = [other for other in readings if other.path == reading.path]
        if case.script and any(other.spec != reading.spec for other in same_file):
            notes.append(f"the file of node {reading.node.id}: several nodes read it, each in its own way")
        else:
            _carry(case, reading, next(other.node for other in same_file if other.spec == reading.spec))
    for path, spec in list(case.files.items()):
        try:
            _carry_stored(case, path, spec)
        except CAUGHT as error:
            notes.append(f"{PurePosixPath(path).name}: {_reason(error)}")
    if few_rows:
        _keep_few_rows(case)
    return case, notes


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, CannotSampleError) else str(Failure.of(error))


def _ways_of_reading(case: Case, node: Node) -> list[Callable[[], _Reading | None]]:
    if node.type == "read" and node.settings:
        return [partial(_read_by_node, case, node, node.settings["received_file"])]
    return [partial(_read_by_code, case, node, call) for call in reading_calls(mirror.code_of(case, node))]


def _read_by_node(case: Case, node: Node, received: Settings) -> _Reading | None:
    settings = case.resolve(received)
    if "://" in settings["path"]:
        raise CannotSampleError("it is not on this machine")
    path = _first_file(settings)
    if "table" in case.files.get(str(path), {}):
        return None
    if case.script and str(path) not in case.script.places.values() and not _scans_of(path, case.script):
        raise CannotSampleError("for a script of your own, a folder can be varied only if it holds nothing but inputs")

    def lead_to(folder: str) -> None:
        """The last part stays as it was written, since it may hold a parameter or a pattern."""
        last = PurePosixPath(received["path"]).name
        if Path(settings["path"]).is_dir():
            received["path"] = folder
        elif "/" in case.resolve(last):
            received["path"] = f"{folder}/{path.name}"
        else:
            received["path"] = f"{folder}/{last}"
        received.pop("abs_file_path", None)

    return _Reading(node, path, _read_head(path, settings["file_type"], settings.get("table_settings") or {}), lead_to)


def _read_by_code(case: Case, node: Node, call: ReadingCall) -> _Reading | None:
    code = (node.settings or {})["polars_code_input"]
    if call.path is None or call.spelling not in code["polars_code"]:
        raise CannotSampleError(f"the code does not spell out the path or the options of its {call.function}")
    if "table" in case.files.get(call.path, {}):
        return None
    path = _first_file({"path": os.path.expanduser(call.path)})
    if case.script and path != Path(os.path.expanduser(call.path)):
        raise CannotSampleError("the files of a folder or a pattern cannot be varied for a script of your own")
    if case.folder and str(path) not in case.files:  # a relative path leads through a link to a file beside the flow
        path = Path(os.path.normpath(case.folder / path))

    def lead_to(folder: str) -> None:
        code["polars_code"] = code["polars_code"].replace(call.spelling, repr(f"{folder}/{path.name}"))

    return _Reading(node, path, _read_head(path, call.file_type, call.options), lead_to)


def _carry(case: Case, reading: _Reading, first_reader: Node) -> None:
    """Nodes that read one file in the same way go on sharing it."""
    path = str(reading.path)
    if any(path in mirror.written_files(case, other) for other in case.nodes):  # so it must stay where it is
        case.files[path] = reading.spec
        return
    case.files.pop(path, None)
    folder = f"files/{first_reader.id}"
    while case.files.get(f"{folder}/{reading.path.name}", reading.spec) != reading.spec:  # another file of that name
        folder += "/other"
    file = f"{folder}/{reading.path.name}"
    case.files[file] = reading.spec
    reading.lead_to(folder)
    if case.script:
        places = {real: file for real, place in case.script.places.items() if place == path}
        case.script.places |= (places or {path: file}) | dict.fromkeys(_scans_of(reading.path, case.script), folder)


def _scans_of(file: Path, script: UserScript) -> list[str]:
    """The script's paths for the folder of a file, if the flow scans that folder and it can be replaced whole."""
    if any(Path(own).is_relative_to(file.parent) for own in (script.folder, script.file)):
        return []
    scanned = [(real, place) for real, place in script.places.items() if not os.path.isfile(place)]
    folders = [map(os.path.dirname, pair) if glob.has_magic(pair[1]) else pair for pair in scanned]
    return [real for real, place in folders if place == str(file.parent)]


def _first_file(settings: Settings) -> Path:
    path = Path(settings["path"])
    if path.is_file():
        return path
    if not path.is_dir():
        found = [Path(name) for name in glob.glob(str(path), recursive=True)]
    elif settings.get("scan_mode") == "directory":
        found = [file for pattern in _SUFFIXES.get(settings["file_type"], ()) for file in path.rglob(pattern)]
    else:
        found = [path / (settings.get("name") or "")]
    files = sorted(file for file in found if file.is_file())
    if not files:
        raise CannotSampleError(f"there is no file at {path}")
    return files[0]


def _read_head(path: Path, file_type: str, options: Settings) -> FileSpec:
    match file_type:
        case "csv":
            return _csv_head(path, options)
        case "excel":
            return _excel_head(path, options)
        case "parquet":
            frame = pl.read_parquet(path, n_rows=SCANNED_ROWS, glob=False)
        case "ipc" | "ipc_stream" | "ndjson" | "avro":
            with path.open("rb") as file:
                frame = getattr(pl, f"read_{file_type}")(file, n_rows=SCANNED_ROWS)
        case _:
            raise CannotSampleError(f"{file_type} files cannot be varied")
    return {"format": file_type, "table": _table(frame)}


def _csv_head(path: Path, options: Settings) -> FileSpec:
    """Cells stay the text that they are, so that each side still has to parse them."""
    delimiter, quote = options.get("delimiter", ","), options.get("quote_char", '"')
    encoding, errors = options.get("encoding", "utf-8"), "strict"
    if encoding.lower().endswith("lossy"):
        encoding, errors = "utf-8", "replace"
    with path.open("rb") as raw:
        first_line = raw.readline()
    if first_line.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    with path.open(encoding=encoding, errors=errors, newline="") as file:
        preamble = [line.rstrip("\r\n") for line in islice(file, options.get("starting_from_line", 0))]
        rows = list(islice(filter(None, csv.reader(file, delimiter=delimiter, quotechar=quote)), SCANNED_ROWS))
    if not rows:
        raise CannotSampleError("it is empty")
    has_header = options.get("has_headers", True)
    names = rows.pop(0) if has_header else [f"column_{place + 1}" for place in range(len(rows[0]))]
    data = [[_cell(row, place) for row in rows] for place in range(len(names))]
    columns = [InlineColumn(name=name, data_type=_inferred(cells)) for name, cells in zip(names, data, strict=True)]
    return {
        "format": "csv",
        "table": {"columns": columns, "data": data},
        "header": has_header,
        "preamble": preamble,
        "delimiter": delimiter,
        "quote": quote,
        "newline": "\r\n" if first_line.endswith(b"\r\n") else "\n",
        "encoding": encoding,
    }


def _cell(row: list[str], place: int) -> str | None:
    if place >= len(row):
        return None
    return row[place] or None


def _inferred(cells: Sequence[str | None]) -> str:
    """The type of the values that a column of text holds."""
    text = io.BytesIO()
    pl.DataFrame({"cells": cells}, {"cells": pl.String}).write_csv(text)
    frame = pl.read_csv(text.getvalue(), try_parse_dates=True, infer_schema_length=None, ignore_errors=True)
    return str(frame.dtypes[0])


def _excel_head(path: Path, options: Settings) -> FileSpec:
    if options.get("start_column"):
        raise CannotSampleError("a table that does not start in column A cannot be varied")
    skipped, has_header = options.get("start_row", 0), options.get("has_headers", True)
    rows = {"header_row": skipped} if has_header else {"header_row": None, "skip_rows": skipped}
    sheet = options.get("sheet_name") or None
    frame = pl.read_excel(
        path,
        sheet_name=sheet,
        has_header=has_header,
        read_options={**rows, "n_rows": SCANNED_ROWS},
        drop_empty_cols=False,
        infer_schema_length=None,
    )
    preamble = ["above the table"] * skipped
    return {
        "format": "excel",
        "table": _table(frame),
        "header": has_header,
        "preamble": preamble,
        "sheet": sheet or "Sheet1",
    }


def _carry_stored(case: Case, path: str, spec: FileSpec) -> None:
    """A database, a catalog table or an earlier output, which the case has so far carried as a copy."""
    if "source" not in spec:
        return
    if spec["format"] in ("sqlite", "duckdb"):
        used = {word.lower() for word in (*flow_words(case), *words_in(case.script.text if case.script else ""))}
        frames = read_tables(Path(path), spec, SCANNED_ROWS)
        names = [name for name in frames if set(re.findall(r"\w+", name.lower())) <= used]
        tables = {name: _table(frames[name]) for name in names}
        if spec["format"] == "sqlite":
            _declare_types(Path(path), spec, tables)
        spec["tables"] = tables
        del spec["source"]
    elif spec["format"] == "delta":
        if any(_reads_history(node.settings or {}) for node in case.nodes):
            raise CannotSampleError("the flow reads earlier versions of a catalog table")
        spec["table"] = _table(pl.scan_delta(path).head(SCANNED_ROWS).collect())
        del spec["source"]
    elif case.script and "overwritten" in spec:  # a script may count on the sheets of a workbook that it updates
        case.files[path] = {"format": "excel", "sheets_before": _sheet_names(path)}
    elif any(path == mirror.output_file(case, node) for node in case.nodes) and not _is_named_by_code(case, path):
        del case.files[path]  # an output that is there already is one of the variations
    elif spec["format"] == "copy" and path.endswith(".parquet"):
        case.files[path] = _read_head(Path(path), "parquet", {})


def _sheet_names(workbook: str) -> list[str]:
    import openpyxl

    return list(openpyxl.load_workbook(workbook, read_only=True).sheetnames)


def _is_named_by_code(case: Case, path: str) -> bool:
    return any(PurePosixPath(path).name in mirror.code_of(case, node) for node in case.nodes)


def _reads_history(settings: Settings) -> bool:
    return settings.get("delta_version") is not None or str(settings.get("cdc_mode")).startswith("since")


def _declare_types(path: Path, spec: FileSpec, tables: dict[str, InlineTable]) -> None:
    """SQLite keeps a date as text and a Boolean as a number. Flowfile goes by the type that the column declares."""
    with connect(path, spec) as database:
        for name, table in tables.items():
            declared = dict(database.execute("select name, upper(type) from pragma_table_info(?)", [name]))
            for column in table["columns"]:
                fitting = (dtype for word, dtype in _DECLARED.items() if word in declared.get(column["name"], ""))
                column["data_type"] = next(fitting, column["data_type"])


def _table(frame: pl.DataFrame) -> InlineTable:
    columns = [InlineColumn(name=name, data_type=str(dtype)) for name, dtype in frame.schema.items()]
    return {"columns": columns, "data": [_cells(column, frame[column["name"]]) for column in columns]}


def _cells(column: InlineColumn, values: pl.Series) -> list[Any]:
    """A file can hold more than a manual input can: lists and structs too."""
    if inline := to_table(values.to_frame()):
        return list(inline["data"][0])
    with suppress(*CAUGHT):
        cells: list[Any] = json.loads(json.dumps(values.to_list(), default=str))
        if to_frame({"columns": [column], "data": [cells]}).to_series().equals(values, check_dtypes=True):
            return cells
    raise CannotSampleError(f"a flow file cannot hold the values of {values.name!r}")


def _keep_few_rows(case: Case) -> None:
    """Rows of different inputs must still meet in a join, and some must still pass a filter."""
    words, tables = set(flow_words(case)), list(input_tables(case).values())
    by_name = [dict(zip((one["name"] for one in table["columns"]), table["data"], strict=True)) for table in tables]
    kept = []
    for table, columns in zip(tables, by_name, strict=True):
        kept.append(_telling_rows(table["data"], [cells for name, cells in columns.items() if name in words], words))
    for names in key_groups(case, joins_only=True) * 2:  # a partner needs partners of its own
        keys = [(place, own[name]) for place, own in enumerate(by_name) for name in sorted(names) if name in own]
        for (ours, our_keys), (theirs, their_keys) in permutations(keys, 2):
            wanted = [our_keys[row] for row in kept[ours] if our_keys[row] is not None]
            kept[theirs] = sorted({*kept[theirs], *_partners(tables[theirs], their_keys, wanted)})
    for table, rows in zip(tables, kept, strict=True):
        keep_rows(table, rows)


def _partners(table: InlineTable, keys: list[Any], wanted: list[Any]) -> Iterator[int]:
    """The first row with each wanted key. Where that may lie past the rows that were read, one is made up."""
    firsts = {str(key): row for row, key in reversed(list(enumerate(keys)))}
    for key in wanted:
        if str(key) not in firsts and len(keys) >= SCANNED_ROWS and isinstance(keys[0], str | type(key)):
            for cells in table["data"]:
                cells.append(type(keys[0])(key) if cells is keys else cells[0])
            firsts[str(key)] = len(keys) - 1
        if str(key) in firsts:
            yield firsts[str(key)]


def _telling_rows(data: list[list[Any]], named: list[list[Any]], wanted: set[str]) -> list[int]:
    """The first rows, those with a wanted value in a column that the flow names, and each first of its shape."""
    height = min(max(map(len, data), default=0), SCANNED_ROWS)
    if height <= MAX_ROWS:
        return list(range(height))
    rows = list(range(FIRST_ROWS))
    for cells in named:
        firsts: dict[str, int] = {}
        for row, cell in enumerate(cells[:height]):
            if cell is not None and str(cell) in wanted:
                firsts.setdefault(str(cell), row)
        rows += islice(firsts.values(), MATCHES_PER_COLUMN)
    # Each column gets its second shape before any gets its third, so that its inferred type stays the same.
    turns: dict[int, int] = {}
    for cells in data:
        shapes: dict[str, int] = {}
        for row, cell in enumerate(cells[:height]):
            shapes.setdefault(_shape(cell), row)
        for turn, row in enumerate(shapes.values()):
            turns[row] = min(turn, turns.get(row, turn))
    rows += sorted(turns, key=turns.__getitem__)
    return sorted(list(dict.fromkeys(rows))[:MAX_ROWS])


def _shape(cell: Any) -> str:
    """The same for "12.5" and "3.25", and another for "7" and for "n/a"."""
    if cell is None:
        return ""
    return re.sub(r"[^\W\d][\w ]*", "a", re.sub(r"\d+", "9", str(cell)))
