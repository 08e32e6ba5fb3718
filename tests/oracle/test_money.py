"""What follows a float sum is held to what the engine can give, and what a user waives is all that is let go."""

import pytest
from case_folders import assert_gives_its_result, each_case_in
from flows import code, formula, group_by, head, read_csv, sort, unique, where, write_csv
from helpers import chain, parity, save
from money import ONE_CENT, WAIVERS
from realistic import SCRIPTS, write_flows

from parity import assert_parity
from parity.check.checker import Checker
from parity.check.status import Status
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.outcome import Request
from parity.sides import Side

# The totals are 0.6 for a and b, 30.125 for c and 7.77 for d. Added in one order or another, a is 0.6000000000000001.
ROWS = {"a": [0.1, 0.2, 0.3], "b": [0.3, 0.2, 0.1], "c": [10.1, 10.02, 10.005], "d": [1.11, 2.22, 4.44]}
TOTALS = group_by("k", x="sum")
RANKED = {"window_functions": [{"column": "x", "function": "rank", "rank_method": "dense", "new_column_name": "r"}]}
ROUNDED = formula("x", "round([x], 2)")
CENTS = [TOTALS, ROUNDED, sort("k")]
LIMIT = [TOTALS, where("x", "greater_than", "0.6"), ROUNDED, sort("k")]
RANKS = [TOTALS, ("window_functions", {"window_input": RANKED}), formula("x", "0"), sort("k")]
LOWEST = [TOTALS, sort("x"), head(3)]
IN_CODE = [
    unique(),
    code("input_df.group_by('k').agg(over=pl.col('x').cum_sum().last() > 0.6, x=pl.col('x').sum().round(1)).sort('k')"),
]
AS_TEXT = [TOTALS, formula("x", 'concat("EUR ", to_string([x]))'), where("k", "equals", "d")]
DRAWN = [TOTALS, ROUNDED, formula("t", "random_int(1, 1000)"), where("k", "equals", "d")]
EACH_DRAWN = [TOTALS, formula("x", "random_int(0, 1000000)")]
TIED = [group_by("k", x="max"), sort("x"), formula("x", "0")]
FIRST_IN_CODE = [
    formula("x", "[x] / 1000"),
    unique(),
    code("input_df.select(pl.col('x').first() * 1000)"),
]


def flow_in(folder, steps, written, waivers=None):
    """With a script that writes just these lines. It draws the number `t` and the row `large` anew on each run."""
    (folder / "in.csv").write_text("k,x\n" + "".join(f"{key},{x}\n" for key, xs in ROWS.items() for x in xs))
    text = "\n".join(written.split()).replace("_", " ") + "\n"
    large = [f"{key},{x}" for key, xs in ROWS.items() for x in xs if x > 4]
    draws = f"import random\nt, large = random.randrange(1, 1000), random.choice({large})\n"
    (folder / "mine.py").write_text(f"{draws}open('out.csv', 'w').write(f{text!r})\n")
    if waivers is not None:
        (folder / "flow.parity.toml").write_bytes(waivers.encode())
    return save(chain(read_csv("in.csv"), *steps, write_csv(folder / "out.csv")), folder / "flow.yaml")


def examined(worker, flow):
    examination = Checker(worker).check(
        load_case(flow, Setup(script=flow.with_name("mine.py"))), Request((Side.SCRIPT,))
    )
    return examination.status(Side.SCRIPT), examination.result.outcomes[Side.SCRIPT]


