"""The flow after Flowfile has saved it and opened it again."""

from parity.flow.case import Port
from parity.worker.judging.carrying import CarryingJudge
from parity.worker.running import carrying, graphs


class Judge(CarryingJudge):
    def carried(self, graph: graphs.Graph, ports: list[Port]) -> tuple[graphs.Graph, list[Port]]:
        return carrying.saved(graph), ports
