"""A node type and a side can be added just as CONTRIBUTING.md says."""

import json
import os
import re
import shutil

import pytest
from helpers import ROOT, copy_flowfile, parity

pytestmark = pytest.mark.slow

# Flowfile with one more node type. Its export forgets the first row.
TOY_NODE = """
from flowfile_core.configs.node_store import node_dict
from flowfile_core.flowfile.code_generator.code_generator import FlowGraphCodeConverter
from flowfile_core.flowfile.flow_data_engine.flow_data_engine import FlowDataEngine
from flowfile_core.flowfile.flow_graph import FlowGraph
from flowfile_core.schemas import input_schema, schemas


class NodeReverse(input_schema.NodeSingleInput):
    pass


def add_reverse(graph, settings):
    graph.add_node_step(
        node_id=settings.node_id,
        function=lambda table: FlowDataEngine(table.data_frame.reverse()),
        node_type="reverse",
        setting_input=settings,
        input_node_ids=[settings.depending_on_id],
    )


def handle_reverse(converter, settings, name, inputs):
    converter._add_code(f"{name} = {inputs['main']}.slice(1).reverse()")


node_dict["reverse"] = node_dict["record_count"].model_copy(update={"item": "reverse"})
schemas.NODE_TYPE_TO_SETTINGS_CLASS["reverse"] = NodeReverse
FlowGraph.add_reverse = add_reverse
FlowGraphCodeConverter._handle_reverse = handle_reverse
"""


def follow_the_guide(package):
    """Each Python block of the guide begins with a comment that says where it goes."""
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    for name, in_class, text in re.findall(r"```python\n# (\S+\.py)(, in class Side)?\n(.*?)```", guide, re.DOTALL):
        path = package / name.removeprefix("parity/")
        if in_class:
            path.write_text(path.read_text().replace("    POLARS = ", f"    {text}    POLARS = ", 1))
        else:
            assert not path.exists()
            path.write_text(text)


@pytest.mark.nightly
def test_the_toy_node_is_drawn_and_its_fault_is_found_on_the_toy_side(tmp_path):
    package = tmp_path / "source/parity"
    shutil.copytree(ROOT / "parity", package)
    for name in ("strategies", "corpus"):
        shutil.copytree(ROOT / name, package / name)
    follow_the_guide(package)
    flowfile = copy_flowfile(tmp_path / "flowfile")
    with (flowfile / "flowfile/__init__.py").open("a") as module:
        module.write(TOY_NODE)

    options = ["--node", "reverse", "--exporter", "streaming", "--flowfile", flowfile, "--out", "run"]
    budget = ["--cases", 6, "--seed", 1, "--jobs", 1]
    done = parity("fuzz", *options, *budget, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(package.parent)})
    assert done.returncode == 1, done.stderr
    findings = json.loads((tmp_path / "run/scoreboard.json").read_text())["findings"]
    assert ("reverse/mismatch/rows", ["streaming"]) in [(found["signature"], found["exporters"]) for found in findings]
