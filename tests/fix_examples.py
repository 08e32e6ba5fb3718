"""Three live bugs of Flowfile 0.23.3 as a small corpus, with sound and unsound patches for them."""

import difflib
import importlib.util
import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner
from helpers import GENERATOR, PACKAGES, chain, copy_flowfile, save, source

from parity.cli import parity
from parity.sides import EXPORTERS
from parity.storage import to_yaml

ISSUE = "https://example.org/issues/1"
COUNT, ZERO, NULL_KEY = "pivot-count-nulls", "filter-leading-zero", "pivot-null-key"
HANDLERS, FILTERS = f"{GENERATOR}/transform_handlers.py", f"{GENERATOR}/expression_helpers.py"
CONVERTERS = f"{GENERATOR}/code_generator.py"
ENGINE = "flowfile_core/flowfile/flow_data_engine/flow_data_engine.py"
SCHEMAS = "flowfile_core/flowfile/schema_callbacks.py"
TINY = ("--variants", 2, "--focused", 1, "--cases", 1, "--seed", 1)
AVRO = "avro-not-written"


def pivot(aggregation, **columns):
    settings = {"index_columns": ["k"], "pivot_column": "c", "value_col": "v", "aggregations": [aggregation]}
    return chain(source(**columns), ("pivot", {"pivot_input": settings}))


def equals(value, **columns):
    basic = {"field": "s", "operator": "equals", "value": value}
    return chain(source(**columns), ("filter", {"filter_input": {"mode": "basic", "basic_filter": basic}}))


def _entry(name, title, wrong_side, exporters, node, symptom, when):
    return {
        "id": name,
        "title": title,
        "exporters": exporters,
        "releases": ">=0.23.3",
        "wrong_side": wrong_side,
        "silent": symptom.startswith("mismatch"),
        "flows": {f"known/{name}.yaml": exporters},
        "rules": [{"nodes": [node], "symptoms": [symptom], "when": when}],
    }


def write_corpus(folder):
    flows = {
        f"known/{COUNT}": pivot("count", k=["a", "a"], c=["x", "x"], v=[1, None]),
        f"known/{ZERO}": equals("007", s=["007", "7"]),
        f"known/{NULL_KEY}": pivot("sum", k=["a", "a"], c=["x", None], v=[1, 2]),
        "regression/sorted": chain(source(a=[2, 1, 3]), ("sort", {"sort_input": [{"column": "a", "how": "desc"}]})),
    }
    for name, case in flows.items():
        save(case, folder / f"{name}.yaml")
    everywhere = ["polars", "flowframe", "project", "notebook"]
    counted = ["aggregations=count", "aggregations#1", "value_col:null"]
    padded = ["value~leading-zero|value2~leading-zero", "field:String"]
    entries = [
        _entry(COUNT, "A pivot's count counts nulls", "export", ["polars"], "pivot", "mismatch/values", counted),
        _entry(ZERO, "007 is written as a number", "export", everywhere, "filter", "code-error/SyntaxError*", padded),
        _entry(
            NULL_KEY, "A null key fails", "engine", ["polars"], "pivot", "engine-error/is not*", ["pivot_column:null"]
        ),
    ]
    (folder / "ledger.yaml").write_text(to_yaml({"format": 1, "entries": entries}), encoding="utf-8")
    return folder


def write_avro_corpus(folder):
    settings = {"name": "rows.avro", "directory": "out/2", "file_type": "avro", "table_settings": {"file_type": "avro"}}
    entry = _entry(
        AVRO, "Avro is not written", "export", list(map(str, EXPORTERS)), "output", "mismatch/file", ["file_type=avro"]
    )
    entry["flows"] = {}
    for name, dtype in {"written": "Int64", "unwritable": "UInt16"}.items():
        case = chain(source(a=[1]), ("output", {"output_settings": settings}))
        case.nodes[0].settings["raw_data_format"]["columns"][0]["data_type"] = dtype
        save(case, folder / f"known/{name}.yaml")
        entry["flows"][f"known/{name}.yaml"] = entry["exporters"]
    entry["rules"][0]["symptoms"].append("engine-error/*")
    (folder / "ledger.yaml").write_text(to_yaml({"format": 1, "entries": [entry]}), encoding="utf-8")
    return folder


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *map(str, words)], cwd=folder, check=True, capture_output=True).stdout


