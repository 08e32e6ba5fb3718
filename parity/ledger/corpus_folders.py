"""Where pinned flows and ledgers are: the corpus that ships with the package, and the user's own."""

from importlib.resources import files
from pathlib import Path

import tomli

from parity.errors import InputError

LEDGER = "ledger.yaml"


def bundled_corpus() -> Path:
    return Path(str(files("parity.corpus"))).resolve()


def own_corpus(start: Path | None = None) -> Path | None:
    """`corpus` under [tool.parity] in the nearest pyproject.toml."""
    start = (start or Path.cwd()).resolve()
    config = next(filter(Path.is_file, (folder / "pyproject.toml" for folder in (start, *start.parents))), None)
    if config is None:
        return None
    try:
        name = tomli.loads(config.read_text(encoding="utf-8-sig")).get("tool", {}).get("parity", {}).get("corpus")
    except ValueError as error:
        raise InputError(f"{config}: not valid TOML: {error}") from error
    if not isinstance(name, str | None):
        raise InputError(f"{config}: tool.parity.corpus must be the path of a folder")
    return None if name is None else (config.parent / name).resolve()


def corpus_folders(start: Path | None = None) -> list[Path]:
    """The user's own comes last, and its entries take precedence."""
    return list(dict.fromkeys(filter(None, [bundled_corpus(), own_corpus(start)])))
