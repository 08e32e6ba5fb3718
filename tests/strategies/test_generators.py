"""Seeded quality tests: each generator reaches its options, and the data holds what bugs need in order to show."""

import re
from functools import cache

import polars as pl
import pytest
from flows import formula
from helpers import chain

from parity.flow.case import Case, Node, places
from parity.flow.tables import to_frame
from parity.flow.vocabulary import AGGREGATIONS, SCALARS
from parity.fuzz.coverage.generated import Holdings
from parity.ledger.entries import Ledger
from parity.outcome import Column, Profile
from parity.strategies import NODE_TYPES, cells, example, grammar, tables
from parity.strategies.api.statements import ProgramRecipe, statements
from parity.strategies.draw import NODE_KINDS, UnfitError, strategy_of
from parity.strategies.functions import FUNCTIONS
from parity.strategies.grammar import Grammar
from parity.strategies.novel import add_novelty, declared_options
from parity.strategies.values import COMMON_TYPES, NESTED_TYPES, RARE_TYPES, base_of

VALUES = {
    "Int64": (1, 2),
    "String": ("a", "b"),
    "Float64": (0.5, 2.0),
    "Boolean": (True,),
    "Date": ("2024-01-05",),
    "Datetime": ("2024-01-05 10:00:00",),
}
TABLE = Profile(tuple(Column(f"{dtype}{n}", dtype, values) for dtype, values in VALUES.items() for n in (1, 2)), 4)
# Options that Flowfile offers and no generator picks. A new release's options show up as failures beside these.
NOT_GENERATED = {
    "database_reader": {"connection_mode=inline", "query_mode=reference"},
    "database_writer": {"connection_mode=inline"},
    "explore_data": {"analyticType"},
    "fuzzy_match": {"how=cross"},  # the engine rejects it, so it is drawn only as an invalid setting
    "multi_field_formula": {"output_data_type"},  # only the scalar types, which a test below checks
    "read": {"file_type=json"},
}
# These need other nodes above them or a server, and have tests of their own.
WITH_OWN_TESTS = re.compile("custom_node|.*_model|catalog_.*|cloud_.*|rest_api_reader")


@cache
def drawn(node_type, count=250, also=()):
    """Nodes straight from one generator, as the sweep draws them but without the engine."""
    kind = NODE_KINDS[node_type]

    def node(g):
        try:
            return Node(1, node_type, kind.draw(g, *[TABLE] * g.pick(kind.inputs)))
        except UnfitError:
            return None

    nodes = [example(strategy_of(node, also=also, turn=turn), turn) for turn in range(count)]
    return [node for node in nodes if node]


def held(nodes):
    holdings = Holdings()
    holdings.add(Case(nodes))
    return holdings


def values_of(nodes, setting):
    return [place.value for node in nodes for place in places(node.settings) if place.name == setting]


@pytest.mark.parametrize("node_type", [name for name in NODE_TYPES if not WITH_OWN_TESTS.fullmatch(name)])
def test_a_generator_reaches_the_options_that_flowfile_offers(worker, node_type):
    missing = held(drawn(node_type)).node_types(worker.about)[node_type].options.missing
    excused = NOT_GENERATED.get(node_type, set())
    assert [option for option in missing if not excused & {option, option.partition("=")[0]}] == []


