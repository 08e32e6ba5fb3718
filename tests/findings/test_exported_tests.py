"""The two tests that `parity export` hands over."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from datetime import date, timedelta

import polars as pl
import pytest
from helpers import ROOT, chain, parity, save

from parity.findings.shipping import requirements
from parity.flow.case import Edge, Node, Port

pytestmark = pytest.mark.slow

ORDERS = {
    "customer": ["CANARYann", "CANARYbob", "CANARYann", "CANARYcid"],
    "status": ["paid", "paid", "CANARYopen", "paid"],
    "amount": [7770001.5, 7770002.5, 7770003.5, 7770004.5],
}
CUSTOMERS = {"customer": ["CANARYbob", "CANARYann"], "town": ["CANARYyork", "CANARYbath"]}


def reader(path, node=1):
    kind = str(path).rpartition(".")[2]
    received = {"path": str(path), "file_type": kind, "table_settings": {"file_type": kind}}
    return Node(node, "read", {"received_file": received})


def writer(folder, name, kind):
    output = {"name": name, "directory": str(folder), "file_type": kind, "write_mode": "overwrite"}
    return "output", {"output_settings": output | {"table_settings": {"file_type": kind}}}


def where(formula):
    return "filter", {"filter_input": {"mode": "advanced", "advanced_filter": formula}}


def export(folder, *options):
    done = parity("export", "flow.yaml", "--out", "shipped", *options, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def in_production(folder, *words):
    """Where neither flowfile-parity nor Flowfile can be imported, nor what only they install."""
    (hidden := folder / "hidden").mkdir(exist_ok=True)
    for name in ("parity", "flowfile", "flowfile_core", "pyarrow", "openpyxl", "pyseccomp", "time_machine"):
        (hidden / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    environment = os.environ | {"PYTHONPATH": str(hidden), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "--basetemp", hidden / "tmp", *(words or ["shipped"])]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


def counts(said):
    return {word: int(number) for number, word in re.findall(r"(\d+) (\w+)", said.splitlines()[-1].split(" in ")[0])}


def input_sets(folder):
    return (folder / "shipped/test_standalone.py").read_text().count("{'arguments': ")


def all_passed(folder):
    """Each input set, and the test of the flow file. The live test is skipped."""
    return {"passed": input_sets(folder) + 1, "skipped": 1}


def live_test(folder):
    runpy.run_path(folder / "shipped/test_pipeline.py")["test_the_script_gives_what_the_flow_gives"]()


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Saved as the Designer does, with absolute paths. One input and the output lie outside the flow's folder."""
    top = tmp_path_factory.mktemp("original")
    for name in ("etl/data", "share"):
        (top / name).mkdir(parents=True)
    pl.DataFrame(ORDERS).write_csv(top / "etl/data/orders.csv")
    pl.DataFrame(CUSTOMERS).write_parquet(top / "share/customers.parquet")
    (top / "share/paid.csv").write_text("the real output")
    keys = {"join_mapping": [{"left_col": "customer", "right_col": "customer"}], "how": "semi"}
    join = "join", {"join_input": keys | {"left_select": [], "right_select": []}, "auto_generate_selection": True}
    paid = where('[status] = "paid" and [customer] != "${skipped}"')
    case = chain(reader(top / "etl/data/orders.csv"), paid, join, writer(top / "share", "paid.csv", "csv"))
    case.nodes.insert(0, reader(top / "share/customers.parquet", 9))
    case.node(3).inputs.append(Edge(Port(9), "right"))
    case.nodes.append(Node(5, *writer(top / "etl/out", "all.parquet", "parquet"), [Edge(Port(1))]))
    case.settings["parameters"] = [{"name": "skipped", "type": "string", "default_value": "none"}]
    save(case, top / "etl/flow.yaml")
    return top / "etl", export(top / "etl", "--param", "skipped=CANARYtoken")


@pytest.fixture
def clone(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "clone")


def test_the_only_real_value_in_the_folder_is_listed(original):
    folder, said = original
    assert [path.name for path in (folder / "shipped").iterdir() if "CANARY" in path.read_text()] == [
        "test_pipeline.py"
    ]
    assert "7770001" not in (folder / "shipped/test_standalone.py").read_text()
    assert "the argument `skipped`: 'CANARYtoken'" in said
    assert "cells that the flow spells out: 'paid'\n" in said


def test_edge_cases_that_the_script_gets_wrong_are_not_left_out_in_silence(original):
    """The export of a parameter in quotes is wrong only for a cell that equals it."""
    assert "differs from the engine on edge cases" in original[1]
    assert "fails on its invented rows" not in original[1]