@pytest.mark.parametrize(
    ("steps", "written", "verdict"),
    [
        (CENTS, "k,x a,0.6 b,0.6 c,30.12 d,7.77", "match"),
        (CENTS, "k,x a,0.6 b,0.6 c,30.13 d,7.77", "match"),
        (CENTS, "k,x a,0.6 b,0.6 c,30.14 d,7.77", "mismatch"),
        (CENTS, "k,x a,0.6 b,0.6 c,30.125 d,7.77", "mismatch"),
        (CENTS, "k,x a,0.6 b,0.6 c,30.13 d,7.78", "mismatch"),
        (CENTS, "k,x a,0.6 b,0.6 d,7.77 c,30.13", "mismatch"),
        (LIMIT, "k,x c,30.13 d,7.77", "match"),
        (LIMIT, "k,x b,0.6 c,30.12 d,7.77", "match"),
        (LIMIT, "k,x a,0.6 b,0.6 c,30.12", "mismatch"),
        (LIMIT, "k,x a,0.61 c,30.12 d,7.77", "mismatch"),
        (LIMIT, "k,x a,0.6 a,0.6 c,30.12 d,7.77", "mismatch"),
        (RANKS, "k,x,r a,0,1 b,0,1 c,0,3 d,0,2", "match"),
        (RANKS, "k,x,r a,0,1 b,0,2 c,0,4 d,0,3", "match"),
        (RANKS, "k,x,r a,0,2 b,0,1 c,0,2 d,0,3", "mismatch"),
        (LOWEST, "k,x a,0.6 b,0.6 d,7.77", "match"),
        (LOWEST, "k,x b,0.6 a,0.6000000000000001 d,7.77", "match"),
        (LOWEST, "k,x b,0.6 d,7.77 a,0.6", "mismatch"),
        ([TOTALS, sort("x", "k"), head(1), unique()], "k,x b,0.6", "match"),
        ([TOTALS, sort("x", "k"), head(1), unique()], "k,x a,0.6 b,0.6", "mismatch"),
        (LOWEST, "k,x b,0.6 a,0.6 c,30.125", "mismatch"),
        (IN_CODE, "k,over,x a,false,0.6 b,true,0.6 c,true,30.1 d,true,7.8", "match"),
        (IN_CODE, "k,over,x a,false,0.6 b,true,0.6 c,true,30.1 d,false,7.8", "mismatch"),
        (FIRST_IN_CODE, "x 0.2", "undetermined"),
        ([TOTALS, sort("x"), ROUNDED], "k,x b,0.6 a,0.6 d,7.77 c,30.13", "match"),
        ([TOTALS, sort("x"), ROUNDED], "k,x c,30.13 d,7.77 b,0.6 a,0.6", "mismatch"),
        (TIED, "k,x b,0 a,0 d,0 c,0", "match"),
        (TIED, "k,x a,0 b,0 d,0 c,0", "match"),
        (TIED, "k,x a,0 d,0 b,0 c,0", "mismatch"),
        (TIED, "k,x a,0 b,0 c,0 d,0", "mismatch"),
        (DRAWN, "k,x,t d,7.77,1000", "mismatch"),
        (DRAWN, "k,x,t d,7.77,", "mismatch"),
        (EACH_DRAWN, "k,x a,7 b,7 c,7 d,7", "mismatch"),
        ([TOTALS, sort("k")], "k,x a,0.6 b,0.6000000000000001 c,30.125 d,7.77", "match"),
        ([TOTALS, sort("k")], "k,x a,0.6 b,0.600000001 c,30.125 d,7.77", "mismatch"),
    ],
)
def test_a_doubt_excuses_its_own_cell_or_row_and_no_other(worker, tmp_path, steps, written, verdict):
    assert examined(worker, flow_in(tmp_path, steps, written))[1].verdict == verdict


@pytest.mark.parametrize(
    ("steps", "written", "status", "line"),
    [
        (DRAWN, "k,x,t d,7.77,{t}", Status.PASSED, None),
        (DRAWN, "k,x,t d,7.77,5", Status.FAILED, None),
        (DRAWN, "k,x,t d,7.78,{t}", Status.FAILED, None),
        ([*DRAWN, formula("p", "[t] * 2")], "k,x,t,p d,7.77,{t},{t*2}", Status.INCOMPLETE, "column.p.ignore = true"),
        ([*DRAWN, formula("t", "[t] * 2")], "k,x,t d,7.77,{t*2}", Status.INCOMPLETE, "column.t.ignore = true"),
        ([where("x", "greater_than", "4"), head(1, sample_method="random")], "k,x {large}", Status.PASSED, None),
        ([where("x", "greater_than", "4"), head(1, sample_method="random")], "k,x d,4.45", Status.FAILED, None),
        ([TOTALS, head(1)], "k,x b,0.6000000000000001", Status.PASSED, None),
        ([TOTALS, head(1)], "k,x b,7.77", Status.FAILED, None),
        (CENTS, "x,k 0.60,a 0.6,b 30.12,c 7.77,d", Status.FAILED, "by_value = true"),
        (CENTS, "k,x a,0.6 b,0.6 c,30.12 d,7.770000000000001", Status.FAILED, "relative_tolerance = 1e-12"),
        (CENTS, "k,x,at a,0.6,1 b,0.6,1 c,30.12,1 d,7.77,1", Status.FAILED, "column.at.ignore = true"),
    ],
)
def test_what_does_not_pass_names_the_line_with_which_it_does(worker, tmp_path, steps, written, status, line):
    found, outcome = examined(worker, flow_in(tmp_path, steps, written))
    assert (found, outcome.would_waive) == (status, [f'output."out.csv".{line}'] if line else [])
    if line:
        found, waived = examined(worker, flow_in(tmp_path, steps, written, outcome.would_waive[0]))
        assert (found, waived.waived) == (Status.PASSED, outcome.would_waive)


