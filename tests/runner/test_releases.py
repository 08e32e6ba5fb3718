"""Fetching a release, and skipping what it lacks. The tests of a real old release need a package index."""

import json
import os
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, chain, parity, save, source

from parity.check.checker import Checker
from parity.errors import InputError
from parity.findings.corpus_scoring import ScoredFlow
from parity.flow.loading import load_case
from parity.ledger.entries import Ledger
from parity.outcome import Request
from parity.runner import releases, support
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side

pytestmark = pytest.mark.slow

OLD = "0.12.2"
DESCENDING = chain(source(a=[1, 2]), ("sort", {"sort_input": [{"column": "a", "how": "Descending"}]}))
FORMULA = {"field": {"name": "b"}, "function": "abs([a])"}


def step(node_type, flow=None, **settings):
    return replace(chain(source(a=[1, 2]), (node_type, settings)), settings=flow or {})


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    """Two commands that ask for the release at once, with an empty cache and an empty home."""
    try:
        releases.published()
    except InputError as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("fetched")
    for name in ("home", "tmp"):
        (folder / name).mkdir()
    environment = {name: value for name, value in os.environ.items() if name != releases.CACHE_VARIABLE}
    environment.setdefault("XDG_CONFIG_HOME", str(Path.home() / ".config"))  # where pip's index may be set
    environment |= {"HOME": str(folder / "home"), "TMPDIR": str(folder / "tmp")}
    words = ("check", save(DESCENDING, folder / "flow.yaml"), "--flowfile", OLD, "--no-ledger", "--exporter", "polars")
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: parity(*words, cwd=folder, env=environment), range(2)))
    return folder, runs


@pytest.fixture(scope="module")
def cache(fetched):
    return next((fetched[0] / "tmp").glob("flowfile-parity-*"))


