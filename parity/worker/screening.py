"""What each side does with a case, unjudged. A side that does the same as on the base cannot show a regression."""

from collections.abc import Callable
from dataclasses import replace

from parity.adapter.exporters import Export
from parity.adapter.introspection import python_api
from parity.flow.case import Port
from parity.outcome import Behaviour
from parity.sides import Side
from parity.worker.judging.exporting import ExportJudge
from parity.worker.open_case import OpenCase
from parity.worker.running import opening, programs
from parity.worker.running.engine import all_ports
from parity.worker.running.runs import content_of, summary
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
            finals = programs.results(opened.asked.program, python_api.value).values()
            behaviour = Behaviour(result=str([content_of(value) for value in finals]))
        elif side is Side.ENGINE:
            engine = opened.engine
            behaviour = Behaviour("", summary(engine.as_run(all_ports(engine.case))), engine.handed_on())
        elif side is Side.SCHEMA:
            schemas = [opening.predicted_schema(opened.unrun_graph(), Port(node.id)) for node in opened.live.nodes]
            behaviour = Behaviour(code=str(schemas))
        else:
            behaviour = _of_exporter(side, opened, run_exports)
        found[side] = replace(behaviour, code=portable(behaviour.code), result=portable(behaviour.result))
    return found


def _of_exporter(side: Side, opened: OpenCase, run_exports: bool) -> Behaviour:
    judge = judge_class(side)(side, opened)
    assert isinstance(judge, ExportJudge)
    if judge.whole is None:
        return Behaviour()
    code = _text(judge.whole)
    if run_exports and imports_flowfile(judge.whole.code):
        return Behaviour(code, summary(judge.run_of(opened.case, judge.whole)))
    return Behaviour(code)


def _text(export: Export) -> str:
    if not export.files:
        return f"{export.refusal} {export.failure}"
    return "\n".join(text for name, text in sorted(export.files.items()) if name.endswith(".py"))
