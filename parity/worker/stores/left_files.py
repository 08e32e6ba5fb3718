"""The files that a run leaves besides each writer's own: those of code, those that writers share, and strays."""

import filecmp
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from parity.flow import carried, mirror
from parity.flow.case import Case, Node
from parity.flow.setup import FILE_TYPES
from parity.worker.stores import databases
from parity.worker.stores.written_files import Tables, read_file

ORIGINALS = "../originals"  # where the files lie that are put back before each run
_NOT_LEFT = {*mirror.NOT_LEFT, ORIGINALS, "../work"}
_LOG = re.compile(r"(?<![a-z])logs?(?![a-z])|\.(txt|json)$", re.IGNORECASE)


def files_below(folder: str, is_skipped: Callable[[str], bool]) -> Iterator[str]:
    """By their relative paths. A link leads to a file of the user's, which no run can change."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = entry.path.removeprefix("./")
        if entry.is_symlink() or is_skipped(path):
            continue
        if entry.is_dir():
            yield from files_below(path, is_skipped)
        elif entry.is_file():
            yield path


def tables_in(file: str, file_type: str | None = None, delimiter: str = ",") -> Tables:
    """By file and sheet."""
    file_type = file_type or FILE_TYPES.get(Path(file).suffix.lower(), "")
    sheets = read_file(Path(file).read_bytes(), file_type, delimiter)
    return {f"{Path(file).name} {sheet}".strip(): table for sheet, table in sheets.items()}


def tables_of_output(case: Case, node: Node, file: str) -> Tables:
    output = case.resolve(node.settings)["output_settings"]
    delimiter = (output.get("table_settings") or {}).get("delimiter", ",")
    return tables_in(file, output["file_type"], delimiter) if os.path.isfile(file) else {}


def writers_of(case: Case, file: str | None) -> list[Node]:
    """The nodes that are known to write a file, by themselves or through a subflow."""
    return [
        node
        for node in case.nodes
        if any(file in mirror.written_files(*inner) for inner in [(case, node), *carried.nodes_inside(case, node)])
    ]


def read_left(case: Case, besides: dict[int, Tables] | None = None) -> dict[int, Tables]:
    """With an entry for every node. A file counts for the last node that may have written it.

    For a user's script, `besides` is what the engine left. Any further file counts only if it is a table of results.
    """
    left: dict[int, Tables] = {node.id: {} for node in case.nodes}
    for file, damage in _damaged_databases(case):
        left[_likely_writer(case, file).id] |= damage
    files = [file for folder in (".", "..") for file in files_below(folder, _NOT_LEFT.__contains__)]
    if not files:
        return left
    outputs = [(flow, node) for flow, node in carried.all_nodes(case) if node.traits.has_folder]
    readers = {mirror.output_file(flow, node): (flow, node) for flow, node in outputs}
    read_elsewhere = [f"{folder}/" for flow, node in outputs if (folder := mirror.own_folder(flow, node))]
    read_elsewhere += [path for path, spec in case.files.items() if spec["format"] in carried.DATABASE_FORMATS]
    for file in [file for file in files if not file.startswith(tuple(read_elsewhere))]:
        writers = writers_of(case, file)
        if (file in readers and not carried.is_shared(case, file)) or (not writers and _is_as_it_was(file)):
            continue
        is_expected = besides is None or any(name.startswith(file) for left in besides.values() for name in left)
        if not (writers or is_expected or _holds_results(file)):
            continue
        tables = tables_of_output(*readers[file], file) if file in readers else tables_in(file)
        owner = writers[-1] if writers else _likely_writer(case, file)
        left[owner.id] |= {os.path.join(os.path.dirname(file), name): table for name, table in tables.items()}
    return left


def _damaged_databases(case: Case) -> Iterator[tuple[str, Tables]]:
    """What code has done to the tables that no writer names."""
    for file, spec in case.files.items():
        if spec["format"] not in carried.DATABASE_FORMATS or file.startswith("files/") or not case.holds_code:
            continue
        if os.path.isfile(file) and _is_as_it_was(file):
            continue
        users = [(flow, node) for flow, node in carried.all_nodes(case) if carried.database_file(flow, node) == file]
        written = {carried.table_named(flow, node).lower() for flow, node in users if node.traits.writes}
        read = {name for flow, node in users if not node.traits.writes for name in carried.names_read(flow, node)}
        damage = databases.damaged_tables(Path(file), Path(ORIGINALS, file), spec, read - written)
        others = [name for name in damage if name.lower() not in written]
        yield file, {f"a {damage[name]} table {name}": pl.DataFrame({"table": [name]}) for name in others}


def _holds_results(file: str) -> bool:
    """A log, a status file or a working database does not."""
    return Path(file).suffix.lower() in FILE_TYPES and not _LOG.search("/".join(Path(file).parts[-2:]))


def _is_as_it_was(file: str) -> bool:
    original = os.path.join(ORIGINALS, file)
    return not file.startswith("../") and os.path.isfile(original) and filecmp.cmp(original, file)


def _likely_writer(case: Case, file: str) -> Node:
    def likelihood(node: Node) -> tuple[bool, ...]:
        may_write = node.traits.holds_code or node.type == "run_flow"
        return Path(file).name in mirror.code_of(case, node), may_write, node.traits.writes

    return max(reversed(case.nodes), key=likelihood)
