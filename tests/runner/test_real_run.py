"""A flow is checked as it really runs: in a mirror of its folders, as a program, and on the engine it was saved for."""

import json
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

import psutil
import pytest
import standalone
from flows import code, formula, read_csv, verdicts, write_csv
from helpers import GENERATOR, ROOT, chain, copy_flowfile, parity, save, source

from parity.findings.repro_test import repro_test
from parity.flow import edits
from parity.flow.case import Case, CodeChange, Edge, Node, Port
from parity.flow.loading import load_case
from parity.flow.mirror import output_file
from parity.flow.setup import Setup
from parity.outcome import Request, Verdict
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import EXPORTERS, Side

CASES = ROOT / "tests/cases/real-run"
ROWS = source(a=[1, 2])


def edit_of(name):
    edit = json.loads((CASES / name / "case.json").read_text())["edits"][0]
    return edit["file"], edit["old"], edit["new"]


def case_of(name, **setup):
    return load_case(CASES / name / "flow.yaml", Setup(**setup))


def outcome(worker, case, side=Side.POLARS):
    return worker.diagnose(case, Request((side,))).outcomes[side]


def saved(case, folder):
    return load_case(save(case, folder / "flow.yaml"))


def with_parameter(case, name, value):
    return replace(case, settings={"parameters": [{"name": name, "type": "string", "default_value": value}]})


@pytest.fixture(scope="module")
def faulty_folder(tmp_path_factory):
    """With the faults of three cases, and a clock that is read at the time of the export."""
    file, old, _ = edit_of("script-main-never-run")
    # Only in a flow without parameters, so that the other faults can show.
    never_run = old.replace("()", "{'()' if self._codegen_params else ''}")
    baked = "lines[:] = [line.replace('datetime.datetime.now()', repr(__import__('datetime').datetime.now())) for line in lines]"  # noqa: E501
    planted = [edit_of("output-folder-parameter"), edit_of("project-main-wrong-argument")]
    assert file.startswith(GENERATOR)
    return copy_flowfile(tmp_path_factory.mktemp("faulty"), *planted, (file, old, f"{never_run}; {baked}"))


@pytest.fixture(scope="module")
def faulty(faulty_folder):
    with Worker(find_target(str(faulty_folder))) as started:
        yield started


# The mirror


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("code-writes-file", Verdict.MISMATCH),
        ("code-only-writes", Verdict.MATCH),
        ("two-writers-one-file", Verdict.MISMATCH),
        ("output-folder-parameter", Verdict.MATCH),
        ("input-is-also-output", Verdict.MATCH),
        ("set-order-in-code", Verdict.UNDETERMINED),
    ],
)
def test_a_case_gives_its_verdict_and_changes_no_file(worker, name, verdict):
    before = {path: path.read_bytes() for path in (CASES / name).iterdir()}
    assert outcome(worker, case_of(name)).verdict is verdict
    assert {path: path.read_bytes() for path in (CASES / name).iterdir()} == before


def test_a_parameter_stays_in_a_folders_name(faulty):
    found = outcome(faulty, case_of("output-folder-parameter"))
    assert found.verdict is Verdict.CODE_ERROR
    assert "${folder}" in found.reason


@pytest.mark.parametrize("folder", ["res", "../res", "/data/res", "files", "C:\\Users\\me", "../" * 30])
@pytest.mark.parametrize("spelled", ["{}", "${{folder}}"])
def test_any_folder_is_mirrored_and_compared(worker, tmp_path, folder, spelled):
    case = with_parameter(chain(ROWS, write_csv(Path("r.csv"))), "folder", folder)
    case.node(2).settings["output_settings"]["directory"] = spelled.format(folder)
    case = saved(case, tmp_path / "flows")
    assert outcome(worker, case).verdict is Verdict.MATCH
    wrong = replace(case, export_changes=(CodeChange(r"\.sink_csv", ".head(1).sink_csv"),))
    assert outcome(worker, wrong).verdict is Verdict.MISMATCH
    assert [path.name for path in tmp_path.rglob("*")] == ["flows", "flow.yaml"]
    assert saved(case, tmp_path / "elsewhere").nodes == case.nodes


