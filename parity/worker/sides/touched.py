"""The flow after its notebook has been pushed back with every cell marked as edited, as a new comment marks it.

Flowfile then builds each node anew from its code, which loses much. So only a search against a base asks for this side.
"""

from parity.worker.sides import pushed


class Judge(pushed.Judge):
    pass
