"""The settings under [tool.parity] in a project's pyproject.toml."""

from pathlib import Path

import tomli

from parity.errors import InputError


def project_setting(key: str, start: Path | None = None) -> tuple[Path, str] | None:
    """The folder of the nearest pyproject.toml, and the text that it gives for this key."""
    start = (start or Path.cwd()).resolve()
    config = next(filter(Path.is_file, (folder / "pyproject.toml" for folder in (start, *start.parents))), None)
    if config is None:
        return None
    try:  # not through parity.storage: the action reads this before it installs anything but tomli
        text = tomli.loads(config.read_text(encoding="utf-8-sig")).get("tool", {}).get("parity", {}).get(key)
    except ValueError as error:
        raise InputError(f"{config}: not valid TOML: {error}") from error
    if not isinstance(text, str | None):
        raise InputError(f"{config}: tool.parity.{key} must be text in quotes")
    return None if text is None else (config.parent, text)
