"""What the harness knows of each of Flowfile's node types. A type that is not listed is a plain transformation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NodeType:
    writes: bool = False  # its result is what it leaves in a file or a database, not a frame
    has_folder: bool = False  # it writes into out/<its id>, which exists before each run
    ends_flow: bool = False  # no node can stand below it
    only_shows: bool = False  # a viewer: an export has no variable for it
    routes: bool = False  # an export gives its frames only to a node below it
    can_close: bool = False  # it can hold back the nodes below it
    names_from_rows: bool = False  # which columns it gives can depend on the rows that it gets
    keeps_order: bool = False  # of its rows, unless its settings have it sort or draw them
    any_inputs: bool = False  # it still works with one input fewer
    holds_code: bool = False  # it runs Python or SQL that the user wrote
    names_node: str | None = None  # the setting in which it refers to another node by id
    service: str | None = None  # what it needs, unless the case carries something in its place

    @property
    def needs_the_engine(self) -> bool:
        """Whether its function cannot be called alone, on other frames."""
        return bool(self.routes or self.names_node or self.service)


NODE_TYPES = {
    "api_response": NodeType(keeps_order=True, ends_flow=True),
    "apply_model": NodeType(names_node="upstream_node_id"),
    "catalog_writer": NodeType(writes=True, ends_flow=True),
    "cloud_storage_reader": NodeType(service="cloud storage"),
    "cloud_storage_writer": NodeType(writes=True, ends_flow=True, service="cloud storage"),
    "custom_node": NodeType(names_from_rows=True, holds_code=True),
    "data_cleansing": NodeType(keeps_order=True, names_from_rows=True),
    "database_writer": NodeType(writes=True, ends_flow=True),
    "dynamic_rename": NodeType(keeps_order=True, names_from_rows=True),
    "evaluate_model": NodeType(names_node="upstream_train_node_id"),
    "explore_data": NodeType(keeps_order=True, ends_flow=True, only_shows=True),
    "external_source": NodeType(service="an external web service"),
    "filter": NodeType(keeps_order=True),
    "flow_output": NodeType(keeps_order=True, ends_flow=True),
    "formula": NodeType(keeps_order=True),
    "gate": NodeType(keeps_order=True, routes=True, can_close=True, names_from_rows=True, any_inputs=True),
    "google_analytics_reader": NodeType(service="Google Analytics"),
    "graph_solver": NodeType(keeps_order=True),
    "kafka_source": NodeType(service="a Kafka broker"),
    "multi_field_formula": NodeType(keeps_order=True),
    "output": NodeType(keeps_order=True, writes=True, has_folder=True, ends_flow=True),
    "pivot": NodeType(names_from_rows=True),
    "polars_code": NodeType(names_from_rows=True, any_inputs=True, holds_code=True),
    "python_script": NodeType(service="a kernel in Docker", holds_code=True),
    "record_id": NodeType(keeps_order=True),
    "rest_api_reader": NodeType(service="a web service"),
    "run_flow": NodeType(routes=True),
    "sample": NodeType(keeps_order=True),
    "select": NodeType(keeps_order=True),
    "sql_query": NodeType(names_from_rows=True, any_inputs=True, holds_code=True),
    "text_to_rows": NodeType(keeps_order=True),
    "union": NodeType(any_inputs=True),
    "wait_for": NodeType(keeps_order=True),
    "window_functions": NodeType(keeps_order=True),
}
_PLAIN = NodeType()


def node_type(name: str) -> NodeType:
    return NODE_TYPES.get(name, _PLAIN)


def services() -> dict[str, str]:
    """The node types that may need a service, each with what it needs."""
    return {name: known.service for name, known in NODE_TYPES.items() if known.service}
