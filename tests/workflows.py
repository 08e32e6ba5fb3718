"""The workflows that docs/maintainers.md gives a Flowfile repository, and the events that start them."""

import re

import yaml
from github_stand_in import Job, git
from helpers import GENERATOR, ROOT
from programs import require

EXAMPLES = dict(
    re.findall(r"```yaml\n# \S+/(\S+)\.yml\n(.*?)```", (ROOT / "docs/maintainers.md").read_text(), re.DOTALL)
)
CHECK, COMMENT, NIGHTLY = (yaml.safe_load(EXAMPLES[name]) for name in ("parity", "parity-comment", "parity-nightly"))
ACTIONS = [ROOT / "action.yml", *sorted(ROOT.glob("actions/*/action.yml"))]
CORPUS = "own-flows"
ONLY_OWN_FLOWS = {"PYTEST_ADDOPTS": f"-k '{CORPUS} and polars'", "PYTEST_XDIST_AUTO_NUM_WORKERS": "0"}
FEW_SORTS = "--cases 4 --node sort --exporter polars --jobs 1"
SOURCE = {"repo": {"full_name": "fork/flowfile"}, "ref": "topic"}
LOCK = "poetry.lock"
# Live in 0.23.3: the Polars export of a pivot counts nulls, and the engine does not.
FIXED_PIVOT = [
    (f"{GENERATOR}/transform_handlers.py", old, '"aggregate_function=" + {"count": "pl.element().count()"}.get(agg_func, repr(agg_func))')  # noqa: E501
    for old in ("""f"    aggregate_function='{agg_func}'\"""", """f'        aggregate_function="{agg_func}"'""")
]  # fmt: skip


def commit(repository):
    git(repository, "add", "--all")
    git(repository, "commit", "-q", "--allow-empty", "-m", "A change")
    return git(repository, "rev-parse", "HEAD")


def start_repository(folder):
    require("git")
    git(folder, "init", "-q", "-b", "main")
    commit(folder)
    git(folder, "checkout", "-q", "-b", "topic")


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
