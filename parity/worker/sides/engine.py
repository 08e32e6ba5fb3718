"""Another run of an engine: the snapshot that the request brings, or without one this engine again."""

import pickle

from parity.flow.case import Case, Port
from parity.outcome import Outcome
from parity.sides import Side
from parity.worker.judging.judge import judge
from parity.worker.running.runs import Run
from parity.worker.trial import Trial


class Judge:
    def __init__(self, side: Side, trial: Trial) -> None:
        self.side = side
        self.trial = trial
        reference = trial.request.reference
        self._snapshot: Run | None = pickle.loads(reference) if reference else None

    def outcome(self) -> Outcome:
        return judge(self.trial, self, self.run(self.trial.live, self.trial.finals))

    def run(self, case: Case, ports: list[Port]) -> Run:
        if self._snapshot is None:
            return self.trial.run_engine(case).as_run(ports)
        # A snapshot cannot be run from a frozen frame, so it says nothing of what lies below one.
        frozen = [node.id for node in case.nodes if not self.trial.is_own(node.id)]
        known = {node.id for node in case.without(frozen).nodes}
        values = {port: value for port, value in self._snapshot.values.items() if port in ports and port.node in known}
        written = {node: tables for node, tables in self._snapshot.written.items() if node in known}
        return Run(values, written)
