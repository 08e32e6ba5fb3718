"""parity coverage"""

import json
from dataclasses import replace

import pytest
from flows import formula, sorted_rows, unique
from helpers import chain, parity, source

from parity.fuzz.coverage.branches import SERVICE, exporter_code, measure
from parity.fuzz.coverage.generated import Holdings
from parity.outcome import Request


def holding(*cases):
    holdings = Holdings()
    for case in cases:
        holdings.add(case)
    return holdings


def test_only_what_a_case_holds_counts_as_generated(worker):
    holdings = holding(chain(source(a=[1]), unique(keep="last"), formula("b", 'abs([a]) + length("round(1)")')))
    types = holdings.node_types(worker.about)
    assert [name for name, found in types.items() if found.nodes] == ["formula", "manual_input", "unique"]
    assert (types["unique"].options.generated, types["unique"].options.total) == (["strategy=last"], 4)
    assert types["formula"].settings.missing == ["functions"]
    assert holdings.functions(worker.about).generated == ["abs", "length"]


def test_what_a_new_release_adds_is_a_gap(worker):
    settings = worker.about.settings
    added = {"teleport": settings["sort"], "sort": settings["sort"] | {"nulls": ["first", "last"]}}
    release = replace(worker.about, settings=settings | added, functions=["cbrt"])
    holdings = holding(sorted_rows())
    types = holdings.node_types(release)
    assert (types["teleport"].has_generator, types["teleport"].service) == (False, None)
    assert (types["sort"].settings.missing, types["sort"].options.missing) == (["nulls"], ["nulls=first", "nulls=last"])
    assert holdings.functions(release).missing == ["cbrt"]


@pytest.mark.slow
def test_a_case_reaches_the_branches_of_its_own_handlers(worker):
    arcs = worker.diagnose(sorted_rows(), Request(trace=exporter_code(worker.about))).arcs
    branches = measure(worker.about, arcs)
    functions = {function.name.rpartition(".")[2]: function for function in branches.functions}
    assert (functions["_handle_sort"].reached, functions["_handle_sort"].total) == (2, 2)
    assert functions["_handle_union"].reached == 0
    left_out = {name for name, function in functions.items() if function.left_out == SERVICE}
    assert "_handle_kafka_source" in left_out
    assert left_out.isdisjoint({"_handle_database_reader", "_handle_run_flow", "_get_input_vars", "_fill_names"})
    skipped = sum(function.total for function in branches.functions if function.left_out)
    assert branches.unadjusted.total - skipped == branches.adjusted.total > branches.adjusted.reached > 0


@pytest.mark.slow
@pytest.mark.nightly
def test_the_command_prints_what_it_writes(tmp_path):
    done = parity("coverage", "--cases", 20, "--jobs", 1, "--no-ledger", "--json", "coverage.json", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["coverage.json"]
    report = json.loads((tmp_path / "coverage.json").read_text())
    assert (report["format"], report["cases"], len(report["node_types"])) == (2, 20, 50)
    adjusted, whole = (report["branches"][name]["percent"] for name in ("adjusted", "unadjusted"))
    assert 10 < whole < adjusted < 85
    for part in (
        f"branches: {adjusted}%",
        f"unadjusted {whole}%",
        "kafka_source needs a Kafka broker",
        "_handle_kafka",
    ):
        assert part in done.stdout
