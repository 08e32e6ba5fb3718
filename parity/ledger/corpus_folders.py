"""Where pinned flows and ledgers are: the corpus that ships with the package, and the user's own."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from parity.config import project_setting
from parity.flow.case import Case
from parity.flow.loading import load_case

LEDGER = "ledger.yaml"


def bundled_corpus() -> Path:
    return Path(str(files("parity.corpus"))).resolve()


def own_corpus(start: Path | None = None) -> Path | None:
    setting = project_setting("corpus", start)
    return Path(*setting).resolve() if setting else None


def corpus_folders(start: Path | None = None) -> list[Path]:
    """The user's own comes last, and its entries take precedence."""
    return list(dict.fromkeys(filter(None, [bundled_corpus(), own_corpus(start)])))


def load_corpus_flow(path: Path) -> Case:
    """A bundled flow carries all that it reads. Linking the hundreds of files beside it would outlast its run."""
    case = load_case(path)
    return replace(case, folder=None) if path.resolve().is_relative_to(bundled_corpus()) else case
