"""Opening a case in Flowfile, and cleaning up after it."""

import inspect
import json
import logging
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

import flowfile_frame.utils
from flowfile_core.configs.flow_logger import FlowLogger, get_flow_log_file
from flowfile_core.configs.node_store import node_dict
from flowfile_core.flowfile.manage.io_flowfile import open_flow
from pydantic import ValidationError

from parity.errors import InputError, first_problem
from parity.flow.case import FLOW_ID, Case, Port
from parity.storage import to_yaml
from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.stores.scratch import USER_ID

Graph = Any  # Flowfile's FlowGraph
DRAFT_ID = FLOW_ID + 1
_OWNER = {"user_id": USER_ID} if "user_id" in inspect.signature(open_flow).parameters else {}


def open_graph(case: Case) -> Graph:
    """Through a file, just as the user's Designer would open it."""
    for node in case.nodes:
        if node.type not in node_dict and not (node.settings or {}).get("is_user_defined"):
            raise InputError(f"node {node.id} has the unknown type {node.type!r}")
    flow = case.to_flow()
    try:
        path, text = Path("flow.json"), json.dumps(flow)
    except TypeError:  # YAML dates
        path, text = Path("flow.yaml"), to_yaml(flow)
    path.unlink(missing_ok=True)  # ext4 makes a file that is overwritten in place wait for the disk
    path.write_text(text, encoding="utf-8")
    try:
        return open_flow(path.absolute(), **_OWNER)
    except ValidationError as error:
        raise InputError(f"Flowfile cannot open it: {error.title}: {first_problem(error)}") from error
    except CAUGHT as error:
        raise InputError(f"Flowfile cannot open it: {Failure.of(error)}") from error


def held_settings(graph: Graph) -> bytes:
    """Differs once anything has changed a setting of the graph."""
    settings = [node.setting_input for node in graph.nodes if node.setting_input is not None]
    return pickle.dumps([model.model_dump(warnings=False) for model in settings])


def runnable(case: Case, graph: Graph) -> Case:
    """Without the nodes that are not set up or not connected, which neither side runs."""
    return case.without(
        node.id for node in case.nodes if node.settings is None or not graph.get_node(node.id).is_correct
    )


def predicted_schema(graph: Graph, port: Port) -> dict[str, str] | None:
    try:
        columns = graph.get_node(port.node).get_predicted_schema()
    except CAUGHT:
        return None
    if not columns or port.handle:  # only the first output has a prediction
        return None
    schema: dict[str, str] = {}
    for column in columns:
        name = column.column_name
        if name in schema:
            name = f"{name} (again)"
        schema[name] = str(column.data_type)
    return schema


def restart_node_ids() -> None:
    """FlowFrame numbers its nodes across a whole process. Each script is to start as it would in a new one."""
    getattr(flowfile_frame.utils, "data", {})["c"] = 0


def release_graphs() -> None:
    """Each graph under a fresh id, as a FlowFrame's is, leaves a logger, a descriptor and a log file behind."""
    for flow_id in FlowLogger._instances.keys() - {FLOW_ID, DRAFT_ID}:
        with suppress(KeyError):  # the collector may run an older logger's __del__, which drops the same id
            FlowLogger.cleanup_instance(flow_id)
        logging.root.manager.loggerDict.pop(f"FlowExecution.{flow_id}", None)
    kept = [get_flow_log_file(flow_id) for flow_id in (FLOW_ID, DRAFT_ID)]
    # By folder, because the process before this one left its last case's files.
    for file in set(kept[0].parent.glob("flow_*.log")).difference(kept):
        file.unlink()
