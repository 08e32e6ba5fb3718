"""The edge cases of a user's flow, the facts that limit them, and the lines that accept a finding."""

import re

import polars as pl
import pytest
from case_folders import assert_gives_its_result, each_case_in
from flows import code, formula, group_by, head, read_csv, sort, sql, where, write_csv
from helpers import chain, parity, save, source

from parity.errors import InputError
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.inputs import input_tables
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.flow.tables import to_frame
from parity.strategies import example
from parity.strategies.edges.conditions import conditions_of
from parity.strategies.nearby.changes import changed
from parity.strategies.varying import Variations

ROWS = "id,k,x,day\n" + "".join(f"{n},{'abc'[n % 3]},{n * 1.25 + 0.1},2024-01-{n + 1:02}\n" for n in range(1, 10))
READ = "import polars as pl\nrows = pl.read_csv('in.csv', try_parse_dates=True, infer_schema_length=10_000)\n"
WRITE = ".write_csv('out.csv', quote_style='always')\n"


def flow_in(folder, *steps, script="rows", facts=""):
    (folder / "in.csv").write_text(ROWS)
    (folder / "mine.py").write_text(READ + script + WRITE)
    (folder / "flow.parity.toml").write_text(facts)
    return save(chain(read_csv("in.csv"), *steps, write_csv(folder / "out.csv")), folder / "flow.yaml")


def varied(worker, flow):
    return Variations(load_case(flow, Setup()), worker)


def advanced(text):
    return "filter", {"filter_input": {"mode": "advanced", "advanced_filter": text}}


def fuzz(folder, *words):
    words = words or ("--cases", 11)
    done = parity("fuzz", "flow.yaml", "--script", "mine.py", "--seed", 1, "--jobs", 1, *words, cwd=folder)
    return done.returncode, done.stdout


@pytest.mark.nightly
@each_case_in("rows")
def test_a_case_gives_its_result(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ('[a] > 1 and ([b] + 2 <= 3 or [c] = "x > y")', [("[a]", "1"), ("[b] + 2", "3"), ("[c]", '"x > y"')]),
        (
            "if abs([a]) != 2 then [b] < 1 else between([a], 1, 2) endif",
            [("abs([a])", "2"), ("[b]", "1"), ("[a]", "1"), ("[a]", "2")],
        ),
        ("least([a] * 2, 150)", [("[a] * 2", "150")]),
        ("round([a] * 2, 2)", [("[a] * 2", "0.1250000000"), ("[a] * 2", "1000.1250000000")]),
    ],
)
def test_each_comparison_and_each_rounding_is_a_condition(text, sides):
    found = conditions_of(chain(read_csv("in.csv"), formula("y", text)))
    assert [(condition.left, condition.right) for condition in found] == sides


@pytest.mark.parametrize(
    ("steps", "column", "limit"),
    [
        ([formula("y", "[x] * [id] * 0.85"), where("y", "greater_than", "1000")], "y", 1000),
        ([advanced('[k] = "z" and [x] > 70'), formula("y", "[x] / 3"), where("y", "less_than", "41")], "y", 41),
        ([group_by("k", x="sum"), advanced("[x] >= 4500.5")], "x", 4500.5),
        ([group_by("k", id="count"), advanced("[id] >= 17")], "id", 17),
        ([formula("y", 'date_diff_days(to_date("2025-01-01"), [day])'), advanced("[y] <= 90")], "y", 90),
    ],
)
def test_some_row_lands_exactly_on_a_limit_below_formulas_filters_and_groups(worker, tmp_path, steps, column, limit):
    found, above = varied(worker, flow_in(tmp_path, *steps)), Port(len(steps))
    limits = [table for table in found.edges.tables if table[0].kind == "limit"]
    reaching = (worker.tables(changed(found.case, table), [above])[above] for table in limits)
    cells = [cell for one in reaching for cell in one["data"][[c["name"] for c in one["columns"]].index(column)]]
    assert limit in cells
    assert found.edges.one_sided_conditions == []


