"""Opening a case in Flowfile, and what Flowfile says of its own node types."""

import enum
import inspect
import json
import logging
import typing
from contextlib import suppress
from pathlib import Path
from typing import Any

import flowfile_core
import flowfile_frame.utils
import tomli
from flowfile_core.configs.flow_logger import FlowLogger, get_flow_log_file
from flowfile_core.configs.node_store import node_dict
from flowfile_core.flowfile.manage.io_flowfile import open_flow
from flowfile_core.schemas.schemas import NODE_TYPE_TO_SETTINGS_CLASS, FlowfileSettings
from pydantic import BaseModel, ValidationError

from parity.errors import InputError, first_problem
from parity.flow.case import FLOW_ID, Case, Port
from parity.outcome import WHOLE_FLOW, About
from parity.storage import to_yaml
from parity.worker.failure import CAUGHT, Failure
from parity.worker.scratch import USER_ID
from parity.worker.setting_paths import setting_paths

Graph = Any  # Flowfile's FlowGraph
DRAFT_ID = FLOW_ID + 1
_OWNER = {"user_id": USER_ID} if "user_id" in inspect.signature(open_flow).parameters else {}
_ABILITIES = {  # each with the module that provides it
    "arguments": "flowfile/code_generator/param_codegen.py",
    "custom_node": "flowfile/user_defined/registry.py",
}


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
    path.write_text(text, encoding="utf-8")
    try:
        return open_flow(path.absolute(), **_OWNER)
    except ValidationError as error:
        raise InputError(f"Flowfile cannot open it: {error.title}: {first_problem(error)}") from error
    except CAUGHT as error:
        raise InputError(f"Flowfile cannot open it: {Failure.of(error)}") from error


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
    schema: dict[str, str] = {}
    for column in columns if columns and not port.handle else []:
        schema[column.column_name + " (again)" * (column.column_name in schema)] = str(column.data_type)
    return schema or None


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


def about() -> About:
    from polars_expr_transformer import get_all_expressions

    models = {
        name: model
        for name, model in NODE_TYPE_TO_SETTINGS_CLASS.items()
        if name in node_dict and not getattr(node_dict[name], "custom_node", False)
    }
    root = Path(flowfile_core.__file__).parent
    return About(
        _checkout_version(root) or str(flowfile_core.__version__),
        str(root),
        {name: _options(model) for name, model in models.items()},
        sorted(get_all_expressions()),
        {name: setting_paths(model) for name, model in (models | {WHOLE_FLOW: FlowfileSettings}).items()},
        frozenset(name for name, module in _ABILITIES.items() if (root / module).is_file()),
    )


def _checkout_version(root: Path) -> str | None:
    """An early checkout takes its `__version__` from whichever release is installed."""
    if root.parent.name != root.name or (root.parents[1] / "shared" / "_version.py").is_file():
        return None
    try:
        return str(tomli.loads((root.parents[1] / "pyproject.toml").read_text("utf-8"))["tool"]["poetry"]["version"])
    except (OSError, ValueError, KeyError):
        return None


def _options(model: type[BaseModel]) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}

    def visit(name: str, annotation: Any) -> None:
        options = found.setdefault(name, [])
        if typing.get_origin(annotation) is typing.Literal:
            options += [option for option in typing.get_args(annotation) if option not in options]
        elif typing.get_origin(annotation):
            for argument in typing.get_args(annotation):
                visit(name, argument)
        elif isinstance(annotation, type) and issubclass(annotation, enum.Enum):
            options += [member.value for member in annotation if member.value not in options]
        elif isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in seen:
            seen.add(annotation)
            for field_name, field in annotation.model_fields.items():
                visit(field_name, field.annotation)
        elif isinstance(annotation, type) and hasattr(annotation, "__dataclass_fields__"):
            for field_name, hint in inspect.get_annotations(annotation).items():
                visit(field_name, hint)

    seen: set[type] = set()
    visit("", model)
    del found[""]
    return found
