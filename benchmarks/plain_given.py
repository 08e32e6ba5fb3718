"""The baseline of power.py: a plain Hypothesis test over the same strategies. Arguments: a seed and a folder.

It is treated generously: a failing example counts at once, without shrinking, and after a failure the test is
started again with another seed.
"""

import itertools
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Flaky

from parity import strategies
from parity.check.checker import Checker
from parity.flow.case import Case
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.storage import to_yaml, write_json, write_text
from parity.testing.assertion import ParityError, assert_parity, shared_worker


def main(first_seed: str, out: Path) -> None:
    worker, numbers = shared_worker(), itertools.count()
    checker = Checker(worker, Ledger.load().for_worker(worker))

    def keep(case: Case) -> None:
        folder = out / str(next(numbers))
        write_text(folder / "flow.yaml", to_yaml(case.to_flow()))
        failures = checker.check(case, Request()).new
        write_json(folder / "signatures.json", {side: failure.cause.signature for side, failure in failures.items()})

    for attempt in itertools.count():

        @seed(f"{first_seed} {attempt}")
        @settings(
            max_examples=10**6,
            phases=[Phase.generate],
            report_multiple_bugs=False,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(strategies.cases())
        def test(case: Case) -> None:
            try:
                assert_parity(case, allow_known=True)
            except ParityError:
                keep(case)
                raise

        with suppress(ParityError, Flaky):
            test()


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except Exception:
        traceback.print_exc()
        sys.exit(3)  # Python's own status, 1, would read as a finding