def test_two_clones_pass_in_one_run_and_leave_the_real_files_alone(original, clone):
    shutil.copytree(clone, clone.parent / "second")
    (clone / "data/orders.csv").write_text("no table")
    ended = counts(in_production(clone.parent, "clone", "second"))
    assert ended == {"passed": 2 * (input_sets(clone) + 1), "skipped": 2}
    assert (original[0].parent / "share/paid.csv").read_text() == "the real output"
    assert not (clone / "out").exists()


def without_redirection(folder):
    (folder / "hidden").mkdir(exist_ok=True)
    (folder / "hidden/sitecustomize.py").write_text("import platform\nplatform.machine = lambda: 'another'")
    return in_production(folder)


def test_where_absolute_paths_cannot_be_redirected_the_script_is_not_run(original, clone):
    assert counts(without_redirection(clone)) == {"passed": 1, "skipped": input_sets(clone) + 1}
    assert (original[0].parent / "share/paid.csv").read_text() == "the real output"


@pytest.mark.nightly
def test_the_live_test_passes_in_a_clone(clone):
    live_test(clone)


def test_a_spoiled_script_and_a_changed_flow_are_noticed(clone):
    edit(clone / "shipped/pipeline.py", '"semi"', '"anti"')
    edit(clone / "flow.yaml", "semi", "anti")
    said = in_production(clone)
    assert counts(said)["failed"] >= 3
    assert "flow.yaml or its waivers have changed" in said


@pytest.mark.nightly
@pytest.mark.parametrize(("name", "kind"), [("o.csv", "csv"), ("o.xlsx", "excel"), (None, None)])
def test_waivers_and_the_day_of_the_export_hold(tmp_path, name, kind):
    days = [date.today() - timedelta(days) for days in range(-20, 20)]
    pl.DataFrame({"day": days, "price": [n + 0.25 for n in range(40)]}).write_parquet(tmp_path / "in.parquet")
    age = {"field": {"name": "age", "data_type": "Auto"}, "function": "date_diff_days(today(), [day])"}
    steps = [("formula", {"function": age}), *([writer(".", name, kind)] if name else [])]
    save(chain(reader("in.parquet"), *steps), tmp_path / "flow.yaml")
    (tmp_path / "flow.parity.toml").write_text("column.price.tolerance = 0.01")
    export(tmp_path)
    edit(tmp_path / "shipped/pipeline.py", '"in.parquet")', '"in.parquet").with_columns(pl.col("price") + 0.001)')
    assert counts(in_production(tmp_path)) == all_passed(tmp_path)
    edit(tmp_path / "shipped/pipeline.py", "0.001", "0.1")
    assert counts(in_production(tmp_path))["failed"] >= 2


@pytest.mark.nightly
@pytest.mark.parametrize("path", ["in", "in/*.csv"])
def test_a_folder_of_inputs_is_replaced_whole(tmp_path, path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / f"in/{name}.csv").write_text(f"k\nCANARY{name}\n")
    scan = reader("in.csv")
    scan.settings["received_file"] |= {"path": path, "scan_mode": "directory"}
    save(chain(scan, writer(".", "o.csv", "csv")), tmp_path / "flow.yaml")
    assert "fails" not in export(tmp_path)
    assert "CANARY" not in (tmp_path / "shipped/test_standalone.py").read_text()
    (tmp_path / "in/later.csv").write_text("k\nCANARYc\n")
    assert counts(in_production(tmp_path)) == counts(without_redirection(tmp_path)) == all_passed(tmp_path)


def test_the_requirements_follow_the_users_own_modules_and_name_none(worker, tmp_path):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "pipeline.py").write_text("import json, shared, utils_from_elsewhere\nfrom helpers import dates")
    (tmp_path / "shared.py").write_text("import polars")  # Flowfile installs a package of this name too
    (tmp_path / "helpers/dates.py").write_text("import duckdb\nfrom .zones import UTC")
    (tmp_path / "helpers/zones.py").write_text("UTC = 0")
    assert [line.partition("==")[0] for line in requirements(tmp_path, worker)] == ["duckdb", "polars"]


def test_a_folder_of_the_last_release_passes_and_can_be_exported_into(tmp_path):
    folder = shutil.copytree(ROOT / "tests/fixtures/exported", tmp_path / "old")
    for path in list(folder.rglob("*.py.txt")):
        path.rename(path.with_suffix(""))
    live_test(folder)
    assert "was edited" not in export(folder)
    live_test(folder)
    (folder / "in.csv").unlink()
    assert counts(without_redirection(folder)) == all_passed(folder)  # relative paths need none
    assert not (folder / "o.csv").exists()
