"""The ways in which Flowfile carries a flow without exporting it. Each is named after its side.

A standalone test embeds these, and must import Flowfile late. So each function has its own imports.
"""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

OWNER = 1  # the local user
_REFUSED = (409, 422)  # Flowfile turns down a notebook whose canvas has changed, and one that it cannot take

Carried = tuple[Any, dict[int, int | None]]  # the graph, and for each node that has gone, the one in its place if any


class RefusedError(Exception):
    """Flowfile declines to carry this flow, says so, and leaves it as it was."""


def saved(graph: Any) -> Carried:
    """Through both formats, which Flowfile writes and reads with code of their own."""
    from flowfile_core.flowfile.manage.io_flowfile import open_flow

    for name in ("flow.yaml", "flow.json"):
        graph.save_flow(str(Path(name).absolute()))
        graph = open_flow(Path(name).absolute(), user_id=OWNER)
    return graph, {}


def pushed(graph: Any) -> Carried:
    push_notebook_back(graph, as_edited=False)
    return graph, {}


def touched(graph: Any) -> Carried:
    return graph, push_notebook_back(graph, as_edited=True)


def push_notebook_back(graph: Any, as_edited: bool) -> dict[int, int | None]:
    """Makes the Designer's request, straight to the function that answers it. Returns the nodes that others replace.

    Flowfile keeps the settings of a cell that is not marked as edited, and reads those of the others from their code.
    """
    from fastapi import HTTPException
    from flowfile_core import flow_file_handler
    from flowfile_core.notebook.push import NotebookPushRequest
    from flowfile_core.notebook.render import render
    from flowfile_core.notebook.runner import install_notebook_runner
    from flowfile_core.routes.routes import push_notebook

    install_notebook_runner()
    notebook = render(graph)
    nodes = {cell.cell_id: cell.node_ids for cell in notebook.cells if cell.node_ids}
    request = NotebookPushRequest(
        flow_id=graph.flow_id,
        cells=[(cell.cell_id, cell.code) for cell in notebook.cells],
        changed_cell_ids=[cell.cell_id for cell in notebook.cells] if as_edited else [],
        provenance={cell: [(graph.get_node(node).node_type, node) for node in ids] for cell, ids in nodes.items()},
        code_fingerprint=notebook.code_fingerprint,
    )
    flow_file_handler._flows[graph.flow_id] = graph
    flow_file_handler._register_user_session(OWNER, graph.flow_id)
    try:
        now = push_notebook(request, None, SimpleNamespace(id=OWNER)).node_ids_by_cell
    except HTTPException as error:
        if error.status_code in _REFUSED:
            raise RefusedError(str(error.detail)) from error
        raise
    finally:
        flow_file_handler._unregister_user_session(OWNER, graph.flow_id)
        del flow_file_handler._flows[graph.flow_id]
    replaced: dict[int, int | None] = {}
    for cell, ids in nodes.items():
        if now.get(cell) != ids:  # only the last node of a cell is sure to have a counterpart
            replaced |= dict.fromkeys(ids) | {ids[-1]: (now.get(cell) or [None])[-1]}
    return replaced