@pytest.fixture(scope="module")
def old(cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(releases.CACHE_VARIABLE, str(cache))
        target = find_target(OLD)
    with Worker(target) as started:
        yield started


@pytest.fixture
def offline(monkeypatch):
    """pip's only index is a port of our own, on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.startswith("PIP_") or name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/simple")
        yield


def test_commands_that_ask_at_once_fetch_once_and_leave_the_home_alone(fetched):
    folder, runs = fetched
    assert [(run.returncode, "mismatch (row order only)" in run.stdout) for run in runs] == [(1, True)] * 2
    assert sum("Fetching" in run.stderr for run in runs) == 1
    assert list((folder / "home").iterdir()) == []


def test_a_cached_release_needs_no_network_and_has_its_bytecode(cache, offline, monkeypatch):
    monkeypatch.setenv(releases.CACHE_VARIABLE, str(cache))
    (folder,) = find_target(f"v{OLD}").packages
    assert list(Path(folder, "flowfile_core", "__pycache__").glob("__init__.*.pyc"))


def test_a_release_that_lost_a_file_is_not_used(cache, offline, monkeypatch, tmp_path):
    monkeypatch.setenv(releases.CACHE_VARIABLE, str(cache))
    lost = Path(find_target(OLD).packages[0], "flowfile_worker", "main.py")
    lost.rename(tmp_path / "main.py")
    try:
        with pytest.raises(InputError, match="cannot be fetched: pip reached no package index"):
            find_target(OLD)
    finally:
        (tmp_path / "main.py").rename(lost)


def test_an_unknown_release_names_the_known_ones(cache, monkeypatch):
    monkeypatch.setenv(releases.CACHE_VARIABLE, str(cache))
    with pytest.raises(
        InputError, match=r"there is no Flowfile 0\.12\.99 for Python .*; choose from 0\.12\.2, 0\.12\.3"
    ):
        find_target("0.12.99")


@pytest.mark.parametrize(
    ("name", "message"), [("0.5.6", "too old: 0.12.2 and later"), ("--pre", "not a release number")]
)
def test_a_name_that_cannot_be_fetched(name, message):
    with pytest.raises(InputError, match=message):
        find_target(name)


def test_a_cache_that_others_can_write_to_is_refused(tmp_path, monkeypatch):
    monkeypatch.delenv(releases.CACHE_VARIABLE, raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    planted = tmp_path / f"flowfile-parity-{os.getuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    with pytest.raises(InputError, match="others can write"):
        find_target(OLD)


def test_a_cache_that_cannot_be_made_names_the_variable(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(releases.CACHE_VARIABLE, str(tmp_path / "file"))
    with pytest.raises(InputError, match="set PARITY_CACHE to another folder"):
        find_target(OLD)


TYPED = {"parameters": [{"name": "p", "type": "integer", "default_value": "1"}]}
TEXT = {"parameters": [{"name": "p", "type": "string", "default_value": "1", "enum_values": None}]}
CSV = {"path": "a.csv", "file_type": "csv", "table_settings": {"file_type": "csv", "infer_schema": False}}
WINDOW = {"window_functions": [{"column": "a", "function": "median", "new_column_name": "m"}]}
LACKING = {
    "the node type data_cleansing": step("data_cleansing", cleansing_input={}),
    "the setting sample_method": step("sample", sample_method="random", sample_size=1),
    "the setting functions": step("formula", functions=[FORMULA, FORMULA]),
    "the setting received_file.table_settings.infer_schema": step("read", received_file=CSV),
    "the option 'median' of window_input.window_functions.function": step("window_functions", window_input=WINDOW),
    "the parameter type 'integer'": step("record_count", TYPED),
    "parameters as arguments": replace(step("record_count", TEXT), arguments={"p": "2"}),
}
HARMLESS = {
    "defaults": step("sample", sample_size=1, sample_method="first", fraction=10, seed=None),
    "a stray key": step("sample", sample_size=1, colour="red"),
    "one formula in both forms": step("formula", function=FORMULA, functions=[FORMULA]),
    "a text parameter": step("record_count", TEXT | {"validate_settings": False}),
}


@pytest.mark.parametrize("missing", LACKING)
def test_what_a_release_lacks_is_skipped_by_name(old, worker, missing):
    outcome = old.diagnose(LACKING[missing]).outcomes["polars"]
    assert outcome.verdict == "unsupported"
    assert f"Flowfile {OLD} lacks {missing}" in outcome.reason
    assert support.lacking(worker.about, LACKING[missing]) is None


@pytest.mark.parametrize("name", HARMLESS)
def test_what_changes_nothing_is_no_reason_to_skip(old, name):
    assert old.diagnose(HARMLESS[name], Request(("polars",))).outcomes["polars"].verdict == "match"


def test_a_corpus_flow_that_an_older_release_cannot_open_is_unsupported_there(old):
    case = load_case(ROOT / "corpus/known/output-field-config-ignored.yaml")
    with pytest.raises(InputError, match="Flowfile cannot open it"):
        old.diagnose(case)
    examination = ScoredFlow.of(Checker(old, Ledger.load().for_worker(old)), "flow", case, [Side.POLARS]).examination
    assert examination.result.outcomes["polars"].verdict == "unsupported"


def test_a_node_type_that_no_release_knows_is_bad_input(old):
    with pytest.raises(InputError, match="unknown type 'teleport'"):
        old.diagnose(step("teleport"))


def test_a_formula_function_is_lacking_only_where_it_is_called(worker):
    without_abs = replace(worker.about, functions=[name for name in worker.about.functions if name != "abs"])
    assert "the formula function abs" in support.lacking(without_abs, step("formula", function=FORMULA))
    for text in ('"abs([a])"', "no_such_function([a])"):
        assert support.lacking(without_abs, step("formula", function=FORMULA | {"function": text})) is None


def test_the_record_of_the_newest_release_is_what_that_release_says(worker):
    record = json.loads(support.NEWEST.read_bytes())
    if worker.about.version != record["flowfile"]:
        pytest.skip(f"the record describes Flowfile {record['flowfile']}")
    assert json.loads(support.newest_release_text(worker.about))["paths"] == record["paths"]


@pytest.mark.nightly
def test_fuzzing_an_old_release_draws_only_what_it_has(cache, tmp_path):
    words = ("--node", "sample", "--node", "database_reader", "--cases", 12, "--seed", 1, "--jobs", 1, "--no-ledger")
    environment = os.environ | {releases.CACHE_VARIABLE: str(cache)}
    run = parity("fuzz", "--flowfile", OLD, *words, "--exporter", "polars", "--out", ".", cwd=tmp_path, env=environment)
    assert run.returncode in (0, 1), run.stderr
    board = json.loads((tmp_path / "scoreboard.json").read_bytes())
    assert (board["flowfile"], board["stats"]["cases"]) == (OLD, 12)
    assert {"sample", "database_reader"} <= board["stats"]["node_types"].keys()
    assert "unsupported" not in board["stats"]["verdicts"]
