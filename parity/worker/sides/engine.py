"""Another run of an engine: the snapshot that the request brings, or without one this engine again."""

import pickle
from dataclasses import replace
from functools import cached_property, partial

from parity.flow.case import Case, Port
from parity.flow.freezing import frozen_path
from parity.outcome import Outcome
from parity.worker.judging.judge import judge
from parity.worker.judging.outputs import compare_outputs
from parity.worker.judging.side_judge import SideJudge
from parity.worker.running.runs import Run


class Judge(SideJudge):
    def compare(self) -> Outcome:
        return compare_outputs(self.opened, self.side, self._whole_run)

    def diagnose(self) -> Outcome:
        return judge(self.opened, self, self._whole_run)

    @cached_property
    def _whole_run(self) -> Run:
        return self.run(self.opened.live, self.opened.finals)

    def run(self, case: Case, ports: list[Port]) -> Run:
        if self.opened.reference is None:
            return replace(self.opened.run_engine(case).as_run(ports), again=partial(self.run, case, ports))
        snapshot: Run = pickle.loads(self.opened.reference)
        # A snapshot cannot be run from a frame that was frozen after it, so it says nothing of what lies below one.
        taken = {port.node for port in snapshot.values}
        later = [node.id for node in case.nodes if frozen_path(node) and node.id not in taken]
        known = {node.id for node in case.without(later).nodes}
        values = {port: snapshot.values[port] for port in ports if port.node in known and port in snapshot.values}
        written = {node: tables for node, tables in snapshot.written.items() if node in known}
        return Run(values, written, left={node: tables for node, tables in snapshot.left.items() if node in known})
