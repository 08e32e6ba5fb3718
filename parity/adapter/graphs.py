"""Opening a flow in Flowfile, running it in the engine, and cleaning up after it."""

import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from parity.adapter.names import Name

Graph = Any  # Flowfile's FlowGraph
Frame = pl.DataFrame | pl.LazyFrame
USER_ID = 1  # the local user of a new catalog

graph_class = Name("flowfile.FlowGraph")
get_node = graph_class.member("get_node")
all_graph_nodes = graph_class.member("nodes")
flow_settings = graph_class.member("flow_settings")
run_graph = graph_class.member("run_graph")
_latest_run = graph_class.member("latest_run_info")
_closed_handles = graph_class.member("last_closed_gate_handles", since="0.21.0")
_flow_data = graph_class.member("get_flowfile_data")
_engine_of = Name("flowfile.FlowSettings").member("execution_location")

node_class = Name("flowfile.FlowNode")
settings_of = node_class.member("setting_input")
_is_correct = node_class.member("is_correct")
_function = node_class.member("function")
_first_output = node_class.member("get_resulting_data")
_output_at = node_class.member("get_output")
_kept_outputs = node_class.member("_named_outputs")
_predict = node_class.member("get_predicted_schema")
_field_config = Name("flowfile.node_interface.NodeBase").member("output_field_config")
_apply_field_config = Name("flowfile_core.flowfile.flow_node.output_field_config_applier.apply_output_field_config")

_steps = Name("flowfile_core.schemas.output_model.RunInformation").member("node_step_result")
_step_class = Name("flowfile_core.schemas.output_model.NodeResult")
_step_node, _success, _error = map(_step_class.member, ("node_id", "success", "error"))
_is_skipped = _step_class.member("skipped", since="0.16.0")

_table_class = Name("flowfile.FlowDataEngine")
_frame_of = _table_class.member("data_frame")
_inline_table = Name("flowfile.node_interface.RawData")
_several_outputs = Name("flowfile_core.flowfile.flow_node.multi_output.NamedOutputs")
_by_handle = _several_outputs.member("by_handle")
_column_name, _column_type = map(Name("flowfile.FlowfileColumn").member, ("column_name", "data_type"))

_frame_class = Name("flowfile.FlowFrame")
_graph_of_frame, _node_of_frame = map(_frame_class.member, ("flow_graph", "node_id"))
_set_node_id = Name("flowfile_frame.utils.set_node_id")

_open_flow = Name("flowfile_core.flowfile.manage.io_flowfile.open_flow")
node_templates = Name("flowfile_core.configs.node_store.node_dict")
settings_models = Name("flowfile_core.schemas.schemas.NODE_TYPE_TO_SETTINGS_CLASS")

as_expression = Name("polars_expr_transformer.simple_function_to_expr")

_loggers = Name("flowfile_core.configs.flow_logger.FlowLogger._instances", optional=True)
_close_logger = Name("flowfile_core.configs.flow_logger.FlowLogger.cleanup_instance", optional=True)
_log_file = Name("flowfile_core.configs.flow_logger.get_flow_log_file", optional=True)


class StepResult(NamedTuple):
    """How the engine did with one node."""

    success: bool | None  # None if it did not finish
    error: str
    is_skipped: bool  # behind a closed gate


def open_file(path: Path) -> Graph:
    return _open_flow(path.absolute(), USER_ID)


def is_remote(graph: Graph) -> bool:
    return bool(_engine_of.of(flow_settings.of(graph)) == "remote")


def is_connected(graph: Graph, node_id: int) -> bool:
    return bool(_is_correct.of(get_node(graph, node_id)))


def read_settings(graph: Graph, node_id: int) -> dict[str, Any]:
    """Without an inline table, which can be large."""
    return dict(settings_of.of(get_node(graph, node_id)).model_dump(exclude={"raw_data_format"}, warnings=False))


def all_settings(graph: Graph) -> list[dict[str, Any]]:
    models = map(settings_of.of, all_graph_nodes.of(graph))
    return [model.model_dump(warnings=False) for model in models if model is not None]