def test_a_text_that_holds_the_last_digits_of_a_sum_is_neither_an_alarm_nor_a_pass(worker, tmp_path):
    status, outcome = examined(worker, flow_in(tmp_path, AS_TEXT, "k,x d,EUR_7.7700000000000001"))
    assert (status, "last digits of a float sum" in outcome.reason) == (Status.INCOMPLETE, True)


@pytest.mark.parametrize(
    ("waivers", "written", "status"),
    [
        ("tolerance = 0.005", "k,x a,0.604 b,0.6 c,30.12 d,7.77", Status.PASSED),
        ("tolerance = 0.005", "k,x a,0.61 b,0.6 c,30.12 d,7.77", Status.FAILED),
        ("tolerance = 0.005", "k,x a,0.604 b,0.6 c,30.134 d,7.77", Status.PASSED),
        ("tolerance = 1\n[column.x]\ntolerance = 0", "k,x a,0.61 b,0.6 c,30.12 d,7.77", Status.FAILED),
        ("\ufeff\r\n[output.'out.csv'.column.x]\r\nignore = true\r\n", "k a b c d", Status.PASSED),
        ("column.x.ignore = true", "k a b c e", Status.FAILED),
        ("by_value = true", "k,x A,0.6 b,0.6 c,30.12 d,7.77", Status.FAILED),
        ("ignore = true", "k a", Status.INCOMPLETE),
    ],
)
def test_a_waiver_lets_go_of_what_it_names_alone(worker, tmp_path, waivers, written, status):
    assert examined(worker, flow_in(tmp_path, CENTS, written, waivers))[0] is status


@pytest.mark.nightly
def test_used_unused_and_misspelt_waivers_are_all_told(tmp_path):
    flow = flow_in(tmp_path, CENTS, "k,x a,0.60 b,0.6 c,30.12 d,7.77", "by_value = true\ncolumn.y.ignore = true")
    for command in (["check"], ["fuzz", "--cases", 2, "--jobs", 1]):
        output = parity(*command, flow, "--script", "mine.py", cwd=tmp_path).stdout
        assert "waived: by_value = true" in output
        assert "not needed here: column.y.ignore = true" in output
    with pytest.warns(UserWarning, match="column.y.ignore"):
        assert assert_parity(flow, script=tmp_path / "mine.py") == {"script": "match"}
    for text, cause in (("tolerence = 1", "tolerence"), ("output.'Out.csv'.by_value = true", "outputs are 'out.csv'")):
        (tmp_path / "flow.parity.toml").write_text(text)
        done = parity("check", flow, cwd=tmp_path)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_lost_sort_does_not_pass_by_luck(worker, tmp_path):
    flow = flow_in(tmp_path, [where("x", "less_than", "1"), group_by("k", x="max"), sort("k")], "")
    lost = "pl.read_csv('in.csv').filter(pl.col('x') < 1).group_by('k').max().write_csv('out.csv')"
    flow.with_name("mine.py").write_text(f"import polars as pl\n{lost}")
    assert sum(examined(worker, flow)[0] is Status.FAILED for _ in range(8)) >= 7  # one run alone misses half


def test_a_misspelt_column_is_not_called_waived_where_the_output_differs(worker, tmp_path):
    flow = flow_in(tmp_path, [TOTALS, where("k", "equals", "d")], "k,x d,7.8", "column.X.tolerance = 1")
    status, outcome = examined(worker, flow)
    assert (status, outcome.waived) == (Status.FAILED, [])


def test_a_difference_is_shown_by_its_key_and_the_cells_that_differ(worker, tmp_path):
    steps = [TOTALS, formula("y", "[x] * 2"), ROUNDED, formula("z", "1")]
    written = "k,x,y,z a,0.6,1.2,1 b,0.7,1.2,1 c,30.13,60.25,1"
    cause = examined(worker, flow_in(tmp_path, steps, written))[1].cause
    assert "(output) 'out.csv'" in cause.describe()
    assert cause.message.endswith("paired by 'k': 'x' differs in 1 of 3; 1 only in the engine")
    assert (cause.engine.rows, cause.other.rows) == ([["'b'", "'0.6'"], ["'d'", "'7.77'"]], [["'b'", "'0.7'"]])


@pytest.mark.nightly
def test_a_rewrite_in_duckdb_passes_with_two_waivers_and_not_with_a_cent_too_much(worker, tmp_path):
    flow, text = write_flows(tmp_path)[0], (SCRIPTS / "revenue_in_duckdb.py").read_text()
    flow.with_suffix(".parity.toml").write_text(WAIVERS)
    for script, status in ((text, Status.PASSED), (text.replace(*ONE_CENT["duckdb"]), Status.FAILED)):
        flow.with_name("mine.py").write_text(script)
        assert examined(worker, flow)[0] is status


@each_case_in("money")
def test_a_case_gives_its_result(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)
