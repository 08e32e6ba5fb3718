"""Passes over tables and files."""

import base64
import csv
import glob
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from parity.findings.shrink.attempt import Attempt, State, spans, tables, without
from parity.findings.shrink.settings import shorter_texts
from parity.flow.case import Case, Node, Port, Settings, places
from parity.flow.vocabulary import CODE_SETTINGS, COLUMN_SETTINGS, FORMULA_SETTINGS, NEW_COLUMN_SETTINGS

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_SIMPLEST = {"Int64": 1, "String": "a", "Float64": 1.0, "Boolean": True, "Date": "2024-01-05"}


def carry_inputs(state: State) -> Iterator[Attempt]:
    """Take the user's files into the case, so that they can shrink and the repro can be moved."""
    for carried, spec in state.case.files.items():
        if spec["format"] == "copy":
            yield Attempt(replace(state.case, files={**state.case.files, carried: _as_bytes(Path(spec["source"]))}))
    for node in state.case.nodes:
        source = (node.settings or {}).get("received_file") or (node.settings if node.type == "list_files" else None)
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
            yield Attempt(case)


def _carried_forms(state: State, node: Node, source: Settings, path: Path) -> Iterator[tuple[dict[str, Settings], str]]:
    """Files by relative path, and what the node is to read. The forms that shrink best come first."""
    if not path.is_file():
        root = next(folder for folder in (path, *path.parents) if folder.is_dir())
        found = map(Path, glob.glob(str(path / "**" if path == root else path), recursive=True))
        yield (
            {str(f.relative_to(root)): _as_bytes(f) for f in found if f.is_file()},
            str(path.relative_to(root)).strip("."),
        )
        return
    if source["file_type"] == "csv":
        delimiter = (source.get("table_settings") or {}).get("delimiter", ",")
        text = path.read_text(encoding="utf-8", errors="replace")
        header, *rows = [*filter(None, csv.reader(io.StringIO(text), delimiter=delimiter))] or [[]]
        if rows and all(len(row) == len(header) for row in rows):
            columns = [{"name": name, "data_type": "String"} for name in header]
            table = {"columns": columns, "data": [list(cells) for cells in zip(*rows, strict=True)]}
            yield {path.name: {"format": "csv", "delimiter": delimiter, "table": table}}, path.name
        yield {path.name: {"format": "text", "text": text}}, path.name
    for table in state.worker.tables(state.case, [Port(node.id)]).values():
        sheet = (source.get("table_settings") or {}).get("sheet_name") or "Sheet1"
        yield {path.name: {"format": source["file_type"], "table": table, "sheet": sheet}}, path.name
    yield {path.name: _as_bytes(path)}, path.name


def _as_bytes(path: Path) -> Settings:
    return {"format": "bytes", "base64": base64.b64encode(path.read_bytes()).decode()}


def drop_rows(state: State) -> Iterator[Attempt]:
    for number, table in enumerate(tables(state.case)):
        for span in spans(max(map(len, table["data"]), default=0)):
            case = state.case.copy()
            tables(case)[number]["data"] = [without(cells, span) for cells in table["data"]]
            yield Attempt(case, f"row {span.start + 1} of the input is left out" if span.stop - span.start == 1 else "")
    for path, spec in state.case.files.items():
        others = {name: other for name, other in state.case.files.items() if name != path}
        if spec["format"] not in ("custom_node", "flow", "sqlite") and (path.startswith("out/") or len(others) > 0):
            yield Attempt(replace(state.case, files=others), f"there is no file {path}", "files")
        lines = spec["text"].splitlines(keepends=True) if spec["format"] == "text" else []
        for span in spans(len(lines)):
            yield Attempt(replace(state.case, files={**others, path: {**spec, "text": "".join(without(lines, span))}}))
        for key in spec.keys() & {
            "preamble",
            "ragged",
            "sheets_before",
            "newline",
            "quote",
            "delimiter",
            "encoding",
            "header",
        }:
            yield Attempt(replace(state.case, files={**others, path: {k: v for k, v in spec.items() if k != key}}))


def drop_columns(state: State) -> Iterator[Attempt]:
    """From every table at once, with the settings' rows about it, and then from each table alone."""
    found = tables(state.case)
    for name in dict.fromkeys(column["name"] for table in found for column in table["columns"]):
        holding = [n for n, table in enumerate(found) if name in _names(table) and len(table["columns"]) > 1]
        for numbers in filter(None, [holding, *([n] for n in holding if len(found) > 1)]):
            case = state.case.copy()
            for table in (tables(case)[n] for n in numbers):
                place = _names(table).index(name)
                del table["columns"][place], table["data"][place]
            if numbers is holding:
                _forget(case, name)
            yield Attempt(case)


