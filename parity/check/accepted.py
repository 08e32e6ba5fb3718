"""What a pull request has accepted, though it would block. It lies in a hidden folder of the user's corpus."""

from collections.abc import Iterable
from pathlib import Path

from parity.errors import InputError
from parity.flow.case import Case
from parity.storage import read_data, refuse_newer, to_yaml, write_json, write_text

ACCEPTED_FORMAT = 1
FOLDER = ".accepted"
_ROWS = "cases.json"


def witnesses(corpora: Iterable[Path]) -> list[Path]:
    """Each holds only while it shows something worse than the base, and so ends when its pull request is merged."""
    return [path for corpus in corpora for path in sorted((corpus / FOLDER).glob("*.yaml"))]


def add_witness(corpus: Path, name: str, case: Case, version: str) -> None:
    write_text(corpus / FOLDER / f"{name}-{case.fingerprint().hex()[:4]}.yaml", to_yaml(case.to_flow(version)))


def row_name(case: str, exporter: str, verdict: str | None) -> str:
    """`verdict` is None for a case that is gone."""
    return f"{case} on {exporter}: {verdict or 'removed'}"


def rows(corpora: Iterable[Path]) -> list[str]:
    """Of scoreboards. `diff` honours those that the new scoreboard lists more often than the old one."""
    return [name for corpus in corpora for name in _read_rows(corpus / FOLDER / _ROWS)]


def has_row(corpora: Iterable[Path], case: str, exporter: str, verdict: str) -> bool:
    return row_name(case, exporter, verdict) in rows(corpora)


def add_rows(corpus: Path, names: list[str]) -> None:
    write_json(corpus / FOLDER / _ROWS, {"format": ACCEPTED_FORMAT, "cases": sorted([*rows([corpus]), *names])})


def _read_rows(path: Path) -> list[str]:
    if not path.exists():
        return []
    data = read_data(path, json_only=True)
    refuse_newer(path, data, "acceptance", ACCEPTED_FORMAT)
    names = data.get("cases") if isinstance(data, dict) else None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'{path}: must be a JSON object with a list of texts under "cases"')
    return names
