"""The flow after its notebook has been pushed back into it, with no cell edited."""

from pathlib import Path

import flowfile_core

from parity.flow.case import Port
from parity.worker.judging.carrying import CarryingJudge
from parity.worker.running import carrying, graphs


class Judge(CarryingJudge):
    is_offered = Path(flowfile_core.__file__).with_name("notebook").joinpath("runner.py").is_file()

    def carried(self, graph: graphs.Graph, ports: list[Port]) -> tuple[graphs.Graph, list[Port]]:
        return carrying.pushed(graph), ports
