"""What the sides have in common that carry a flow through Flowfile, and then run it in the engine again."""

from dataclasses import replace
from functools import cached_property, partial

from parity.flow.case import Case, Port
from parity.outcome import Outcome, Verdict
from parity.worker.judging.judge import judge
from parity.worker.judging.looking import look
from parity.worker.judging.side_judge import SideJudge
from parity.worker.running import carrying, graphs
from parity.worker.running.engine import EngineRun
from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.running.runs import Run


class CarryingJudge(SideJudge):
    """The function of its side's name in running/carrying.py does the carrying."""

    is_offered = True  # by this release

    def look(self) -> Outcome:
        return self._refusal() or look(self.opened, self.side, self._whole_run)

    def outcome(self) -> Outcome:
        return self._refusal() or judge(self.opened, self, self._whole_run)

    def _refusal(self) -> Outcome | None:
        if not self.is_offered:
            return Outcome(self.side, Verdict.UNSUPPORTED, "this release cannot do that", compared=False)
        reason = self._whole_run.refusal
        return None if reason is None else Outcome(self.side, Verdict.REFUSED, reason, compared=False)

    @cached_property
    def _whole_run(self) -> Run:
        return self.run(self.opened.case, self.opened.finals)

    def run(self, case: Case, ports: list[Port]) -> Run:
        self.opened.scratch.add_inputs(case)
        graph = graphs.open_graph(case.with_arguments_as_defaults())
        live = graphs.runnable(case, graph)
        try:
            graph, replaced = getattr(carrying, self.side)(graph)
        except carrying.RefusedError as error:
            return Run(refusal=str(error))
        except CAUGHT as error:
            return Run(failure=Failure.of(error))
        self.opened.scratch.reset_outputs(live)
        moved = {port: Port(node, port.handle) for port in ports if (node := replaced.get(port.node, port.node))}
        run = EngineRun(live, graph).as_run(list(moved.values()))
        values = {port: run.values[now] for port, now in moved.items()}
        return replace(run, values=values, again=partial(self.run, case, ports))
