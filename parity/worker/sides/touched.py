"""The flow after its notebook has been pushed back with every cell marked as edited, as a new comment marks it.

Flowfile then builds each node anew from its code, which loses much. So only a search against a base asks for this side.
"""

from parity.flow.case import Port
from parity.worker.running import carrying, graphs
from parity.worker.sides import pushed


class Judge(pushed.Judge):
    def carried(self, graph: graphs.Graph, ports: list[Port]) -> tuple[graphs.Graph, list[Port]]:
        replaced = carrying.push_notebook_back(graph, as_edited=True)
        return graph, [port for port in ports if port.node not in replaced]