@pytest.mark.parametrize(
    ("node_type", "setting", "options"),
    [
        ("sort", "how", ["asc", "desc", "Ascending", "Descending"]),
        ("filter", "operator", ["=", "!=", ">=", "equals"]),
        ("group_by", "agg", AGGREGATIONS),
        ("pivot", "aggregations", ["sum", "count", "first", "concat"]),
        ("output", "write_mode", ["overwrite", "append", "create", "update"]),
        ("read", "encoding", ["utf8", "latin1", "utf-16"]),
        ("read", "delimiter", [",", ";", "\t"]),
        ("multi_field_formula", "output_data_type", ["Auto", "String"]),
        ("select", "keep_missing", [True, False]),
        ("gate", "else_output", [True, False]),
        ("filter", "split_mode", [True, False]),
        ("sample", "seed", [0, 1]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_generator_reaches_the_options_that_no_registry_lists(node_type, setting, options):
    values = values_of(drawn(node_type), setting)
    assert [option for option in options if option not in values] == []


def test_old_spellings_are_drawn():
    def old(node_type, setting):
        return values_of(drawn(node_type, 60, ("old-spellings",)), setting)

    assert old("filter", "filter_value")
    assert old("gate", "invert")
    assert None in old("sort", "how")
    assert any(isinstance(side, list) for side in old("join", "left_select"))


def test_three_conditions_meet_in_one_node():
    def renames_drops_and_clashes(rows):
        dropped = {row["old_name"] for row in rows if not row.get("keep", True)}
        return any(row.get("new_name") in dropped and row.get("keep", True) for row in rows)

    assert any(renames_drops_and_clashes(node.settings["select_input"]) for node in drawn("select"))
    files = [node.settings["received_file"]["table_settings"] for node in drawn("read")]
    other_encoding = [options for options in files if options.get("encoding") in ("latin1", "cp1252", "utf-16")]
    assert any(options.get("starting_from_line") and options["delimiter"] != "," for options in other_encoding)


def test_polars_code_holds_subscripts_loops_list_aggregates_and_windows():
    code = "\n".join(values_of(drawn("polars_code"), "polars_code"))
    patterns = [r"\[:\d\]", r"\[::2\]", r"for n in", r"\.agg\(pl\.col\('\w+'\)\.alias", r"\.over\(", r"shuffle|sample"]
    assert [pattern for pattern in patterns if not re.search(pattern, code)] == []


def test_sql_holds_every_clause():
    code = "\n".join(values_of(drawn("sql_query", 400), "sql_code"))
    clauses = "WITH,DISTINCT,CASE,JOIN,WHERE,GROUP BY,HAVING,OVER,QUALIFY,ORDER BY,LIMIT,OFFSET,UNION,EXCEPT,INTERSECT"
    assert [clause for clause in clauses.split(",") if clause not in code] == []


def test_programs_nest_operators_casts_and_escapes(worker):
    programs = statements(ProgramRecipe(worker.api, worker.peek_program), ["awkward-text"])
    code = "\n".join(line for seed in range(60) for line in example(programs, seed)[1:])
    patterns = [r" - \(.* [-+] ", r"~\(.* [&|] ", r"\)\.cast\(", r"\\\\", r"\.when\(.*\.when\("]
    assert [pattern for pattern in patterns if not re.search(pattern, code)] == []


def test_formulas_call_a_wanted_function_often():
    def wanting_tanh(g):
        g.wanted_functions = ["tanh"]
        return grammar.formula(g, TABLE)

    formulas = [example(strategy_of(wanting_tanh, features=()), seed) for seed in range(100)]
    assert 15 < sum("tanh(" in text for text in formulas) < 50


def test_formulas_reach_every_function(worker):
    assert held(drawn("formula", 1200)).functions(worker.about).missing == []


# Flowfile lists `negation`, but parses it only as a minus sign.
@pytest.mark.parametrize("function", [f for f in FUNCTIONS if f.name != "negation"], ids=lambda f: f.name)
def test_the_engine_accepts_a_call_of_each_function(worker, function):
    """A signature that is wrong would give nothing but errors on both sides."""
    table = {
        "columns": [{"name": c.name, "data_type": c.dtype} for c in TABLE.columns],
        "data": [[c.values[0]] for c in TABLE.columns],
    }
    rows = Node(1, "manual_input", {"raw_data_format": table})
    calls = strategy_of(lambda g: Grammar(g, TABLE).call(function, "int", 1), features=())
    assert any(worker.peek(chain(rows, formula("x", example(calls, seed)))) for seed in range(100))


def test_the_sweep_tries_every_value_of_an_option_in_one_lap():
    for lap in range(5):
        turns = [strategy_of(lambda g: [g.option(range(7)) for _ in range(3)], turn=7 * lap + n) for n in range(7)]
        for option in zip(*(example(turn, "any seed") for turn in turns), strict=True):
            assert sorted(option) == list(range(7))


@pytest.mark.parametrize("dtype", sorted({*COMMON_TYPES, *RARE_TYPES, *NESTED_TYPES}))
def test_the_cells_of_a_type_are_values_of_that_type(dtype):
    """A cell that Polars cannot read becomes a null, and the column would test nothing."""
    column = [example(cells(dtype), seed) for seed in range(30)]
    series = to_frame({"columns": [{"name": "a", "data_type": dtype}], "data": [column]})["a"]
    assert str(series.dtype.base_type()) == base_of(dtype)
    assert series.null_count() == 0
    assert series.n_unique() > 1


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "Decimal(precision=10, scale=2)", "String", "Date", "Time"])
def test_values_are_invented(dtype):
    assert len({repr(example(cells(dtype, boundaries=True, awkward=True), seed)) for seed in range(200)}) > 70


@cache
def many_columns():
    mixes = {
        ("rare-types", "nested-types"): 400,
        ("nulls", "boundaries", "empty-frames"): 200,
        ("awkward-text", "foreign-text", "everyday-names"): 80,
        ("values-as-text",): 120,
    }
    drawn_tables = [example(tables(mix), seed) for mix, count in mixes.items() for seed in range(count)]
    return [column for table in drawn_tables for column in to_frame(table)]


def test_tables_reach_every_type():
    reached = {str(column.dtype.base_type()) for column in many_columns()}
    assert {*SCALARS, "Categorical", "Enum", "List", "Array", "Struct"} - reached == set()


DATA = {
    "empty": lambda column: column.is_empty(),
    "only nulls": lambda column: column.null_count() == column.len() > 2,
    "not finite": lambda column: column.dtype == pl.Float64 and not column.is_finite().all(),
    "another zone": lambda column: getattr(column.dtype, "time_zone", None) not in (None, "UTC"),
    "inexact Float32": lambda column: column.dtype == pl.Float32 and (column.cast(pl.Float64) % 0.25 != 0).any(),
    "outside ASCII": lambda column: column.dtype == pl.String and column.str.contains(r"[^\x00-\x7f]").any(),
    "quotes": lambda column: column.dtype == pl.String and column.str.contains("['\"]").any(),
    "dates as text": lambda column: column.dtype == pl.String and column.str.contains(r"\d\d[-/.]20\d\d").any(),
    "name with a space": lambda column: " " in column.name,
}


@pytest.mark.parametrize("kind", DATA)
def test_tables_reach_every_kind_of_data(kind):
    assert any(DATA[kind](column) for column in many_columns())


def test_tables_can_be_long_and_wide():
    assert to_frame(example(tables(["huge-frames"]), 0)).height > 1_000
    assert max(len(example(tables(["wide-frames"]), seed)["columns"]) for seed in range(30)) >= 24


def carried(node_type, features, seed):
    def draw(g):
        NODE_KINDS[node_type].draw(g)
        return g.case

    return example(strategy_of(draw, features), seed)


def test_a_csv_changes_type_after_row_10000():
    specs = (spec for seed in range(60) for spec in carried("read", ["huge-frames"], seed).files.values())
    firsts = (spec["table"]["data"][0] for spec in specs if spec["format"] == "csv")
    assert any(
        len(cells) > 10_000 and "".join(cells[:10_000]).isdigit() and not cells[-1].isdigit() for cells in firsts
    )


def test_every_carried_file_can_be_made(worker):
    features = ["awkward-names", "awkward-text", "boundaries", "nulls", "rare-types", "nested-types", "values-as-text"]
    for seed in range(150):
        case = carried("read", features, seed)
        assert worker.contents(case).keys() == case.files.keys() != set()


def test_the_ledger_can_read_each_guess_at_a_declared_option(worker):
    """A guess may have to make a group of settings that the node lacks."""
    ledger, table = Ledger.load(), Profile((Column("a", "Int64", (1,)),), 1)
    for kind in sorted(set(NODE_TYPES) & set(worker.about.paths)):
        for option in {option.path: option for option in declared_options(worker.about, kind)}.values():
            node = Node(1, kind, {})
            example(
                strategy_of(lambda g, option=option, node=node: add_novelty(g, option, node.settings, [table])), "1"
            )
            assert option.used_by(node)
            ledger.triggered(Case([node]), node, [table])
