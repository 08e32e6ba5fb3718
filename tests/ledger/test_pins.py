"""An entry describes its cause, and not the flow that pins it."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from variations import VARIATIONS, other_spelling

from parity.check.checker import Checker
from parity.ledger.canonical import canonical
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.sides import Side

LEDGER = Ledger.load([bundled_corpus()])
PINS = [
    (entry.id, flow, sides[0])
    for entry in LEDGER.for_release(LEDGER.pinned_on, polars="1").entries
    for flow, sides in entry.flows.items()
    if sides[0] != Side.API
]


@pytest.mark.slow
@settings(max_examples=20, derandomize=True)
@given(st.sampled_from(PINS), st.lists(st.sampled_from(VARIATIONS), min_size=1, unique=True), st.integers(1, 99))
def test_a_pinned_flow_keeps_its_entry_when_it_is_varied(worker, pin, variations, salt):
    entry_id, flow, side = pin
    case = replace(LEDGER.load_flow(flow), program=[])
    pinned = worker.diagnose(case, Request((side,))).outcomes[side].cause
    for vary in variations:
        case = vary(case, salt)
    examination = Checker(worker, LEDGER.for_worker(worker)).check(case, Request((side,)))
    varied = examination.result.outcomes[side].cause
    # Some bugs need a final node, or values that meet, and so do not survive every variation.
    assume(pinned and varied and varied.signature == pinned.signature)
    assert entry_id in examination.known.get(side, [])


def test_every_spelling_of_a_pinned_flow_has_one_canonical_form():
    def without_blanks(value):
        if isinstance(value, dict):
            return {key: without_blanks(item) for key, item in value.items() if item is not None}
        return value

    for flow in sorted({flow for _, flow, _ in PINS}):
        case = LEDGER.load_flow(flow)
        for salt in (0, 1):
            for node, respelled in zip(case.nodes, other_spelling(case, salt).nodes, strict=True):
                assert without_blanks(canonical(respelled)) == without_blanks(canonical(node)), flow