def test_one_real_path_is_one_scratch_path_however_it_is_spelled(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "res")
    spellings = [Path("res/r.csv"), tmp_path / "res/r.csv", Path("link/r.csv"), Path("x/../res/r.csv")]
    writers = [Node(2 + n, *write_csv(path), [Edge(Port(1))]) for n, path in enumerate(spellings)]
    case = saved(Case([ROWS, *writers]), tmp_path)
    assert {output_file(case, node) for node in case.nodes[1:]} == {"res/r.csv"}
    assert case.mirrored == {str(tmp_path / "res/r.csv"): "res/r.csv"}
    assert "nodes 2 and 3 both write r.csv" in case.notes[0]


def test_a_flow_that_overwrites_its_input_is_told_so_and_reads_the_mirror(tmp_path):
    case = case_of("input-is-also-output")
    assert case.notes[0].startswith("node 5 writes state.csv, which node 1 reads")
    assert case.node(1).settings["received_file"]["path"] == output_file(case, case.node(5)) == "state.csv"
    assert list(edits.tidy(saved(case, tmp_path)).files) == ["state.csv"]


def test_a_scan_of_a_folder_finds_the_mirror_too(worker, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.csv").write_text("a\n1\n")
    reader = read_csv("in")
    reader.settings["received_file"]["scan_mode"] = "directory"
    case = saved(chain(reader, write_csv(Path("in/b.csv"))), tmp_path)
    assert (list(case.files), len(case.notes)) == (["in/a.csv"], 1)
    assert outcome(worker, case).verdict is Verdict.MATCH


def test_code_may_write_a_file_that_an_earlier_run_has_left(worker, tmp_path):
    (tmp_path / "res").mkdir()
    (tmp_path / "res/side.csv").write_text("old")
    (tmp_path / "res/more.csv").write_text("a\n3\n")
    text = "input_df.collect().write_csv('res/side.csv')\noutput_df = pl.read_csv('res/more.csv').lazy()"
    assert set(verdicts(worker, saved(chain(ROWS, code(text)), tmp_path)).values()) == {Verdict.MATCH}
    assert (tmp_path / "res/side.csv").read_text() == "old"


@pytest.mark.parametrize("path", ["stray.txt", "../stray.txt"])
def test_a_file_that_only_the_script_leaves_is_a_mismatch(worker, path):
    case = replace(chain(ROWS), export_changes=(CodeChange(r"\Z", f"\nopen({path!r}, 'w').close()"),))
    found = outcome(worker, case)
    assert found.verdict is Verdict.MISMATCH
    assert path in found.reason
    assert outcome(worker, chain(ROWS)).verdict is Verdict.MATCH


@pytest.mark.slow
def test_a_full_disk_is_the_harnesss_trouble(tmp_path):
    rows = code("pl.LazyFrame({'a': pl.int_range(2_000_000, eager=True)})")
    flow = save(chain(ROWS, rows, write_csv(Path("r.csv"))), tmp_path / "flow.yaml")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4 * 2**20, 4 * 2**20))

    done = parity("check", flow, "--exporter=polars", cwd=tmp_path, preexec_fn=limit_files)
    assert done.returncode == 3, done.stdout + done.stderr
    assert "no room for scratch files" in done.stderr
    assert "Traceback" not in done.stderr


# The script, as a program


def test_a_script_whose_main_block_runs_nothing_fails(faulty):
    found = outcome(faulty, case_of("script-main-never-run"))
    assert (found.verdict, found.reason) == (Verdict.CODE_ERROR, "pipeline.py runs the pipeline 0 times")


def test_a_project_gets_the_arguments_that_its_main_passes(worker, faulty):
    case = case_of("project-main-wrong-argument")
    assert outcome(faulty, case, Side.PROJECT).verdict is Verdict.MISMATCH
    assert outcome(worker, case, Side.PROJECT).verdict is Verdict.MATCH


