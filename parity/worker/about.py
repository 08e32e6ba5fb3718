"""What the Flowfile under test says of itself."""

import hashlib
from importlib import import_module
from pathlib import Path

import flowfile_core
import polars as pl
import tomli
from flowfile_core.configs.node_store import node_dict
from flowfile_core.schemas.schemas import NODE_TYPE_TO_SETTINGS_CLASS, FlowfileSettings
from polars_expr_transformer import get_all_expressions

from parity.outcome import WHOLE_FLOW, About
from parity.worker import sandbox
from parity.worker.running import exports, script_runner
from parity.worker.setting_paths import options_by_name, setting_paths

_SOURCE_PACKAGES = ("flowfile", "flowfile_core", "flowfile_frame", "shared")
_ABILITIES = {  # each with the module that provides it
    "arguments": exports.FOLDER / "param_codegen.py",
    "custom_node": Path("flowfile/user_defined/registry.py"),
}


def about() -> About:
    models = {
        name: model
        for name, model in NODE_TYPE_TO_SETTINGS_CLASS.items()
        if name in node_dict and not getattr(node_dict[name], "custom_node", False)
    }
    root = Path(flowfile_core.__file__).parent
    return About(
        version=_checkout_version(root) or str(flowfile_core.__version__),
        root=str(root),
        settings={name: options_by_name(model) for name, model in models.items()},
        functions=sorted(get_all_expressions()),
        paths={name: setting_paths(model) for name, model in (models | {WHOLE_FLOW: FlowfileSettings}).items()},
        abilities=frozenset(name for name, module in _ABILITIES.items() if (root / module).is_file()),
        polars=pl.__version__,
        script_polars=script_runner.polars_version(),
        source_hash=_source_hash(),
        exporter_folder=str(exports.FOLDER),
        confined=sandbox.confined,
    )


def _source_hash() -> str:
    """The same for a release, however it was installed or copied. Ledgers store it, so it must never change."""
    digest = hashlib.sha256()
    for package in _SOURCE_PACKAGES:
        folder = next(iter(import_module(package).__path__))
        names = [path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.py")]
        for name in sorted(names):
            content = Path(folder, name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(f"{package}/{name} {len(content)}\n".encode() + content)
    return digest.hexdigest()[:16]


def _checkout_version(root: Path) -> str | None:
    """An early checkout takes its `__version__` from whichever release is installed."""
    if root.parent.name != root.name or (root.parents[1] / "shared" / "_version.py").is_file():
        return None
    try:
        return str(tomli.loads((root.parents[1] / "pyproject.toml").read_text("utf-8"))["tool"]["poetry"]["version"])
    except (OSError, ValueError, KeyError):
        return None
