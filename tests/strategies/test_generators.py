"""Seeded quality tests: each generator reaches its options, and whole flows reach every shape."""

from contextlib import suppress

import pytest
from flows import formula, single_node
from helpers import chain

from parity.flow.case import Case, Node, places
from parity.flow.vocabulary import AGGREGATIONS, SCALARS, SERVICES
from parity.fuzz.coverage.generated import Holdings
from parity.ledger.features import node_features
from parity.outcome import Column, Profile
from parity.strategies import NODE_TYPES, frames, grammar
from parity.strategies.choices import Seeded, Sweep, UnfitError
from parity.strategies.draw import FEATURES, NODE_KINDS, Draw
from parity.strategies.graphs import Recipe, draw_case, weights_for

VALUES = {"Int64": (1, 2), "String": ("a", "b"), "Float64": (0.5, 2.0), "Boolean": (True,), "Date": ("2024-01-05",)}
VALUES["Datetime"] = ("2024-01-05 10:00:00",)
TABLE = Profile(tuple(Column(f"{dtype}{n}", dtype, values) for dtype, values in VALUES.items() for n in (1, 2)), 4)
# Options that Flowfile offers and no generator picks. A new release's options show up as failures beside these.
NOT_GENERATED = {
    "database_reader": {"connection_mode=inline", "query_mode=reference"},
    "database_writer": {"connection_mode=inline"},
    "explore_data": {"analyticType"},
    "multi_field_formula": {"output_data_type"},  # only the scalar types, which a test below checks
    "read": {"file_type=json"},
}


def drawn(node_type, count):
    """Nodes straight from one generator, without the engine."""
    kind = NODE_KINDS[node_type]
    for seed in range(count):
        g = Draw(Seeded(seed))
        try:
            yield Node(1, node_type, kind.draw(g, *[TABLE] * g.pick(kind.inputs)))
        except UnfitError:
            continue


def held(node_type, count=600):
    holdings = Holdings()
    holdings.add(Case(list(drawn(node_type, count))))
    return holdings


def test_each_node_type_is_generated_or_needs_a_service(worker):
    assert set(worker.about.settings) == {*NODE_TYPES, *SERVICES} - {"custom_node"}
    assert set(NODE_TYPES).isdisjoint(SERVICES)


@pytest.mark.parametrize("node_type", [name for name in NODE_TYPES if name != "custom_node"])
def test_a_generator_reaches_the_options_that_flowfile_offers(worker, node_type):
    missing, excused = (
        held(node_type).node_types(worker.about)[node_type].options.missing,
        NOT_GENERATED.get(node_type, ()),
    )
    assert [option for option in missing if option not in excused and option.partition("=")[0] not in excused] == []


@pytest.mark.parametrize(
    ("node_type", "setting", "options"),
    [
        ("sort", "how", ["asc", "desc", "Ascending", "Descending"]),
        ("filter", "operator", ["=", "!=", ">=", "equals"]),
        ("group_by", "agg", AGGREGATIONS),
        ("pivot", "aggregations", ["sum", "count", "first", "concat", "len"]),
        ("output", "write_mode", ["overwrite", "append", "create", "update"]),
        ("read", "encoding", ["utf8", "latin1", "utf-16"]),
        ("read", "delimiter", [",", ";", "\t"]),
        ("multi_field_formula", "output_data_type", ["Auto", "String", "Int64", "Float64", "Boolean"]),
        ("select", "keep_missing", [True, False]),
        ("gate", "else_output", [True, False]),
        ("filter", "split_mode", [True, False]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_generator_reaches_the_options_that_no_registry_lists(node_type, setting, options):
    values = [place.value for node in drawn(node_type, 600) for place in places(node.settings) if place.name == setting]
    assert [option for option in options if option not in values] == []


def test_formulas_reach_every_function(worker):
    assert held("formula", 4000).functions(worker.about).missing == []


# Flowfile lists `negation`, but parses it only as a minus sign.
@pytest.mark.parametrize("function", [f for f in grammar.FUNCTIONS if f.name != "negation"], ids=lambda f: f.name)
def test_the_engine_accepts_a_call_of_each_function(worker, function):
    """A signature that is wrong would give nothing but errors on both sides."""
    table = {
        "columns": [{"name": c.name, "data_type": c.dtype} for c in TABLE.columns],
        "data": [[c.values[0]] for c in TABLE.columns],
    }
    rows = Node(1, "manual_input", {"raw_data_format": table})
    calls = (grammar._Grammar(Draw(Seeded(seed), ()), TABLE).call(function, "int", 1) for seed in range(10))
    assert any(worker.peek(chain(rows, formula("x", call))) for call in calls)


def test_the_sweep_tries_every_value_of_an_option_in_one_lap():
    for lap in range(5):
        turns = [Sweep("any seed", lap * 7 + turn) for turn in range(7)]
        for _ in range(3):
            assert sorted(sweep.option(range(7)) for sweep in turns) == list(range(7))


def test_tables_reach_every_type_and_awkward_value():
    nodes = (Node(1, "manual_input", {"raw_data_format": frames.table(Draw(Seeded(seed)))}) for seed in range(2000))
    words = set().union(*(node_features(Case([node]), node, []).words for node in nodes))
    traits = (
        "empty long null all-null nan zone value~quote value~newline value~non-ascii name~keyword name~space".split()
    )
    assert {*(f"table:type={dtype}" for dtype in SCALARS), *(f"table:{trait}" for trait in traits)} - words == set()


@pytest.fixture(scope="module")
def flows(worker):
    recipe = Recipe(worker.peek, weights_for(worker.about))
    return [draw_case(Draw(Seeded(seed), FEATURES if seed % 10 == 0 else None), recipe) for seed in range(150)]


def sources(node):
    return [edge.source.node for edge in node.inputs]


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


@pytest.mark.parametrize("shape", SHAPES)
def test_flows_reach_every_shape(flows, shape):
    assert any(SHAPES[shape](case, node) for case in flows for node in case.nodes)


def test_many_filters_keep_some_rows_and_drop_some(worker):
    def rows(case):
        profiles = worker.peek(case)
        return profiles and profiles[0].rows

    cases = [single_node(worker, "filter", seed) for seed in range(60)]
    counts = [[rows(Case(case.nodes[:end])) for end in (1, 2)] for case in cases if len(case.nodes) > 1]
    assert sum(0 < (kept or 0) < given for given, kept in counts) > len(counts) / 3


@pytest.mark.parametrize("node_type", ["read", "database_reader"])
def test_every_carried_file_can_be_made(worker, node_type):
    """One that cannot would end a whole fuzz run."""
    for seed in range(150):
        g = Draw(Seeded(seed), ["awkward-names", "awkward-text", "boundaries", "nulls", "rare-types"])
        with suppress(UnfitError):
            NODE_KINDS[node_type].draw(g)
            assert worker.contents(g.case).keys() == g.case.files.keys() != set()


def test_a_fan_puts_its_nodes_on_one_table_with_different_options(worker):
    recipe = Recipe(worker.peek, weights_for(worker.about))
    table, *fan = draw_case(Draw(Sweep(1, 0), ()), recipe, "unique", width=4).nodes
    assert [[edge.source.node for edge in node.inputs] for node in fan] == [[table.id]] * 4
    assert len({node.settings["unique_input"]["strategy"] for node in fan}) >= 3


def test_a_table_without_usable_columns_is_unfit_and_no_crash():
    with pytest.raises(UnfitError):
        Seeded(1).pick(Profile((), None).names)
