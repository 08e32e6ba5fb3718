"""One HTML page for a scoreboard. It runs no flow: all that it shows is read from the run's files."""

import hashlib
import json
from base64 import b64encode
from collections import Counter
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from parity.findings.labels import label_order
from parity.findings.scoreboard import Stats
from parity.findings.wording import (
    changed_sentence,
    checks_sentence,
    gaps,
    real_data_lines,
    undated_sentence,
    unexecuted_lines,
    versions_sentence,
)
from parity.rendering import counted, one_line, printable, render
from parity.reporting import drawing, overview
from parity.reporting.comment import Source, side_order
from parity.reporting.entries import PageEntry, run_entries
from parity.reporting.evidence import side_label
from parity.storage import write_text

PAGE = "report.html"


def write_page(source: Source) -> Path:
    path = source.path.with_name(PAGE)
    write_text(path, page(source))
    return path


def page(source: Source) -> str:
    board = source.board
    entries = run_entries(source)
    times = [finding.seconds for finding in board.findings]
    seconds = max([board.run.seconds, *times]) if board.run else 0
    return render_page(
        "report.run.html.j2",
        entries,
        board.stats,
        board=board,
        totals=overview.totals(entries),
        statuses=Counter(entry.status for entry in entries),
        gaps=gaps(board),
        real_data=real_data_lines([*board.findings, *board.flaky]),
        undated=undated_sentence(board),
        versions=versions_sentence(board),
        checks=checks_sentence(board),
        changed=changed_sentence(board),
        unexecuted=unexecuted_lines(board),
        seconds=seconds,
        discoveries=drawing.discoveries(times, seconds) if seconds and times else "",
    )


def render_page(template: str, entries: list[PageEntry], stats: Stats, **values: Any) -> str:
    """`template` extends report.html.j2."""
    _number_repeated_names(entries)
    style, script = _asset("report.css"), _asset("report.js")
    return render(
        template,
        entries=entries,
        grid=overview.grid(entries, stats),
        choices=_choices(entries),
        side_label=side_label,
        drawing=drawing,
        counted=counted,
        line=one_line,
        text=printable,
        link=_link,
        facets=lambda entry: json.dumps(_facets(entry)),
        rows_of=lambda columns: zip_longest(*(column.cells for column in columns)),
        style=style,
        script=script,
        # A second defence behind escaping: the browser runs this one script, and fetches nothing.
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
        **values,
    )


def _number_repeated_names(entries: list[PageEntry]) -> None:
    """A case that fails in two ways has two entries, and a link must tell them apart."""
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.name] += 1
        if seen[entry.name] > 1:
            entry.name += f" ({seen[entry.name]})"


def _facets(entry: PageEntry) -> dict[str, list[str]]:
    """The values under which each filter lists an entry."""
    facets = {
        "kind": entry.kinds,
        "side": entry.sides,
        "node": entry.node_types,
        "at": [f"{name} {side}" for name, side in entry.cells],
        "function": entry.functions,
        "status": [entry.status],
        "family": [entry.family] if entry.family else [],
        "change": [entry.change] if entry.change else [],
    }
    return {name: [one_line(value) for value in values] for name, values in facets.items()}


def _choices(entries: list[PageEntry]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for entry in entries:
        for name, values in _facets(entry).items():
            found.setdefault(name, set()).update(values)
    choices = {name: sorted(values) for name, values in found.items() if values}
    choices.get("kind", []).sort(key=label_order)
    choices.get("side", []).sort(key=side_order)
    return choices


def _link(**state: str) -> str:
    """To a view of the same page. report.js reads it."""
    return "#" + urlencode({name: one_line(value) for name, value in state.items()}, errors="replace")


def _asset(name: str) -> str:
    return files("parity").joinpath(f"templates/{name}").read_text("utf-8")


def _allowed(content: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
