"""The workflows that docs/ci.md gives a Flowfile repository, run on a copy of Flowfile."""

import compileall
import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
from py_compile import PycInvalidationMode
from types import SimpleNamespace

import pytest
import tomli
import yaml
from flows import where
from github_stand_in import BOT, GitHub, Job, git
from helpers import GENERATOR, REVERSED_SORT, ROOT, chain, copy_flowfile, edit_file, save, source
from packaging.specifiers import SpecifierSet
from programs import require
from scoreboards import Rendered, own_ledger, result, write_board

from parity.sides import EXPORTERS

EXAMPLES = dict(re.findall(r"```yaml\n# \S+/(\S+)\.yml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL))
CHECK, COMMENT, NIGHTLY = (yaml.safe_load(EXAMPLES[name]) for name in ("parity", "parity-comment", "parity-nightly"))
ACTIONS = [ROOT / "action.yml", *sorted(ROOT.glob("actions/*/action.yml"))]
CORPUS = "own-flows"
ONLY_OWN_FLOWS = {"PYTEST_ADDOPTS": f"-k '{CORPUS} and polars'", "PYTEST_XDIST_AUTO_NUM_WORKERS": "0"}
FEW_SORTS = "--cases 4 --node sort --exporter polars --jobs 1"
SOURCE = {"repo": {"full_name": "fork/flowfile"}, "ref": "topic"}
LOCK = "poetry.lock"
# The export of a record count is right only with version 1 of a package that Flowfile depends on.
NEEDS_FLAVOUR_1 = (
    f"{GENERATOR}/code_generator.py",
    "{self.framework}.len().alias('number_of_records')",
    "{self.framework}.len().alias('number_of_records{' ' * (__import__('flavour').VERSION - 1)}')",
)
# Live in 0.23.3: the Polars export of a pivot counts nulls, and the engine does not.
FIXED_PIVOT = [
    (f"{GENERATOR}/transform_handlers.py", old, '"aggregate_function=" + {"count": "pl.element().count()"}.get(agg_func, repr(agg_func))')  # noqa: E501
    for old in ("""f"    aggregate_function='{agg_func}'\"""", """f'        aggregate_function="{agg_func}"'""")
]  # fmt: skip
PIVOT_ENTRY = {
    "id": "pivot-counts-nulls",
    "title": "A pivot counts nulls",
    "exporters": ["polars"],
    "releases": ">=0",
    "wrong_side": "export",
    "silent": True,
    "flows": {"pivot.yaml": ["polars"]},
    "rules": [{"nodes": ["pivot"], "symptoms": ["mismatch/values"], "when": ["aggregations=count"]}],
}
STALE_ENTRY = PIVOT_ENTRY | {"id": "stale", "flows": {"stale.yaml": ["polars"]}}


@pytest.fixture
def github(tmp_path):
    for program in ("gh", "git", "jq"):
        require(program)
    with GitHub(tmp_path) as server:
        yield server
        server.shutdown()


def commit(repository):
    git(repository, "add", "--all")
    git(repository, "commit", "-q", "--allow-empty", "-m", "A change")
    return git(repository, "rev-parse", "HEAD")


def start_repository(folder):
    require("git")
    git(folder, "init", "-q", "-b", "main")
    commit(folder)
    git(folder, "checkout", "-q", "-b", "topic")


@pytest.fixture(scope="module")
def flowfile(tmp_path_factory):
    """A repository whose main has a stale xfail and a failing flow, and three commits on a branch."""
    folder = copy_flowfile(tmp_path_factory.mktemp("flowfile"), NEEDS_FLAVOUR_1)
    (folder / LOCK).write_text("flavour==1\n")
    # Committed bytecode that survives a checkout halves the start of each worker.
    compileall.compile_dir(folder, force=True, quiet=2, invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    pivot = {"index_columns": ["d"], "pivot_column": "b", "value_col": "c", "aggregations": ["count"]}
    flows = {
        "pivot": chain(source(b=[1, 1], c=[None, 1], d=[1, 1]), ("pivot", {"pivot_input": pivot})),
        "sort": chain(source(a=[2, 1, 3]), ("sort", {"sort_input": [{"column": "a", "how": "asc"}]})),
        "count": chain(source(a=[2, 1, 3]), ("record_count", {})),
        "stale": chain(source(a=[1])),
        "failing": chain(source(a=[7]), where("a", "equals", "007")),
    }
    for name, case in flows.items():
        save(case, folder / CORPUS / f"{name}.yaml")
    own_ledger(folder, CORPUS, [PIVOT_ENTRY, STALE_ENTRY])
    (folder / "conftest.py").write_text("raise RuntimeError('the conftest of Flowfile was loaded')\n")
    start_repository(folder)
    edit_file(folder, *REVERSED_SORT)
    for edit in FIXED_PIVOT:
        edit_file(folder, *edit)
    broken = commit(folder)
    edit_file(folder, REVERSED_SORT[0], *REVERSED_SORT[:0:-1])
    own_ledger(folder, CORPUS, [STALE_ENTRY])
    mended = commit(folder)
    git(folder, "checkout", "-q", "-b", "relock", "main")
    (folder / LOCK).write_text("flavour==2\n")
    return SimpleNamespace(repository=folder, broken=broken, mended=mended, relocked=commit(folder))


def check(github, run_id, repository, head, environment=ONLY_OWN_FLOWS, **inputs):
    """A push to pull request 7."""
    merge = git(repository, "commit-tree", f"{head}^{{tree}}", "-p", "main", "-p", head, "-m", "Merge")
    git(repository, "update-ref", "refs/pull/7/merge", merge)
    github.pulls["7"] = {"head": SOURCE | {"sha": head}}
    event = {"pull_request": {"number": 7}}
    return Job(github, run_id, event, repository, merge, inputs=inputs, environment=environment).run(CHECK, "parity")


def comment(github, run_id, head, conclusion="failure"):
    run = {"id": run_id, "event": "pull_request", "conclusion": conclusion, "html_url": f"{github.url}/runs/{run_id}"}
    run |= {"head_sha": head, "head_repository": SOURCE["repo"], "head_branch": SOURCE["ref"]}
    return Job(github, run_id + 1, {"workflow_run": run}).run(COMMENT, "comment")


def listed(body):
    """For each section, the names that its lines start with."""
    sections = (section.partition(" (") for section in body.split("\n### ")[1:])
    return {title: re.findall(r"^- `(.*?)`", text, re.MULTILINE) for title, _, text in sections}


@pytest.mark.nightly
def test_a_pull_request_gets_one_comment_with_exactly_its_break_and_its_fix(github, flowfile):
    repository, broken, mended = flowfile.repository, flowfile.broken, flowfile.mended
    people = [{"id": n, "on": "7", "user": {"login": "someone"}, "body": "<!-- flowfile-parity -->"} for n in (1, 2, 3)]
    github.comments += map(dict, people)

    first = check(github, 100, repository, broken, fuzz=FEW_SORTS)
    assert first.failed
    assert not comment(github, 100, broken).failed
    (ours,) = github.comments[3:]
    sections = listed(ours["body"])
    *found, of_the_corpus = sections["Regressions"]
    sections["Regressions"] = [of_the_corpus]
    assert {"sort" in name.lower() for name in found} == {True}, first.log
    assert sections == {"Regressions": [f"{CORPUS}/sort.yaml"], "Stale xfails": [f"{CORPUS}/pivot.yaml"]}
    assert (repository / CORPUS / "sort.yaml").read_text() in Rendered(ours["body"]).code
    assert "**Parity: worse.**" in first.summary
    assert first.summary in ours["body"]
    assert "--dir reports/ci-100 && parity ledger accept reports/ci-100/scoreboard.json" in first.summary
    assert (github.artifacts(100) / "parity-results/fuzz/report.html").is_file()

    second = check(github, 200, repository, mended, fuzz="")
    assert not second.failed, second.log
    # So what fails in the same way on the base has not failed the pull request:
    rows = json.loads((github.artifacts(200) / "parity-results/scoreboard.json").read_text())["results"]
    statuses = {row["case"]: row["status"] for row in rows if row["exporter"] == "polars"}
    assert (statuses[f"{CORPUS}/stale.yaml"], statuses[f"{CORPUS}/failing.yaml"]) == ("xpassed", "failed")
    assert "pytest failed" not in second.summary
    assert "--target" not in second.log, "one lock needs one installation"
    assert not comment(github, 200, mended).failed
    assert github.comments == [*people, ours]
    assert listed(ours["body"]) == {"Improved": [f"{CORPUS}/pivot.yaml"]}

    comment(github, 100, broken)  # the first run, finishing late
    assert mended in ours["body"]


@pytest.mark.nightly
def test_each_side_runs_on_the_versions_that_it_locks(github, flowfile):
    only_counts = ONLY_OWN_FLOWS | {"PYTEST_ADDOPTS": f"-k '{CORPUS} and count.yaml and polars'"}
    counts = "--cases 1 --node record_count --exporter polars --jobs 1"
    job = check(github, 100, flowfile.repository, flowfile.relocked, only_counts, fuzz=counts)
    assert job.failed
    sections = listed(job.summary)
    *found, of_the_corpus = sections["Regressions"]
    assert (bool(found), of_the_corpus) == (True, f"{CORPUS}/count.yaml"), job.log


def test_a_broken_lock_on_the_base_does_not_stop_the_pull_request_that_mends_it(github, tmp_path):
    (repository := tmp_path / "repository").mkdir()
    (repository / "pyproject.toml").touch()
    (repository / LOCK).write_text("<<<<<<<")
    start_repository(repository)
    (repository / LOCK).write_text("flavour==1\n")
    job = check(github, 100, repository, commit(repository), {"PYTEST_ADDOPTS": "--help"}, tests=".", fuzz="")
    assert "::warning::The dependencies of the base could not be installed" in job.log
    assert "::group::The corpus on the base" in job.log


@pytest.mark.slow
def test_a_flowfile_that_starts_on_neither_side_fails_the_pull_request(github, tmp_path):
    repository = tmp_path / "repository"
    own_ledger(repository, CORPUS)
    save(chain(source(a=[1])), repository / CORPUS / "one.yaml")
    (repository / "flowfile_core").mkdir()
    (repository / "flowfile_core/__init__.py").write_text("raise ImportError")
    start_repository(repository)
    only_polars = ONLY_OWN_FLOWS | {"PYTEST_ADDOPTS": "-k polars"}
    job = check(github, 100, repository, commit(repository), only_polars, tests=CORPUS, fuzz="")
    assert job.failed
    assert "**pytest failed**" in job.summary, job.log


@pytest.mark.slow
def test_the_baseline_is_read_from_the_base_and_other_failing_tests_are_told(github, tmp_path):
    repository = tmp_path / "repository"
    write_board(repository / "baseline.json", [result(f"{CORPUS}/gone.yaml", "passed", verdict="match")])
    start_repository(repository)
    write_board(repository / "baseline.json")
    (repository / "test_other.py").write_text("def test_other():\n    assert False\n")
    own_ledger(repository, CORPUS)
    save(chain(source(a=[1])), repository / CORPUS / "gone.yaml")
    inputs = {"flowfile": "", "baseline": "baseline.json", "tests": f"{CORPUS}\ntest_other.py", "fuzz": ""}
    job = check(github, 100, repository, commit(repository), {"PYTEST_XDIST_AUTO_NUM_WORKERS": "1"}, **inputs)
    assert job.failed
    assert f"| **total** | 1 → **{len(EXPORTERS)}** |" in job.summary, job.log
    assert "**pytest failed** with exit status 1" in job.summary
    assert f"pip install --quiet --editable {ROOT}[test]" in job.log


@pytest.mark.nightly
@pytest.mark.parametrize(("reason_on_head", "is_new"), [("old", False), ("another", True)])
def test_a_test_of_the_repository_fails_the_job_unless_the_base_fails_it_alike(
    github, tmp_path, reason_on_head, is_new
):
    repository = tmp_path / "repository"
    own_ledger(repository, CORPUS)
    save(chain(source(a=[1])), repository / CORPUS / "one.yaml")
    failing = "def test_not_polars():\n    assert False, '{}'\n"
    (repository / "test_own.py").write_text(failing.format("old"))
    start_repository(repository)
    (repository / "test_own.py").write_text(failing.format(reason_on_head))
    inputs = {"flowfile": "", "tests": f"{CORPUS} test_own.py", "fuzz": ""}
    in_one_process = {"PYTEST_ADDOPTS": "-k polars", "PYTEST_XDIST_AUTO_NUM_WORKERS": "0"}
    job = check(github, 100, repository, commit(repository), in_one_process, **inputs)
    assert "1 failed, 1 passed" in job.log
    assert job.failed == is_new, job.log


@pytest.mark.slow
def test_a_test_of_the_repository_imports_its_own_checkout(github, tmp_path):
    repository, installed = tmp_path / "repository", tmp_path / "installed"
    package = repository / "flowfile_core/flowfile_core"
    for folder in (package, repository / "tests"):
        folder.mkdir(parents=True)
    (package / "__init__.py").write_text("IS_SOUND = True\n")
    (repository / "tests/test_own.py").write_text("import flowfile_core\ndef test(): assert flowfile_core.IS_SOUND\n")
    start_repository(repository)
    (package / "__init__.py").write_text("IS_SOUND = False\n")
    shutil.copytree(package, installed / "flowfile_core")
    environment = {"PYTHONPATH": installed, "PYTEST_XDIST_AUTO_NUM_WORKERS": "0"}
    job = check(github, 100, repository, commit(repository), environment, tests="tests", fuzz="")
    assert "1 passed" in job.log.partition("::endgroup::")[0], job.log
    assert "**pytest failed** with exit status 1" in job.summary


@pytest.mark.parametrize(
    ("changed", "matters"),
    [
        ("docs/index.md", False),
        ("flowfile_frontend/src/App.vue", False),
        ("flowfile_core/tests/test_graph.py", False),
        ("flowfile_core/flowfile_core/graph.py", True),
        ("flowfile_core/flowfile_core/templates/nodes.json", True),
        ("poetry.lock", True),
        ("flowfile_core/tests/flows/one.yaml", True),
        ("ci/plugin.py", True),
    ],
)
def test_a_change_that_no_flow_can_run_passes_without_an_installation(github, tmp_path, changed, matters):
    repository = tmp_path / "repository"
    repository.mkdir()
    settings = '[tool.parity]\ncorpus = "flowfile_core/tests/flows"\nplugin = "ci.plugin"\n'
    (repository / "pyproject.toml").write_text(settings)
    start_repository(repository)
    (repository / changed).parent.mkdir(parents=True, exist_ok=True)
    (repository / changed).write_text("flavour==1\n")
    job = check(github, 100, repository, commit(repository), {"PYTEST_ADDOPTS": "--version"}, fuzz="")
    assert ("nothing to check" not in job.summary, "--requirement" in job.log) == (matters, matters), job.log
    assert matters or not job.failed


def test_the_scripts_need_no_later_bash_than_macos_has():
    later = r"\b(mapfile|readarray|coproc|wait -n)\b|(declare|local) -\w*[Agn]|\$\{\w+(,|\^|@)|\|&|&>>|;;&|\[\[ -v"
    for script in (*ROOT.glob("actions/**/*.sh"), *ACTIONS):
        assert not re.search(later, script.read_text()), script


def test_what_the_publishing_job_installs_is_enough(tmp_path):
    listed = re.findall(r"(?m)^[\w-]+", (ROOT / "actions/publish/requirements.txt").read_text())
    allowed = {*listed, "flowfile-parity", "markupsafe", "annotated-types", "pydantic_core"}
    allowed |= {"typing-inspection", "typing_extensions"}  # like the three before, they come with what is listed
    script = """
import sys
from parity.cli import parity
for words in (["merge", sys.argv[1], "--out", "m"], ["report", "m"], ["report", "m", "--format", "issues"]):
    parity.main(words, standalone_mode=False)
print(*{name.partition(".")[0] for name in sys.modules if not name.startswith("_")})
"""
    command = [sys.executable, "-c", script, ROOT / "tests/fixtures/format1/run"]
    modules = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    owners = importlib.metadata.packages_distributions()
    assert {name.lower() for module in modules.split() for name in owners.get(module, [])} <= allowed


def test_a_check_that_cannot_even_install_still_comments(github, tmp_path):
    (repository := tmp_path / "repository").mkdir()
    start_repository(repository)
    head = commit(repository)
    assert check(github, 100, repository, head, {"PIP_STATUS": 1}).failed
    comment(github, 100, head)
    assert "the check did not finish" in github.comments[0]["body"]


def leave_artifact(github, number, text="Text"):
    (artifact := github.artifacts(100) / "parity-comment").mkdir(parents=True)
    (artifact / "number").write_text(number)
    (artifact / "comment.md").write_text(text)
    github.pulls["7"] = {"head": SOURCE | {"sha": "abc"}}
    github.pulls["8"] = {"head": SOURCE | {"sha": "abc", "repo": {"full_name": "other/flowfile"}}}
    return artifact


@pytest.mark.parametrize(
    ("number", "commit", "message"),
    [
        ("8", "abc", "::error::Pull request 8 is not the one"),
        ("7", "older", "::notice::Pull request 7 is no longer at older"),
        ("9", "abc", "Not Found"),
        ("7/../8", "abc", "does not hold a pull request's number"),
        ("", "abc", "does not hold a pull request's number"),
    ],
)
def test_a_run_comments_only_on_the_pull_request_at_its_commit(github, number, commit, message):
    leave_artifact(github, number)
    assert message in comment(github, 100, commit).log
    assert github.comments == []


@pytest.mark.parametrize("conclusion", ["action_required", "cancelled", "startup_failure"])
def test_a_run_that_never_checked_anything_is_skipped(github, conclusion):
    job = comment(github, 100, "abc", conclusion)
    assert not job.failed
    assert f"The check ended as {conclusion}" in job.log
    assert github.comments == []


def test_a_link_in_the_artifact_is_not_followed(github, tmp_path):
    text = leave_artifact(github, "7") / "comment.md"
    text.symlink_to(text.rename(tmp_path / "private"))
    assert comment(github, 100, "abc").failed
    assert github.comments == []


def test_the_text_of_the_artifact_is_only_data(github):
    text = '@number $(echo ran) "\\(env)" ' + "é" * 70_000
    leave_artifact(github, "7\n", text)
    assert not comment(github, 100, "abc").failed
    assert text[:60_000] in github.comments[0]["body"]


@pytest.mark.nightly
def test_two_nights_keep_one_issue_and_carry_their_state(github, flowfile):
    repository, broken = flowfile.repository, flowfile.broken

    def night(run_id, *shards):
        options = {"repository": repository, "commit": broken, "inputs": {"fuzz": FEW_SORTS}}
        for shard in shards:
            job = Job(github, run_id, matrix={"shard": shard}, **options).run(NIGHTLY, "fuzz")
            assert not job.failed, job.log
            assert f"with seed {run_id}" in job.log
        return Job(github, run_id, commit=broken).run(NIGHTLY, "publish")

    first = night(100, "1/2", "2/2")
    assert not first.failed, first.log
    assert "4 generated cases, with seed 100" in first.summary
    issue = next(issue for issue in github.issues if "another order" in issue["title"])
    assert "sort" in issue["title"].lower()
    assert "descending=" in issue["body"]
    assert list(github.artifacts(100).glob("parity-findings/findings/sort-*/test_*.py"))
    for artifact in ("parity-shard-*", "parity-findings"):
        assert list(github.artifacts(100).glob(f"{artifact}/findings/*/.*")), "hidden files were left out"

    (key,) = (key for key in github.caches if "1-of-2" in key)
    github.caches[key] = json.dumps(json.loads(github.caches[key]) | {"reached": ["from the first night"]}).encode()
    second = night(200, "1/2")
    assert second.failed
    assert "shard 2/2 is missing" in second.summary
    assert "/runs/200" in issue["body"]
    assert len({issue["body"].splitlines()[0] for issue in github.issues}) == len(github.issues)
    assert b"from the first night" in github.caches[key.replace("100", "200")]


def publish(github, run_id, *findings, run=None, **inputs):
    shard = github.artifacts(run_id) / "parity-shard-1-of-1"
    flow = save(chain(source(a=[1])), shard / "flow.yaml").name
    write_board(shard / "scoreboard.json", findings=[{"flow": flow} | found for found in findings], run=run)
    return Job(github, run_id, inputs={name.replace("_", "-"): text for name, text in inputs.items()}).run(
        NIGHTLY, "publish"
    )


@pytest.mark.slow
def test_issues_follow_ids_and_respect_how_they_were_closed(github):
    marker = "<!-- flowfile-parity finding: a -->"
    others = [
        {"number": 1, "state": "open", "user": {"login": "someone"}, "body": marker},
        {"number": 2, "state": "open", "user": BOT, "body": None},
    ]
    github.issues += map(dict, others)
    found = [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d", "known": "entry"}]
    first = publish(github, 100, *found, max_issues="2")
    assert not first.failed, first.log
    assert "2 opened, 0 updated, 1 left" in first.summary
    fixed, dismissed = github.issues[2:]
    fixed.update(state="closed", state_reason="completed", title="Renamed")
    dismissed.update(state="closed", state_reason="not_planned", body=dismissed["body"].replace("\n", "\r\n"))

    assert "1 opened, 2 updated, 0 left" in publish(github, 200, *found).summary
    assert github.issues[:2] == others
    states = [(issue["title"], issue["state"], issue["labels"]) for issue in github.issues[2:]]
    assert states == [
        ("Renamed", "open", ["parity"]),
        ("Parity: b", "closed", ["parity"]),
        ("Parity: c", "open", ["parity"]),
    ]
    assert github.calls.read_text().count("POST labels") == 1


@pytest.mark.slow
def test_writes_are_spaced_and_capped_and_what_matters_most_comes_first(github):
    for number, key in enumerate(["a", "b", "c"], 1):
        body = f"<!-- flowfile-parity finding: {key} -->"
        github.issues.append({"number": number, "state": "open", "user": BOT, "body": body})
    github.issues[2].update(state="closed", state_reason="completed")
    found = [{"id": key, "silent": True} for key in "abcd"] + [{"id": "z", "title": "It broke", "regression": True}]
    crashed = {"seed": 1, "interrupted": True, "crashed": "OSError: no room"}
    job = publish(github, 100, *found, run=crashed, max_issues="1", max_edits="2")
    assert "1 opened, 2 updated, 2 left" in job.summary, job.log
    assert ["/runs/100" in issue["body"] for issue in github.issues] == [True, False, True, True]
    assert github.issues[2]["state"] == "open"
    assert github.issues[3]["title"] == "Parity regression: It broke"
    calls = github.calls.read_text().splitlines()
    assert calls[1::2] == ["POST labels", "POST issues", "PATCH issues", "PATCH issues"]
    assert calls[::2] == ["sleep 1"] * 4
    # A shard that crashed turns the night red, but its findings are published.
    assert job.failed
    assert "shard 1/1 crashed: OSError: no room" in job.summary


def test_a_night_without_any_shard_fails(github):
    job = Job(github, 100).run(NIGHTLY, "publish")
    assert job.failed
    assert "every shard is missing" in job.summary


def as_workflow(action):
    """actionlint does not read the steps of an action, so they are given to it as a workflow."""
    definition = yaml.safe_load(action.read_text())
    inputs = {name: about | {"type": "string"} for name, about in definition.get("inputs", {}).items()}
    job = {"runs-on": "ubuntu-latest", "steps": definition["runs"]["steps"]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


@pytest.mark.slow
def test_actionlint_and_shellcheck_find_nothing(tmp_path):
    actionlint, shellcheck = require("actionlint"), require("shellcheck")
    for name in (".github", "actions"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    # With local paths, the inputs that the examples give are checked against the actions.
    texts = [re.sub(r"OWNER/flowfile-parity/?(.*)@main", r"./\1", text) for text in EXAMPLES.values()]
    for number, text in enumerate([*texts, *map(as_workflow, ACTIONS)]):
        (tmp_path / f".github/workflows/{number}.yml").write_text(text)
    for command in ([actionlint], [shellcheck, ROOT / ".ci/tools", *ROOT.glob("actions/**/*.sh")]):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_no_job_that_can_write_runs_the_code_of_a_pull_request():
    ours = [yaml.safe_load(path.read_text()) for path in ROOT.glob(".github/workflows/*.yml")]
    writers = 0
    for workflow in [*ours, CHECK, COMMENT, NIGHTLY]:
        for job in workflow["jobs"].values():
            if "write" in job.get("permissions", workflow["permissions"]).values():
                writers += 1
                assert set(workflow[True]) <= {"workflow_run", "schedule", "workflow_dispatch"}  # YAML reads `on` so
                assert all(step.keys() <= {"uses", "with"} for step in job["steps"])
                assert not any({"ref", "repository"} & step.get("with", {}).keys() for step in job["steps"])
    assert writers == 4
    for action in ACTIONS:  # an expression inside a script would let a branch's name become code
        assert not any("${{" in step.get("run", "") for step in yaml.safe_load(action.read_text())["runs"]["steps"])


def test_the_repository_is_tested_on_every_python_that_it_names():
    job = yaml.safe_load((ROOT / ".github/workflows/pull-request.yml").read_text())["jobs"]["tox"]
    named = SpecifierSet(tomli.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
    assert job["strategy"]["matrix"]["python"] == list(named.filter(f"3.{minor}" for minor in range(30)))
    assert {"python-version": "${{ matrix.python }}"} in [step.get("with") for step in job["steps"]]


def test_every_upload_includes_hidden_files():
    steps = [step for action in ACTIONS for step in yaml.safe_load(action.read_text())["runs"]["steps"]]
    uploads = [step["with"] for step in steps if "upload-artifact" in step.get("uses", "")]
    assert [upload.get("include-hidden-files") for upload in uploads] == [True] * 4