def _names(table: Settings) -> list[str]:
    return [column["name"] for column in table["columns"]]


def _forget(case: Case, name: str) -> None:
    for node in case.nodes:
        for place in [place for place in places(node.settings) if isinstance(place.value, list)]:
            place.value[:] = [item for item in place.value if name not in _columns_in(place.name, item)]


def _columns_in(setting: str, item: Any) -> list[Any]:
    pairs = item.items() if isinstance(item, dict) else [(setting, item)]
    return [value for key, value in pairs if key in COLUMN_SETTINGS]


def plain_names(state: State) -> Iterator[Attempt]:
    made = (
        p.value
        for node in state.case.nodes
        for p in places(node.settings)
        if p.name in NEW_COLUMN_SETTINGS and node.type != "output"
    )
    names = dict.fromkeys([*(name for table in tables(state.case) for name in _names(table)), *filter(None, made)])
    for name in names:
        plain = next((letter for letter in _LETTERS if letter not in names), None)
        if plain and isinstance(name, str) and "${" not in name and not (len(name) == 1 and name in _LETTERS):
            case = state.case.copy()
            for column in (column for table in tables(case) for column in table["columns"] if column["name"] == name):
                column["name"] = plain
            _rewrite(case, name, plain, COLUMN_SETTINGS | NEW_COLUMN_SETTINGS, "[{}]")
            yield Attempt(case, f"the column {name!r} is called {plain!r}")


def _rewrite(case: Case, old: str, new: str, settings: frozenset[str], in_formula: str) -> None:
    for place in (place for node in case.nodes for place in places(node.settings) if isinstance(place.value, str)):
        if place.name in settings and place.value == old:
            place.holder[place.key] = new
        elif place.name in FORMULA_SETTINGS:
            place.holder[place.key] = place.value.replace(in_formula.format(old), in_formula.format(new))
        elif place.name in CODE_SETTINGS:
            place.holder[place.key] = place.value.replace(repr(old), repr(new)).replace(f'"{old}"', f'"{new}"')
    for parameter in case.parameters:
        parameter["default_value"] = (
            new if parameter.get("default_value") == old else parameter.get("default_value", "")
        )


def plain_types(state: State) -> Iterator[Attempt]:
    """Give all the columns of one type a plainer one, with values that keep their order and their ties."""
    columns = [
        (c, cells) for table in tables(state.case) for c, cells in zip(table["columns"], table["data"], strict=False)
    ]
    for dtype in dict.fromkeys(column.get("data_type", "String") for column, _ in columns):
        values = sorted(
            {repr(v): v for c, cells in columns if c.get("data_type") == dtype for v in cells if v is not None}.items()
        )
        plain = list(_SIMPLEST)
        for new in plain[: plain.index(dtype) if dtype in plain[:3] else 3]:
            ranks = {
                key: {"Int64": n + 1, "String": _LETTERS[n % 26], "Float64": n + 1.5}[new]
                for n, (key, _) in enumerate(values)
            }
            case = state.case.copy()
            for table in tables(case):
                for column, cells in zip(table["columns"], table["data"], strict=False):
                    if column.get("data_type") == dtype:
                        column["data_type"], cells[:] = new, [ranks.get(repr(cell)) for cell in cells]
            for key, value in values[:8]:
                _rewrite(case, str(value).replace("T", " "), str(ranks[key]), frozenset({"value", "value2"}), '"{}"')
            yield Attempt(case, f"the {dtype} input is {new}")


def plain_cells(state: State) -> Iterator[Attempt]:
    for number, table in enumerate(tables(state.case)):
        for place, (column, cells) in enumerate(zip(table["columns"], table["data"], strict=False)):
            simplest = _SIMPLEST.get(column.get("data_type", "String"))
            for old in [] if simplest is None else {repr(cell): cell for cell in cells[:20]}.values():
                second = {1: 2, "a": "b"}.get(simplest) if not isinstance(simplest, bool) else None
                plain = [value for value in (simplest, second) if value is not None]
                texts = shorter_texts(old) if isinstance(old, str) else []
                for new in plain[: plain.index(old)] if old in plain else [*plain, *texts]:
                    case = state.case.copy()
                    tables(case)[number]["data"][place] = [new if repr(cell) == repr(old) else cell for cell in cells]
                    _rewrite(case, str(old), str(new), frozenset({"value", "value2"}), '"{}"')
                    yield Attempt(case, f"column {column['name']!r} holds {new!r} for {old!r}")
