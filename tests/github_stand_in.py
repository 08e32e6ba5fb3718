"""As much of GitHub as the workflows use: its REST API on loopback, and a runner for their real shell steps."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import yaml
from helpers import ROOT

REPOSITORY = "owner/flowfile"
BOT = {"login": "github-actions[bot]"}
PAGE_SIZE = 2  # so that a client that reads only the first page is caught
MAX_BODY = 65_536
# It "installs" each locked package as a module that holds its version. The lock's own format is Poetry's business.
PIP = """#!/bin/bash
echo "pip $*"
if [[ -n $PIP_STATUS ]]; then exit "$PIP_STATUS"; fi
target=$PYTHONPATH
while (($#)); do
  case $1 in
    --python) cp "$(dirname "$0")/poetry-stand-in" "$2/bin/poetry" ;;
    --target) target=$2 && cp -R "${*: -1}" "$target" ;;
    --requirement) grep == "$2" | while IFS== read -r name _ v; do echo "VERSION = $v" > "$target/$name.py"; done ;;
  esac
  shift
done
"""
POETRY = """#!/bin/bash
[[ "$1 $3 $4 $5" == "--directory export --without-hashes --output" ]] && grep == "$2/poetry.lock" > "$6"
"""
SLEEP = '#!/bin/sh\necho "sleep $1" >> "$CALLS"\n'


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(["git", *identity, *words], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


class GitHub(HTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Api)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.pulls, self.comments, self.issues, self.labels, self.caches = {}, [], [], {}, {}
        self.calls = folder / "calls"  # each request that writes, and each pause, in order
        self.calls.touch()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def artifacts(self, run_id):
        return self.folder / f"artifacts/{run_id}"


class _Api(BaseHTTPRequestHandler):
    """A token is the list of the permissions that it may write with."""

    def log_message(self, *_):
        pass

    def _route(self):
        address = urlsplit(self.path)
        return address.path.removeprefix(f"/repos/{REPOSITORY}/").split("/"), dict(parse_qsl(address.query))

    def do_GET(self):
        route, query = self._route()
        match route:
            case ["pulls", number] if number in self.server.pulls:
                return self._answer(200, self.server.pulls[number])
            case ["labels", name] if name in self.server.labels:
                return self._answer(200, self.server.labels[name])
            case ["issues", number, "comments"]:
                items = [comment for comment in self.server.comments if comment["on"] == number]
            case ["issues"]:
                items = [
                    issue
                    for issue in self.server.issues
                    if query.get("state", "open") in ("all", issue["state"])
                    and query.get("creator") in (None, issue["user"]["login"])
                ]
            case _:
                return self._answer(404, {"message": "Not Found"})
        page = int(query.get("page", 1))
        following = f"{self.server.url}{urlsplit(self.path).path}?{urlencode(query | {'page': page + 1})}"
        link = f'<{following}>; rel="next"' if len(items) > page * PAGE_SIZE else ""
        return self._answer(200, items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], link)

    def _write(self):
        if length := self.headers["Content-Length"]:
            content = self.rfile.read(int(length))
        else:
            content = b""
            while size := int(self.rfile.readline(), 16):
                content += self.rfile.read(size + 2)[:size]
        route, sent, github = self._route()[0], json.loads(content), self.server
        if ("pull-requests" if "comments" in route else "issues") not in self.headers["Authorization"]:
            return self._answer(403, {"message": "Resource not accessible by integration"})
        with github.calls.open("a") as calls:
            print(self.command, route[0], file=calls)
        if len(sent.get("body", "")) > MAX_BODY:
            return self._answer(422, {"message": "Body is too long"})
        match self.command, route:
            case "POST", ["issues", number, "comments"]:
                github.comments.append({"id": len(github.comments) + 1, "on": number, "user": BOT} | sent)
            case "PATCH", ["issues", "comments", number]:
                github.comments[int(number) - 1].update(sent)
            case "POST", ["labels"] if sent["name"] not in github.labels:
                github.labels[sent["name"]] = sent
            case "POST", ["issues"]:
                sent["labels"] = [name for name in sent["labels"] if name in github.labels]
                github.issues.append({"number": len(github.issues) + 1, "state": "open", "user": BOT} | sent)
            case "PATCH", ["issues", number]:
                github.issues[int(number) - 1].update(sent)
            case _:
                return self._answer(404, {"message": "Not Found"})
        return self._answer(200, {})

    do_POST = do_PATCH = _write

    def _answer(self, status, data, link=""):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())


def _evaluate(expression, context):
    def word(found):
        if found[0].startswith("'"):
            return found[0]
        operators = {"&&": " and ", "||": " or ", "!": " not ", "always()": "True", "cancelled()": "False"}
        if found[0] in operators:
            return operators[found[0]]
        value = context
        for name in found[0].split("."):
            value = (value or {}).get(name, "")
        return repr(value)

    return eval(re.sub(r"'[^']*'|&&|\|\||!(?!=)|[a-z][\w.-]*(\(\))?", word, expression).strip())


def _expand(values, context):
    return {
        name: re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(_evaluate(found[1], context)), str(value))
        for name, value in values.items()
    }


def _wanted(holder, context, failed):
    condition = holder.get("if", "'always true'").removeprefix("${{").removesuffix("}}")
    return bool(_evaluate(condition, context)) and (not failed or "()" in condition)


@dataclass
class Job:
    """One job of a workflow. `inputs` are given to our action, on top of those in the workflow."""

    github: GitHub
    run_id: int
    event: dict = field(default_factory=dict)
    repository: Path | None = None
    commit: str = "0" * 40
    matrix: dict = field(default_factory=dict)
    inputs: dict = field(default_factory=dict)
    environment: dict = field(default_factory=dict)
    failed: bool = False
    log: str = ""

    def run(self, workflow, name):
        job = workflow["jobs"][name]
        self.folder = Path(tempfile.mkdtemp(dir=self.github.folder))
        for part in ("work", "temp", "bin", "home", "site"):
            (self.folder / part).mkdir()
        (self.folder / "summary").touch()
        for program, script in {"pip": PIP, "poetry-stand-in": POETRY, "sleep": SLEEP}.items():
            (self.folder / "bin" / program).write_text(script)
            (self.folder / "bin" / program).chmod(0o755)
        writes = [name for name, level in job.get("permissions", workflow["permissions"]).items() if level == "write"]
        about = {"event": self.event, "run_id": self.run_id, "run_attempt": 1, "token": "+".join(["read", *writes])}
        context = {"github": about, "matrix": self.matrix, "runner": {"temp": str(self.folder / "temp")}}
        if _wanted(job, context, False):
            self._steps(job["steps"], context, None)
        self.summary = (self.folder / "summary").read_text()
        return self

    def _steps(self, steps, context, action):
        context = context | {"steps": {}}
        for step in steps:
            if not _wanted(step, context, self.failed):
                continue
            given = _expand(step.get("with", {}), context)
            if "run" in step:
                outputs = self._shell(step["run"], _expand(step.get("env", {}), context), action)
                context["steps"][step.get("id")] = {"outputs": outputs}
            elif ours := re.fullmatch(r"OWNER/flowfile-parity/?(.*)@main", step["uses"]):
                definition = yaml.safe_load((ROOT / ours[1] / "action.yml").read_text())
                defaults = {name: about["default"] for name, about in definition.get("inputs", {}).items()}
                inputs = defaults | given | self.inputs
                assert inputs.keys() == defaults.keys()
                self._steps(definition["runs"]["steps"], context | {"inputs": inputs}, ROOT / ours[1])
            else:
                getattr(self, re.sub(r"\W", "_", step["uses"].removeprefix("actions").partition("@")[0]))(given)

    def _shell(self, script, variables, action):
        output = self.folder / "output"
        output.write_text("")
        environment = {
            "PATH": os.pathsep.join([str(self.folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "HOME": self.folder / "home",
            "PYTHONPATH": self.folder / "site",
            "CALLS": self.github.calls,
            "CI": "true",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_TELEMETRY": "0",
            "GH_ENTERPRISE_TOKEN": variables.get("GH_TOKEN", ""),  # gh keeps GH_TOKEN for github.com
            "GITHUB_ACTION_PATH": action,
            "GITHUB_API_URL": self.github.url,
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_OUTPUT": output,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": self.run_id,
            "GITHUB_SHA": self.commit,
            "GITHUB_STEP_SUMMARY": self.folder / "summary",
            "RUNNER_TEMP": self.folder / "temp",
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
            cwd=self.folder / "work",
            env={name: str(value) for name, value in (environment | self.environment | variables).items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log += done.stdout
        self.failed |= done.returncode != 0
        return dict(line.split("=", 1) for line in output.read_text().splitlines())

    def _checkout(self, given):
        place = self.folder / "work" / given.get("path", "")
        place.mkdir(exist_ok=True)
        git(place, "init", "-q")
        git(place, "fetch", "-q", "--depth=1", self.repository.as_uri(), given.get("ref", self.commit))
        git(place, "checkout", "-q", "FETCH_HEAD")

    def _setup_python(self, given):
        """The steps use the Python of the tests."""

    def _upload_artifact(self, given):
        assert "/" not in given["name"]
        left_out = None if given.get("include-hidden-files") == "True" else shutil.ignore_patterns(".*")
        if Path(given["path"]).exists():
            shutil.copytree(given["path"], self.github.artifacts(self.run_id) / given["name"], ignore=left_out)

    def _download_artifact(self, given):
        pattern = given.get("name") or given["pattern"]
        stored = self.github.artifacts(given.get("run-id", self.run_id))
        found = [artifact for artifact in stored.glob("*") if fnmatch(artifact.name, pattern)]
        self.failed |= "name" in given and not found
        for artifact in found:
            place = Path(given["path"], artifact.name) if len(found) > 1 else Path(given["path"])
            shutil.copytree(artifact, place, symlinks=True)

    def _cache_restore(self, given):
        for key, content in self.github.caches.items():  # the newest is written last
            if key.startswith(given["restore-keys"]):
                Path(given["path"]).write_bytes(content)

    def _cache_save(self, given):
        self.github.caches.setdefault(given["key"], Path(given["path"]).read_bytes())
