"""What the Flowfile under test says of itself."""

import hashlib
from importlib import import_module
from pathlib import Path

import tomli
from packaging.version import Version

from parity.adapter import catalog, graphs, layout
from parity.adapter.names import RENAMED, Name
from parity.adapter.setting_paths import options_by_name, setting_paths
from parity.outcome import WHOLE_FLOW, About

_HASHED_PACKAGES = ("flowfile", layout.CORE, layout.PYTHON_API, "shared")
_ARGUMENTS_SINCE = Version("0.12.8")  # the exported function takes the flow's parameters

_core_version = Name("flowfile_core.__version__")
_flow_settings = Name("flowfile_core.schemas.schemas.FlowfileSettings")
_template = Name("flowfile_core.schemas.schemas.NodeTemplate")
_is_custom, _inputs, _takes_any_number = map(_template.member, ("custom_node", "input", "multi"))
_frame_parameter = Name("flowfile.add_flow_parameter", since="0.21.0")
_formula_functions = Name("polars_expr_transformer.get_all_expressions")


def about() -> About:
    templates = graphs.node_templates.value
    models = {
        name: model
        for name, model in graphs.settings_models.value.items()
        if name in templates and not _is_custom.of(templates[name])
    }
    abilities = {
        "arguments": Version(version()) >= _ARGUMENTS_SINCE,
        "custom_node": catalog.load_node_file.exists,
        "frame_parameters": _frame_parameter.exists,
    }
    return About(
        version=version(),
        root=str(_folder_of(layout.CORE)),
        settings={name: options_by_name(model) for name, model in models.items()},
        functions=sorted(_formula_functions()),
        paths={name: setting_paths(model) for name, model in (models | {WHOLE_FLOW: _flow_settings.value}).items()},
        inputs={
            name: None if _takes_any_number.of(templates[name]) else _inputs.of(templates[name]) for name in models
        },
        abilities=frozenset(name for name, has_it in abilities.items() if has_it),
        source_hash=_source_hash(),
        renamed=RENAMED,
        is_tidy=graphs.can_release_graphs(),
    )


def version() -> str:
    """An early checkout takes its `__version__` from whichever release is installed, so its own file is asked."""
    core = _folder_of(layout.CORE)
    checkout = core.parents[1]
    if core.parent.name == core.name and not (checkout / "shared" / "_version.py").is_file():
        try:
            return str(tomli.loads((checkout / "pyproject.toml").read_text("utf-8"))["tool"]["poetry"]["version"])
        except (OSError, ValueError, KeyError):
            pass
    return str(_core_version.value)


def _folder_of(package: str) -> Path:
    return Path(next(iter(import_module(package).__path__)))


def _source_hash() -> str:
    """The same for a release, however it was installed or copied. Ledgers store it, so it must never change."""
    digest = hashlib.sha256()
    for package in _HASHED_PACKAGES:
        folder = _folder_of(package)
        for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py")):
            content = (folder / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(f"{package}/{name} {len(content)}\n".encode() + content)
    return digest.hexdigest()[:16]
