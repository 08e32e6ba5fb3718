"""The notebook, and a project's main.py."""

from dataclasses import replace

import pytest
from flows import head, sorted_rows, verdicts, where
from helpers import GENERATOR, chain, copy_flowfile, source

from parity.flow.case import Edge, Node, Port
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side

NOTEBOOK = (Side.NOTEBOOK,)
EDITS = (
    (f"{GENERATOR}/project_exporter.py", "print(result.collect())", "print(result.gather_rows())"),
    (  # the fix for the notebook's undefined `flow`
        "flowfile_core/notebook/render.py",
        "    if parameters:\n",
        "    cells[0].code += '\\nflow = ff.create_flow_graph()'\n    if parameters:\n",
    ),
)


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    with Worker(find_target(str(copy_flowfile(tmp_path_factory.mktemp("changed"), *EDITS)))) as started:
        yield started


def notebook_of(worker, case):
    return worker.diagnose(case, Request(NOTEBOOK)).outcomes[Side.NOTEBOOK]


def with_parameter(case, **arguments):
    parameters = [{"name": "wanted", "type": "string", "default_value": "x"}]
    return replace(case, settings={"parameters": parameters}, arguments=arguments)


def test_the_notebook_is_checked_by_default_as_the_designers_script(worker):
    outcome = worker.diagnose(sorted_rows()).outcomes[Side.NOTEBOOK]
    assert outcome.verdict == "match"
    assert outcome.code.startswith("# %%\nimport flowfile as ff")
    assert "run_etl_pipeline" not in outcome.code


def test_a_wrong_cell_is_found_at_its_node(edited_worker):
    outcome = notebook_of(edited_worker, sorted_rows())
    assert (outcome.verdict, outcome.cause.node_type) == ("mismatch", "sort")


def test_a_viewer_gives_the_output_that_it_shows(worker):
    node_type, settings = where("a", "equals", "1")
    case = chain(source(a=[1, 2, 3]), (node_type, settings | {"split_mode": True}))
    case.nodes += [Node(3 + handle, "explore_data", {}, [Edge(Port(2, handle))]) for handle in range(2)]
    outcome = notebook_of(worker, case)
    assert (outcome.verdict, outcome.compared) == ("match", True)


def test_a_placeholder_is_a_refusal(worker):
    outcome = notebook_of(worker, chain(source(a=[1]), ("explore_data", {}), head(1)))
    assert outcome.verdict == "refused"
    assert "node 2 is only a placeholder" in outcome.reason


def test_the_notebook_gets_no_name_that_its_script_does_not_define(worker):
    assert "name 'flow' is not defined" in notebook_of(worker, with_parameter(sorted_rows())).reason


@pytest.mark.slow
def test_an_argument_becomes_the_notebooks_default(changed):
    outcome = notebook_of(changed, with_parameter(sorted_rows(), wanted="y"))
    assert outcome.verdict == "match"
    assert 'default="y"' in outcome.code


@pytest.mark.slow
def test_a_broken_main_fails_the_project_alone(changed):
    sides = (Side.FLOWFRAME, Side.PROJECT)
    assert verdicts(changed, sorted_rows(), sides) == {"flowframe": "match", "project": "code-error"}
    assert "in main.py" in changed.diagnose(sorted_rows(), Request(sides)).outcomes[Side.PROJECT].reason


@pytest.mark.slow
def test_an_edit_changes_the_hash_of_the_source_and_not_the_version(changed, worker):
    assert changed.about.version == worker.about.version
    assert changed.about.source_hash != worker.about.source_hash
