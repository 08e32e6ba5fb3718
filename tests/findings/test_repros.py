"""A finding's standalone test fails where the bug is, and passes where it is not."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from flows import EDITS, code, formula, head, pivot, run_pytest, single_node, sort, unique, verdicts, write_csv
from helpers import GENERATOR, chain, copy_flowfile, source
from standalone import failures

from parity.errors import HarnessError
from parity.findings.repro_test import _flow_values, repro_test
from parity.flow.case import Case, Edge, Node, Port
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side
from parity.strategies import NODE_TYPES
from parity.strategies.recipes import weights_for

pytestmark = pytest.mark.slow

HOSTILE = "\"\"\" ''' {{ x }} \\\n); raise SystemExit # é"
SELECT_ORDER = (  # the export of a select gives the columns from last to first
    f"{GENERATOR}/code_generator.py",
    "for expr in select_exprs:",
    "for expr in reversed(select_exprs):",
)
MAIN_FAILS = (f"{GENERATOR}/project_exporter.py", "import run_etl_pipeline", "import run_etl_pipeline, json")
CARRYING = {
    "read": Side.POLARS,
    "database_reader": Side.FLOWFRAME,
    "run_flow": Side.FLOWFRAME,
    "custom_node": Side.FLOWFRAME,
    "catalog_reader": Side.FLOWFRAME,
    "rest_api_reader": Side.FLOWFRAME,
}
PLANTED = {  # each with what its failure says
    **dict.fromkeys([*CARRYING, "writer", "parameter", "notebook", "hostile-text"], "the engine has shape"),
    "above-chance": "the engine has shape",
    "below-chance": "the engine has shape",
    "frame-column-order": "the engine has ['b', 'a'], and this side ['a', 'b']",
    "written-column-order": "the engine writes ['b', 'a'], and this side ['a', 'b']",
    "needs-flowfile": "import of shared halted",
    "main": "cannot import name 'json'",
    "deprecation": "DeprecationWarning",
    "schema": "node 2 predicts",
    "api": "2 rows in the engine and 1 on this side",
}
EXPORTED = [name for name in NODE_TYPES if name != "api_response"]  # which every exporter refuses
LOOKALIKES = {
    # The engine puts a pivot's columns in sorted order, and the export in the order met.
    "column-order": (chain(source(k=[1, 1], c=["y", "x"], v=[1, 2]), pivot("sum")), Side.POLARS),
    "not-set-up": (chain(source(a=[1]), sort("a"), ("filter", None)), Side.POLARS),
    "chance": (chain(source(a=list(range(50))), unique(), head(3)), Side.POLARS),
}


def then_sorted(worker, node_type, side):
    """A generated node that agrees, and below it a sort that the edited copy reverses."""
    for seed in range(100):
        case = single_node(worker, node_type, seed)
        drawn = [node.id for node in case.nodes if node.kind == node_type]
        last = case.upstream(drawn[:1])
        profiles = worker.peek(last) if drawn and not last.parameters else None
        keys = [column.name for table in (profiles or [])[:1] for column in table.columns if len(column.values) > 1]
        if keys:
            case = replace(last, nodes=[*last.nodes, Node(99, *sort(*keys), [Edge(Port(last.nodes[-1].id))])])
            if verdicts(worker, case, (side,)) == {side: "match"}:
                return case
    pytest.fail(f"no {node_type} was generated that agrees")


def agreeing(worker, node_type):
    for seed in range(60):
        case = single_node(worker, node_type, seed)
        outcomes = worker.diagnose(case).outcomes.values()
        sides = [one.side for one in outcomes if one.verdict.agrees and one.compared and not one.leaves_a_gap]
        if sides and any(node.kind == node_type for node in case.nodes):
            return case, sides[len(node_type) % len(sides)]  # a mix of exporters
    pytest.fail(f"no {node_type} was generated that agrees")


def planted(worker):
    rows, out = source(a=[2, 3, 1]), Path("out/3/rows.csv")
    parameterised = chain(rows, formula("b", "[a] * ${factor}"), sort("b"))
    parameterised.settings["parameters"] = [{"name": "factor", "type": "integer", "default_value": "0"}]
    swapped = ("select", {"select_input": [{"old_name": "b"}, {"old_name": "a"}], "keep_missing": False})
    shuffled = code("input_df.select(pl.all().shuffle())")
    return {name: (then_sorted(worker, name, side), side) for name, side in CARRYING.items()} | {
        "writer": (chain(rows, sort("a"), write_csv(out)), Side.POLARS),
        "parameter": (replace(parameterised, arguments={"factor": 2}), Side.FLOWFRAME),
        "notebook": (chain(rows, sort("a")), Side.NOTEBOOK),
        "hostile-text": (chain(source(**{HOSTILE: ["a", HOSTILE]}), sort(HOSTILE)), Side.POLARS),
        "above-chance": (chain(rows, sort("a"), head(2), head(1, sample_method="random")), Side.POLARS),
        "below-chance": (chain(source(a=list(range(9))), shuffled, head(4), sort("a")), Side.POLARS),
        "frame-column-order": (chain(source(a=[1], b=[2]), swapped), Side.POLARS),
        "written-column-order": (chain(source(a=[1], b=[2]), swapped, write_csv(out)), Side.POLARS),
        "needs-flowfile": (chain(rows, unique()), Side.POLARS),
        "main": (chain(rows), Side.PROJECT),
        "deprecation": (chain(rows, ("record_count", {})), Side.POLARS),
        "schema": (chain(rows, ("record_count", {})), Side.SCHEMA),
        "api": (Case([], program=["df1 = ff.from_dict({'a': [1, 2]})", "df2 = df1.head(1)"]), Side.API),
    }


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return copy_flowfile(tmp_path_factory.mktemp("faulty"), *EDITS, SELECT_ORDER, MAIN_FAILS)


@pytest.fixture(scope="module")
def planted_tests(worker, faulty, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    with Worker(find_target(str(faulty))) as faulty_worker:
        for name, (case, side) in planted(worker).items():
            cause = faulty_worker.diagnose(case, Request((side,))).outcomes[side].cause
            assert cause, name
            (folder / f"test_{name}.py").write_text(repro_test(faulty_worker, case, side, cause.symptom), "utf-8")
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def with_the_bugs(planted_tests, faulty, tmp_path_factory):
    return failures(planted_tests, tmp_path_factory.mktemp("with"), faulty)


@pytest.fixture(scope="module")
def without_them(planted_tests, tmp_path_factory):
    return failures(planted_tests, tmp_path_factory.mktemp("without"))


@pytest.fixture(scope="module")
def on_agreeing_flows(worker, tmp_path_factory):
    folder = tmp_path_factory.mktemp("agreeing")
    generated = {name: agreeing(worker, name) for name in EXPORTED if name in weights_for(worker.about)}
    for name, (case, side) in (generated | LOOKALIKES).items():
        (folder / f"test_{name}.py").write_text(repro_test(worker, case, side, "mismatch/values"), "utf-8")
    return failures(sorted(folder.iterdir()), tmp_path_factory.mktemp("home"))


@pytest.mark.nightly
@pytest.mark.parametrize("name", PLANTED)
def test_it_fails_with_the_bug_and_passes_without(with_the_bugs, without_them, name):
    assert without_them[name] is None
    assert PLANTED[name] in with_the_bugs[name]


@pytest.mark.nightly
@pytest.mark.parametrize("name", [*EXPORTED, *LOOKALIKES])
def test_it_passes_on_a_flow_that_agrees(on_agreeing_flows, name):
    if name not in on_agreeing_flows:
        pytest.skip("this node type needs the extra `s3`")
    assert on_agreeing_flows[name] is None


USERS_CONFTEST = """
import os, sys, types

