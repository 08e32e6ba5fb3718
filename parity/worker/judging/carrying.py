"""What the sides have in common that carry a flow through Flowfile, and then run it in the engine again."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property, partial

from parity.flow.case import Case, Port
from parity.outcome import Outcome, Verdict
from parity.worker.judging.judge import judge
from parity.worker.judging.looking import look
from parity.worker.judging.side_judge import SideJudge
from parity.worker.running import graphs
from parity.worker.running.carrying import RefusedError
from parity.worker.running.engine import EngineRun
from parity.worker.running.failure import CAUGHT, Failure
from parity.worker.running.runs import Run


class CarryingJudge(SideJudge):
    is_offered = True  # by this release

    @abstractmethod
    def carried(self, graph: graphs.Graph, ports: list[Port]) -> tuple[graphs.Graph, list[Port]]:
        """From the flow, opened and not yet run, to the carried flow and those of the outputs that it still has."""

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
            graph, kept = self.carried(graph, ports)
        except RefusedError as error:
            return Run(refusal=str(error))
        except CAUGHT as error:
            return Run(failure=Failure.of(error))
        self.opened.scratch.reset_outputs(live)
        return replace(EngineRun(live, graph).as_run(kept), again=partial(self.run, case, ports))