def test_a_set_in_the_exporters_own_code_is_no_chance_of_the_flow(worker):
    case = case_of("set-order-in-code")
    case.node(2).settings["polars_code_input"]["polars_code"] = "input_df.select('a', 'b', 'c', 'd')"
    by_a_set = replace(case, export_changes=(CodeChange(r"\.sink_csv", ".select(list({*'abcd'})).sink_csv"),))
    assert outcome(worker, by_a_set).verdict is Verdict.MISMATCH


def test_a_time_that_is_baked_into_the_script_shows(faulty):
    case = with_parameter(chain(ROWS, formula("t", "now()")), "unused", "")
    assert outcome(faulty, case).verdict is Verdict.MISMATCH


def test_a_flow_on_the_users_own_data_runs_today(worker, tmp_path):
    (tmp_path / "rows.csv").write_text("a\n1\n")
    case = saved(chain(read_csv("rows.csv"), formula("t", "year(now())")), tmp_path)
    assert worker.tables(case, [Port(2)])[Port(2)]["data"][1] == [case.today.year]
    assert (date.today() - case.today).days in (0, 1)
    assert verdicts(worker, case) == dict.fromkeys(EXPORTERS, Verdict.MATCH)
    assert saved(replace(case, today=date(2020, 1, 2)), tmp_path).today == date(2020, 1, 2)


# The engine


def remote_workers():
    return {process.pid for process in psutil.Process().children(recursive=True) if is_remote(process)}


def is_remote(process):
    try:
        return "parity.worker.running.remote_server" in process.cmdline()
    except psutil.Error:
        return False


@pytest.mark.slow
def test_a_remote_flow_runs_on_flowfiles_worker_which_starts_once(faulty):
    before = remote_workers()
    case = with_parameter(case_of("designer-engine"), "unused", "")
    assert outcome(faulty, case).verdict is Verdict.MISMATCH  # the local engine skips the write
    assert remote_workers() == before

    remote = replace(case, settings=case.settings | {"execution_location": "remote"})
    assert case_of("designer-engine").engine == "remote"
    assert case_of("designer-engine", engine="local").engine == "local"
    assert "File already exists" in outcome(faulty, remote).reason
    started = remote_workers() - before
    faulty.renew()
    assert faulty.compare(remote, Request((Side.POLARS,))).outcomes[Side.POLARS].verdict is Verdict.ENGINE_ERROR
    assert len(started) == 1
    assert remote_workers() - before == started


@pytest.mark.nightly
def test_a_remote_worker_that_is_killed_is_no_divergence_and_is_replaced():
    case, before = case_of("designer-engine"), remote_workers()

    def remote_worker():
        return psutil.Process(min(remote_workers() - before))

    with Worker() as worker, ThreadPoolExecutor() as pool:
        running = pool.submit(outcome, worker, case)
        while not (remote_workers() - before and len(remote_worker().children()) > 1):  # it has begun a task
            assert not running.done()
            time.sleep(0.05)
        remote_worker().kill()
        assert running.result().verdict is Verdict.KILLED
        assert "File already exists" in outcome(worker, case).reason

        (idle := remote_worker()).kill()
        while idle.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.05)
        assert "File already exists" in outcome(worker, worker.admit(lambda: case)).reason


# Standalone tests


@pytest.mark.slow
@pytest.mark.nightly
def test_a_standalone_test_shows_what_the_check_shows(worker, faulty_folder, tmp_path):
    with_main = {"parameters": [{"name": "unused", "type": "string", "default_value": ""}]}
    stamped = chain(ROWS, formula("t", "now()"))
    cases = {
        "main": (case_of("script-main-never-run"), Side.FLOWFRAME, "runs the pipeline 0 times"),
        "argument": (case_of("project-main-wrong-argument"), Side.PROJECT, "rows"),
        "shared": (replace(case_of("two-writers-one-file"), settings=with_main), Side.POLARS, "rows"),
        "baked": (replace(stamped, settings=with_main), Side.POLARS, "other values"),
    }
    for name, (case, side, _) in cases.items():
        (tmp_path / f"test_{name}.py").write_text(repro_test(worker, case, side, "mismatch/values"))
    found = standalone.failures(sorted(tmp_path.glob("test_*.py")), tmp_path / "home", faulty_folder)
    for name, (_, _, words) in cases.items():
        assert words in (found[name] or ""), found[name]
