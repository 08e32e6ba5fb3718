"""What counts as passed, failed or neither."""

import pytest
from flows import sorted_rows

from parity.check.examination import Examination, FailingCase
from parity.findings.scoreboard import ChangedLines, Stats, case_result
from parity.outcome import Divergence, Outcome, Result, Unchecked, Verdict
from parity.sides import Side


def examined(outcome):
    failures = [FailingCase(cause, sorted_rows()) for cause in outcome.causes]
    return Examination(Result({Side.POLARS: outcome}), failures)


@pytest.mark.parametrize(("compared", "status"), [(True, "passed"), (False, "skipped")])
def test_a_verdict_that_rests_on_no_value_is_no_pass(compared, status):
    gap = Unchecked(Verdict.UNDETERMINED, 2, "sort", "is left to chance", not_compared=["a"], is_the_draw=True)
    examination = examined(Outcome(Side.POLARS, Verdict.UNDETERMINED, unchecked=[gap], compared=compared))
    row = case_result("flow.yaml", sorted_rows(), examination, Side.POLARS)
    assert (row.status, row.unchecked) == (status, ["node 2 (sort) is left to chance; not compared: a"])
    stats = Stats()
    stats.count(sorted_rows(), examination)
    assert (stats.uncompared, "sort" in stats.grid) == (int(not compared), compared)


@pytest.mark.parametrize(
    ("verdict", "status"), [(Verdict.MATCH, "passed"), (Verdict.DEPRECATED, "passed"), (Verdict.MISMATCH, "failed")]
)
def test_a_new_warning_fails_no_named_case(verdict, status):
    cause = Divergence(Side.POLARS, verdict, "kind", "the message", sorted_rows())
    row = case_result(
        "flow.yaml", sorted_rows(), examined(Outcome(Side.POLARS, verdict, causes=[cause], compared=True)), Side.POLARS
    )
    assert row.status == status
    assert row.remarks == ([] if status == "failed" else ["the message"])


def test_a_line_that_any_shard_executed_is_executed():
    lines = ChangedLines(total=4, unexecuted={"a.py": [1, 2, 3], "b.py": [1]})
    lines.merge(ChangedLines(total=4, unexecuted={"a.py": [3, 2]}))
    assert lines == ChangedLines(total=4, unexecuted={"a.py": [2, 3]})
