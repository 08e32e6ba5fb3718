"""A case's exported code, with nothing run. Code that equals the base's cannot hold an exporter's regression."""

from collections.abc import Callable

from parity.flow.case import Case
from parity.sides import Side
from parity.worker.running import exports, graphs
from parity.worker.tracing import Arc, traced


def exported(
    case: Case, sides: tuple[Side, ...], trace: tuple[str, ...], portable: Callable[[str], str]
) -> tuple[dict[Side, str], set[Arc]]:
    """Each side's code, or what it says in place of code, and the watched branches that exporting took."""
    graph = graphs.open_graph(case)
    outputs = graphs.runnable(case, graph).returned()
    arcs: set[Arc] = set()
    with traced(trace, arcs):
        made = {side: exports.export(graph, side, outputs) for side in sides if exports.offers(side)}
    return {side: portable(_text(export)) for side, export in made.items()}, arcs


def _text(export: exports.Export) -> str:
    if not export.files:
        return f"{export.refusal} {export.failure}"
    return "\n".join(text for name, text in sorted(export.files.items()) if name.endswith(".py"))