def outputs_on_edges(worker, flow, kind):
    found = varied(worker, flow)
    last = Port(max(node.id for node in found.case.nodes if not node.traits.writes))
    tables = (changed(found.case, table) for table in found.edges.tables if table[0].kind == kind)
    return pl.concat(to_frame(worker.tables(table, [last])[last]) for table in tables)


LABEL = formula("y", 'if [id] > 500 then "big" else "small" endif')
ROLLING = {"function": "rolling_mean", "column": "x", "new_column_name": "y", "window_size": 3}
BY_DAY = {"partition_by": ["k"], "order_by": [{"column": "day", "how": "asc"}], "window_functions": [ROLLING]}


@pytest.mark.parametrize(
    ("steps", "sought"),
    [
        ([advanced("[x] >= 0"), advanced("[x] > 5 or [id] > 40")], "x = 0"),
        ([advanced("[x] > 5 or [id] >= 40")], "id = 40 and x <= 5"),
        ([LABEL, advanced('[y] != "small" and [x] >= 77')], "x = 77"),
        ([advanced('not(contains([k], "z"))'), group_by("k", x="sum"), advanced("[x] >= 900")], "x = 900"),
        ([("window_functions", {"window_input": BY_DAY}), advanced("[x] >= [y] * 1.5")], "x = y * 1.5 and x > 0"),
    ],
)
def test_a_row_on_a_limit_reaches_the_output_because_of_that_limit(worker, tmp_path, steps, sought):
    assert outputs_on_edges(worker, flow_in(tmp_path, *steps), "limit").filter(pl.sql_expr(sought)).height


@pytest.mark.parametrize(
    "step", [code("input_df.filter(pl.col('y') >= 1_000)"), sql("select * from input_1 where y >= 1000")]
)
def test_a_row_lands_on_a_limit_in_code(worker, tmp_path, step):
    flow = flow_in(tmp_path, formula("y", "[x] * 8"), step)
    assert 1000 in outputs_on_edges(worker, flow, "limit")["y"]


def test_a_row_on_a_limit_is_also_tried_with_a_null_beside_it(worker, tmp_path):
    flow = flow_in(tmp_path, formula("y", "[x] * 8"), advanced("[y] >= 1000 or [id] > 700"))
    assert outputs_on_edges(worker, flow, "crossed").filter(pl.col("id").is_null(), y=1000).height


def test_the_smallest_edge_case_shows_below_the_largest_few_rows(worker, tmp_path):
    assert -7 in outputs_on_edges(worker, flow_in(tmp_path, sort("x", how="desc"), head(20)), "number")["x"]


def test_edge_cases_get_through_a_filter_on_distinct_keys_together(worker, tmp_path):
    kind, settings = group_by("k", id="n_unique", x="min")
    settings["groupby_input"]["agg_cols"][1]["new_name"] = "ids"
    flow = flow_in(tmp_path, (kind, settings), advanced("[ids] > 4"))
    (tmp_path / "in.csv").write_text("id,k,x\n1,a,1.5\n2,a,2.5\n3,b,3.5\n")
    case = load_case(flow, Setup())
    case.nodes.append(Node(9, *group_by("id", x="sum"), [Edge(Port(1))]))
    found = varied(worker, save(case, flow))
    crowds = (changed(found.case, table) for table in found.edges.tables if table[0].kind.startswith("crowd"))
    assert any(-7 in to_frame(worker.tables(crowd, [Port(3)])[Port(3)])["x"] for crowd in crowds)


def test_edge_cases_reach_outputs_that_need_different_rows(worker, tmp_path):
    (tmp_path / "in.csv").write_text(ROWS)
    case = chain(read_csv("in.csv"), advanced("[x] > 500"))
    case.nodes.append(Node(3, *advanced("[x] < -500"), [Edge(Port(1))]))
    found = varied(worker, save(case, tmp_path / "flow.yaml"))
    (nulls,) = (changed(found.case, table) for table in found.edges.tables if table[0].kind == "null")
    for table in worker.tables(nulls, [Port(2), Port(3)]).values():
        assert to_frame(table)["day"].has_nulls()


