"""A finding on a user's flow holds none of their values, unless it says so."""

import json
import re
from datetime import date

import pytest
from case_folders import assert_gives_its_result, each_case_in
from helpers import chain, parity, save, source

from parity.findings.inventing import Inventor, real_parts
from parity.flow.case import Node
from parity.flow.loading import load_case

READ = {"received_file": {"path": "in.csv", "file_type": "csv", "table_settings": {"file_type": "csv"}}}
COUNT = {"pivot_input": {"index_columns": ["k"], "pivot_column": "c", "value_col": "v", "aggregations": ["count"]}}
ROWS = """k,c,v,unusedcolumn
CANARYa,CANARYx,,CANARY@a.example
CANARYa,CANARYx,7770001,CANARY@b.example
CANARYb,CANARYy,7770002,
"""


@pytest.mark.nightly
@each_case_in("private")
def test_a_case_gives_its_result(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


def where(formula):
    return "filter", {"filter_input": {"mode": "advanced", "advanced_filter": formula}}


def invented(*steps, **columns):
    case = chain(source(**columns), *steps)
    (table,) = Inventor(case, real_parts(case)).case(case, kept=()).tables()
    return table["data"]


def markers_in(folder):
    texts = [path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file()]
    return {found for text in texts for found in re.findall(r"(?i:CANARY[a-z]?)|777000\d|unusedcolumn", text)}


def test_invented_values_keep_ties_types_and_shapes():
    texts = ["Ann.Lee@corp.example", "007", "-12.50", "31/12/1987 23:59", "1987-03-04T10:30:00Z", "", None, "Zoë"]
    new, numbers, keys = invented(a=texts, b=[17, 17, -40_000, 0], c=["17", "ANN"])
    shapes = [r"[A-Z]\w\w\.[A-Z]\w\w@\w{4}\.\w{7}", r"00\d", r"-\d\d\.\d0", r"[01]\d/[01]\d/\d{4} [01]\d:[01]\d"]
    assert all(map(re.fullmatch, shapes, new))
    assert date.fromisoformat(new[4][:10]).year > 2000
    assert [old for old in texts if old in new] == ["", None]
    assert not new[7].isascii()
    assert numbers[0] == numbers[1] == int(keys[0]) != 17
    assert numbers[2] < 0 == numbers[3]
    assert re.fullmatch(r"\d\d Mar 2024,[A-Z](?!pril)\w{4}", *invented(a=["25 Mar 1987,April"])[0])
    assert keys[1] == new[0][:3].upper()


def test_invented_values_stay_distinct_and_on_their_side_of_a_filter():
    days = ["2019-03-04", "2019-11-30"]
    ids, new_days = invented(where('[n] > 150 and [d] < "2019-06-01"'), n=list(range(1, 300)), d=days)
    assert len(set(ids)) == len(ids)
    assert sum((new > 150) == (old > 150) for old, new in enumerate(ids, 1)) > 280
    assert new_days[0] < "2019-06-01" < new_days[1]
    assert not set(days) & set(new_days)


def test_two_spellings_of_a_word_stay_alike_for_a_fuzzy_match():
    ((right, wrong, other),) = invented(("fuzzy_match", {}), a=["keyboard", "keybord", "monitor"])
    assert right != wrong
    assert right[:-1] == wrong[:-1] != other[:-1]


@pytest.mark.slow
def test_a_shrunk_flow_holds_no_real_cell_or_argument(tmp_path):
    (tmp_path / "in.csv").write_text(ROWS)
    flow = chain(Node(1, "read", READ), where('[k] != "${token}"'), ("pivot", COUNT))
    flow.settings["parameters"] = [{"name": "token", "type": "string", "default_value": "x"}]
    save(flow, tmp_path / "flow.yaml")
    done = parity("shrink", "flow.yaml", "--exporter", "polars", "--param", "token=CANARYt", "--out", "o", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert "pivot-count-includes-nulls" in done.stdout
    assert markers_in(tmp_path / "o") == set()


@pytest.mark.slow
@pytest.mark.parametrize("command", [["shrink"], ["fuzz", "--cases", 1, "--jobs", 1]], ids=["shrink", "fuzz"])
def test_a_value_that_the_failure_needs_is_listed_and_the_script_is_not_copied(tmp_path, command):
    (tmp_path / "in.csv").write_text(ROWS)
    save(chain(Node(1, "read", READ)), tmp_path / "flow.yaml")
    code = "import polars as pl  # secretremark\ndef run_etl_pipeline():\n    return pl.read_csv('in.csv')"
    (tmp_path / "mine.py").write_text(f"{code}.filter(pl.col('c') != 'CANARYy')")
    done = parity(*command, "flow.yaml", "--script", "mine.py", "--out", "o", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert markers_in(tmp_path / "o") == {"CANARYy"}
    assert "`c` in `in.csv`: 'CANARYy'" in done.stdout
    (finding,) = json.loads((tmp_path / "o/scoreboard.json").read_text())["findings"]
    repro = tmp_path / "o" / finding["flow"]
    assert "'CANARYy'" in repro.with_name("report.md").read_text().partition("was seen on")[0]
    for page in (tmp_path / "o").glob("report.html"):
        assert "CANARYy" in page.read_text().partition("</header>")[0]
    assert not [path for path in repro.parent.rglob("*.*") if b"secretremark" in path.read_bytes()]
    assert "secretremark" in load_case(repro).script.text
    assert parity("check", repro, cwd=tmp_path).returncode == 1
    (tmp_path / "mine.py").write_text(code)
    assert parity("check", repro, cwd=tmp_path).returncode == 0
