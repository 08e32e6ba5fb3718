"""A worker's limits, and that one case can do nothing to the next."""

from dataclasses import replace

import psutil
import pytest
from flows import LEAKING_CODE, code, sorted_rows, unique, verdicts
from helpers import chain, source

from parity.errors import HarnessError
from parity.flow.case import Case
from parity.outcome import Request
from parity.runner.client import Limits, Worker
from parity.runner.target import find_target
from parity.sides import Side

POLARS = ("polars",)


def running(statement):
    """A program is the one kind of case whose code Flowfile does not vet first."""
    return Case([], program=[statement, "df = ff.from_dict({'a': [1]})"])


def outcome_of(worker, statement):
    return worker.diagnose(running(statement), Request((Side.API,))).outcomes[Side.API]


@pytest.fixture(scope="module")
def limited():
    with Worker() as worker:
        yield worker


@pytest.mark.parametrize(
    ("statement", "limits", "reason"),
    [
        ("import time; time.sleep(600)", Limits(seconds=1), "time limit of 1 s"),
        ("import time; hoard = b'x' * 2**30; time.sleep(600)", Limits(memory_mib=900), "memory limit of 900 MiB"),
        ("import os; os._exit(9)", Limits(), "died"),
    ],
    ids=["hang", "memory", "death"],
)
@pytest.mark.slow
def test_a_bad_case_costs_only_itself(limited, statement, limits, reason):
    assert verdicts(limited, sorted_rows(), POLARS) == {"polars": "match"}
    before = set(psutil.Process().children(recursive=True))
    limited.limits = limits
    outcome = outcome_of(limited, statement)
    limited.limits = Limits()
    assert outcome.verdict == "killed"
    assert reason in outcome.reason
    assert verdicts(limited, sorted_rows(), POLARS) == {"polars": "match"}
    assert len(psutil.Process().children(recursive=True)) <= len(before)


@pytest.mark.parametrize(
    "statement", ["raise SystemExit", "import polars; raise polars.exceptions.PanicException('x')"]
)
def test_a_panic_or_an_exit_is_an_error_of_the_case(worker, statement):
    assert outcome_of(worker, statement).verdict == "both-error"


def test_a_renewed_worker_has_run_nothing(worker):
    outcome_of(worker, "import sys; sys.left_over = 1")
    assert outcome_of(worker, "import sys; sys.left_over").verdict != "both-error"
    worker.renew()
    assert "left_over" in outcome_of(worker, "import sys; sys.left_over").reason


def test_each_export_runs_in_a_fresh_namespace(worker):
    defines, uses = (chain(source(a=[1]), code(text)) for text in LEAKING_CODE)
    assert verdicts(worker, defines, POLARS) == {"polars": "match"}
    assert "NameError" in worker.diagnose(uses, Request(POLARS)).outcomes["polars"].reason


@pytest.mark.parametrize("path", ["files/1/a.csv", "out/1/a.csv"])
def test_the_files_of_one_case_are_gone_in_the_next(worker, path):
    reading = chain(source(a=[1]), code(f"pl.scan_csv('{path}')"))
    carrying = replace(reading, files={path: {"format": "text", "text": "a\n1\n"}})
    assert verdicts(worker, carrying, POLARS) == {"polars": "match"}
    assert verdicts(worker, reading, POLARS) == {"polars": "both-error"}


def test_cases_leave_no_descriptors_or_log_files_behind(worker):
    probe = (
        "import os, glob; raise ValueError(len(os.listdir('/dev/fd')), len(glob.glob('../**/*.log', recursive=True)))"
    )

    def after(count):
        for _ in range(count):
            worker.diagnose(sorted_rows())
        return outcome_of(worker, probe).reason

    worker.diagnose(sorted_rows())
    worker.renew()  # what the last case of one process left is cleared by the next
    first = after(2)
    assert "ValueError: (" in first
    assert after(20) == first


def test_a_flowfile_that_cannot_be_imported_is_a_failure_of_the_harness(tmp_path):
    (tmp_path / "flowfile_core").mkdir()
    (tmp_path / "flowfile_core/__init__.py").write_text("raise RuntimeError('half a checkout')")
    with Worker(find_target(str(tmp_path))) as broken, pytest.raises(HarnessError, match="half a checkout"):
        broken.diagnose(sorted_rows())
    assert [path.name for path in tmp_path.rglob("*")] == ["flowfile_core", "__init__.py"]


def test_the_polars_export_runs_without_flowfile(edited_worker):
    case = chain(source(a=[1, 1]), unique())
    assert verdicts(edited_worker, case, POLARS) == {"polars": "code-error"}
    assert edited_worker.compare(case, Request(POLARS)).outcomes["polars"].verdict == "code-error"
