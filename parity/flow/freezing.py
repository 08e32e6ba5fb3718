"""Freezing puts the engine's frame in the place of a node's output, as a Parquet file that the case carries."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from parity.flow.carried import used_files
from parity.flow.case import PARAMETER, Case, Edge, Node, Port, Settings
from parity.flow.edits import base_type, free_id, tidy
from parity.flow.shapes import FROZEN_FILE, FrozenFrame, InlineTable
from parity.flow.vocabulary import SCALARS

Frames = Mapping[Port, FrozenFrame]


def parquet_source(path: str) -> Settings:
    """The settings of a node that reads a Parquet file."""
    return {"received_file": {"path": path, "file_type": "parquet", "table_settings": {"file_type": "parquet"}}}


def _reader(node_id: int, path: str) -> Node:
    return Node(node_id, "read", parquet_source(path))


def frozen_path(node: Node) -> str | None:
    """The file of a node that reads a frozen frame."""
    path = str(((node.settings or {}).get("received_file") or {}).get("path", ""))
    return path if path.endswith(FROZEN_FILE) else None


def is_table(node: Node) -> bool:
    """Whether a node only gives rows that the case holds, so that freezing it would change nothing."""
    return node.type == "manual_input" or frozen_path(node) is not None


def has_own_tables(case: Case, node: Node) -> bool:
    """Whether each input of a node is a table that nothing else reads."""
    read = [edge.source.node for other in case.nodes for edge in other.inputs]
    return all(is_table(case.node(edge.source.node)) and read.count(edge.source.node) == 1 for edge in node.inputs)


def _new_ids(case: Case, first_id: int) -> Iterator[int]:
    return itertools.count(max(first_id, free_id(case)))


def with_frames(case: Case, frames: Frames, first_id: int = 0) -> Case:
    """The nodes that read these outputs read the frames instead. No node is taken away."""
    if not frames:
        return case
    ids = dict(zip(frames, _new_ids(case, first_id), strict=False))
    nodes = [_reader(ids[port], frame.path) for port, frame in frames.items()]
    for node in case.nodes:
        inputs = [Edge(Port(ids[source]) if source in ids else source, slot) for source, slot in node.inputs]
        # In FlowFrame a group cannot span two sources, and groups are not meant to change a result.
        extra = {key: value for key, value in node.extra.items() if key != "group_id"}
        nodes.append(replace(node, inputs=inputs, extra=extra))
    return replace(case, nodes=nodes, groups=[], files=case.files | dict(frames.values()), program=[])


def freeze(case: Case, frames: Frames) -> Case:
    """The same, without the nodes that only fed those outputs."""
    return tidy(with_frames(case, frames).upstream(node.id for node in case.finals()))


def freeze_inputs(case: Case, node_id: int, frames: Frames, first_id: int = 0) -> Case | None:
    """Give each input of a node a frame that no other node reads. None if a frame is missing."""
    edges = case.node(node_id).inputs
    if not all(edge.source in frames for edge in edges):
        return None
    used = [frames[edge.source] for edge in edges]
    readers = [_reader(number, frame.path) for frame, number in zip(used, _new_ids(case, first_id), strict=False)]
    inputs = [Edge(Port(reader.id), edge.slot) for reader, edge in zip(readers, edges, strict=True)]
    nodes = [replace(node, inputs=inputs) if node.id == node_id else node for node in case.nodes]
    frozen = replace(case, nodes=[*readers, *nodes], files=case.files | dict(used), program=[])
    return tidy(frozen.upstream(node.id for node in case.finals()))


def with_editable_frames(case: Case) -> Case | None:
    """Each frozen frame as a table of its own, whose cells an edit can change. None if a table cannot hold one."""
    paths = {node.id: path for node in case.nodes if (path := frozen_path(node))}
    paths = {node_id: path for node_id, path in paths.items() if "base64" in case.files.get(path, {})}
    if not paths:
        return case
    from parity.flow.tables import frozen_table

    nodes, files = list(case.nodes), dict(case.files)
    for place, node in enumerate(case.nodes):
        if node.id in paths:
            table = frozen_table(case.files[paths[node.id]])
            if table is None:
                return None
            path = f"files/{node.id}/{FROZEN_FILE}"
            nodes[place] = _reader(node.id, path)
            files[path] = {"format": "parquet", "table": table}
    return tidy(replace(case, nodes=nodes, files=files))


def with_manual_inputs(case: Case) -> Case:
    """Editable frames as manual inputs, which read better in a repro. One holds only scalars, and resolves ${text}."""
    nodes = []
    for node in case.nodes:
        table = case.files.get(frozen_path(node) or "", {"format": ""}).get("table")
        if table and _holds_only_scalars(table) and not PARAMETER.search(str(table)):
            node = Node(node.id, "manual_input", {"raw_data_format": table})
        nodes.append(node)
    return tidy(replace(case, nodes=nodes))


def _holds_only_scalars(table: InlineTable) -> bool:
    return all(base_type(column) in (*SCALARS, "Null") for column in table["columns"])


def tables_of(case: Case, source: Node) -> list[InlineTable]:
    """The tables that the case holds for a source node."""
    alone = replace(case, nodes=[source])
    return replace(alone, files=used_files(alone)).tables()
