"""Finding the files that a scoreboard names. It may come from another machine, so any of them can be absent."""

import os
from pathlib import Path

from parity.errors import InputError
from parity.ledger.corpus_folders import bundled_corpus
from parity.storage import read_data

SCOREBOARD = "scoreboard.json"
MAX_LISTING = 20_000  # characters of one flow or script


def scoreboard_path(given: Path) -> Path:
    """A run's folder stands for its scoreboard."""
    return given / SCOREBOARD if os.path.isdir(given) else given


def case_file(name: str, scoreboard: Path) -> Path | None:
    """A case is named relative to where the run was made: here, or somewhere above its scoreboard."""
    places = [folder / name for folder in (Path.cwd(), *scoreboard.resolve().parents)]
    if name.startswith("corpus/"):
        places.append(bundled_corpus() / name.removeprefix("corpus/"))
    return next(filter(os.path.isfile, places), None)


def run_file(name: str, scoreboard: Path) -> Path | None:
    """A file that the run wrote, which never lies outside the run's folder."""
    folder = scoreboard.parent.resolve()
    path = folder / name
    return path.resolve() if os.path.isfile(path) and path.resolve().is_relative_to(folder) else None


def flow_text(path: Path | None) -> str:
    """Empty unless the file is a flow, so that a scoreboard cannot get any other file published."""
    if path is None:
        return ""
    try:
        data = read_data(path)
    except InputError:
        return ""
    is_flow = isinstance(data, dict) and isinstance(data.get("nodes"), list)
    return path.read_text(encoding="utf-8-sig", errors="replace") if is_flow else ""


def clipped(text: str, limit: int = MAX_LISTING) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n# cut here: the file has the rest"
