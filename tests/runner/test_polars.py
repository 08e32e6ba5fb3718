"""The Polars script on another Polars. These tests need a package index, or that release in the cache."""

import sys
import venv
from pathlib import Path

import pytest
from flows import code, sorted_rows, verdicts, write_csv
from helpers import chain, save, source

from parity.errors import InputError
from parity.flow.loading import load_case
from parity.outcome import Request
from parity.runner.client import Worker
from parity.runner.target import find_target
from parity.sides import Side

NEWER = "2.2.0"
FLOWS = Path(__file__).with_name("flows")
POLARS = (Side.POLARS,)
pytestmark = pytest.mark.slow

COLUMNS = [
    "pl.col('a').cast(pl.Int128)",
    "pl.col('a').cast(pl.Float32)",
    "pl.col('a').cast(pl.Decimal(10, 2))",
    "pl.col('a').cast(pl.Date)",
    "pl.col('a').cast(pl.Time)",
    "pl.col('a').cast(pl.Duration('ns'))",
    "pl.col('a').cast(pl.Datetime('ms', 'Europe/Amsterdam'))",
    "pl.col('t').cast(pl.Binary)",
    "pl.col('t').cast(pl.Categorical)",
    "pl.col('t').cast(pl.Enum(['y', 'x']))",
    "pl.concat_list('a', 'a')",
    "pl.concat_arr('a', 'a')",
    "pl.struct('a', pl.col('t').cast(pl.Categorical))",
    "pl.lit(None)",
]


@pytest.fixture(scope="module")
def target():
    if sys.version_info < (3, 11):
        pytest.skip(f"Polars {NEWER} needs a later Python")
    try:
        return find_target(None, NEWER)
    except InputError as error:
        if "reached no package index" in str(error):
            pytest.skip(str(error))
        raise


@pytest.fixture(scope="module")
def newer(target):
    with Worker(target) as started:
        yield started


def outcome_of(worker, case, **options):
    return worker.diagnose(case, Request(POLARS, **options)).outcomes[Side.POLARS]


def test_both_releases_are_named(newer, worker):
    assert (newer.about.polars, newer.about.script_polars) == (worker.about.polars, NEWER)
    assert worker.about.script_polars == worker.about.polars


@pytest.mark.parametrize(
    ("name", "verdict", "evidence"),
    [("record-id", "code-error", "with_row_count"), ("sql-count", "mismatch", "UInt32 in the engine and Int64")],
)
def test_what_changed_in_polars_is_found_at_its_node(newer, worker, name, verdict, evidence):
    case = load_case(FLOWS / f"{name}.yaml")
    outcome = outcome_of(newer, case)
    assert (outcome.verdict, outcome.cause.node) == (verdict, 2)
    assert evidence in outcome.reason
    assert outcome_of(worker, case).verdict.agrees


@pytest.mark.parametrize("rows", [0, 3])
def test_every_type_arrives_unchanged_from_either_polars(newer, worker, rows):
    columns = ", ".join(f"c{place}={column}" for place, column in enumerate(COLUMNS))
    case = chain(source(a=[1, None, 3], t=["x", "y", None]), code(f"input_df.head({rows}).with_columns({columns})"))
    for runner in (newer, worker):
        assert outcome_of(runner, case).verdict == "match"


def test_what_the_script_writes_is_compared(newer, tmp_path):
    case = load_case(save(chain(source(a=[1]), write_csv(tmp_path / "a.csv")), tmp_path / "flow.yaml"))
    assert outcome_of(newer, case).verdict == "match"


def test_the_other_polars_is_confined(newer, tmp_path):
    case = chain(source(a=[1]), code(f"import pathlib\npathlib.Path('{tmp_path}/new').touch()\noutput_df = input_df"))
    assert outcome_of(newer, case).verdict == "needs-service"
    assert list(tmp_path.iterdir()) == []


def test_a_package_that_the_environment_lacks_is_named(newer):
    outcome = outcome_of(newer, chain(source(a=[1]), code("import duckdb\noutput_df = input_df")))
    assert outcome.verdict == "unsupported"
    assert outcome.reason == f"the script needs the package duckdb, which --polars {NEWER} does not have"


def test_a_package_that_flowfile_lacks_too_is_an_error_of_the_script(newer):
    outcome = outcome_of(newer, chain(source(a=[1]), code("import no_such_package\noutput_df = input_df")))
    assert outcome.verdict == "both-error"


def test_a_users_own_environment(target, tmp_path):
    venv.create(tmp_path, symlinks=True)
    with pytest.raises(InputError, match=r"--polars .*: cannot import Polars: .*No module named 'polars'"):
        find_target(None, str(tmp_path))
    (next(tmp_path.glob("lib/*/site-packages")) / "newer.pth").write_text(target.polars.folder)
    before = sorted(tmp_path.rglob("*"))
    with Worker(find_target(None, str(tmp_path / "bin/python"))) as theirs:
        assert theirs.about.script_polars == NEWER
        assert set(verdicts(theirs, sorted_rows()).values()) == {"match"}
        assert outcome_of(theirs, load_case(FLOWS / "record-id.yaml")).verdict == "code-error"
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "problem"),
    [("0.20.0", "too old"), ("no-such-python", "not a release number, a Python"), ("true", "it is not a Python")],
)
def test_a_bad_choice_names_the_option(name, problem):
    with pytest.raises(InputError, match=f"^--polars {name}: .*{problem}"):
        find_target(None, name)
