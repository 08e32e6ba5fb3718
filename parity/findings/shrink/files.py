"""Passes over the files that a flow reads or finds in place."""

import base64
import csv
import glob
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from parity.findings.reducing import spans, without
from parity.findings.shrink.state import ShrinkState
from parity.flow import edits
from parity.flow.case import Case, Node, Port, Settings
from parity.flow.edits import Edit
from parity.flow.shapes import FileSpec, InlineTable

# Without a file of these formats a node cannot run. It goes when its node does.
_NEEDED = ("custom_node", "flow", "sqlite", "duckdb", "delta", "catalog", "s3", "api")
_OPTIONS = ("preamble", "ragged", "sheets_before", "newline", "quote", "delimiter", "encoding", "header", "earlier")


def carry_inputs(state: ShrinkState) -> Iterator[Edit]:
    """Take the user's files into the case, so that they can shrink and the repro can be moved."""
    for carried, spec in state.case.files.items():
        if spec["format"] == "copy":
            yield Edit(_with_file(state.case, carried, _as_bytes(Path(spec["source"]))))
        elif "source" in spec:
            yield from (Edit(_with_file(state.case, carried, own)) for own in _as_tables(state, carried, spec))
    for node in state.case.nodes:
        source = node.settings if node.type == "list_files" else (node.settings or {}).get("received_file")
        path = Path(state.case.resolve((source or {}).get("path", "")))
        if not source or not path.is_absolute():
            continue
        if source.get("name") and source.get("scan_mode") != "directory" and path.is_dir():
            path /= source["name"]
        for files, name in _carried_forms(state, node, source, path):
            case = state.case.copy()
            case.files |= {f"files/{node.id}/{relative}": spec for relative, spec in files.items()}
            settings = case.node(node.id).settings or {}
            settings.get("received_file", settings).update(path=f"files/{node.id}/{name}".rstrip("/"))
            yield Edit(case)


def _with_file(case: Case, path: str, spec: FileSpec) -> Case:
    return replace(case, files={**case.files, path: spec})


def _as_tables(state: ShrinkState, path: str, spec: FileSpec) -> Iterator[FileSpec]:
    """The user's database, catalog table or stand-in as just the rows that a node reads from it."""
    case = state.case
    readers = [node for node in case.nodes if not node.inputs and path in edits.tidy(case.upstream([node.id])).files]
    for port, table in state.worker.tables(case, [Port(node.id) for node in readers]).items():
        own = cast(FileSpec, {key: value for key, value in spec.items() if key not in ("source", "fields")})
        own["table"] = table
        if spec["format"] == "stand_in":
            own["format"] = "parquet"
        elif name := ((case.node(port.node).settings or {}).get("database_settings") or {}).get("table_name"):
            own["table_name"] = name
        yield own


def _carried_forms(
    state: ShrinkState, node: Node, source: Settings, path: Path
) -> Iterator[tuple[dict[str, FileSpec], str]]:
    """Files by relative path, and what the node is to read. The forms that shrink best come first."""
    if not path.is_file():
        root = next(folder for folder in (path, *path.parents) if folder.is_dir())
        found = map(Path, sorted(glob.glob(str(path / "**" if path == root else path), recursive=True)))
        files = {str(file.relative_to(root)): _as_bytes(file) for file in found if file.is_file()}
        yield files, str(path.relative_to(root)).strip(".")
        return
    options = source.get("table_settings") or {}
    if source["file_type"] == "csv":
        delimiter = options.get("delimiter", ",")
        text = path.read_text(encoding="utf-8", errors="replace")
        if table := _csv_table(text, delimiter):
            yield {path.name: {"format": "csv", "delimiter": delimiter, "table": table}}, path.name
        yield {path.name: {"format": "text", "text": text}}, path.name
    for table in state.worker.tables(state.case, [Port(node.id)]).values():
        sheet = options.get("sheet_name") or "Sheet1"
        yield {path.name: {"format": source["file_type"], "table": table, "sheet": sheet}}, path.name
    yield {path.name: _as_bytes(path)}, path.name


def _csv_table(text: str, delimiter: str) -> InlineTable | None:
    """Every cell as text. None if the file is no plain table."""
    try:
        header, *rows = filter(None, csv.reader(io.StringIO(text), delimiter=delimiter))
        data = [list(cells) for cells in zip(*rows, strict=True)]
    except (csv.Error, TypeError, ValueError):
        return None
    if len(data) != len(header):
        return None
    return {"columns": [{"name": name, "data_type": "String"} for name in header], "data": data}


def _as_bytes(path: Path) -> FileSpec:
    return {"format": "bytes", "base64": base64.b64encode(path.read_bytes()).decode()}


def drop_files(state: ShrinkState) -> Iterator[Edit]:
    """Whole files, the lines of a text, and the options with which a file is written."""
    case = state.case
    for path, spec in case.files.items():
        others = {name: other for name, other in case.files.items() if name != path}
        if spec["format"] not in _NEEDED and (path.startswith("out/") or others):
            yield Edit(replace(case, files=others), f"there is no file {path}", "files")
        lines = spec["text"].splitlines(keepends=True) if spec["format"] == "text" else []
        for span in spans(len(lines)):
            yield Edit(_with_file(case, path, {**spec, "text": "".join(without(lines, span))}))
        for option in (option for option in _OPTIONS if option in spec):
            yield Edit(_with_file(case, path, cast(FileSpec, {k: v for k, v in spec.items() if k != option})))
