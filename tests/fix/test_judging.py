"""What a pair of outcomes says about a patch."""

import pytest
from flows import head, sort
from helpers import chain, source

from parity.fix.gaps import Gap
from parity.fix.judging import Distance, Pair
from parity.ledger.entries import Ledger
from parity.outcome import Divergence, Outcome, Unchecked, Verdict
from parity.sides import Side

ENGINE_BUG, EXPORT_BUG = "join-full-leaks-key", "pivot-count-includes-nulls"
GAP_NODE, NODE_BELOW = 2, 3


@pytest.mark.parametrize(
    ("name", "distance", "failing_node", "kinds"),
    [
        (ENGINE_BUG, Distance.GENERATED, NODE_BELOW, []),
        (ENGINE_BUG, Distance.GENERATED, GAP_NODE, ["hidden"]),
        (ENGINE_BUG, Distance.PINNED, NODE_BELOW, ["hidden"]),
        (EXPORT_BUG, Distance.GENERATED, NODE_BELOW, ["hidden"]),
    ],
)
def test_only_a_node_drawn_below_an_engine_bug_may_fail_once_it_is_fixed(name, distance, failing_node, kinds):
    case = chain(source(a=[1]), sort("a"), head(1))
    gap = Gap(Ledger.load().entry(name), case, [case], on_baseline=None, on_patched=None, rivals=None)
    cause = Divergence(Side.POLARS, Verdict.MISMATCH, "columns", "other columns", case, GAP_NODE)
    before = Outcome(Side.POLARS, Verdict.MISMATCH, causes=[cause])
    failure = Unchecked(Verdict.BOTH_ERROR, failing_node, "sort", "fails on both sides")
    after = Outcome(Side.POLARS, Verdict.BOTH_ERROR, unchecked=[failure])

    pair = Pair(case, distance, [gap], {Side.POLARS: before}, {Side.POLARS: after})
    pair.shown = {(name, Side.POLARS): cause}
    assert [sign.kind for sign in pair.signs(engine_may_change=True)] == kinds
