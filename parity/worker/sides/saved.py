"""The flow after Flowfile has saved it and opened it again."""

from parity.worker.judging.carrying import CarryingJudge


class Judge(CarryingJudge):
    pass
