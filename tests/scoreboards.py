"""Shared by the tests of reporting: scoreboards with only the fixed keys, and Markdown as a reader gets it."""

import json
from collections import Counter
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import LedgerFile
from parity.storage import to_yaml

HOSTILE = "</script>|@all```"
COMMENT_LIMIT = 65_536
_VERDICTS = {"passed": "match", "xpassed": "match", "failed": "mismatch", "xfailed": "mismatch", "skipped": "refused"}


def result(case, status, exporter="polars", **more):
    return {"case": case, "exporter": exporter, "verdict": _VERDICTS[status], "status": status, "known": None} | more


def write_board(path, results=(), **more):
    board = {
        "format": 1,
        "flowfile": "0.23.3",
        "counts": dict.fromkeys(_VERDICTS, 0) | Counter(row["status"] for row in results),
        "results": list(results),
        "findings": [],
        "stats": {"cases": len({row["case"] for row in results}), "verdicts": {}, "node_types": {}},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(board | more), encoding="utf-8")
    return path


def own_ledger(project, corpus, entries=()):
    """Make `entries` the whole ledger of a project, whatever the bundled one holds."""
    retired = [entry.id for entry in LedgerFile.read(bundled_corpus()).entries]
    (project / corpus).mkdir(parents=True, exist_ok=True)
    (project / "pyproject.toml").write_text(f'[tool.parity]\ncorpus = "{corpus}"\n')
    (project / corpus / "ledger.yaml").write_text(to_yaml({"format": 1, "retired": retired, "entries": list(entries)}))


class Rendered(HTMLParser):
    """`code` is the text inside code, where GitHub makes no mention or link, and `prose` all other text."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.code, self.prose, self._in_code = Counter(), [], "", False
        self.feed(MarkdownIt("commonmark").enable("table").render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self._in_code |= tag == "code"

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_data(self, text):
        if self._in_code:
            self.code.append(text)
        else:
            self.prose += text
