"""Opening a case in Flowfile, and what its graph says before it has run."""

import json
import pickle
from pathlib import Path

from pydantic import ValidationError

from parity.adapter import graphs
from parity.adapter.graphs import Graph
from parity.errors import InputError, first_problem
from parity.failure import CAUGHT, Failure
from parity.flow.carried import with_absolute_databases
from parity.flow.case import Case, Port
from parity.storage import to_yaml


def open_graph(case: Case) -> Graph:
    """Through a file, just as the user's Designer would open it."""
    for node in case.nodes:
        if node.type not in graphs.node_templates.value and node.kind != "custom_node":
            raise InputError(f"node {node.id} has the unknown type {node.type!r}")
    flow = with_absolute_databases(case.to_flow(), case)
    try:
        path, text = Path("flow.json"), json.dumps(flow)
    except TypeError:  # YAML dates
        path, text = Path("flow.yaml"), to_yaml(flow)
    path.unlink(missing_ok=True)  # ext4 makes a file that is overwritten in place wait for the disk
    path.write_text(text, encoding="utf-8")
    try:
        return graphs.open_file(path)
    except ValidationError as error:
        raise InputError(f"Flowfile cannot open it: {error.title}: {first_problem(error)}") from error
    except CAUGHT as error:
        raise InputError(f"Flowfile cannot open it: {Failure.of(error)}") from error


def held_settings(graph: Graph) -> bytes:
    """Differs once anything has changed a setting of the graph."""
    return pickle.dumps(graphs.all_settings(graph))


def runnable(case: Case, graph: Graph) -> Case:
    """Without the nodes that are not set up or not connected, which neither side runs."""
    return case.without(
        node.id for node in case.nodes if node.settings is None or not graphs.is_connected(graph, node.id)
    )


def predicted_schema(graph: Graph, port: Port) -> dict[str, str] | None:
    try:
        columns = graphs.predicted_columns(graph, port.node)
    except CAUGHT:
        return None
    if not columns or port.handle:  # only the first output has a prediction
        return None
    schema: dict[str, str] = {}
    for name, dtype in columns:
        schema[f"{name} (again)" if name in schema else name] = dtype
    return schema
