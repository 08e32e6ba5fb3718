"""The schemas that Flowfile predicts, against those that it collects."""

from dataclasses import replace

from parity.flow.loading import load_case
from parity.ledger.corpus_folders import bundled_corpus
from parity.outcome import Request
from parity.sides import Side


def test_one_mispredicted_source_does_not_hide_another(worker):
    case = load_case(bundled_corpus() / "known/schema-sqlite-types.yaml")
    (reader,) = case.nodes
    twice = replace(case, nodes=[reader, replace(reader, id=reader.id + 1)])
    outcome = worker.diagnose(twice, Request((Side.SCHEMA,))).outcomes[Side.SCHEMA]
    assert [cause.node for cause in outcome.causes] == [reader.id, reader.id + 1]