def predicted_columns(graph: Graph, node_id: int) -> list[tuple[str, str]]:
    """The name and the type of each."""
    columns = _predict(get_node(graph, node_id)) or []
    return [(_column_name.of(column), str(_column_type.of(column))) for column in columns]


def steps_of(graph: Graph) -> dict[int, StepResult]:
    """By node, for the latest run."""
    run = _latest_run.of(graph)
    return {
        _step_node.of(step): StepResult(_success.of(step), _error.of(step), _is_skipped.exists and _is_skipped.of(step))
        for step in (_steps.of(run) if run else [])
    }


def is_closed(graph: Graph, node_id: int, handle: int) -> bool:
    """Whether the latest run closed this output of a gate."""
    return _closed_handles.exists and f"output-{handle}" in _closed_handles.of(graph).get(node_id, ())


def output_of(graph: Graph, node_id: int, handle: int = 0) -> Frame:
    """The caller collects it, since Flowfile's own `collect` turns an error into a column of nulls."""
    node = get_node(graph, node_id)
    frame: Frame = _frame_of.of(_output_at(node, f"output-{handle}") if handle else _first_output(node))
    return frame


def handed_on(graph: Graph, node_id: int) -> str:
    """What a node that has run gives the next one besides its rows, such as being lazy, or a count of them."""
    table = _first_output(get_node(graph, node_id))
    flags = {name: value for name, value in vars(table).items() if isinstance(value, int | None)}
    return f"{type(_frame_of.of(table)).__name__} {flags}"


def node_function(graph: Graph, node_id: int, handle: int) -> Callable[[Sequence[Frame | None]], Frame]:
    """What the engine does at a node, from plain frames to a plain frame. An input may be left open."""
    node = get_node(graph, node_id)
    function = _function.of(node)

    def run(frames: Sequence[Frame | None]) -> Frame:
        # A custom node leaves its outputs on the node, where those of the engine's own run must stay.
        of_the_engine, outputs = _kept_outputs.of(node), dict[str, Any]()
        _kept_outputs.set(node, outputs)
        try:
            result = function(*(None if frame is None else _table_class(frame) for frame in frames))
        finally:
            _kept_outputs.set(node, of_the_engine)
        if isinstance(result, _several_outputs.value):
            outputs = _by_handle(result)
        result = outputs.get(f"output-{handle}", result)
        if handle == 0:  # the engine configures no other output
            result = _apply_field_config(result, _field_config.of(settings_of.of(node)))
        output: Frame = _frame_of.of(result)
        return output

    return run


def inline_frame(table: dict[str, Any]) -> Frame:
    """An inline table, as a manual input reads it."""
    frame: Frame = _frame_of.of(_table_class(_inline_table(**table)))
    return frame


def flow_file_of(built: Any) -> tuple[dict[str, Any], int | None]:
    """The flow of a FlowGraph or of a FlowFrame, and for a FlowFrame its node."""
    if isinstance(built, _frame_class.value):
        return flow_file_of(_graph_of_frame.of(built))[0], _node_of_frame.of(built)
    return _flow_data(built).model_dump(mode="json"), None


def restart_node_ids() -> None:
    """FlowFrame numbers its nodes across a whole process. Each script is to start as it would in a new one."""
    _set_node_id(0)


def can_release_graphs() -> bool:
    return _loggers.exists and _close_logger.exists


def release_graphs(kept_ids: Collection[int]) -> None:
    """Each graph under a fresh id, as a FlowFrame's is, leaves a logger, a descriptor and a log file behind."""
    for flow_id in _loggers.value.keys() - kept_ids if can_release_graphs() else ():
        with suppress(KeyError):  # the collector may run an older logger's __del__, which drops the same id
            _close_logger(flow_id)
        logging.root.manager.loggerDict.pop(f"FlowExecution.{flow_id}", None)
    if _log_file.exists:
        kept = [_log_file(flow_id) for flow_id in kept_ids]
        # By folder, because the process before this one left its last case's files.
        for file in set(kept[0].parent.glob("flow_*.log")).difference(kept):
            file.unlink()
