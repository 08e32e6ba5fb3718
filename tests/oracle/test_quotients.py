"""Polars has two last digits for a quotient, by the size of its batches. A script may give either, and no other."""

import polars as pl
import pytest
from flows import formula, read_csv, where, write_csv
from helpers import chain, save

from parity.check.checker import Checker
from parity.flow.formula_text import divisors
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.outcome import Request
from parity.sides import Side

KILO = [formula("x", "[x] / 1000")]
PERCENT = [formula("x", "round([x] / [of] * 100, 1)")]
ABOVE = [*KILO, where("x", "greater_than", "150.003"), formula("x", "0")]


def test_polars_itself_gives_two_results_for_one_division():
    alone, together = (pl.DataFrame({"x": [150003] * rows}).select(pl.col("x") / 1000)[0, 0] for rows in (1, 2))
    assert (alone, together) == (150.003, 150.00300000000001)


@pytest.mark.parametrize(
    ("steps", "given", "written", "verdict"),
    [
        (KILO, "x 150003", "x 150.003", "match"),
        (KILO, "x 150003", "x 150.00300000000001", "match"),
        (KILO, "x 150003", "x 150.0030001", "mismatch"),
        (KILO, "x 150003 150003 500 500", "x 150.003 150.00300000000001 0.5 0.5", "match"),
        (KILO, "x 150003 150003 500 500", "x 150.003 150.003 0.5 0.5000000000000001", "mismatch"),
        (KILO, "x 150003 150003 500 500", "x 0.5 0.5 150.003 150.003", "mismatch"),
        (PERCENT, "x,of 51,80 40,80", "x,of 63.7,80 50.0,80", "match"),
        (PERCENT, "x,of 51,80 40,80", "x,of 63.8,80 50.0,80", "match"),
        (PERCENT, "x,of 51,80 40,80", "x,of 63.75,80 50.0,80", "mismatch"),
        (PERCENT, "x,of 51,80 40,80", "x,of 63.8,80 50.1,80", "mismatch"),
        (PERCENT, "x,of 51,80 40,50", "x,of 63.7,80 80.0,50", "match"),
        (PERCENT, "x,of 51,80 40,50", "x,of 63.8,80 80.0,50", "mismatch"),  # the divisor is no constant
        (ABOVE, "x,k 150003,a 150004,b 7,c", "x,k 0,b", "match"),
        (ABOVE, "x,k 150003,a 150004,b 7,c", "x,k 0,a 0,b", "match"),
        (ABOVE, "x,k 150003,a 150004,b 7,c", "x,k 0,a", "mismatch"),
    ],
)
def test_a_quotient_may_have_either_value(worker, tmp_path, steps, given, written, verdict):
    given, written = ("\n".join(lines.split()) + "\n" for lines in (given, written))
    (tmp_path / "in.csv").write_text(given)
    (tmp_path / "mine.py").write_text(f"open('out.csv', 'w').write({written!r})\n")
    flow = save(chain(read_csv("in.csv"), *steps, write_csv(tmp_path / "out.csv")), tmp_path / "flow.yaml")
    examination = Checker(worker).check(load_case(flow, Setup(script=tmp_path / "mine.py")), Request((Side.SCRIPT,)))
    assert examination.result.outcomes[Side.SCRIPT].verdict == verdict


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("round([a] / ([b] + 1), 2) / 100", ["([b] + 1)", "100"]),
        ({"formulas": ['concat([a/b], "c / d") // e / f', "[a] / abs([b])"]}, ["abs([b])"]),
    ],
)
def test_divisors(settings, expected):
    assert divisors(settings) == expected
