"""The files that a node's Polars code reads."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from parity.flow.case import Settings

_READER = re.compile(r"(?:read|scan)_(csv|parquet|ipc|ipc_stream|ndjson|json|avro|excel|ods|delta|iceberg)")
# Polars' options that say where a file's cells are, by the names that a read node has for them.
_LAYOUT = {
    "separator": "delimiter",
    "quote_char": "quote_char",
    "encoding": "encoding",
    "has_header": "has_headers",
    "skip_rows": "starting_from_line",
    "skip_lines": "starting_from_line",
    "sheet_name": "sheet_name",
}
_LAYOUT_WITHOUT_A_NAME = ("sheet_id", "table_name", "read_options")


@dataclass
class ReadingCall:
    function: str
    file_type: str
    path: str | None = None  # None if it, or how the file is laid out, is known only when the code runs
    spelling: str = ""  # of the path, with its quotes
    options: Settings = field(default_factory=dict)


def reading_calls(code: str) -> list[ReadingCall]:
    code = textwrap.dedent(code)
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # running the code reports it
        return []
    calls = []
    for call in ast.walk(tree):
        match call:
            case ast.Call(ast.Attribute(attr=function)) if reader := _READER.fullmatch(function):
                calls.append(_spelled_out(ReadingCall(function, reader[1]), call, code))
    return calls


def _spelled_out(found: ReadingCall, call: ast.Call, code: str) -> ReadingCall:
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    for name, value in named.items():
        if name in _LAYOUT and isinstance(value, ast.Constant):
            if value.value is not None and (value.value or name == "has_header"):
                found.options[_LAYOUT[name]] = value.value
        elif name is None or name in _LAYOUT or name in _LAYOUT_WITHOUT_A_NAME:
            return found
    source = call.args[0] if call.args else named.get("source")
    if isinstance(source, ast.Constant) and isinstance(source.value, str):
        found.path, found.spelling = source.value, ast.get_source_segment(code, source) or ""
    return found
