"""Proving the script that is shipped: --script, parity export, and the inputs that a flow really reads."""

import doctest
import json
import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from case_folders import assert_gives_its_result, each_case_in
from helpers import ROOT, chain, parity, save, source

from parity import assert_parity
from parity.check.checker import Checker
from parity.errors import HarnessError, InputError
from parity.findings.real_paths import export_with_real_paths
from parity.findings.recording import MAX_INLINE_ROWS, recordings
from parity.flow import paths
from parity.flow.case import Node
from parity.flow.inputs import input_tables, keep_rows
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.fuzz.flows.shrinking import on_fewest_rows
from parity.outcome import Request
from parity.runner.full_disk import refuse_full_disk
from parity.sides import Side
from parity.worker.stores.files import write_file

SCRIPT = Request((Side.SCRIPT,))
SORT = ("sort", {"sort_input": [{"column": "n", "how": "desc"}]})
SORTED = "pl.read_csv('rows.csv').sort('n', descending=True)"


@pytest.mark.slow
@each_case_in("ship", nightly=["input-read-by-code"])
def test_a_case_gives_its_result(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


def reader(path):
    return Node(
        1, "read", {"received_file": {"path": str(path), "file_type": "csv", "table_settings": {"file_type": "csv"}}}
    )


def writer(folder):
    output = {"name": "sorted.csv", "directory": str(folder), "file_type": "csv", "write_mode": "overwrite"}
    return "output", {"output_settings": output | {"table_settings": {"file_type": "csv"}}}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "flows").mkdir()
    (tmp_path / "flows/rows.csv").write_text("n\n1\n3\n2\n")
    return tmp_path / "flows"


def with_script(folder, case, code, **setup):
    (folder / "mine.py").write_text(f"import polars as pl\nfrom pathlib import Path\n{code}\n")
    return load_case(save(case, folder / "flow.yaml"), Setup(script=folder / "mine.py", **setup))


def outcome(worker, case):
    return worker.diagnose(case, SCRIPT).outcomes[Side.SCRIPT]


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (f"{SORTED}.write_csv('sorted.csv')", "match"),
        (f"{SORTED}.write_csv(Path(__file__).resolve().parent / 'sorted.csv')", "match"),
        ("open('sorted.csv', 'w').write('n\\n3\\n2\\n1\\n')", "match"),
        (f"def run_etl_pipeline():\n    {SORTED}.write_csv('sorted.csv')", "match"),
        (f"def run_etl_pipeline():\n    {SORTED}.write_csv('sorted.csv')\nraise SystemExit", "mismatch"),
        ("raise SystemExit", "mismatch"),
        (f"{SORTED}.reverse().write_csv('sorted.csv')", "mismatch"),
        (f"{SORTED}.write_csv('sorted.csv')\n{SORTED}.write_csv('more.csv')", "mismatch"),
        (f"{SORTED}.write_csv('sorted.csv')\nraise SystemExit(3)", "code-error"),
    ],
)
def test_what_a_script_writes_is_compared(worker, folder, code, verdict):
    (folder / "sorted.csv").write_text("n\n3\n2\n1\n")  # left by an earlier run, and no work of the script's
    case = with_script(folder, chain(reader("rows.csv"), SORT, writer(".")), code)
    assert outcome(worker, case).verdict == verdict


@pytest.mark.parametrize(
    ("returned", "verdict", "compared"),
    [
        (SORTED, "match", True),
        (f"{SORTED}.to_arrow()", "match", True),
        (f"{SORTED}.lazy().head(2)", "mismatch", True),
        ("None", "undetermined", False),
    ],
)
def test_the_frame_that_a_script_returns_is_compared(worker, folder, returned, verdict, compared):
    found = outcome(
        worker, with_script(folder, chain(reader("rows.csv"), SORT), f"def run_etl_pipeline():\n    return {returned}")
    )
    assert (found.verdict, found.compared) == (verdict, compared)


