"""A node that is run again on other rows does all that it does in the engine, and leaves the engine's result alone."""

from dataclasses import replace

import pytest
from flows import group_by, read_csv, sort, unique, write_csv
from helpers import chain, save

from parity.check.checker import Checker
from parity.check.status import Status
from parity.flow.case import Edge, Node, Port
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.outcome import Request
from parity.sides import Side

TOTALS = group_by("k", x="sum")  # of a, 0.6 or 0.6000000000000001
FORK = """
import polars as pl
from flowfile import node_designer as nd


class Fork(nd.CustomNodeBase):
    node_name: str = "Fork"
    number_of_outputs: int = 2
    output_names: list[str] = ["main", "doubled"]

    def process(self, *inputs):
        return {"main": inputs[0], "doubled": inputs[0].with_columns(pl.col("x") * 2)}
"""


def status_of(worker, folder, case, written):
    """With a script that writes just these lines."""
    (folder / "in.csv").write_text("k,x\na,0.1\na,0.2\na,0.3\nb,7.5\n")
    text = written.replace(" ", "\n") + "\n"
    (folder / "mine.py").write_text(f"open('out.csv', 'w').write({text!r})\n")
    case = load_case(save(case, folder / "flow.yaml"), Setup(script=folder / "mine.py"))
    return Checker(worker).check(case, Request((Side.SCRIPT,))).status(Side.SCRIPT)


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("x 0.6 7.5", Status.PASSED),
        ("x 0.6000000000000001 7.5", Status.PASSED),
        ("x 0.6 7.6", Status.FAILED),
        ("k,x a,0.6 b,7.5", Status.FAILED),
    ],
)
def test_configured_output_fields_hold_below_a_float_sum(worker, tmp_path, written, status):
    node_type, settings = sort("k")
    only_x = {"enabled": True, "validation_mode_behavior": "select_only", "fields": [{"name": "x"}]}
    configured = node_type, settings | {"output_field_config": only_x}
    case = chain(read_csv("in.csv"), TOTALS, configured, write_csv(tmp_path / "out.csv"))
    assert status_of(worker, tmp_path, case, written) is status


@pytest.mark.parametrize(
    ("above", "written", "status"),
    [
        (TOTALS, "k,x a,1.2 b,15.0", Status.PASSED),
        (TOTALS, "k,x b,15.0 a,1.2000000000000002", Status.PASSED),
        (TOTALS, "k,x a,0.6 b,7.5", Status.FAILED),
        (unique(), "k,x b,15.0 a,0.6 a,0.4 a,0.2", Status.PASSED),
        (unique(), "k,x b,7.5 a,0.3 a,0.2 a,0.1", Status.FAILED),
    ],
)
def test_the_second_output_of_a_custom_node_is_not_taken_for_its_first(worker, tmp_path, above, written, status):
    fork = "fork", {"is_user_defined": True, "output_names": ["main", "doubled"], "settings": {}}
    case = chain(read_csv("in.csv"), above, fork)
    writer = Node(4, *write_csv(tmp_path / "out.csv"), [Edge(Port(3, 1))])
    case = replace(case, nodes=[*case.nodes, writer], files={"files/fork.py": {"format": "custom_node", "text": FORK}})
    assert status_of(worker, tmp_path, case, written) is status