def joined_with_names(folder, how):
    (folder / "in.csv").write_text(ROWS)
    (folder / "names.csv").write_text("key,name\na,first\nb,second\nc,third\n")
    pairs = {"join_mapping": [{"left_col": "k", "right_col": "key"}], "left_select": [], "right_select": []}
    join = Node(3, "join", {"join_input": pairs | {"how": how}}, [Edge(Port(1)), Edge(Port(2), "right")])
    names = Node(2, "read", read_csv("names.csv").settings)
    return save(Case([read_csv("in.csv"), names, join]), folder / "flow.yaml")


def test_an_edge_case_has_no_partner_in_an_anti_join(worker, tmp_path):
    assert outputs_on_edges(worker, joined_with_names(tmp_path, "anti"), "null")["x"].has_nulls()


def test_edge_cases_that_share_a_group_do_not_multiply_in_a_join(worker, tmp_path):
    case = load_case(joined_with_names(tmp_path, "inner"), Setup())
    case.nodes += [
        Node(4, *group_by("id", x="sum"), [Edge(Port(3))]),
        Node(5, *advanced("[x] != [x]"), [Edge(Port(4))]),
    ]
    found = varied(worker, save(case, tmp_path / "flow.yaml"))
    (crowd,) = (table for table in found.edges.tables if table[0].kind.startswith("crowd"))
    assert to_frame(worker.tables(changed(found.case, crowd), [Port(3)])[Port(3)]).height < 2 * len(crowd)


def test_a_probe_gives_the_same_whether_or_not_it_reuses_the_last_run(worker, tmp_path):
    found = varied(worker, flow_in(tmp_path, group_by("k", x="sum"), advanced("[x] > 20")))
    case, conditions = changed(found.case, found.edges.tables[0]), conditions_of(found.case)
    worker.probe(found.case, conditions)
    reused = worker.probe(case, conditions)
    worker.probe(chain(source(a=[1])), [])
    afresh = worker.probe(case, conditions)
    assert (reused.digests, reused.truths) == (afresh.digests, afresh.truths)
    assert reused.digests != worker.probe(found.case, conditions).digests


def test_new_keys_still_match_after_the_flow_has_cleaned_them(worker, tmp_path):
    (tmp_path / "in.csv").write_text("k,x\nTeam Plus ,1\nSolo,2\n")
    (tmp_path / "names.csv").write_text("key,name\nteam_plus,first\nsolo,second\n")
    case = chain(read_csv("in.csv"), formula("k", 'replace(lowercase(trim([k])), " ", "_")'))
    pairs = {"join_mapping": [{"left_col": "k", "right_col": "key"}], "left_select": [], "right_select": []}
    join = Node(4, "join", {"join_input": pairs | {"how": "inner"}}, [Edge(Port(2)), Edge(Port(3), "right")])
    case.nodes += [Node(3, "read", read_csv("names.csv").settings), join]
    joined = outputs_on_edges(worker, save(case, tmp_path / "flow.yaml"), "key")
    assert joined["k"].str.ends_with("_1_2").any()


def test_a_condition_that_no_row_meets_is_told(worker, tmp_path):
    found = varied(worker, flow_in(tmp_path, advanced("[x] > 3"), formula("y", "if [x] < 2 then 1 else 0 endif")))
    assert found.edges.one_sided_conditions == ["`[x] < 2` in node 3 was never true"]


def test_each_edge_case_finds_its_partner_in_a_join_and_no_other(worker, tmp_path):
    found = varied(worker, joined_with_names(tmp_path, "inner"))
    (dates,) = (table for table in found.edges.tables if table[0].kind == "date")
    assert len(worker.tables(changed(found.case, dates), [Port(3)])[Port(3)]["data"][0]) == 9 + len(dates)
    words = [edge.words(found.case) for table in found.edges.tables for edge in table]
    assert {"a key `k` in `in.csv` has no match", "a key is repeated in `names.csv` (`key`)"} <= set(words)


