"""Hypothesis's own shrinker takes what the strategies give to its exact minimum."""

import random

import pytest
from hypothesis import HealthCheck, find, settings

from parity.flow.case import Case, Edge, Node, Port, places
from parity.strategies import cases, formulas, tables

SETTINGS = settings(database=None, deadline=None, max_examples=500, suppress_health_check=list(HealthCheck))


def smallest(strategy, condition):
    return find(strategy, condition, settings=SETTINGS, random=random.Random(0))


def test_a_table_shrinks_to_one_cell():
    def holds_more_than_five(table):
        return any(isinstance(cell, int) and cell > 5 for column in table["data"] for cell in column)

    assert smallest(tables(), holds_more_than_five) == {"columns": [{"name": "a", "data_type": "Int64"}], "data": [[6]]}


@pytest.mark.slow
@pytest.mark.nightly
def test_a_formula_shrinks_to_one_operator():
    assert smallest(formulas({"n": "Int64"}), lambda text: "*" in text) == "[n] * [n]"


@pytest.mark.slow
@pytest.mark.nightly
def test_a_flow_shrinks_to_one_node_on_one_cell():
    def sorts_downward(case):
        return any(place.value == "desc" for node in case.nodes for place in places(node.settings))

    table = {"columns": [{"name": "a", "data_type": "Int64"}], "data": [[0]]}
    assert smallest(cases(["sort", "unique"]), sorts_downward) == Case(
        [
            Node(1, "manual_input", {"raw_data_format": table}),
            Node(2, "sort", {"sort_input": [{"column": "a", "how": "desc"}]}, [Edge(Port(1))]),
        ]
    )
