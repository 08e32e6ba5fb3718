"""Whole flows: their shapes, what a caller can ask for, and how they depend on a seed."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from flows import sort
from helpers import chain, source
from more_itertools import all_unique

from parity.flow.case import Case
from parity.flow.catalog import carried_records
from parity.flow.node_types import node_type
from parity.strategies import NODE_TYPES, example, tables
from parity.strategies.graphs import QUIET_STEP, flows
from parity.strategies.novel import novelties, uses
from parity.strategies.recipes import Aim, Recipe, weights_for

SURROUNDINGS = "parameters arguments references descriptions groups field-config shuffled-ids development-mode".split()


@pytest.fixture(scope="module")
def recipe(worker):
    return Recipe(worker.peek, weights_for(worker.about))


def examples(recipe, count=20, **aim):
    return [example(flows(recipe, Aim(**aim)), seed) for seed in range(count)]


def limited(recipe, *node_types):
    return replace(recipe, weights=dict.fromkeys(node_types, 1.0))


def sources(node):
    return [edge.source.node for edge in node.inputs]


def test_each_node_type_is_generated_or_needs_a_service(worker):
    missing = set(worker.about.settings) - set(NODE_TYPES)
    assert [name for name in missing if not node_type(name).service] == []


def is_diamond(case, node):
    above = [{other.id for other in case.upstream([source]).nodes} for source in set(sources(node))]
    return len(above) > 1 and set.intersection(*above)


SHAPES = {
    "long chain": lambda case, node: len(case.upstream([node.id]).nodes) >= 6,
    "fan-out": lambda case, node: sum(node.id in sources(other) for other in case.nodes) > 1,
    "diamond": is_diamond,
    "self-join": lambda case, node: node.type == "join" and len(set(sources(node))) == 1,
    "several outputs": lambda case, node: len(case.finals()) > 2,
    "second handle": lambda case, node: any(edge.source.handle for edge in node.inputs),
    "parameter": lambda case, node: "${" in str(node.settings),
    "argument": lambda case, node: case.arguments,
    "reference": lambda case, node: node.extra.get("node_reference"),
    "description": lambda case, node: node.extra.get("description"),
    "group": lambda case, node: node.extra.get("group_id"),
    "field configuration": lambda case, node: (node.settings or {}).get("output_field_config"),
    "development mode": lambda case, node: case.settings.get("execution_mode") == "Development",
    "ids against the flow": lambda case, node: any(source > node.id for source in sources(node)),
}


@pytest.fixture(scope="module")
def any_flows(recipe):
    return examples(limited(recipe, "join", "filter", "gate", "union", "select"), 80, also=SURROUNDINGS)


@pytest.mark.parametrize("shape", SHAPES)
def test_flows_reach_every_shape(any_flows, shape):
    assert any(SHAPES[shape](case, node) for case in any_flows for node in case.nodes)


def test_a_graph_can_be_large(recipe):
    (case,) = examples(limited(recipe, "sort", "record_id"), 1, features=["large-graphs"])
    assert len(case.nodes) >= 30


@pytest.mark.parametrize("kind", ["union", "polars_code", "sql_query"])
def test_a_node_can_have_more_than_ten_inputs(recipe, kind):
    assert any(len(case.nodes[-1].inputs) > 10 for case in examples(recipe, 6, fan=kind, features=["many-inputs"]))


def test_many_filters_keep_some_rows_and_drop_some(worker, recipe):
    def rows(case):
        profiles = worker.peek(case)
        return profiles and profiles[0].rows

    filtered = [case for case in examples(recipe, 60, fan="filter", features=()) if len(case.nodes) > 1]
    counts = [[rows(Case(case.nodes[:end])) for end in (1, 2)] for case in filtered]
    assert sum(0 < (kept or 0) < given for given, kept in counts) > len(counts) / 3


def test_a_fan_puts_its_nodes_on_one_table_with_different_options(recipe):
    table, *fan = examples(recipe, 1, fan="unique", width=4, turn=3, features=())[0].nodes
    assert [sources(node) for node in fan] == [[table.id]] * 4
    assert len({node.settings["unique_input"]["strategy"] for node in fan}) == 4


def test_the_engine_is_not_asked_about_a_leaf_that_it_is_sure_to_accept(worker, recipe):
    asked = []

    def peek(case):
        asked.append(case.nodes[-1].type)
        return worker.peek(case)

    (case,) = examples(replace(recipe, peek=peek), 1, fan="sort", width=5, features=())
    assert len(case.nodes) == 6
    assert asked == ["manual_input"]


def test_a_chain_puts_each_type_directly_below_the_one_before(recipe):
    for case in examples(recipe, 8, chain=["manual_input", "sort", QUIET_STEP, "record_id"], features=()):
        table, first, quiet, last = case.nodes
        assert (first.type, last.type) == ("sort", "record_id")
        assert quiet.type in ("select", "explore_data")
        assert [sources(first), sources(quiet), sources(last)] == [[table.id], [first.id], [quiet.id]]


def test_a_preferred_candidate_is_picked(recipe):
    def keeps_last(node, inputs):
        return node.settings["unique_input"]["strategy"] == "last"

    for case in examples(replace(recipe, prefers=keeps_last), 5, fan="unique", candidates=50, features=()):
        assert keeps_last(case.nodes[-1], [])


def test_a_runs_own_words_turn_up_in_its_cases(recipe):
    text = str(examples(replace(recipe, words=["zebra", 77]), 30, fan="record_id", width=8, features=()))
    assert "'zebra'" in text
    assert re.search(r"'offset': 7[678]\b", text)


def test_a_flow_is_varied_only_where_it_is_asked_for(recipe):
    start = chain(source(a=[3, 1, 2], b=["x", "y", "z"]), sort("a"))
    table, ordered = start.copy().nodes
    for case in examples(recipe, 5, start=start, redraw=[table.id], features=()):
        assert case.nodes[0].settings["raw_data_format"]["columns"] == table.settings["raw_data_format"]["columns"]
        assert case.nodes[0] != table
        assert case.nodes[1] == ordered
    resorted = examples(recipe, 5, start=start, redraw=[ordered.id], features=())
    assert all(case.nodes[0] == table for case in resorted)
    assert any(case.nodes[1] != ordered for case in resorted)
    for case in examples(limited(recipe, "record_count"), 3, start=start, grow=1, features=()):
        assert case.nodes[:2] == [table, ordered]
        assert case.nodes[2].type == "record_count"
    assert start.nodes == [table, ordered]


def test_settings_that_no_generator_knows_are_drawn(worker, recipe):
    assert novelties(worker.about) == []
    paths = worker.about.paths
    new_flag = {"sort_input.nulls_last": {"default": False}}
    new_option = {"union_input.mode": {"options": ["selective", "relaxed", "by_place"]}}
    newer = paths | {"sort": paths["sort"] | new_flag, "union": paths["union"] | new_option}
    found = novelties(replace(worker.about, paths=newer, functions=[*worker.about.functions, "cube"]))
    accepting = replace(recipe, novelties=found, peek=lambda case: worker.peek(Case(case.nodes[:1])))
    for kind, text in (("sort", "'nulls_last': True"), ("union", "'by_place'"), ("formula", "cube(")):
        drawn = examples(accepting, 12, fan=kind, features=())
        assert any(text in str(case) for case in drawn)
        assert [uses(found, case) for case in drawn] == [text in str(case) for case in drawn]


def test_a_seed_gives_the_same_example_in_any_thread_and_order():
    def table(seed):
        return repr(example(tables(), seed))

    alone = [table(seed) for seed in range(60)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(table, reversed(range(60)))) == alone[::-1]
    assert len(set(alone)) > 55


@pytest.mark.slow
def test_a_seed_gives_the_same_example_whatever_is_imported_and_leaves_no_files(tmp_path):
    """In a `@given` run, Hypothesis would mix in this module's constants, and keep a cache in the current folder."""
    (tmp_path / "local.py").write_text("NUMBERS = (7, 11, 2400, 0.75)\nTEXTS = ('a', 'abc')\n")
    code = "import local; from parity.strategies import *; print(ascii([example(tables(), n) for n in range(100)]))"
    done = subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == ascii([example(tables(), seed) for seed in range(100)]), done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["local.py"]


def test_only_the_file_of_a_redrawn_source_gets_other_rows(recipe):
    start = next(case for case in examples(recipe, 9, fan="read", width=2, features=()) if len(case.nodes) == 2)
    (varied,) = examples(recipe, 1, start=start, redraw=[1], features=())
    changed = [path for path in start.files if varied.files[path] != start.files[path]]
    assert changed
    assert all(path.startswith("files/1/") for path in changed)


@pytest.mark.parametrize("kind", ["catalog_reader", "catalog_writer", "apply_model"])
def test_a_node_that_is_drawn_again_leaves_a_catalog_that_flowfile_takes(worker, recipe, kind):
    (case,) = examples(recipe, 1, fan=kind, features=())
    target = case.nodes[-1].id
    for seed in range(8):
        case = example(flows(recipe, Aim(start=case, redraw=(target,), features=())), seed)
        tables = carried_records(case).get("catalog_tables", [])
        assert all_unique((row["name"], row["namespace_id"]) for row in tables)
    assert worker.peek(case)
