"""Programs are drawn from the API under test, and each of their statements is held against plain Polars."""

import random

import pytest

from parity.flow.case import Case
from parity.flow.program_text import assigned_name, branch, final_places, keys_used
from parity.flow.signatures import is_in_polars, method_key
from parity.fuzz.coverage.calls import Calls
from parity.outcome import Request
from parity.sides import Side
from parity.strategies.api.conventions import left_out
from parity.strategies.api.statements import ProgramRecipe, statements
from parity.strategies.seeded import example

TABLE = "df1 = ff.from_dict({'a': [1, 2, 2], 'b': ['x', 'y', 'z']})"


def outcome_of(worker, *program):
    return worker.diagnose(Case([], program=[TABLE, *program]), Request((Side.API,))).outcomes[Side.API]


def test_a_signature_gives_the_keywords_and_their_options(worker):
    api = worker.api
    how = next(parameter for parameter in api["FlowFrame.join"].parameters if parameter.name == "how")
    assert {"'inner'", "'anti'"} <= set(how.options)  # which only Polars' annotation lists
    assert (api["str.contains"].function, api["str.zfill"].function) == ("StringMethods.contains", None)
    keys = ("FlowFrame.join(suffix=)", "FlowFrame.join(keep_right_keys=)", "FlowFrame.pivot", "ff.date")
    assert [is_in_polars(key, api) for key in keys] == [True, False, False, True]


def test_nothing_that_reaches_a_service_or_starts_a_server_is_called(worker):
    called = {method.name for method in worker.api.values() if not left_out(method)}
    assert called.isdisjoint({"remote", "write_database", "write_delta", "start_web_ui", "open_graph_in_editor"})


def test_the_text_of_a_program_says_what_it_needs_and_calls(worker):
    program = [
        TABLE,
        "df2 = df1.head(1)",
        "df3 = df1.group_by('a').agg(ff.col('b').str.slice(1, 2))",
        "df4 = df2.max()",
    ]
    assert final_places(program) == [2, 3]
    assert branch(program, 3) == [TABLE, program[1], program[3]]
    assert {"GroupBy.agg", "FlowFrame.max", "str.slice(length=)"} <= keys_used(program, worker.api)


def test_programs_work_through_the_methods_and_keywords(worker):
    calls, recipe = Calls(worker.api), ProgramRecipe(worker.api, worker.peek_program)
    asked = set()
    for seed in range(4):
        wanted = calls.ask_for_missing(random.Random(seed))
        assert asked.isdisjoint(wanted)
        asked.update(wanted)
        calls.add(Case([], program=example(statements(recipe, wanted=wanted), seed)))
    coverage = calls.coverage()
    assert len(asked & {*coverage.methods.generated, *coverage.keywords.generated}) > 0.7 * len(asked)


@pytest.mark.parametrize(
    ("keyword", "written"),
    [("FlowFrame.shift(fill_value=)", "fill_value=0)"), ("str.join(delimiter=)", "''")],
)
def test_a_keyword_gets_values_that_python_takes_for_false(worker, keyword, written):
    recipe, wanted = ProgramRecipe(worker.api, worker.peek_program), [*[method_key(keyword)] * 30, keyword]
    program = example(statements(recipe, features=(), wanted=wanted), 0)
    assert any(written in statement for statement in program[1:])


def test_a_statement_that_depends_on_an_open_order_is_not_kept(worker):
    grouped = [TABLE, "df2 = df1.group_by('b').len()"]
    assert worker.peek_program([*grouped, "df3 = df2.sort('b').head(1)"], True).rows == 1
    assert worker.peek_program([*grouped, "df3 = df2.head(1)"], True).rows is None


def test_one_wrong_statement_hides_no_other(worker):
    floor, negated = "df2 = df1.with_columns(ff.col('a') // 2)", "df4 = df1.select((-ff.col('a')).min())"
    outcome = outcome_of(worker, floor, "df3 = df1.head(1)", negated, "df5 = df2.head(1)")
    assert sorted(cause.case.program for cause in outcome.causes) == [[TABLE, floor], [TABLE, negated]]


@pytest.mark.parametrize(
    ("statement", "key"),
    [
        ("df1.select(ff.all_() - ff.string())", "Selector.__sub__"),
        ("df1.select(ff.numeric().max())", "Selector.max"),
        ("df1.select(3 - ff.col('a'))", "Expr.__rsub__"),
        ("ff.concat([df1, df1], how='diagonal')", "ff.concat(how=)"),
        ("ff.from_dict({'fact': [repr(df1.dtypes), None]})", "FlowFrame.dtypes"),
        ("ff.from_dict({'view': [bool(repr(df1)), None]})", "FlowFrame.__repr__"),
    ],
)
def test_selectors_operators_and_facts_are_counted_and_held_against_polars(worker, statement, key):
    assert key in keys_used([TABLE, f"df2 = {statement}"], worker.api)
    outcome = outcome_of(worker, f"df2 = {statement}")
    assert (outcome.verdict, outcome.compared) == ("match", True)
    program = example(statements(ProgramRecipe(worker.api, worker.peek_program), wanted=[key, method_key(key)]), 0)
    assert method_key(key) in keys_used(program, worker.api)


def test_a_call_that_means_something_else_in_polars_is_no_divergence(worker):
    own = "df2 = df1.with_columns(flowfile_formulas=['[a] + 1'], output_column_names=['c'])"
    assert outcome_of(worker, own).verdict == "refused"


def test_a_call_that_polars_lacks_must_still_run(worker):
    assert outcome_of(worker, "df2 = df1.text_to_rows('b', delimiter=',')").verdict == "refused"
    assert outcome_of(worker, "df2 = df1.text_to_rows('missing', delimiter=',')").verdict == "engine-error"


def test_programs_start_from_either_constructor(worker):
    recipe = ProgramRecipe(worker.api, worker.peek_program)
    firsts = {example(statements(recipe, wanted=["FlowFrame.head"]), seed)[0].partition("(")[0] for seed in range(8)}
    assert firsts == {"df1 = ff.from_dict", "df1 = ff.FlowFrame"}
    assert outcome_of(worker, "df2 = ff.FlowFrame({'a': [1, 2]}).head(1)").verdict == "match"


def test_a_frame_that_polars_cannot_make_is_viewed_too(worker):
    wanted = ["FlowFrame.text_to_rows", "FlowFrame.__repr__"]
    *_, made, viewed = example(statements(ProgramRecipe(worker.api, worker.peek_program), wanted=wanted), 0)
    assert ".text_to_rows(" in made
    assert f"repr({assigned_name(made)})" in viewed
