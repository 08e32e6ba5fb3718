"""The tables that a case starts from, wherever it holds them: in a node, in a carried file or in a database."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from parity.flow.carried import DATABASE_FORMATS
from parity.flow.case import Case, places
from parity.flow.catalog import carried_records
from parity.flow.shapes import FileSpec, InlineTable

INLINE = "inline"


class Input(NamedTuple):
    name: str  # as a sentence names it
    format: str  # that of its file, or INLINE
    place: str  # tells apart two files of one name

    @property
    def short_name(self) -> str:
        """Its file, its table or the id of its node."""
        return self.name.split("`")[1] if "`" in self.name else self.name.split()[-1]


def input_tables(case: Case) -> dict[Input, InlineTable]:
    """The case's own tables, not copies."""
    tables = {}
    for node in case.nodes:
        if table := (node.settings or {}).get("raw_data_format"):
            tables[Input(f"node {node.id}", INLINE, "")] = table
    for path, spec in case.files.items():
        if "table" in spec:
            tables[Input(_name(case, path, spec), spec["format"], path)] = spec["table"]
        for name, table in spec.get("tables", {}).items():
            tables[Input(f"table `{name}`", spec["format"], path)] = table
    return tables


def _name(case: Case, path: str, spec: FileSpec) -> str:
    if spec["format"] in DATABASE_FORMATS:
        return f"table `{spec.get('table_name', 't')}`"
    for row in carried_records(case).get("catalog_tables", []):
        if row.get("file_path") == path:
            return f"catalog table `{row.get('name')}`"
    if PurePosixPath(path).stem == "stand_in":
        return f"the stand-in for node {PurePosixPath(path).parent.name}"
    return f"`{PurePosixPath(path).name}`"


def height(table: InlineTable) -> int:
    return min(map(len, table["data"]), default=0)


def keep_rows(table: InlineTable, rows: Sequence[int]) -> None:
    """In place. A row may be named several times."""
    table["data"] = [[cells[row] for row in rows if row < len(cells)] for cells in table["data"]]


def flow_words(case: Case) -> list[str]:
    """What the nodes below the sources say: whole settings, and the names, texts and numbers in formulas and code."""
    subflows = [spec["flow"] for spec in case.files.values() if "flow" in spec]
    settings = [case.resolve(_without_columns(node.settings or {})) for node in case.nodes]
    texts = [place.value for place in places([*settings, *subflows]) if isinstance(place.value, str)]
    return list(dict.fromkeys(word for text in texts for word in (text, *words_in(text))))


def words_in(code: str) -> list[str]:
    return [*re.findall(r"""(?<=[\["'])[^\[\]"']+(?=[\]"'])""", code), *re.findall(r"-?\d+(?:\.\d+)?\b|\w+", code)]


def _without_columns(settings: dict[str, object]) -> dict[str, object]:
    """A source lists all its columns, which says nothing about those that matter."""
    return {key: value for key, value in settings.items() if key not in ("raw_data_format", "received_file", "fields")}
