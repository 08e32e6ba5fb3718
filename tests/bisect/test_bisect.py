import shutil
import subprocess

import pytest
from helpers import REVERSED_SORT, chain, copy_flowfile, edit_file, parity, save, source

from parity.bisect.bisection import Bisection
from parity.bisect.points import commits_between
from parity.errors import InputError
from parity.outcome import Divergence, Outcome, Result, Verdict
from parity.runner import releases
from parity.sides import Side

DESCENDING = chain(source(a=[1, 2]), ("sort", {"sort_input": [{"column": "a", "how": "Descending"}]}))


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, "-c", "gc.auto=0", *identity, *words], check=True, capture_output=True)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """In the layout of Flowfile's repository, with work in progress that hides the fault."""
    folder = tmp_path_factory.mktemp("checkout")

    def commit(subject):
        git(folder, "add", ".")
        git(folder, "commit", "--allow-empty", "-m", subject)

    git(folder, "init")
    (folder / ".gitignore").write_text("__pycache__/\n")
    commit("Start")
    core = copy_flowfile(folder / "flowfile_core")
    shutil.move(core / "shared", folder)
    commit("Add Flowfile")
    edit_file(core, "flowfile_core/__init__.py", "import ", "import import ")
    commit("Break the import")
    edit_file(core, "flowfile_core/__init__.py", "import import ", "import ")
    edit_file(core, *REVERSED_SORT)
    commit("Reverse the sort")
    name, old, new = REVERSED_SORT
    edit_file(core, name, new, old)
    return folder


@pytest.mark.slow
@pytest.mark.nightly
def test_commits_are_bisected_and_the_checkout_stays_as_it_was(checkout, tmp_path):
    def state():
        return {path: path.stat().st_mtime_ns for path in checkout.rglob("*")}

    before = state()
    run = parity("bisect", save(DESCENDING, tmp_path / "flow.yaml"), "--flowfile", checkout, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    cause, began, untested, last = run.stdout.splitlines()
    assert cause.startswith("polars mismatch at node 2 (sort)")
    assert began.startswith("It began with commit")
    assert "(Reverse the sort)" in began
    assert "(Break the import)" in untested
    assert "(Add Flowfile)" in last
    assert state() == before


@pytest.mark.parametrize(
    ("first", "last", "message"),
    [("nowhere", None, "has no commit nowhere"), ("HEAD", "HEAD~1", "is not an earlier commit")],
)
def test_bad_ends(checkout, first, last, message):
    with pytest.raises(InputError, match=message):
        commits_between(checkout, first, last)


@pytest.mark.nightly
def test_the_release_that_fixed_the_reversed_sort(tmp_path):
    try:
        releases.published()
    except InputError as error:
        pytest.skip(str(error))
    run = parity("bisect", save(DESCENDING, tmp_path / "flow.yaml"), "--to", "0.12.4", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines()[1:] == ["It ended with Flowfile 0.12.3.", "The last with it is Flowfile 0.12.2."]


class Scripted(Bisection):
    """The search alone. A history has a letter a point: agrees, mismatch, error, refused or skipped."""

    def __init__(self, history):
        super().__init__(DESCENDING, (Side.POLARS,), range(len(history)))
        self.history, self.visits = history, 0

    def _check(self, point):
        self.visits += 1
        verdicts = {"a": "match", "m": "mismatch", "e": "code-error", "r": "refused", "s": "unsupported"}
        verdict = Verdict(verdicts[self.history[point]])
        causes = [Divergence(Side.POLARS, verdict, "rows", "", None, 2, "sort")] if verdict.diverges else []
        return Result({Side.POLARS: Outcome(Side.POLARS, verdict, causes=causes, compared=True)})


@pytest.mark.parametrize(
    ("history", "began", "before", "after"),
    [
        ("aaammmmm", True, 2, 3),
        ("mmmmmmma", False, 6, 7),
        ("sssaamm", True, 4, 5),
        ("sssmmmm", True, None, 3),
        ("aaassmm", True, 2, 5),
        ("aaasamm", True, 4, 5),
        ("saaassmm", True, 3, 6),
        ("eeeemmm", True, 3, 4),
        ("mmrrrrr", False, 1, 2),
    ],
)
def test_the_boundary_of_a_history(history, began, before, after):
    boundary = Scripted(history).boundary()
    assert (boundary.began, boundary.before, boundary.after) == (began, before, after)


def test_a_long_history_takes_few_steps():
    bisection = Scripted("a" * 700 + "m" * 324)
    assert bisection.boundary().after == 700
    assert bisection.visits <= 12


@pytest.mark.parametrize(
    ("history", "message"), [("aaa", "does not diverge"), ("mmm", "in the same way"), ("ams", "nothing could be")]
)
def test_nothing_to_bisect(history, message):
    with pytest.raises(InputError, match=message):
        Scripted(history).boundary()


def test_a_divergence_that_stands_behind_an_older_one_is_found():
    def cause(node):
        return Divergence(Side.POLARS, Verdict.MISMATCH, "rows", "", None, node, "sort")

    class TwoCauses(Scripted):
        def _check(self, point):
            causes = [cause(2), cause(3)] if point >= 2 else [cause(2)]
            return Result({Side.POLARS: Outcome(Side.POLARS, Verdict.MISMATCH, causes=causes)})

    boundary = TwoCauses("mmmmm").boundary()
    assert (boundary.cause.node, boundary.began, boundary.after) == (3, True, 2)
