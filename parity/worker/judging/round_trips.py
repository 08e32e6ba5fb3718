"""The sides that save a flow or push its notebook, and then run it in the engine again."""

from dataclasses import replace
from functools import cached_property, partial

from parity.adapter import round_trips
from parity.failure import CAUGHT, Failure
from parity.flow.case import Case, Port
from parity.outcome import Outcome, Verdict
from parity.sides import Side
from parity.worker.judging.judge import judge
from parity.worker.judging.outputs import compare_outputs
from parity.worker.judging.side_judge import SideJudge
from parity.worker.running import opening
from parity.worker.running.engine import EngineRun
from parity.worker.running.runs import Run


class RoundTripJudge(SideJudge):
    def compare(self) -> Outcome:
        return self._refusal() or compare_outputs(self.opened, self.side, self._whole_run)

    def diagnose(self) -> Outcome:
        return self._refusal() or judge(self.opened, self, self._whole_run)

    def _refusal(self) -> Outcome | None:
        if self.side is not Side.SAVED and not round_trips.push_notebook.exists:
            return Outcome(self.side, Verdict.UNSUPPORTED, "this release cannot do that")
        reason = self._whole_run.refusal
        return None if reason is None else Outcome(self.side, Verdict.REFUSED, reason)

    @cached_property
    def _whole_run(self) -> Run:
        return self.run(self.opened.case, self.opened.finals)

    def run(self, case: Case, ports: list[Port]) -> Run:
        self.opened.scratch.add_inputs(case)
        graph = opening.open_graph(case.with_arguments_as_defaults())
        live = opening.runnable(case, graph)
        try:
            graph, replaced = round_trips.round_trip(graph, self.side)
        except round_trips.RefusedError as error:
            return Run(refusal=str(error))
        except CAUGHT as error:
            return Run(failure=Failure.of(error))
        self.opened.scratch.reset_outputs(live)
        moved = {port: Port(node, port.handle) for port in ports if (node := replaced.get(port.node, port.node))}
        run = EngineRun(live, graph).as_run(list(moved.values()))
        values = {port: run.values[now] for port, now in moved.items()}
        return replace(run, values=values, again=partial(self.run, case, ports))
