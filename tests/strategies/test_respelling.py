"""Variants differ from a repro in all that a patch could be fitted to, and most still show its bug."""

from fix_examples import equals

from parity.outcome import Request
from parity.strategies.nearby.respelling import program_variant, variant

REPRO = equals("007", s=["007", "7"])
KEYS = [f"1 {number}" for number in range(10)]


def _traits(case):
    (table,), basic = case.tables(), case.nodes[-1].settings["filter_input"]["basic_filter"]
    return {
        "value": basic["value"],
        "length": len(basic["value"]),
        "name": basic["field"],
        "rows": len(table["data"][0]),
        "columns": len(table["columns"]),
        "id": case.nodes[-1].id,
    }


def test_each_trait_varies_among_the_variants_that_keep_the_bug(worker):
    variants = [variant(REPRO, key) for key in KEYS]
    kept = [case for case in variants if worker.diagnose(case, Request(("polars",))).outcomes["polars"].cause]
    assert len(kept) >= 8
    for name, value in _traits(REPRO).items():
        assert any(_traits(case)[name] != value for case in kept), name


def test_a_variant_depends_only_on_its_key():
    assert [variant(REPRO, key) for key in KEYS] == [variant(equals("007", s=["007", "7"]), key) for key in KEYS]


def test_a_program_keeps_its_calls_and_stays_consistent(worker):
    program = ["df1 = ff.from_dict({'a': [1, 2]})", "df2 = df1.filter(ff.col('a') > 1).unique(keep='first')"]
    variants = [program_variant(program, key) for key in KEYS[:4]]
    assert any("'a'" not in statements[1] for statements in variants)
    assert all("keep='first'" in statements[1] and worker.build(statements) for statements in variants)