sys.modules["flowfile_core"] = types.ModuleType("imported already, as in Flowfile's own tests")

def pytest_sessionfinish():
    assert os.environ["FLOWFILE_DB_PATH"] == os.environ["HOME"] + "/real.db"
"""


@pytest.mark.nightly
def test_under_pytest_it_writes_only_to_its_own_folder(worker, faulty, tmp_path):
    """Of a flow that stores a connection, and whose other branch writes to the user's home."""
    project, home = tmp_path / "project", tmp_path / "home"
    project.mkdir()
    home.mkdir()
    case = then_sorted(worker, "database_reader", Side.FLOWFRAME)
    writes = code(f"input_df.collect().write_csv({str(home / 'rows.csv')!r})\noutput_df = input_df")
    case.nodes.append(Node(100, *writes, case.nodes[-1].inputs))
    (project / "test_it.py").write_text(repro_test(worker, case, Side.FLOWFRAME, "mismatch/order"), "utf-8")
    (project / "conftest.py").write_text(USERS_CONFTEST)
    variables = {"HOME": home, "FLOWFILE_DB_PATH": home / "real.db", "PYTHONPATH": faulty, "TMPDIR": home}
    variables |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1, "PYTHONDONTWRITEBYTECODE": 1}
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = run_pytest(f"--basetemp={tmp_path / 'own'}", cwd=project, env=environment)
    assert ("1 failed" in done.stdout, done.stderr) == (True, "")
    assert "AssertionError: the same rows in another order" in done.stdout
    assert os.listdir(home) == []
    assert sorted(os.listdir(project)) == ["conftest.py", "test_it.py"]


def test_no_test_holds_an_output_that_leads_elsewhere(worker, tmp_path):
    case = chain(source(a=[1]), write_csv(tmp_path / "rows.csv"))
    assert str(tmp_path) not in repro_test(worker, case, Side.POLARS, "mismatch/values")
    with pytest.raises(HarnessError, match="outside its own folder"):  # where no sandbox has stopped it first
        _flow_values(worker, case, Side.POLARS)


@pytest.mark.nightly
def test_a_finding_on_another_polars_asks_for_that_polars(worker, monkeypatch, tmp_path):
    monkeypatch.setattr(worker.about, "script_polars", "2.2.0")
    text = repro_test(worker, chain(source(a=[1])), Side.POLARS, "mismatch/values")
    (tmp_path / "unset.py").write_text(text)
    (tmp_path / "given.py").write_text(f"import os\nos.environ['POLARS_PYTHON'] = {sys.executable!r}\n{text}")
    found = failures([tmp_path / "unset.py", tmp_path / "given.py"], tmp_path / "home")
    assert "set POLARS_PYTHON to a Python that has Polars 2.2.0" in found["unset"]
    assert found["given"] is None
