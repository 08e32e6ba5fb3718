"""Making an export at a fixed time, and running it."""

import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial

from parity.adapter.exporters import Emission, Export, export_graph, passing_emissions
from parity.adapter.graphs import Graph, restart_node_ids
from parity.adapter.layout import ENTRY
from parity.flow.case import SCRATCH, Case, CodeChange, Port
from parity.flow.instants import EXPORT_TIME
from parity.sides import Side
from parity.worker.running import clock
from parity.worker.running.runs import Run
from parity.worker.running.scripts import Returned, Script, run_script
from parity.worker.stores.left_files import read_left
from parity.worker.stores.written import read_written


def export(graph: Graph, side: Side, outputs: dict[int, int], changes: Iterable[CodeChange] = ()) -> Export:
    """With those of the changes that are for a node's own code."""
    at_nodes = [change for change in changes if change.node is not None]
    changing = passing_emissions(partial(_changed, at_nodes)) if at_nodes else nullcontext()
    with clock.stopped_at(EXPORT_TIME), changing:
        return export_graph(graph, side, outputs)


def _changed(changes: list[CodeChange], emission: Emission) -> str:
    """Where a node has no code, a change finds the name of its input."""
    names = (emission.node_type, emission.node_id)
    code = emission.code or emission.input
    changed = CodeChange.all_made([change for change in changes if change.node in names], code)
    return emission.code if changed == code else changed.replace(SCRATCH, os.getcwd())


def run_here(script: Script, program: str | None = ENTRY) -> Returned:
    restart_node_ids()
    return run_script(script, program)


def run_export(case: Case, made: Export, runner: Callable[[Script], Returned] = run_here) -> Run:
    marks = list(dict.fromkeys(made.outputs.values()))
    returned = runner(Script(made.files, case.arguments, marks, made.variables, made.function))
    values = {Port(node): returned.frames[mark] for node, mark in made.outputs.items() if mark in returned.frames}
    return Run(values, read_written(case), returned.failure, returned.deprecation, left=read_left(case))
