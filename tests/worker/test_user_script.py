"""A user's own script runs as Python would run it, on the case's files, and changes no real one."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module

import polars as pl
import psutil
import pytest
import xlsxwriter
from case_folders import assert_gives_its_result, each_case_in
from flows import code as polars_code
from flows import read_csv, write_csv
from helpers import chain, save, source
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from parity.check.checker import Checker
from parity.flow.case import Case, Edge, Node, Port
from parity.flow.inputs import input_tables, keep_rows
from parity.flow.loading import load_case
from parity.flow.setup import Setup
from parity.outcome import Request
from parity.runner.client import Worker
from parity.sides import Side

SCRIPT = Request((Side.SCRIPT,))
HEAD = "import os, shutil, subprocess, sys\nfrom pathlib import Path\nimport polars as pl\n"
COPY = "shutil.copyfile(IN, OUT)"
OTHER_ROWS = "n\n7\n8\n"


@pytest.mark.slow
@each_case_in("script", nightly=["script-helper-kept-between-cases"])
def test_a_case_gives_its_result(folder, tmp_path):
    assert_gives_its_result(folder, tmp_path)


def copying(path, folder):
    table = {"file_type": "csv", "table_settings": {"file_type": "csv"}}
    output = {"name": "o.csv", "directory": str(folder), "write_mode": "overwrite"} | table
    return chain(
        Node(1, "read", {"received_file": {"path": str(path)} | table}), ("output", {"output_settings": output})
    )


@pytest.fixture
def disk(tmp_path):
    for folder in ("flows", "data/deep", "results"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "data/in.csv").write_text("n\n1\n2\n3\n")
    (tmp_path / "results/o.csv").write_text("n\n0\n")
    (tmp_path / "other.csv").write_text(OTHER_ROWS)
    (tmp_path / "linked").symlink_to(tmp_path / "data")
    return tmp_path


def state_of(folder):
    stats = {path: path.lstat() for path in folder.rglob("*")}
    return {path: (stat.st_mode, stat.st_mtime_ns, stat.st_size) for path, stat in stats.items()}


def checked(worker, disk, code, flow=None, replaced=True):
    """The flow copies data/in.csv to results/o.csv, and other rows stand in for its input."""
    places = f"IN, OUT = {str(disk / 'data/in.csv')!r}, {str(disk / 'results/o.csv')!r}\n"
    (disk / "flows/places.py").write_text(places)
    (disk / "flows/mine.py").write_text(f"{HEAD}from places import IN, OUT\n{code}\n")
    saved = save(flow or copying(disk / "data/in.csv", disk / "results"), disk / "flows/flow.yaml")
    setup = Setup(script=disk / "flows/mine.py", inputs={"1": disk / "other.csv"} if replaced else {})
    before = state_of(disk)
    outcome = worker.compare(load_case(saved, setup), SCRIPT).outcomes[Side.SCRIPT]
    assert state_of(disk) == before
    return outcome


RIGHT = {
    "polars": "pl.scan_csv(IN).sink_csv(OUT)",
    "open": "open(OUT, 'w').write(open(IN).read())",
    "duckdb": "import duckdb\nduckdb.sql(f\"COPY (FROM '{IN}') TO '{OUT}'\")",
    "pyarrow": "from pyarrow import csv\ncsv.write_csv(csv.read_csv(IN), OUT)",
    "flowfile": "import flowfile as ff\nff.read_csv(IN).collect().write_csv(OUT)",
    "child": "subprocess.run(['cp', IN, OUT], check=True)",
    "shell": "os.system('cd ../data && cat *.csv > ../results/o.csv')",
    "thread": "import threading\n(t := threading.Thread(target=shutil.copyfile, args=(IN, OUT))).start()\nt.join()",
    "pool": "from multiprocessing import Pool\nwith Pool(1) as p:\n    p.apply(shutil.copy, (IN, OUT))",
    "pattern": "pl.read_csv(Path(IN).parent / '*.csv').write_csv(OUT)",
    "walk": "shutil.copyfile(*Path('..').rglob('in.csv'), OUT)",
    "link": "shutil.copyfile('../linked/in.csv', OUT)",
    "own link": "os.symlink(IN, 'latest')\nshutil.copyfile('latest', OUT)\nos.utime('latest')\nos.remove('latest')",
    "beside the script": "shutil.copyfile(Path(__file__).resolve().parents[1] / 'data' / 'in.csv', OUT)",
    "other folder": "os.chdir('../results')\nshutil.copyfile('../data/in.csv', 'o.csv')",
    "new folder": "os.makedirs('a/b')\nos.chdir('a/b')\nshutil.copyfile('../../../data/in.csv', OUT)",
    "draft": "shutil.copyfile(IN, OUT + '.tmp')\nos.replace(OUT + '.tmp', OUT)",
    "emptied folder": f"shutil.rmtree('../results')\nos.makedirs('../results', exist_ok=True)\n{COPY}",
    "folder made anew": f"shutil.rmtree('../results')\nos.mkdir('../results')\n{COPY}",
    "listing": f"{COPY}\nos.remove(IN)\nassert os.listdir('../results') + os.listdir('../data') == ['o.csv', 'deep']",
    "log": f"import logging\nlogging.basicConfig(filename='../data/run.log')\nlogging.error('x')\n{COPY}",
    "times and modes": f"{COPY}\nPath('places.py').touch()\nos.chmod(IN, 0o600)\nos.utime('..')\nos.chmod('.', 0o700)",
    "timed": f"from datetime import datetime\nt = datetime.now()\n{COPY}\n1 / (datetime.now() - t).total_seconds()",
    "status file": f"{COPY}\nPath('status.json').write_text('{{}}')",
    "early exit": f"def run_etl_pipeline():\n    {COPY}\n    sys.exit(0)",
    "at exit": "import atexit\natexit.register(shutil.copyfile, IN, OUT)",
    "unjoined thread": "import threading\nthreading.Timer(0.1, shutil.copyfile, (IN, OUT)).start()",
    "reader": "import duckdb\ndef run_etl_pipeline():\n    return duckdb.read_csv(IN).to_arrow_reader()\n"
    "pl.DataFrame(run_etl_pipeline().read_all()).write_csv(OUT)",
}


@pytest.mark.parametrize("way", RIGHT)
def test_a_right_script_reads_the_rows_that_stand_in_and_writes_to_the_mirror(worker, disk, way):
    outcome = checked(worker, disk, RIGHT[way])
    assert outcome.verdict == "match", outcome.reason


def test_a_database_of_the_scripts_own_is_changed_in_a_copy(worker, disk):
    with closing(sqlite3.connect(disk / "data/own.db")) as database, database:
        database.execute("CREATE TABLE runs AS SELECT 1 AS n")
    code = "import sqlite3\ndb = sqlite3.connect('../data/own.db')\ndb.execute('INSERT INTO runs VALUES (2)')\n"
    code += f"db.commit()\nassert db.execute('SELECT sum(n) FROM runs').fetchone() == (3,)\n{COPY}"
    assert [checked(worker, disk, code).verdict for _ in range(2)] == ["match", "match"]


@pytest.mark.parametrize("call", ["os.fchmod(file, 0o600)", "os.utime(file)"])
def test_a_real_file_cannot_be_changed_by_its_descriptor(worker, disk, call):
    assert "Bad file descriptor" in checked(worker, disk, f"file = os.open('places.py', os.O_RDONLY)\n{call}").reason


@pytest.mark.parametrize("library", ["polars", "flowfile"])
def test_each_run_starts_afresh(worker, disk, library):
    code = f"import {library} as library\nassert not hasattr(library, 'seen')\nlibrary.seen = True\n{COPY}"
    assert [checked(worker, disk, code).verdict for _ in range(2)] == ["match", "match"]


def test_a_module_of_the_users_may_import_flowfile(worker, disk):
    (disk / "flows/steps.py").write_text("import flowfile as ff\nread = ff.read_csv")
    assert checked(worker, disk, "import steps\nsteps.read(IN).collect().write_csv(OUT)").verdict == "match"


def test_no_child_outlives_its_run(worker, disk):
    seconds = f"600.{os.getpid()}"
    assert checked(worker, disk, f"os.system('(setsid sleep {seconds} &)')\n{COPY}").verdict == "match"
    checked(worker, disk, COPY)
    assert not [one for one in psutil.process_iter(["cmdline"]) if seconds in (one.info["cmdline"] or [])]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("shutil.copyfile(sys.argv[1], OUT)", "an argument on its command line"),
        ("import argparse\np = argparse.ArgumentParser()\np.add_argument('a')\np.parse_args()", "command line"),
        ('token = os.environ["TOKEN"]', "the environment variable 'TOKEN'"),
    ],
)
def test_what_a_check_does_not_pass_on_is_named(worker, disk, code, cause):
    outcome = checked(worker, disk, code)
    assert (outcome.verdict, cause in outcome.reason) == ("unsupported", True)


@pytest.mark.nightly
def test_paths_come_from_the_environment_and_secrets_do_not(disk, monkeypatch):
    for name, value in {"HOME": disk, "RESULT": disk / "results/o.csv", "TOKEN": "/secret"}.items():
        monkeypatch.setenv(name, str(value))
    code = "assert 'TOKEN' not in os.environ\npl.read_csv('~/data/in.csv').write_csv(os.environ['RESULT'])"
    with Worker() as worker:
        assert checked(worker, disk, code).verdict == "match"


@settings(max_examples=10, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    source=st.sampled_from(["in.csv", "../data/in.csv", "{}/data/in.csv", "C:/data/in.csv", r"C:\data\in.csv"]),
    folder=st.sampled_from([".", "export", "../results", "{}/results", "{}/new/folder", "D:/out", r"D:\out"]),
    replaced=st.booleans(),
    dropped=st.integers(0, 4),
)
def test_a_path_that_is_a_value_never_changes(worker, disk, source, folder, replaced, dropped):
    source, folder = source.format(disk), folder.format(disk)
    texts = [source, f"{folder}/o.csv", f"{folder}/", str(disk / "flows"), str(disk / "flows/mine.py")]
    for file in ("flows/in.csv", "data/in.csv", "other.csv"):
        pl.DataFrame({"path": texts if replaced == (file == "other.csv") else ["unread"]}).write_csv(disk / file)
    read = f"assert pl.read_csv({source!r})['path'].to_list() == [*{texts[:3]!r}, os.getcwd(), __file__]\n"
    right = f"{read}pl.DataFrame({{'path': {texts!r}}}).write_csv({texts[1]!r})"
    wrong = f"pl.read_csv({source!r}).filter(pl.col('path') != {texts[dropped]!r}).write_csv({texts[1]!r})"
    verdicts = [checked(worker, disk, code, copying(source, folder), replaced).verdict for code in (right, wrong)]
    assert verdicts == ["match", "mismatch"]


WITHOUT_PTRACE = """
import errno, pyseccomp
from parity.cli import main

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "ptrace")
rules.load()
main()
"""


@pytest.mark.nightly
@pytest.mark.parametrize(
    ("written", "options", "status", "words"),
    [
        ("o.csv", [], 0, "match"),
        ("{}/flows/o.csv", [], 2, "which was refused"),
        ("o.csv", ["--input", "1=../other.csv"], 2, "where ptrace is allowed"),
    ],
)
def test_without_ptrace_a_script_runs_in_the_mirror_or_is_refused(disk, written, options, status, words):
    save(copying(disk / "data/in.csv", "."), disk / "flows/flow.yaml")
    (disk / "flows/mine.py").write_text(f"{HEAD}pl.read_csv('../data/in.csv').write_csv({written.format(disk)!r})")
    command = [sys.executable, "-c", WITHOUT_PTRACE, "check", "flow.yaml", "--script", "mine.py", *options]
    done = subprocess.run(command, cwd=disk / "flows", capture_output=True, text=True)
    assert (done.returncode, words in done.stdout) == (status, True), done.stdout + done.stderr
    assert not (disk / "flows/o.csv").exists()


@pytest.mark.nightly
@pytest.mark.parametrize(("path", "status"), [("in.csv", 0), ("{}/flows/in.csv", 2)])
def test_without_ptrace_only_an_input_with_a_relative_path_is_replaced(disk, path, status):
    shutil.copy(disk / "data/in.csv", disk / "flows")
    save(copying(disk / "flows/in.csv", "."), disk / "flows/flow.yaml")
    (disk / "flows/mine.py").write_text(f"{HEAD}pl.read_csv({path.format(disk)!r}).write_csv('o.csv')")
    words = ["check", "flow.yaml", "--script", "mine.py", "--input", "1=../other.csv"]
    done = subprocess.run([sys.executable, "-c", WITHOUT_PTRACE, *words], cwd=disk / "flows", capture_output=True)
    assert done.returncode == status, done.stdout + done.stderr


@pytest.mark.parametrize("replaced", [False, True])
def test_the_file_that_was_found_for_a_windows_path_is_varied_too(worker, disk, replaced):
    shutil.copy(disk / "data/in.csv", disk / "flows")
    (disk / "flows/mine.py").write_text(f"{HEAD}shutil.copyfile('in.csv', 'o.csv')")
    setup = Setup(script=disk / "flows/mine.py", inputs={"1": disk / "other.csv"} if replaced else {})
    case = load_case(save(copying(r"C:\data\in.csv", "."), disk / "flows/flow.yaml"), setup)
    varied, _ = worker.sample(case)
    keep_rows(*input_tables(varied).values(), [0, 0])
    assert [worker.compare(one, SCRIPT).outcomes[Side.SCRIPT].verdict for one in (case, varied)] == ["match", "match"]


@pytest.mark.parametrize(("text", "verdict"), [("pl.read_csv('o.csv').write_csv('o.csv')", "match"), ("", "mismatch")])
def test_a_file_that_holds_the_result_already_must_still_be_written(worker, tmp_path, text, verdict):
    (tmp_path / "o.csv").write_text('"n"\n"1"\n')
    (script := tmp_path / "mine.py").write_text(HEAD + text)
    in_place = chain(read_csv("o.csv"), polars_code("input_df.collect()"), write_csv(tmp_path / "o.csv"))
    case = load_case(save(in_place, tmp_path / "flow.yaml"), Setup(script=script))
    outcome = worker.diagnose(case, SCRIPT).outcomes[Side.SCRIPT]
    assert outcome.verdict == verdict, outcome.reason


@pytest.mark.parametrize(
    ("condition", "factor", "verdict"),
    [
        ("not os.path.exists('o.csv')", 1, "match"),
        ("not os.path.exists('o.csv')", 4, "mismatch"),
        ("True", 1, "mismatch"),
    ],
)
def test_an_output_that_is_only_created_is_checked_with_and_without_its_file(
    worker, tmp_path, condition, factor, verdict
):
    (tmp_path / "in.csv").write_text(OTHER_ROWS)
    (tmp_path / "o.csv").write_text("n\n0\n")
    (script := tmp_path / "mine.py").write_text(
        f"{HEAD}if {condition}: (pl.read_csv('in.csv') * {factor}).write_csv('o.csv')"
    )
    flow = save(chain(read_csv("in.csv"), write_csv(tmp_path / "o.csv", "create")), tmp_path / "flow.yaml")
    result = Checker(worker).check(load_case(flow, Setup(script=script)), SCRIPT).result
    assert result.outcomes[Side.SCRIPT].verdict == verdict


def test_a_workbook_that_holds_the_result_already_must_still_be_updated(worker, tmp_path):
    pl.DataFrame({"n": [7]}).write_excel(tmp_path / "o.xlsx")
    output = {"name": "o.xlsx", "directory": str(tmp_path), "file_type": "excel", "write_mode": "update"}
    flow = save(chain(source(n=[7]), ("output", {"output_settings": output})), tmp_path / "flow.yaml")
    (idle := tmp_path / "mine.py").write_text("print('done')")
    assert worker.diagnose(load_case(flow, Setup(script=idle)), SCRIPT).outcomes[Side.SCRIPT].verdict == "mismatch"


@pytest.mark.parametrize(("sheets", "verdict"), [("ab", "match"), ("a", "mismatch"), ("b", "mismatch")])
def test_each_sheet_of_a_shared_workbook_must_be_written(worker, tmp_path, sheets, verdict):
    update = (
        "book = openpyxl.load_workbook('o.xlsx')\n"
        f"for name in {sheets!r}:\n"
        "    book[name].delete_rows(1, 9)\n"
        "    book[name]['A1'], book[name]['A2'] = 'n', 7\n"
        "book.save('o.xlsx')"
    )
    (script := tmp_path / "mine.py").write_text(f"import openpyxl\n{update}")
    output = {"name": "o.xlsx", "directory": str(tmp_path), "file_type": "excel", "write_mode": "update"}
    nodes = [source(n=[7])]
    with xlsxwriter.Workbook(tmp_path / "o.xlsx") as book:
        for node_id, name in enumerate("ab", start=2):
            book.add_worksheet(name).write_column(0, 0, ["n", 7])
            settings = output | {"table_settings": {"file_type": "excel", "sheet_name": name}}
            nodes.append(Node(node_id, "output", {"output_settings": settings}, [Edge(Port(1))]))
    case = load_case(save(Case(nodes), tmp_path / "flow.yaml"), Setup(script=script))
    outcome = worker.diagnose(case, SCRIPT).outcomes[Side.SCRIPT]
    assert outcome.verdict == verdict, outcome.reason


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("insert into runs values (2)", "match"),
        ("create table staging as select 1 as n", "match"),
        ("update orders set n = 0", "mismatch"),
        ("drop table runs", "mismatch"),
    ],
)
def test_a_script_may_keep_a_log_in_a_database_and_may_not_damage_it(worker, tmp_path, kind, statement, verdict):
    library, file = "sqlite3" if kind == "sqlite" else kind, str(tmp_path / "shop.db")
    with closing(import_module(library).connect(file)) as database:
        for table in ("orders", "runs"):
            database.execute(f"create table {table} as select 1 as n")
    (script := tmp_path / "mine.py").write_text(
        f"import {library}\ndb = {library}.connect('shop.db')\n"
        f"open('o.csv', 'w').write('n\\n1\\n')\ndb.execute({statement!r})\ndb.commit()"
    )
    connection = {"database_type": kind, "database": file}
    settings = {"connection_mode": "inline", "database_connection": connection, "table_name": "orders"}
    flow = chain(Node(1, "database_reader", {"database_settings": settings}), write_csv(tmp_path / "o.csv"))
    case = load_case(save(flow, tmp_path / "flow.yaml"), Setup(script=script))
    outcome = worker.diagnose(case, SCRIPT).outcomes[Side.SCRIPT]
    assert outcome.verdict == verdict, outcome.reason


@pytest.mark.parametrize(("second", "verdict"), [("rows", "undetermined"), ("shuffled()", "mismatch")])
def test_the_parts_of_a_random_split_may_not_share_a_row(worker, tmp_path, second, verdict):
    pl.DataFrame({"n": range(200)}).write_csv(tmp_path / "in.csv")
    (script := tmp_path / "mine.py").write_text(
        f"{HEAD}shuffled = lambda: pl.read_csv('in.csv').sample(fraction=1, shuffle=True)\nrows = shuffled()\n"
        f"rows.head(100).write_csv('0.csv')\n{second}.tail(100).write_csv('1.csv')"
    )
    halves = [{"name": name, "percentage": 50} for name in ("train", "test")]
    split = chain(read_csv("in.csv"), ("random_split", {"splits": halves}))
    writers = [Node(3 + part, *write_csv(tmp_path / f"{part}.csv"), [Edge(Port(2, part))]) for part in range(2)]
    case = load_case(save(Case([*split.nodes, *writers]), tmp_path / "flow.yaml"), Setup(script=script))
    outcome = worker.diagnose(case, SCRIPT).outcomes[Side.SCRIPT]
    assert outcome.verdict == verdict, outcome.reason


def test_an_output_without_rows_is_said_to_show_little(worker, tmp_path):
    (tmp_path / "in.csv").write_text("n\n")
    (script := tmp_path / "mine.py").write_text(f"{HEAD}shutil.copyfile('in.csv', 'o.csv')")
    case = load_case(save(copying(tmp_path / "in.csv", tmp_path), tmp_path / "flow.yaml"), Setup(script=script))
    (note,) = worker.diagnose(case, SCRIPT).outcomes[Side.SCRIPT].unchecked
    assert "has no rows" in note.reason
