"""The bookkeeping of benchmarks/power.py, on which the published share of caught faults rests."""

import ast
import importlib
import importlib.metadata
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module


@pytest.fixture
def results(benchmark_module):
    return benchmark_module("power_results")


def result_of(results, fault, seconds):
    return results.Result(mode="against", fault=fault, seed=1, limit=60, jobs=2, seconds=seconds, nodes=2, rows=1)


@pytest.mark.slow
@pytest.mark.nightly
def test_every_fault_is_a_valid_edit_of_its_release(benchmark_module):
    module = benchmark_module("faults")
    if importlib.metadata.version("flowfile") != module.read_data(module.FAULTS)["flowfile"]:
        pytest.skip("the faults are edits of another release")
    faults = module.load_faults()
    assert len({fault.id for fault in faults}) == len(faults)
    for fault in faults:
        source = (module.installed_folder() / fault.file).read_text(encoding="utf-8")
        edited = fault.edit(source)
        assert edited != source, fault.id
        ast.parse(edited, fault.id)


def test_a_file_that_was_cut_short_keeps_its_whole_runs(results, tmp_path):
    path = tmp_path / "power.jsonl"
    first, cut, last = (result_of(results, name, 3.0) for name in "abc")
    results.append_result(path, first)
    results.append_result(path, cut)
    path.write_bytes(path.read_bytes()[:-20])
    results.append_result(path, last)
    assert results.read_results(path) == {first.run: first, last.run: last}


def test_levels_are_counted_apart_and_a_run_not_made_is_no_miss(benchmark_module, results):
    levels = {"easy": "simple", "caught": "hard", "missed": "hard", "waiting": "hard"}
    fault = benchmark_module("faults").Fault
    faults = [
        fault(id=name, level=level, tags=[], file="", old="", new="", witness=[]) for name, level in levels.items()
    ]
    made = [result_of(results, "easy", 4.0), result_of(results, "caught", 9.0), result_of(results, "missed", None)]
    planned = [results.Run("against", name, 1, 60, 2) for name in levels]
    lines = list(results.summary(planned, {result.run: result for result in made}, faults))
    assert lines[2:] == [
        "| against | simple | 1 | 1 (100%) | 4 | 2 | 1 |",
        "| against | hard | 2 of 3 | 1 (50%) | - | 2 | 1 |",
        "against missed, seed 1: missed",
    ]