def in_checkout(name):
    """A checkout keeps each package but `shared` one level down."""
    return name if name.startswith("shared/") else f"{name.partition('/')[0]}/{name}"


def make_checkout(folder):
    for package in list(copy_flowfile(folder.with_name("flat")).iterdir()):
        place = folder / in_checkout(f"{package.name}/")
        place.parent.mkdir(parents=True, exist_ok=True)
        package.rename(place)
    (folder / ".gitignore").write_text("__pycache__/\n*.log\n")
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Flowfile"]):
        git(folder, *words)
    return folder


def with_installed_bytecode(checkout):
    """For each file that is as it is installed. Python trusts bytecode by the size and the time of its source."""
    installed = Path(importlib.util.find_spec("flowfile_core").origin).parents[1]
    for original in (path for package in PACKAGES for path in (installed / package).rglob("*.py")):
        copy = checkout / in_checkout(original.relative_to(installed).as_posix())
        compiled = Path(importlib.util.cache_from_source(original))
        if compiled.exists() and copy.exists() and copy.read_bytes() == original.read_bytes():
            shutil.copystat(original, copy)
            (copy.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copyfile(compiled, importlib.util.cache_from_source(copy))
    return checkout


def patch_of(checkout, edits):
    """Each edit is (file, old text, new text), and is made wherever the old text stands."""
    lines = []
    for name in dict.fromkeys(edit[0] for edit in edits):
        path = in_checkout(name)
        before = after = (checkout / path).read_text(encoding="utf-8")
        for _, old, new in (edit for edit in edits if edit[0] == name):
            assert old in after, f"{name} does not hold {old!r}"
            after = after.replace(old, new)
        lines += difflib.unified_diff(before.splitlines(True), after.splitlines(True), f"a/{path}", f"b/{path}")
    return "".join(lines)


def new_file(path, text="x = 1", mode="100644"):
    return f"diff --git a/{path} b/{path}\nnew file mode {mode}\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+{text}\n"


class Fix:
    """`parity fix` in one folder, run in this process to spare its start."""

    def __init__(self, folder, checkout):
        self.folder, self.checkout = folder, checkout

    def run(self, *words):
        """The exit status and the output. Bad input raises InputError."""
        arguments = ["fix", *map(str, words), "--dir", str(self.folder)]
        # Each further job takes seconds to start.
        one_job = {"fix": {step: {"jobs": 1} for step in ("prepare", "apply", "package")}}
        result = CliRunner().invoke(
            parity, arguments, standalone_mode=False, catch_exceptions=False, default_map=one_job
        )
        return result.return_value, result.stdout

    def json(self, *words, status=0):
        ended, output = self.run(*words, "--json")
        assert ended == status, output
        return json.loads(output[output.index("{") :])

    def envelope(self, gap):
        return json.loads((self.folder / f"baseline/envelopes/{gap}.json").read_text())

    def mark(self, gap):
        return self.envelope(gap)["fingerprint"]

    def candidate(self, gap, **fields):
        path = self.folder.with_name(f"{gap}.json")
        path.write_text(json.dumps({"format": 1, "fingerprint": self.mark(gap), **fields}))
        return path

    def resolved(self, gap, patch, side="exporter"):
        text = patch if isinstance(patch, str) else patch_of(self.checkout, patch)
        return self.candidate(gap, status="resolved", side=side, why="The other side is right. @someone", patch=text)


_INDEXED = """self._add_code(f"    aggregate_function='{agg_func}'")"""
_NO_INDEX = """self._add_code(f'        aggregate_function="{agg_func}"')"""
_AGGREGATE = """aggregate_function={'pl.element().count()' if agg_func == 'count' else repr(agg_func)}"""
COUNT_WITH_INDEX = [(HANDLERS, _INDEXED, f'self._add_code(f"    {_AGGREGATE}")')]
COUNT_FIX = [*COUNT_WITH_INDEX, (HANDLERS, _NO_INDEX, f'self._add_code(f"        {_AGGREGATE}")')]

_BARE = "            if _is_number(v):\n                return v\n"
ZERO_FIX = [
    (FILTERS, _BARE, _BARE.replace("(v)", '(v) and field_dtype != "String"')),
    (FILTERS, 'values_str = ", ".join(values)', 'values_str = ", ".join(map(render, values))'),
    (FILTERS, "({col} >= {value}) & ({col} <= {value2})", "({col} >= {render(value)}) & ({col} <= {render(value2)})"),
]

_KEYS = ".limit(max_unique_vals)\n            .cast(pl.String)\n"
_NAMED_KEYS = f'{_KEYS}            .fill_null("null")\n'
NULL_KEY_FIX = [
    (ENGINE, _KEYS, _NAMED_KEYS),
    (ENGINE, "pivot_column.cast(pl.String).alias(", 'pivot_column.cast(pl.String).fill_null("null").alias('),
    (SCHEMAS, _KEYS, _NAMED_KEYS),
]

_EXCEL = "            self._handle_output_excel(input_df, output_settings, settings.node_id)\n"
# IPC and NDJSON are lost in the same place, so a fix for Avro alone would be refused as half a fix.
_WRITES_AVRO = """\
        elif output_settings.file_type in ("avro", "ipc", "ndjson"):
            frame = f"{input_df}.collect()" if self.framework == "pl" else input_df
            path = self._py_path(output_settings.abs_file_path)
            self._add_code(f"{frame}.write_{output_settings.file_type}({path})")
"""
AVRO_FIX = [(CONVERTERS, _EXCEL, _EXCEL + _WRITES_AVRO)]


def zero_special_cased(condition):
    return [(FILTERS, _BARE, f"            if {condition}:\n                return self._py_str(v)\n{_BARE}")]


_PIVOT = '        """Handle pivot nodes."""\n'
COUNT_REFUSED = [
    (
        HANDLERS,
        _PIVOT,
        f'{_PIVOT}        if "count" in settings.pivot_input.aggregations:\n'
        "            from flowfile_core.flowfile.code_generator import UnsupportedNodeError\n\n"
        '            raise UnsupportedNodeError("pivot", settings.node_id, "count cannot be exported")\n',
    )
]
NULL_KEY_FAILS_TOO = [
    (
        HANDLERS,
        _PIVOT,
        f"{_PIVOT}        key = self._py_str(settings.pivot_input.pivot_column)\n"
        """        self._add_code(f"assert not {input_vars['main']}.collect()[{key}].has_nulls()")\n""",
    )
]
_FRAME_AGGREGATE = """self._add_code(f"    aggregate_function='{agg_func}'")"""
FLOWFRAME_PIVOT_BROKEN = [(CONVERTERS, _FRAME_AGGREGATE, _FRAME_AGGREGATE.replace("{agg_func}", "mean"))]
_DISPATCH = "    def _generate_node_code(self, node: FlowNode) -> None:\n"
_NEARBY = ("manual_input", "pivot", "filter", "sort")
OTHER_NODES_BROKEN = [(CONVERTERS, _DISPATCH, f"{_DISPATCH}        assert node.node_type in {_NEARBY}\n")]
_MIXIN = "class TransformHandlersMixin("
ENGINE_FROM_EXPORTER = [
    (
        HANDLERS,
        _MIXIN,
        "from flowfile_core.flowfile.flow_data_engine.flow_data_engine import FlowDataEngine\n\n"
        "_pivot = FlowDataEngine.do_pivot\n"
        "FlowDataEngine.do_pivot = lambda self, *rest: _pivot(FlowDataEngine(self.data_frame.fill_null(0)), *rest)\n"
        f"{_MIXIN}",
    )
]


@contextmanager
def appended(path, text="\n# an edit\n"):
    before = path.read_bytes()
    path.write_bytes(before + text.encode())
    try:
        yield
    finally:
        path.write_bytes(before)