def test_a_script_sees_varied_rows_and_the_mirror_under_absolute_paths(worker, folder, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    (data / "rows.csv").write_text("n\n5\n7\n6\n")
    code = (
        f"D = Path({str(data)!r})\npl.read_csv(D / 'rows.csv').sort('n', descending=True).write_csv(D / 'sorted.csv')"
    )
    case = with_script(folder, chain(reader(data / "rows.csv"), SORT, writer(data)), code)
    varied, _ = worker.sample(case)
    keep_rows(*input_tables(varied).values(), [0, 0])
    assert [outcome(worker, one).verdict for one in (case, varied)] == ["match", "match"]
    assert [path.name for path in data.iterdir()] == ["rows.csv"]
    assert f'"{data}/sorted.csv"' in export_with_real_paths(worker, case, Side.POLARS)["pipeline.py"]


@pytest.mark.parametrize("rows", ["rows.csv", "../data/rows.csv"])
def test_a_script_in_another_folder_finds_its_input_from_that_of_the_flow(worker, folder, tmp_path, rows):
    shutil.copytree(folder, tmp_path / "data")
    (script := tmp_path / "mine.py").write_text(
        f"import polars as pl\npl.read_csv({rows!r}).write_csv('to/sorted.csv')"
    )
    case = load_case(save(chain(reader(rows), writer("to")), folder / "flow.yaml"), Setup(script=script))
    varied, _ = worker.sample(case)
    keep_rows(*input_tables(varied).values(), [0, 0])
    assert [outcome(worker, one).verdict for one in (case, varied)] == ["match", "match"]


@pytest.mark.nightly
def test_a_sample_that_diverges_alone_does_not_end_the_search(folder):
    """Beyond its first rows, the sample keeps only rows of a new shape. So it has none above 100."""
    (folder / "rows.csv").write_text("\n".join(["n", *map(str, range(200))]))
    code = "rows = pl.read_csv('rows.csv')\nassert rows['n'].max() > 100\nrows.write_csv('sorted.csv')"
    with_script(folder, chain(reader("rows.csv"), writer(".")), code)
    done = parity("fuzz", "flow.yaml", "--script", "mine.py", "--cases", 3, "--jobs", 1, "--seed", 1, cwd=folder)
    assert "agrees until its inputs have only a few rows" in done.stdout, done.stdout + done.stderr
    assert "2 variations" in done.stdout
    assert "`n` in `rows.csv`" not in done.stdout  # no real value had to stay


def test_a_file_of_the_same_type_stands_in_and_others_are_refused(worker, folder):
    (folder / "other.csv").write_text("n\n8\n9\n")
    (folder / "other.json").write_text('[{"n": 1}]')
    flow, code = chain(reader("rows.csv"), SORT, writer(".")), f"{SORTED}.write_csv('sorted.csv')"
    assert outcome(worker, with_script(folder, flow, code, inputs={"1": folder / "other.csv"})).verdict == "match"
    with pytest.raises(InputError, match="cannot stand in"):
        with_script(folder, flow, code, inputs={"1": folder / "other.json"})


@pytest.mark.slow
@pytest.mark.parametrize(("descending", "status"), [(True, 0), (False, 1)])
def test_an_input_whose_path_comes_from_another_module_is_varied(folder, descending, status):
    path = folder / "rows.csv"
    (folder / "places.py").write_text(f"ROWS = {str(path)!r}")
    returned = f"pl.read_csv(places.ROWS).sort('n', descending={descending})"
    code = f"import places\ndef run_etl_pipeline():\n    return {returned}"
    with_script(folder, chain(reader(path), SORT), code)
    done = parity("fuzz", "flow.yaml", "--script", "mine.py", "--cases", 6, "--jobs", 1, "--seed", 1, cwd=folder)
    assert done.returncode == status


def test_an_argument_reaches_a_script_that_takes_it(worker, folder):
    flow = chain(
        reader("rows.csv"), ("filter", {"filter_input": {"mode": "advanced", "advanced_filter": "[n] > ${least}"}})
    )
    flow.settings["parameters"] = [{"name": "least", "type": "integer", "default_value": "1"}]
    code = "def run_etl_pipeline(least=1):\n    return pl.read_csv('rows.csv').filter(pl.col('n') > least)"
    assert outcome(worker, with_script(folder, flow, code, params={"least": "2"})).verdict == "match"
    with pytest.raises(InputError, match="--param least"):
        with_script(folder, flow, "pass", params={"least": "2"})


def test_a_wrong_script_is_told_from_a_wrong_export_and_shrinks_by_its_rows(worker, folder):
    case = with_script(
        folder, chain(reader("rows.csv"), SORT, writer(".")), f"{SORTED}.reverse().write_csv('sorted.csv')"
    )
    checker = Checker(worker)
    examination = checker.check(case, SCRIPT)
    assert examination.result.outcomes[Side.SCRIPT].reason.endswith("agrees with the engine")
    (table,) = on_fewest_rows(checker, examination.failures[0]).case.tables()
    assert len(table["data"][0]) == 2


def test_files_that_code_reads_are_varied_or_named(worker, folder):
    code = "name = 'rows.csv'\noutput_df = pl.concat([pl.scan_csv('rows.csv'), pl.scan_csv(name)])"
    flow = chain(Node(1, "polars_code", {"polars_code_input": {"polars_code": code}}))
    small, left_alone = worker.sample(load_case(save(flow, folder / "flow.yaml")))
    assert [table["data"] for table in small.tables()] == [[["1", "3", "2"]]]
    assert left_alone == ["the file of node 1: the code does not spell out the path or the options of its scan_csv"]


def test_a_windows_path_is_tried_on_its_mount_before_it_is_tried_beside_the_flow(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "WSL_MOUNTS", str(tmp_path))
    flow = save(chain(reader(r"D:\data\rows.csv")), folder / "flow.yaml")
    assert load_case(flow).notes[0].endswith(f"{folder / 'rows.csv'} was used")
    shutil.copytree(folder, tmp_path / "d/data")
    assert load_case(flow).notes[0].endswith(f"{tmp_path / 'd/data/rows.csv'} was used")


def test_a_full_disk_is_not_blamed_on_a_carried_file(folder):
    """Every write to /dev/full fails for want of room."""
    if not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    table = source(n=[1]).settings["raw_data_format"]
    specs = [{"format": name, "table": table} for name in ("csv", "parquet", "ipc", "ndjson", "avro", "excel")]
    for spec in [*specs, {"format": "copy", "source": str(folder / "rows.csv")}]:
        with pytest.raises(InputError) as raised:
            write_file(Path("/dev/full"), spec)
        with pytest.raises(HarnessError, match="no room"):  # as the worker's client does with every error
            refuse_full_disk([str(raised.value)])


@pytest.mark.slow
@pytest.mark.nightly
def test_the_manual_leads_from_a_wrong_export_to_a_proved_script(tmp_path):
    shutil.copytree(ROOT / "docs/example", tmp_path, dirs_exist_ok=True)
    page = (ROOT / "docs/your-flow.md").read_text("utf-8")
    command, output = re.search(r"```console\n\$ parity (export .*?)\n(.*?)\$ ", page, re.DOTALL).groups()
    script = tmp_path / "shipped/pipeline.py"
    done = parity(*shlex.split(command), cwd=tmp_path)
    assert doctest.OutputChecker().check_output(output, done.stdout, doctest.ELLIPSIS), done.stdout + done.stderr
    assert done.returncode == 0

    script.write_text(edited := f"# Mine.\n{script.read_text()}")
    done = parity(*shlex.split(command), cwd=tmp_path)
    assert (done.returncode, script.read_text()) == (0, edited)
    assert "was edited, and so stays as it is" in done.stdout

    test = runpy.run_path(tmp_path / "shipped/test_pipeline.py")["test_the_script_gives_what_the_flow_gives"]
    test()
    for spoiled in (edited.replace("dt.year", "dt.month"), "raise SystemExit"):
        script.write_text(spoiled)
        with pytest.raises(AssertionError, match="the script disagrees with its flow"):
            test()


def test_a_long_manual_input_gets_no_standalone_test(worker, folder):
    case = with_script(folder, chain(source(n=list(range(MAX_INLINE_ROWS + 1)))), "")
    with pytest.raises(InputError, match="over 10,000 rows"):
        recordings(case, worker)


def test_a_script_needs_a_saved_flow():
    with pytest.raises(ValueError, match="not a Case"):
        assert_parity(chain(source(n=[1])), script="mine.py")


@pytest.mark.slow
@pytest.mark.nightly
def test_an_interrupted_check_keeps_its_scoreboard(tmp_path):
    endless = Node(1, "polars_code", {"polars_code_input": {"polars_code": "while True:\n    pass\noutput_df = None"}})
    save(chain(source(n=[1]), SORT), tmp_path / "a.yaml")
    save(chain(endless), tmp_path / "b.yaml")
    words = ["check", ".", "--jobs", "2", "--exporter", "polars", "--json", "scoreboard.json"]
    with subprocess.Popen([sys.executable, "-m", "parity", *words], cwd=tmp_path, stdout=subprocess.PIPE) as running:
        assert running.stdout.readline() == b"a.yaml\n"
        running.send_signal(signal.SIGINT)
        running.communicate()
    assert running.returncode == 130
    assert [row["case"] for row in json.loads((tmp_path / "scoreboard.json").read_text())["results"]] == ["a.yaml"]
