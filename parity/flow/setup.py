"""What a user changes for one run of their flow: its arguments, stand-ins for its sources, and the Flowfile home."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from parity.errors import InputError
from parity.flow.case import Case, Node
from parity.flow.edits import consumed_ports
from parity.flow.freezing import parquet_source
from parity.flow.shapes import FileSpec, Parameter

# The file types of Flowfile's read node, by suffix.
FILE_TYPES = {
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "csv",
    ".parquet": "parquet",
    ".arrow": "ipc",
    ".ipc": "ipc",
    ".feather": "ipc",
    ".arrows": "ipc_stream",
    ".json": "json",
    ".ndjson": "ndjson",
    ".jsonl": "ndjson",
    ".avro": "avro",
    ".xlsx": "excel",
}
_BOOLEANS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)


@dataclass(frozen=True)
class Setup:
    home: Path | None = None  # by default, the one that Flowfile itself would use
    inputs: Mapping[str, Path] = field(default_factory=dict)  # by a node's id, reference or description
    params: Mapping[str, str] = field(default_factory=dict)  # as the user typed them
    engine: str | None = None  # "local" or "remote", in place of the one that the flow was saved for
    script: Path | None = None  # to be checked in place of the exports
    saved_in: str | None = None  # the flow's folder when that script was exported

    def apply(self, case: Case) -> None:
        """Change the case in place."""
        for name, text in self.params.items():
            case.arguments[name] = typed_argument(_parameter(case, name), text)
        for name, file in self.inputs.items():
            _stand_in(case, _node(case, name), Path(file).expanduser().resolve())
        if self.engine:
            case.settings["execution_location"] = self.engine


def stand_in_notes(case: Case) -> list[str]:
    """A sentence for each node that a verdict on the case does not cover."""
    return [
        f"{Path(spec['source']).name} stood in for {spec['replaces']}, whose own export was not checked."
        + ("" if spec.get("fields") else " The flow saved no columns for that node, so the file's own were taken.")
        for spec in case.files.values()
        if spec["format"] == "stand_in" and "replaces" in spec
    ]


def _parameter(case: Case, name: str) -> Parameter:
    declared = {parameter["name"]: parameter for parameter in case.parameters}
    if name not in declared:
        has = f"it has {', '.join(declared)}" if declared else "it has none"
        raise InputError(f"--param {name}: the flow has no such parameter; {has}")
    return declared[name]


def typed_argument(parameter: Parameter, text: str) -> Any:
    """The value that a caller of the exported function would pass."""
    given = f"--param {parameter['name']}={text}"
    kind = parameter.get("type", "string")
    if kind == "enum" and text not in (parameter.get("enum_values") or []):
        raise InputError(f"{given}: choose from {', '.join(parameter.get('enum_values') or [])}")
    try:
        if kind == "integer":
            return int(text)
        if kind == "float":
            return float(text)
        if kind == "boolean":
            return _BOOLEANS[text.strip().lower()]
    except (KeyError, ValueError) as error:
        raise InputError(f"{given}: the parameter is of type {kind}") from error
    return text


def _node(case: Case, name: str) -> Node:
    by_id = [node for node in case.nodes if str(node.id) == name]
    found = by_id or [node for node in case.nodes if name.casefold() in _labels(node)]
    if len(found) > 1:
        ids = ", ".join(str(node.id) for node in found)
        raise InputError(f"--input {name}: several nodes have that name; give one of the ids {ids}")
    if not found:
        sources = ", ".join(f"{node.id} ({node.type})" for node in case.nodes if not node.inputs)
        raise InputError(f"--input {name}: the flow has no such node; its sources are {sources}")
    return found[0]


def _labels(node: Node) -> list[str]:
    return [str(node.extra[key]).casefold() for key in ("node_reference", "description") if node.extra.get(key)]


def _stand_in(case: Case, node: Node, file: Path) -> None:
    given = f"--input {node.id}={file}"
    if not file.is_file():
        raise InputError(f"{given}: there is no such file")
    file_type = FILE_TYPES.get(file.suffix.lower())
    settings = node.settings or {}
    received = settings.get("received_file") if node.type == "read" else None
    if isinstance(received, dict) and file_type in (None, received.get("file_type")):
        # The node stays, since how it reads the file is part of what is checked.
        received.update(path=str(file), name=None, scan_mode="single_file")
        return
    if file_type is None:
        raise InputError(f"{given}: a stand-in ends in one of {', '.join(FILE_TYPES)}")
    if node.traits.ends_flow:
        raise InputError(f"{given}: node {node.id} ({node.type}) gives no rows for a file to stand in for")
    if any(port.handle for port in consumed_ports(case, node.id)):
        raise InputError(f"{given}: node {node.id} has several outputs, and a file can stand in only for the first")

    spec: FileSpec = {"format": "stand_in", "source": str(file), "replaces": f"node {node.id} ({node.kind})"}
    if settings.get("fields"):  # the columns that the source gave when the flow was saved
        spec["fields"] = settings["fields"]
    path = f"files/{node.id}/stand_in.parquet"
    case.files[path] = spec
    # Parquet carries its types, so no fault in how an export reads CSV can be blamed on a flow that reads none.
    node.type, node.inputs, node.settings = "read", [], parquet_source(path)
    if settings.get("output_field_config"):
        node.settings["output_field_config"] = settings["output_field_config"]
    node.extra["is_start_node"] = True
