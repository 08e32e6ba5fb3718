"""Small ledgers, and flows with live bugs of Flowfile 0.23.3."""

from flows import where
from helpers import chain, source

from parity.ledger.entries import Entry, Ledger
from parity.outcome import Request

POLARS = Request(("polars",))
LEADING_ZERO = where("v", "equals", "001")
FILL_NULLS = {"edit": "fill", "setting": "value_col"}


def rule(**changes):
    """By default for `flows.counted_nulls`."""
    flows = {"known/own-pivot.yaml": ["polars"]}
    return {"nodes": "pivot", "symptoms": "mismatch/values", "undo": FILL_NULLS, "flows": flows} | changes


def entry(*rules, **changes):
    given = {"id": "own-pivot", "title": "A pivot counts nulls", "releases": ">=0.23", "silent": True}
    return given | {"rules": list(rules) or [rule()]} | changes


def zero_entry():
    undo = {"edit": "text", "setting": "value", "holding": "leading-zero"}
    return entry(rule(nodes="filter", symptoms=[], undo=undo, flows={"known/zero.yaml": ["polars"]}), id="zero")


def leading_zero():
    return chain(source(v=[1]), LEADING_ZERO)


def ledger_of(*entries, pinned_on=None):
    return Ledger([Entry(**{"pinned_on": pinned_on} | given) for given in entries], pinned_on=pinned_on)