def test_no_variation_breaks_a_fact(worker, tmp_path):
    facts = """\ufeff[input."in.csv"]\r
        never_empty = true\r
        never_null = ["x"]
        typed = ["id"]
        unique = ["id"]
        range = { x = [0, 50], day = [2024-01-01, 2024-06-30] }
        values.k = ["a", "b", "c", "d"]
    """
    found = varied(worker, flow_in(tmp_path, advanced('[x] > 3 and [id] < 99 and [k] != "d"'), facts=facts))
    drawn = [*found.systematic, *(example(found.changes(at_least=1), seed) for seed in range(40))]
    tables = [table["data"] for changes in drawn for table in input_tables(changed(found.case, changes)).values()]
    for ids, keys, amounts, days in tables:
        assert len(set(ids)) == len(ids) > 0
        assert all(cell is None or str(cell).lstrip("-").isdecimal() for cell in ids)
        assert set(keys) <= {"a", "b", "c", "d", None}
        assert all(0 <= float(amount) <= 50 for amount in amounts)
        assert all(day is None or "2024-01-01" <= day <= "2024-06-30" for day in days)
    assert {"d", None} <= {key for table in tables for key in table[1]}
    assert "3.0" in {amount for table in tables for amount in table[2]}


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ('input."In.csv".typed = true', "The inputs are 'in.csv'"),
        ('input."in.csv".unique = ["key"]', "has no column 'key'"),
        ('input."in.csv".unique = ["k"]', "`unique` does not hold of today's rows of `k`"),
        ('input."*".range.x = [2, 5]', "`range` does not hold"),
        ('input."*".never_nul = true', "never_nul"),
    ],
)
def test_a_fact_that_names_nothing_or_does_not_hold_is_refused(worker, tmp_path, facts, message):
    with pytest.raises(InputError, match=message):
        varied(worker, flow_in(tmp_path, facts=facts))


@pytest.mark.slow
def test_one_cause_is_one_finding_whose_line_accepts_it_and_no_other(tmp_path):
    script = "rows.filter(pl.col('x').fill_null(9) > 3)"
    flow_in(tmp_path, advanced("[x] > 3"), script=script, facts='input."*".typed = true\n')
    status, said = fuzz(tmp_path)
    assert (status, re.findall("agrees until (.*): then", said)) == (1, ["`x` holds a null"])
    again = re.search("Next: +parity (.*--script mine.py)", said)[1]
    assert "mismatch" in parity(*again.split(), cwd=tmp_path).stdout
    with (tmp_path / "flow.parity.toml").open("a") as file:
        file.write(re.search(r"accept\.\S+ = true", said)[0])
    assert fuzz(tmp_path)[0] == 0
    (tmp_path / "mine.py").write_text(READ + script.replace(">", ">=") + WRITE)
    status, said = fuzz(tmp_path)
    assert (status, re.findall("agrees until (.*): then", said)) == (1, ["`x` holds '3.0'"])


@pytest.mark.nightly
def test_an_input_on_which_the_engine_fails_is_listed_apart_and_hides_no_wrong_result(tmp_path):
    script = "rows.with_columns(y=pl.col('id').cast(pl.Int8, strict=False)).filter(pl.col('id') >= -1)"
    strict = (
        "polars_code",
        {"polars_code_input": {"polars_code": "input_df.with_columns(y=pl.col('id').cast(pl.Int8))"}},
    )
    flow_in(tmp_path, strict, advanced("[id] > -1"), script=script, facts='input."*".typed = true')
    wrong, in_the_engine = fuzz(tmp_path)[1].split("Inputs on which the engine itself fails:")
    assert "`id` holds '-1'" in wrong
    assert "`id` holds '2147483648'" in in_the_engine
    assert "accept.engine-failures = true" in in_the_engine
    facts = 'input."*".typed = true\naccept.engine-failures = true'
    flow_in(tmp_path, strict, advanced("[id] >= -1"), script=script, facts=facts)
    assert fuzz(tmp_path)[0] == 0


@pytest.mark.slow
def test_a_run_whose_time_ends_before_its_systematic_part_is_incomplete(tmp_path):
    flow_in(tmp_path, advanced("[x] > 3"), script="rows.filter(pl.col('x') > 3)")
    status, said = fuzz(tmp_path, "--time", 0.01)
    assert (status, bool(re.search(r"Incomplete: .* with \d+ systematic runs left", said))) == (2, True)
