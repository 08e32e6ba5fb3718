"""What each side does with a case, unjudged. A side that does the same as on the base cannot show a regression."""

from collections.abc import Callable

import flowfile
import polars as pl

from parity.flow.case import Port
from parity.oracle.evidence import digest
from parity.oracle.frames import without_objects
from parity.oracle.promise import EXACT
from parity.outcome import Behaviour
from parity.sides import Side
from parity.worker.judging.exporting import ExportJudge
from parity.worker.open_case import OpenCase
from parity.worker.running import graphs, programs
from parity.worker.running.engine import all_ports
from parity.worker.running.exports import Export
from parity.worker.running.failure import Failure
from parity.worker.running.runs import Run, Value
from parity.worker.running.scripts import imports_flowfile
from parity.worker.sides import judge_class


def behaviours(
    opened: OpenCase, sides: tuple[Side, ...], run_exports: bool, portable: Callable[[str], str]
) -> dict[Side, Behaviour]:
    """With `run_exports`, the exports that import Flowfile are run too. What the others do follows from their code."""
    found = {}
    # The engine comes last, because the other sides need a graph that has not been run.
    for side in sorted(sides, key=lambda side: side is Side.ENGINE):
        if side is Side.API:
            behaviour = Behaviour(result=_content(programs.collected(opened.asked.program, flowfile)))
        elif side is Side.ENGINE:
            behaviour = Behaviour(result=_summary(opened.engine.as_run(all_ports(opened.engine.case))))
        elif side is Side.SCHEMA:
            schemas = [graphs.predicted_schema(opened.unrun_graph(), Port(node.id)) for node in opened.live.nodes]
            behaviour = Behaviour(code=str(schemas))
        else:
            behaviour = _of_exporter(side, opened, run_exports)
        found[side] = Behaviour(portable(behaviour.code), portable(behaviour.result))
    return found


def _of_exporter(side: Side, opened: OpenCase, run_exports: bool) -> Behaviour:
    judge = judge_class(side)(side, opened)
    assert isinstance(judge, ExportJudge)
    if judge.whole is None:
        return Behaviour()
    code = _text(judge.whole)
    if run_exports and imports_flowfile(judge.whole.code):
        return Behaviour(code, _summary(judge.run_of(opened.case, judge.whole)))
    return Behaviour(code)


def _text(export: Export) -> str:
    if not export.files:
        return f"{export.refusal} {export.failure}"
    return "\n".join(text for name, text in sorted(export.files.items()) if name.endswith(".py"))


def _summary(run: Run) -> str:
    values = {port: _content(value) for port, value in run.values.items()}
    written = {(node, name): _content(table) for node in run.written for name, table in run.written[node].items()}
    written |= {(node, name): _content(table) for node in run.left for name, table in run.left[node].items()}
    return str([values, written, _content(run.failure), run.deprecation])


def _content(value: Value) -> str:
    """Rows in another order give another text. Whether that is a fault is for the judges to say."""
    if isinstance(value, pl.DataFrame):
        return f"{value.columns} {digest([without_objects(value)], EXACT)}"
    if isinstance(value, Failure):
        return value.essence
    return ""
