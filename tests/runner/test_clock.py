"""Both sides run at one instant, and the export is made at another."""

import pytest
from flows import code, formula, pivot, verdicts
from helpers import chain, source

from parity.flow.case import Port
from parity.flow.instants import RUN_TIME
from parity.outcome import Verdict

STAMP = formula("t", "now()")


def test_the_engine_sees_the_fixed_time(worker):
    case = chain(source(a=[1]), formula("t", "year(now()) * 100 + second(today())"))
    assert worker.tables(case, [Port(2)])[Port(2)]["data"][1] == [RUN_TIME.year * 100 + RUN_TIME.second]


@pytest.mark.parametrize(
    "steps",
    [[STAMP], [STAMP, code("input_df.head(5)")], [formula("v", "year(now())"), pivot("sum")]],
    ids=["alone", "above code", "above a pivot"],
)
def test_every_side_sees_the_same_time(worker, steps):
    case = chain(source(k=["a"], c=["x"], v=[1]), *steps)
    assert set(verdicts(worker, case).values()) == {Verdict.MATCH}
