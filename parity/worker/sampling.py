"""A user's flow on a few of its own rows, which it then carries as tables. `parity fuzz FLOW` varies those."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, permutations
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl

from parity.failure import CAUGHT, Failure
from parity.flow import carried, mirror
from parity.flow.case import Case, Node, Settings, UserScript, places
from parity.flow.code_reads import ReadingCall, reading_calls
from parity.flow.inputs import flow_words, input_tables, keep_rows, words_in
from parity.flow.keys import key_groups
from parity.flow.shapes import FileSpec, InlineTable
from parity.worker.file_heads import SCANNED_ROWS, CannotSampleError, as_table, read_head
from parity.worker.stores.databases import connect, read_keys, read_row_ids, read_tables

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
    if case.script:
        readings = [replace(reading, spec=_with_the_other_sheets(case, reading, readings)) for reading in readings]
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
    if {"table", "tables"} & set(case.files.get(str(path), {})):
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

    return _Reading(node, path, read_head(path, settings["file_type"], settings.get("table_settings") or {}), lead_to)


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

    return _Reading(node, path, read_head(path, call.file_type, call.options), lead_to)


def _with_the_other_sheets(case: Case, reading: _Reading, readings: list[_Reading]) -> FileSpec:
    """A script opens one workbook for all its sheets, and may find each by its name or by its place."""
    own = reading.spec
    if own["format"] != "excel":
        return own
    names = _sheet_names(case, reading.path)
    layout: FileSpec = {
        "format": "excel",
        "header": own["header"],
        "preamble": own["preamble"],
        "margin": own["margin"],
    }
    alike = [other.spec for other in readings if other.path == reading.path and layout.items() <= other.spec.items()]
    tables = {spec.get("sheet", names[0]): spec["table"] for spec in alike}
    if len(tables) > 1:
        return {**layout, "sheets_before": names, "tables": tables}
    return {**own, "sheets_before": names, "sheet": own.get("sheet", names[0])}


def _sheet_names(case: Case, workbook: Path) -> list[str]:
    """In their order. One that neither the flow nor the script spells out gets a name that gives nothing away."""
    import fastexcel

    settings = [case.resolve(node.settings) for node in case.nodes if node.type in ("read", "output")]
    texts = [place.value for place in places(settings) if isinstance(place.value, str)]
    spelled = "\n".join([*texts, case.script.text if case.script else ""])
    names = fastexcel.read_excel(workbook).sheet_names
    return [name if name in spelled else f"sheet {place}" for place, name in enumerate(names, start=1)]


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


def _carry_stored(case: Case, path: str, spec: FileSpec) -> None:
    """A database, a catalog table or an earlier output, which the case has so far carried as a copy."""
    if "source" not in spec:
        return
    if spec["format"] in ("sqlite", "duckdb"):
        used = {word.lower() for word in (*flow_words(case), *words_in(case.script.text if case.script else ""))}
        frames = read_tables(Path(path), spec, SCANNED_ROWS)
        names = [name for name in frames if set(re.findall(r"\w+", name.lower())) <= used]
        tables = {name: as_table(frames[name]) for name in names}
        if spec["format"] == "sqlite":
            _declare_types(Path(path), spec, tables)
        spec["tables"] = tables
        if case.script:  # whose upsert needs them
            spec["unique"] = read_keys(Path(path), spec)
            if spec["format"] == "sqlite":
                spec["row_ids"] = read_row_ids(Path(path), spec)
        del spec["source"]
    elif spec["format"] == "delta":
        if any(_reads_history(node.settings or {}) for node in case.nodes):
            raise CannotSampleError("the flow reads earlier versions of a catalog table")
        spec["table"] = as_table(pl.scan_delta(path).head(SCANNED_ROWS).collect())
        del spec["source"]
    elif case.script and "overwritten" in spec:  # a script may count on the sheets of a workbook that it updates
        case.files[path] = {"format": "excel", "sheets_before": _sheet_names(case, Path(path))}
    elif any(path == mirror.output_file(case, node) for node in case.nodes) and not _is_named_by_code(case, path):
        del case.files[path]  # an output that is there already is one of the variations
    elif spec["format"] == "copy" and path.endswith(".parquet"):
        case.files[path] = read_head(Path(path), "parquet", {})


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
