"""Steps for `helpers.chain`, flows with known verdicts, and the edits that change those verdicts."""

import subprocess
import sys

from helpers import GENERATOR, REVERSED_SORT, chain, source

from parity.flow.case import Node
from parity.ledger.corpus_folders import bundled_corpus
from parity.ledger.entries import LedgerFile
from parity.outcome import Request
from parity.sides import EXPORTERS
from parity.storage import to_yaml
from parity.strategies.graphs import flows
from parity.strategies.recipes import Aim, Recipe, weights_for
from parity.strategies.seeded import example

EDITS = (
    REVERSED_SORT,
    (  # the export of a unique needs one of Flowfile's packages, and does not say so
        f"{GENERATOR}/transform_handlers.py",
        '"""Handle unique/distinct nodes."""',
        'self.imports.add("import shared")',
    ),
    (  # a deprecated call in the export of a record count
        f"{GENERATOR}/code_generator.py",
        "{self.framework}.len().alias('number_of_records')",
        "{'pl.count' if self.framework == 'pl' else 'ff.len'}().alias('number_of_records')",
    ),
    (  # a record count predicts the columns of its input
        "flowfile_core/flowfile/flow_graph/builders/transforms.py",
        'node_type="record_count",',
        'node_type="record_count", schema_callback=lambda: self.get_node(node_number_of_records.depending_on_id).schema,',  # noqa: E501
    ),
    (  # FlowFrame.head gives a row too many
        "flowfile_frame/flow_frame.py",
        "depending_on_id=self.node_id,\n            sample_size=n,",
        "depending_on_id=self.node_id,\n            sample_size=n + 1,",
    ),
    (  # the fix for `counted_nulls`
        f"{GENERATOR}/transform_handlers.py",
        """f"    aggregate_function='{agg_func}'\"""",
        """"    aggregate_function=" + ("pl.element().count()" if agg_func == "count" else repr(agg_func))""",
    ),
)
LEAKING_CODE = ("global kept\nkept = 1\noutput_df = input_df", "input_df.head(kept)")


def sort(*columns, how="asc"):
    return "sort", {"sort_input": [{"column": column, "how": how} for column in columns]}


def head(size, **options):
    return "sample", {"sample_size": size, **options}


def where(column, operator, value):
    basic = {"field": column, "operator": operator, "value": value}
    return "filter", {"filter_input": {"mode": "basic", "basic_filter": basic}}


def formula(name, text):
    return "formula", {"function": {"field": {"name": name, "data_type": "Auto"}, "function": text}}


def group_by(key, **aggregations):
    rows = [{"old_name": name, "agg": agg, "new_name": name} for name, agg in {key: "groupby", **aggregations}.items()]
    return "group_by", {"groupby_input": {"agg_cols": rows}}


def unique(*columns, keep="any"):
    return "unique", {"unique_input": {"columns": list(columns), "strategy": keep}}


def record_id():
    return "record_id", {"record_id_input": {"output_column_name": "id"}}


def code(text):
    return "polars_code", {"polars_code_input": {"polars_code": text}}


def sql(text):
    return "sql_query", {"sql_query_input": {"sql_code": text}}


def pivot(aggregation):
    settings = {"index_columns": ["k"], "pivot_column": "c", "value_col": "v", "aggregations": [aggregation]}
    return "pivot", {"pivot_input": settings}


def write_csv(path, mode="overwrite", **options):
    settings = {"name": path.name, "directory": str(path.parent), "file_type": "csv", "write_mode": mode}
    return "output", {"output_settings": {**settings, "table_settings": {"file_type": "csv", **options}}}


def read_csv(path):
    received = {"path": str(path), "file_type": "csv", "table_settings": {"file_type": "csv"}}
    return Node(1, "read", {"received_file": received})


def sorted_rows():
    """Agrees on Flowfile 0.23.3, and not on the edited copy."""
    return chain(source(a=[2, 3, 1]), sort("a"))


def counted_nulls(*more):
    """A live bug of Flowfile 0.23.3, in the Polars export alone. The edited copy has it fixed."""
    return chain(source(k=["a", "a", "b"], c=["x", "x", "x"], v=[1, None, 2]), pivot("count"), *more)


def verdicts(worker, case, sides=EXPORTERS, **options):
    return {
        side: outcome.verdict for side, outcome in worker.diagnose(case, Request(sides, **options)).outcomes.items()
    }


def single_node(worker, node_type, seed, features=()):
    """One generated node of a type, with the sources that it needs."""
    return example(flows(Recipe(worker.peek, weights_for(worker.about)), Aim(fan=node_type, features=features)), seed)


def own_project(folder, *entries):
    """A project whose ledger holds just these entries, whatever the bundled one holds. Returns its corpus."""
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "pyproject.toml").write_text('[tool.parity]\ncorpus = "corpus"\n\n[tool.pytest.ini_options]\n')
    retired = [entry.id for entry in LedgerFile.read(bundled_corpus()).entries]
    (folder / "corpus/ledger.yaml").write_text(to_yaml({"format": 1, "retired": retired, "entries": list(entries)}))
    return folder / "corpus"


def pivot_entry(**changes):
    """A ledger entry for `counted_nulls`."""
    return {
        "id": "own-pivot",
        "title": "A pivot counts nulls",
        "exporters": ["polars"],
        "releases": ">=0.23",
        "wrong_side": "export",
        "silent": True,
        "flows": {"known/own-pivot.yaml": ["polars"]},
        "rules": [{"nodes": ["pivot"], "symptoms": ["mismatch/values"], "when": ["aggregations=count"]}],
        **changes,
    }


def run_pytest(*words, cwd, **options):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *map(str, words)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
