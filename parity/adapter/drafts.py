"""A graph that grows by one node at a time, which costs far less than opening a flow anew."""

import pickle
from collections.abc import Sequence
from typing import Any

from parity.adapter import graphs, layout
from parity.adapter.graphs import USER_ID, Graph, graph_class
from parity.adapter.names import ModelName, Name
from parity.flow.case import DRAFT_ID, Node
from parity.flow.shapes import Parameter

_SCHEMAS = "flowfile.node_interface"
_SLOTS = {"main": "input-0", "right": "input-1", "left": "input-2"}

_settings_class = ModelName("flowfile.FlowSettings", "flow_id name path track_history execution_location parameters")
_parameter_class = Name("flowfile_core.schemas.schemas.FlowParameter")
_placeholder = ModelName(f"{_SCHEMAS}.NodePromise", "flow_id node_id node_type")
_with_one_input = ModelName(f"{_SCHEMAS}.NodeSingleInput", "flow_id node_id user_id depending_on_id")
_with_many_inputs = ModelName(f"{_SCHEMAS}.NodeMultiInput", "depending_on_ids")
_connection = ModelName(f"{_SCHEMAS}.NodeConnection", "input_connection output_connection")
_connection_end = ModelName(f"{_SCHEMAS}.NodeInputConnection", "node_id connection_class")
_connect = Name("flowfile_core.flowfile.flow_graph.add_connection")
_add_placeholder = graph_class.member("add_node_promise")
delete_node = graph_class.member("delete_node")

_custom_settings = Name(f"{_SCHEMAS}.UserDefinedNode")
_custom_nodes = Name("flowfile_core.configs.node_store.CUSTOM_NODE_STORE")
_from_settings = Name("flowfile.node_designer.CustomNodeBase").member("from_settings")
_add_custom_node = graph_class.member("add_user_defined_node")


def empty_graph() -> Graph:
    return graph_class(
        _settings_class(flow_id=DRAFT_ID, name="draft", path="", track_history=False, execution_location="local")
    )


def set_parameters(graph: Graph, parameters: Sequence[Parameter]) -> None:
    made = [_parameter_class(**parameter) for parameter in parameters]
    _settings_class.fields["parameters"].set(graphs.flow_settings.of(graph), made)


def add_node(graph: Graph, node: Node) -> None:
    _add_placeholder(graph, _placeholder(flow_id=DRAFT_ID, node_id=node.id, node_type=node.type))
    settings = _validated_settings(node)
    comes_before_its_inputs = node.type == "run_flow"  # they exist only once it has its settings
    if comes_before_its_inputs:
        _set_up(graph, node, settings)
    for (source, handle), slot in node.inputs:
        into = _connection_end.spelled(node_id=node.id, connection_class=_SLOTS.get(slot, slot))
        out_of = _connection_end.spelled(node_id=source, connection_class=f"output-{handle}")
        _connect(graph, _connection(input_connection=into, output_connection=out_of))
    if not comes_before_its_inputs:
        _set_up(graph, node, settings)


def _validated_settings(node: Node) -> Any:
    sources = [edge.source.node for edge in node.inputs]
    first_source = sources[0] if sources else -1
    data = pickle.loads(pickle.dumps(node.settings))  # Flowfile's validators change what they get
    data |= _with_one_input.spelled(flow_id=DRAFT_ID, node_id=node.id, user_id=USER_ID, depending_on_id=first_source)
    data |= _with_many_inputs.spelled(depending_on_ids=sources)
    model = _custom_settings.value if node.kind == "custom_node" else graphs.settings_models.value[node.type]
    return model.model_validate(data)


def _set_up(graph: Graph, node: Node, settings: Any) -> None:
    if node.kind == "custom_node":
        custom_node = _from_settings(_custom_nodes.value[node.type], settings.settings)
        _add_custom_node(graph, custom_node=custom_node, user_defined_node_settings=settings)
    else:  # Flowfile finds the method in the same way when it opens a flow
        getattr(graph, f"{layout.BUILDER}{node.type}")(settings)
