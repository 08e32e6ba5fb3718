"""Making an export at a fixed time, and running it."""

from collections.abc import Callable

from parity.adapter.exporters import Export, export_graph
from parity.adapter.graphs import Graph, restart_node_ids
from parity.adapter.layout import ENTRY
from parity.flow.case import Case, Port
from parity.flow.instants import EXPORT_TIME
from parity.sides import Side
from parity.worker.running import clock
from parity.worker.running.runs import Run
from parity.worker.running.scripts import Returned, Script, run_script
from parity.worker.stores.left_files import read_left
from parity.worker.stores.written import read_written


def export(graph: Graph, side: Side, outputs: dict[int, int]) -> Export:
    with clock.stopped_at(EXPORT_TIME):
        return export_graph(graph, side, outputs)


def run_here(script: Script, program: str | None = ENTRY) -> Returned:
    restart_node_ids()
    return run_script(script, program)


def run_export(case: Case, made: Export, runner: Callable[[Script], Returned] = run_here) -> Run:
    marks = list(dict.fromkeys(made.outputs.values()))
    returned = runner(Script(made.files, case.arguments, marks, made.variables, made.function))
    values = {Port(node): returned.frames[mark] for node, mark in made.outputs.items() if mark in returned.frames}
    return Run(values, read_written(case), returned.failure, returned.deprecation, left=read_left(case))
