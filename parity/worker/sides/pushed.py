"""The flow after its notebook has been pushed back into it, with no cell edited."""

from pathlib import Path

import flowfile_core

from parity.worker.judging.carrying import CarryingJudge


class Judge(CarryingJudge):
    is_offered = Path(flowfile_core.__file__).with_name("notebook").joinpath("runner.py").is_file()
