"""What a pair of outcomes says about a patch."""

import pytest
from flows import head, sort
from helpers import chain, source

from parity.fix.judging import is_silenced
from parity.ledger.entries import Ledger
from parity.outcome import Divergence, Outcome, Unchecked, Verdict
from parity.sides import Side

ENGINE_BUG, EXPORT_BUG = "join-full-leaks-key", "pivot-count-includes-nulls"
GAP_NODE, NODE_BELOW = 2, 3


@pytest.mark.parametrize(
    ("name", "is_pinned", "failing_node", "is_hidden"),
    [
        (ENGINE_BUG, False, NODE_BELOW, False),
        (ENGINE_BUG, False, GAP_NODE, True),
        (ENGINE_BUG, True, NODE_BELOW, True),
        (EXPORT_BUG, False, NODE_BELOW, True),
    ],
)
def test_only_a_node_drawn_below_an_engine_bug_may_fail_once_it_is_fixed(name, is_pinned, failing_node, is_hidden):
    case = chain(source(a=[1]), sort("a"), head(1))
    cause = Divergence(Side.POLARS, Verdict.MISMATCH, "columns", "other columns", case, GAP_NODE)
    before = Outcome(Side.POLARS, Verdict.MISMATCH, causes=[cause])
    failure = Unchecked(Verdict.BOTH_ERROR, failing_node, "sort", "fails on both sides")
    after = Outcome(Side.POLARS, Verdict.BOTH_ERROR, unchecked=[failure])
    assert is_silenced(Ledger.load().entry(name), cause, before, after, is_pinned) is is_hidden
