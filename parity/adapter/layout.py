"""Flowfile's packages, files and conventions. They guide the search and the reports, and decide no verdict."""

from pathlib import Path

CORE = "flowfile_core"
PYTHON_API = "flowfile_frame"
REMOTE_ENGINE = "flowfile_worker"
PACKAGES = ("flowfile", CORE, PYTHON_API, REMOTE_ENGINE, "shared")  # that a case can run
CHECKOUT_FOLDERS = (*PACKAGES, "flowfile_scheduler", "tools")  # all the code that is needed of a checkout
DEPENDENCIES = ("polars_expr_transformer", "pl_fuzzy_frame_match")  # by Flowfile's author

# Paths below the folder from which the core is imported.
EXPORTER_FOLDER = f"{CORE}/flowfile/code_generator"
NOTEBOOK_FILE = f"{CORE}/notebook/render.py"
PROJECT_FILES = (f"{EXPORTER_FOLDER}/project_exporter.py", f"{EXPORTER_FOLDER}/project_shim.py")
GRAPH_FILES = (f"{CORE}/flowfile/flow_graph.py", f"{CORE}/flowfile/flow_graph/**/*.py")
DATA_ENGINE_FILE = f"{CORE}/flowfile/flow_data_engine/flow_data_engine.py"
# Nothing in these files runs for a flow, apart from an entry point.
SERVER_FILES = ("*/routes/*", "*routes.py", "*/main.py", "*/__main__.py", "*/alembic/*", "*/ai/*", "flowfile/web/*")

# Each node type has a method that exports it and one that adds it to a graph. Their names start like this.
HANDLER, BUILDER = "_handle_", "add_"
SAVING = ("save_flow", "get_flowfile_data", "to_yaml_dict")
PUSHING = ("push_notebook", "plan_push")
ENTRY_POINTS = (*SAVING, *PUSHING, "open_flow", "run_graph", "export_flow_to_*", "render", f"{HANDLER}*", f"{BUILDER}*")

# What an export consists of.
ENTRY = "pipeline.py"
MAIN = "main.py"
FUNCTION = "run_etl_pipeline"
PARAMETER_MARK = "__FF_PARAM_{}__"  # in a node's code, until the exporter makes an argument of it

# What a process that imports Flowfile may inherit from the user.
INHERITED = ("PATH", "LANG", "LC_", "TZ", "PYTHON", "LD_LIBRARY_PATH", "DYLD_", "OPENBLAS_", "VIRTUAL_ENV", "CONDA_")
USERS_PATHS = "PARITY_USERS_PATHS"  # holds those of the user's variables that name a path, for their own script


def is_exporter_source(name: str) -> bool:
    return name.startswith(f"{EXPORTER_FOLDER}/") or name == NOTEBOOK_FILE


def private_environment(home: Path) -> dict[str, str]:
    """Importing Flowfile migrates whatever its variables point to, so they all point into a folder of our own."""
    return {
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "XDG_CONFIG_HOME": str(home / "config"),
        "FLOWFILE_STORAGE_DIR": str(home / "storage"),
        "FLOWFILE_DB_PATH": str(home / "catalog.db"),
        "FLOWFILE_SECURE_STORAGE_PATH": str(home / "secrets"),
        "FLOWFILE_TELEMETRY": "0",
        "FLOWFILE_OFFLOAD_TO_WORKER": "0",
        "no_proxy": "*",  # on macOS, urllib would otherwise ask the system for proxies, which is unsafe in a fork
        "POLARS_MAX_THREADS": "1",  # cases are small, and there is a worker per core
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONHASHSEED": "0",  # the engine orders some columns by a set
        "PYTHONUTF8": "1",
    }
