"""A finding's standalone test fails where the bug is, and passes where it is not."""

import os
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from flows import formula, pivot, run_pytest, single_node, sort, verdicts, write_csv
from helpers import chain, source

from parity.findings.repro_test import repro_test
from parity.flow.case import Case, Edge, Node, Port
from parity.ledger.triage import Triage
from parity.outcome import Request
from parity.sides import Side
from parity.strategies import NODE_TYPES

HOSTILE = "\"\"\" ''' {{ x }} \\\n); raise SystemExit # é"
GENERATED = {"read": "polars", "database_reader": "flowframe", "run_flow": "flowframe", "custom_node": "project"}
PLANTED = [*GENERATED, "writer", "parameter", "hostile-text", "deprecation", "schema", "api"]
EXPORTED = [name for name in NODE_TYPES if name != "api_response"]  # which every exporter refuses
# The engine puts a pivot's columns in sorted order, and the export in the order met.
PIVOTED = (source(k=[1, 1], c=["y", "x"], v=[1, 2]), pivot("sum"))
LOOKALIKES = {
    "column-order": (chain(*PIVOTED), "polars"),
    "written-column-order": (chain(*PIVOTED, write_csv(Path("out/3/rows.csv"))), "polars"),
    "not-set-up": (chain(source(a=[1]), sort("a"), ("filter", None)), "polars"),
}


def then_sorted(worker, node_type, side):
    """A generated node that agrees, and below it a sort that the edited copy reverses."""
    for seed in range(100):
        case = single_node(worker, node_type, seed)
        last = case.upstream([next(node.id for node in case.nodes if node.kind == node_type)])
        profiles = worker.peek(last) if not last.parameters else None
        keys = [column.name for table in (profiles or [])[:1] for column in table.columns if len(column.values) > 1]
        case = replace(last, nodes=[*last.nodes, Node(99, *sort(*keys), [Edge(Port(last.nodes[-1].id))])])
        if keys and verdicts(worker, case, (side,)) == {side: "match"}:
            return case
    pytest.fail(f"no {node_type} was generated that agrees")


def agreeing(worker, node_type):
    for seed in range(60):
        case = single_node(worker, node_type, seed)
        sides = [side for side, verdict in verdicts(worker, case).items() if verdict.agrees]
        if sides and any(node.kind == node_type for node in case.nodes):
            return case, sides[len(node_type) % len(sides)]  # a mix of exporters
    pytest.fail(f"no {node_type} was generated that agrees")


def planted(worker):
    rows = source(a=[2, 3, 1])
    parameterised = chain(rows, formula("b", "[a] * ${factor}"), sort("b"))
    parameterised.settings["parameters"] = [{"name": "factor", "type": "integer", "default_value": "0"}]
    return {name: (then_sorted(worker, name, side), side) for name, side in GENERATED.items()} | {
        "writer": (chain(rows, sort("a"), write_csv(Path("out/3/rows.csv"))), "polars"),
        "parameter": (replace(parameterised, arguments={"factor": 2}), "flowframe"),
        "hostile-text": (chain(source(**{HOSTILE: ["a", HOSTILE]}), sort(HOSTILE)), "polars"),
        "deprecation": (chain(rows, ("record_count", {})), "polars"),
        "schema": (chain(rows, ("record_count", {})), Side.SCHEMA),
        "api": (Case([], program=["df1 = ff.from_dict({'a': [1, 2]})", "df2 = df1.head(1)"]), Side.API),
    }


def failures(folder, *words, **environment):
    """By test file: why it failed, or None. The tests run in a process that has nothing of flowfile-parity."""
    hidden = folder / "hidden"
    hidden.mkdir(exist_ok=True)
    (hidden / "parity.py").write_text("raise ImportError")
    paths = os.pathsep.join([str(hidden), *environment.values()])
    variables = os.environ | {"PYTHONPATH": paths, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "HOME": str(folder / "home")}
    done = run_pytest("--junitxml=report.xml", "--tb=short", *words, cwd=folder, env=variables)
    assert done.returncode in (0, 1), done.stdout
    assert not (folder / "home").exists()
    return {
        test.get("classname").rpartition("test_")[2]: next((problem.text for problem in test), None)
        for test in ElementTree.parse(folder / "report.xml").iter("testcase")
    }


@pytest.fixture(scope="module")
def folder(worker, edited_worker, tmp_path_factory):
    folder = tmp_path_factory.mktemp("repros")
    for part in ("planted", "agreeing"):
        (folder / part).mkdir()
    for name, (case, side) in planted(worker).items():
        cause = edited_worker.check(case, Request((side,))).outcomes[side].cause
        text = repro_test(Triage(edited_worker), case, side, cause.symptom)
        (folder / f"planted/test_{name}.py").write_text(text, encoding="utf-8")
    for name, (case, side) in ({name: agreeing(worker, name) for name in EXPORTED} | LOOKALIKES).items():
        text = repro_test(Triage(worker), case, side, "mismatch/values")
        (folder / f"agreeing/test_a-{name}.py").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def with_the_bugs(folder, edited):
    return failures(folder, "planted", flowfile=str(edited))


@pytest.fixture(scope="module")
def without_them(folder):
    return failures(folder, "planted", "agreeing")


@pytest.mark.parametrize("name", PLANTED)
def test_it_fails_with_the_bug_and_passes_without(with_the_bugs, without_them, name):
    assert without_them[name] is None
    assert ("DeprecationWarning" if name == "deprecation" else "assert") in with_the_bugs[name]


@pytest.mark.parametrize("name", [*EXPORTED, *LOOKALIKES])
def test_it_passes_on_a_flow_that_agrees(without_them, name):
    assert without_them[f"a-{name}"] is None
