"""The ways in which a flow passes through Flowfile and comes back as a graph: saving it, and pushing its notebook."""

from pathlib import Path
from types import SimpleNamespace

from parity.adapter import exporters
from parity.adapter.exporters import NOTEBOOK_SINCE, cell_code, cell_nodes
from parity.adapter.graphs import USER_ID, Graph, get_node, graph_class, node_class, open_file
from parity.adapter.names import ModelName, Name

_REFUSED = (409, 422)  # Flowfile turns down a notebook whose canvas has changed, and one that it cannot take
_HANDLER = "flowfile_core.flow_file_handler"

_save, _flow_id = map(graph_class.member, ("save_flow", "flow_id"))
_node_type = node_class.member("node_type")
_cell_id = exporters.cell_class.member("cell_id")
_fingerprint = exporters.notebook_class.member("code_fingerprint")
_push_request = ModelName(
    "flowfile_core.notebook.push.NotebookPushRequest",
    "flow_id cells changed_cell_ids provenance code_fingerprint",
    NOTEBOOK_SINCE,
)
_install_runner = Name("flowfile_core.notebook.runner.install_notebook_runner", NOTEBOOK_SINCE)
push_notebook = Name("flowfile_core.routes.routes.push_notebook", NOTEBOOK_SINCE)
_nodes_by_cell = Name("flowfile_core.routes.routes.NotebookPushResponse", NOTEBOOK_SINCE).member("node_ids_by_cell")
_open_flows = Name(f"{_HANDLER}._flows", NOTEBOOK_SINCE)
_open_session = Name(f"{_HANDLER}._register_user_session", NOTEBOOK_SINCE)
_close_session = Name(f"{_HANDLER}._unregister_user_session", NOTEBOOK_SINCE, optional=True)

Replaced = dict[int, int | None]  # for each node that has gone, the one in its place, if there is one


class RefusedError(Exception):
    """Flowfile declines this flow, says so, and leaves it as it was."""


def round_trip(graph: Graph, side: str) -> tuple[Graph, Replaced]:
    if side != "saved":
        replaced = _push_notebook_back(graph, as_edited=side == "touched")
        return graph, replaced if side == "touched" else {}  # a cell that was not edited must keep its nodes
    for name in ("flow.yaml", "flow.json"):  # Flowfile writes and reads each format with code of its own
        _save(graph, str(Path(name).absolute()))
        graph = open_file(Path(name))
    return graph, {}


def _push_notebook_back(graph: Graph, as_edited: bool) -> Replaced:
    """Makes the Designer's request, straight to the function that answers it.

    Flowfile keeps the settings of a cell that is not marked as edited, and reads those of the others from their code.
    """
    from fastapi import HTTPException

    _install_runner()
    flow_id, notebook = _flow_id.of(graph), exporters.EXPORT_FUNCTIONS["notebook"](graph)
    cells = {_cell_id.of(cell): cell for cell in exporters.cells_of.of(notebook)}
    nodes = {name: cell_nodes.of(cell) for name, cell in cells.items() if cell_nodes.of(cell)}
    request = _push_request(
        flow_id=flow_id,
        cells=[(name, cell_code.of(cell)) for name, cell in cells.items()],
        changed_cell_ids=list(cells) if as_edited else [],
        provenance={name: [(_node_type.of(get_node(graph, id)), id) for id in ids] for name, ids in nodes.items()},
        code_fingerprint=_fingerprint.of(notebook),
    )
    _open_flows.value[flow_id] = graph
    _open_session(USER_ID, flow_id)
    try:
        now = _nodes_by_cell.of(push_notebook(request, None, SimpleNamespace(id=USER_ID)))
    except HTTPException as error:
        if error.status_code in _REFUSED:
            raise RefusedError(str(error.detail)) from error
        raise
    finally:
        if _close_session.exists:
            _close_session(USER_ID, flow_id)
        del _open_flows.value[flow_id]
    replaced: Replaced = {}
    for name, ids in nodes.items():
        if now.get(name) != ids:  # only the last node of a cell is sure to have a counterpart
            replaced |= dict.fromkeys(ids) | {ids[-1]: (now.get(name) or [None])[-1]}
    return replaced
