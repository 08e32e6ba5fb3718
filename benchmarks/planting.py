"""Generated flows with a mistake in their script: a wrong value around chance, or a fault of another kind."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from hypothesis import strategies as st

from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.runner.client import Worker

Step = tuple[str, Settings]

PLACES = ("above", "at", "below")
WRONG_BY = 1_000  # more than any sum of the right values
_MISTAKE = f"with_columns(v=pl.col('v') + {WRONG_BY} * (pl.col('v') == pl.col('v').max()))"
# An edit of Flowfile, as (file, old text, new text). A node's description then says how the Polars script spoils it.
PLANT = (
    "flowfile_core/flowfile/code_generator/code_generator.py",
    "        end = len(self.code_lines)\n\n        if end == start:",
    """        if (settings.description or '').startswith('planted ') and self.framework == 'pl':
            import datetime, json
            fault = json.loads(settings.description.removeprefix('planted '))
            self.code_lines[start:] = [line.replace(fault['old'], fault['new']) for line in self.code_lines[start:]]
            is_cut = any('frozen' in line for line in self.code_lines)
            if fault['then'] and not (fault['only_uncut'] and is_cut):
                then = fault['then'].replace('EXPORT_TIME', str(datetime.datetime.now()))
                self._add_code(f"{var_name} = {var_name}.{then}")
        end = len(self.code_lines)\n\n        if end == start:""",
)


@dataclass(frozen=True)
class Mistake:
    then: str = ""  # a call that follows the node's own code
    old: str = ""  # a text in that code, and what takes its place
    new: str = ""
    only_uncut: bool = False  # like a fault in joining up nodes, it is gone once the flow is cut above the node


def _code(text: str) -> Step:
    return "polars_code", {"polars_code_input": {"polars_code": text}}


def _sql(text: str) -> Step:
    return "sql_query", {"sql_query_input": {"sql_code": text}}


def _formula(name: str, text: str) -> Step:
    return "formula", {"function": {"field": {"name": name, "data_type": "Auto"}, "function": text}}


def _grouped(**aggregations: str) -> Step:
    rows = [{"old_name": name, "new_name": name, "agg": agg} for name, agg in {"k": "groupby", **aggregations}.items()]
    return "group_by", {"groupby_input": {"agg_cols": rows}}


def _filter(formula: str) -> Step:
    return "filter", {"filter_input": {"mode": "advanced", "advanced_filter": formula}}


def _unique(*columns: str) -> Step:
    return "unique", {"unique_input": {"columns": list(columns), "strategy": "any"}}


def _sort(column: str) -> Step:
    return "sort", {"sort_input": [{"column": column, "how": "desc"}]}


_HEAD = ("sample", {"sample_size": 2})
# Each keeps the columns k and v. Chance arises in its last step.
CHANCES: dict[str, list[Step]] = {
    "head of groups": [_grouped(v="sum"), _HEAD],
    "head inside ties": [_sort("k"), _HEAD],
    "ids of unordered rows": [_unique(), ("record_id", {"record_id_input": {"output_column_name": "id"}})],
    "first of unordered rows": [_unique(), _grouped(v="first")],
    "any duplicate": [_unique("k")],
    "unseeded sample": [("sample", {"sample_size": 2, "sample_method": "random", "seed": None})],
    "rounded float sum": [_grouped(v="sum", x="sum"), _formula("x", "round([x], 2)")],
    "filter on a draw": [_filter("random_int(0, 9) < 99 + [v]")],
    "random number": [_formula("luck", "random_int(0, 9)")],
    "code: subscript of groups": [_grouped(v="sum"), _code("input_df[:2]")],
    "code: top rows": [_code("input_df.group_by('k').agg(pl.col('v').max()).sort('v', descending=True).head(2)")],
    "code: ordered groups": [_sort("k"), _code("input_df.group_by('k', maintain_order=True).max()[:4]")],
    "code: any duplicate": [_unique(), _code("input_df.unique('k')")],
    "code: sample": [_code("output_df = input_df.collect().sample(fraction=0.7).lazy()")],
    "code: below a draw": [_formula("luck", "random_int(0, 9)"), _code("input_df")],
    "SQL: sum": [_sql("select k, sum(v) as v, sum(x) as x from input_1 group by k")],
    "SQL: limit": [_unique(), _sql("select * from input_1 limit 2")],
}
_PLAIN_STEPS = st.sampled_from(
    [
        _formula("y", "[v] * 2"),
        _filter("[v] > 1"),
        _sort("v"),
        _code("input_df.with_columns(z=pl.col('k').str.to_uppercase())"),
        _sql("select * from input_1 where v <> 1"),
    ]
)
_LOSSY_STEPS = st.lists(st.sampled_from([_grouped(v="min"), _grouped(v="sum"), _unique("k"), _HEAD]), max_size=1)


@dataclass
class Planted:
    sound: Case
    node: int  # whose result is to be spoiled
    mistake: Mistake = Mistake(_MISTAKE)

    @property
    def case(self) -> Case:
        marked = replace(
            self.sound.node(self.node), extra={"description": f"planted {json.dumps(asdict(self.mistake))}"}
        )
        return replace(self.sound, nodes=[marked if node.id == self.node else node for node in self.sound.nodes])

    def reaches_the_output(self, worker: Worker) -> bool:
        """Decided without the oracle: the engine runs the flow with the same mistake as a node of its own."""
        steps = [(node.type, node.settings or {}) for node in self.sound.nodes]
        steps.insert(self.node, _code(f"input_df.{_MISTAKE}"))
        steps.append(_code(f"input_df.select(spoiled=(pl.col('v') >= {WRONG_BY}).any())"))
        last = Port(len(steps))
        return worker.tables(_chain(steps), [last])[last]["data"] == [[True]]


def _chain(steps: list[Step]) -> Case:
    nodes = [Node(number, kind, settings) for number, (kind, settings) in enumerate(steps, start=1)]
    for node in nodes[1:]:
        node.inputs.append(Edge(Port(node.id - 1)))
    return Case(nodes)


@st.composite
def _tables(draw: st.DrawFn) -> Step:
    row = st.tuples(st.sampled_from("abcd"), st.integers(2, 9), st.integers(1, 999).map(lambda tenths: tenths / 10))
    rows = draw(st.lists(row, min_size=4, max_size=10, unique=True))
    return _table(list(map(list, zip(*rows, strict=True))))


def _table(data: list[list[Any]]) -> Step:
    types = {"k": "String", "v": "Int64", "x": "Float64"}
    columns = [{"name": name, "data_type": dtype} for name, dtype in types.items()]
    return "manual_input", {"raw_data_format": {"columns": columns, "data": data}}


@st.composite
def planted_flows(draw: st.DrawFn, chance: str, place: str, lossy: bool = True) -> Planted:
    """A lossy flow may end in a node that drops the wrong value again."""
    above = [draw(_tables()), *draw(st.lists(_PLAIN_STEPS, min_size=1, max_size=2)), *CHANCES[chance][:-1]]
    below = draw(st.lists(_PLAIN_STEPS, min_size=1, max_size=2))
    if lossy:
        below += draw(_LOSSY_STEPS)
    origin = len(above) + 1
    numbers = {"above": range(2, origin), "at": [origin], "below": range(origin + 1, origin + len(below) + 1)}
    return Planted(_chain([*above, CHANCES[chance][-1], *below]), draw(st.sampled_from(numbers[place])))


# Faults of other kinds. Each reaches the output by the way that its flow is built.


def _writer(name: str, file_type: str) -> Step:
    settings = {"name": name, "directory": ".", "file_type": file_type, "write_mode": "overwrite"}
    return "output", {"output_settings": {**settings, "table_settings": {"file_type": file_type}}}


def _with(columns: str) -> Step:
    return _code(f"input_df.with_columns({columns})")


def _aggregate_fault(function: str, dtype: str) -> tuple[list[Step], Mistake]:
    """One percent too much in a group of small numbers, beside groups of large ones."""
    scaled = _with(f"x=(pl.col('x') * pl.when(pl.col('k') == 'a').then(1).otherwise(1e9)).cast(pl.{dtype})")
    spoiled = f"with_columns(x=pl.when(pl.col('k') == 'a').then(pl.col('x') * 1.01).otherwise('x').cast(pl.{dtype}))"
    return [scaled, _grouped(v="sum", x=function)], Mistake(spoiled)


_CSV, _EXCEL, _PARQUET = _writer("o.csv", "csv"), _writer("o.xlsx", "excel"), _writer("o.parquet", "parquet")
_DAY = _with("t=pl.datetime(2020, 1, pl.col('v'))")
_RANDOM = {"sample_size": 1, "sample_method": "random"}
_NUMBERED = ("record_id", {"record_id_input": {"output_column_name": "id"}})
_INT96 = ".collect().write_parquet(use_pyarrow=True, pyarrow_options={'use_deprecated_int96_timestamps': True}, file="
_RUNNING_SUM = {"column": "v", "function": "cum_sum", "new_column_name": "so_far"}
_ORDERED: dict[str, Step] = {
    "sort": _sort("x"),
    "filter": _filter("[v] > 1"),
    "formula": _formula("w", "[v] + 1"),
    "select": ("select", {"keep_missing": True, "select_input": [{"old_name": "k", "new_name": "k", "keep": True}]}),
    "record id": _NUMBERED,
    "head": ("sample", {"sample_size": 3}),
    "seeded sample": ("sample", {**_RANDOM, "sample_size": 3, "seed": 5}),
    "text to rows": ("text_to_rows", {"text_to_rows_input": {"column_to_split": "k", "split_fixed_value": ","}}),
    "window": (
        "window_functions",
        {"window_input": {"order_by": [{"column": "x"}], "window_functions": [_RUNNING_SUM]}},
    ),
    "code": _with("w=pl.col('v') + 1"),
    "SQL": _sql("select * from input_1 order by x"),
}
# The mistake is made in the last step.
FAULTS: dict[str, tuple[list[Step], Mistake]] = {
    "file: CSV line ends": ([_CSV], Mistake(old="separator=", new="line_terminator='\\r\\n', separator=")),
    "file: empty text as null": (
        [_with("e=pl.lit('')"), _CSV],
        Mistake(old="separator=", new="quote_style='never', separator="),
    ),
    "file: Excel number as text": ([_EXCEL], Mistake(old=".collect()", new=".collect().cast({'v': pl.String})")),
    "file: Excel time as text": (
        [_DAY, _EXCEL],
        Mistake(old=".collect()", new=".collect().with_columns(pl.col('t').dt.to_string('%F %T'))"),
    ),
    "file: Excel Boolean as text": (
        [_with("b=pl.col('v') > 4"), _EXCEL],
        Mistake(old=".collect()", new=".collect().with_columns(pl.col('b').cast(pl.String).str.to_titlecase())"),
    ),
    "file: Parquet stored type": (
        [_with("t=pl.col('v').cast(pl.Datetime('ns'))"), _PARQUET],
        Mistake(old=".sink_parquet(", new=_INT96),
    ),
    "clock: time of the export": (
        [_formula("t", "now()")],
        Mistake("with_columns(t=pl.lit('EXPORT_TIME').str.to_datetime())"),
    ),
    "clock: a day late": ([_formula("t", "today()")], Mistake("with_columns(pl.col('t').dt.offset_by('1d'))")),
    "clock: filter": ([_DAY, _filter("[t] < now()")], Mistake("filter(pl.col('v') > pl.col('v').min())")),
    "draw: sample as head": ([("sample", {**_RANDOM, "seed": None})], Mistake(old=".shuffle()", new="")),
    "draw: seed lost": ([("sample", {**_RANDOM, "seed": 7})], Mistake(old="seed=7", new="")),
    "draw: rest of the formula": ([_formula("r", "[v] + random_int(0, 9)")], Mistake("with_columns(pl.col('r') + 1)")),
    "draw: one for all rows": ([_formula("r", "random_int(0, 99)")], Mistake("with_columns(pl.col('r').first())")),
    **{
        f"float: {dtype} {name}": _aggregate_fault(name, dtype)
        for dtype in ("Float64", "Float32")
        for name in ("sum", "mean", "std", "var")
    },
    **{f"order: {name}": ([step], Mistake("reverse()")) for name, step in _ORDERED.items()},
    "type: Decimal scale": ([_with("d=pl.col('v').cast(pl.Decimal(9, 2))")], Mistake("cast({'d': pl.Decimal(9, 3)})")),
    "type: Enum order": (
        [_with("e=pl.col('k').cast(pl.Enum(['a', 'b', 'c', 'd']))")],
        Mistake("with_columns(e=pl.col('k').cast(pl.Enum(['d', 'c', 'b', 'a'])))"),
    ),
    "type: time zone": (
        [_with("t=pl.datetime(2020, 1, pl.col('v'), time_zone='UTC')")],
        Mistake("with_columns(pl.col('t').dt.convert_time_zone('Europe/London'))"),
    ),
}
_FIXED_ANYWAY = "fixed anyway: count below row numbers"
FAULT_KINDS = (*FAULTS, _FIXED_ANYWAY)


@st.composite
def faulty_flows(draw: st.DrawFn, kind: str) -> Planted:
    rows = draw(st.lists(st.integers(1, 999), min_size=5, max_size=10, unique=True))
    data = [[*"aa", *draw(st.text("abcd", min_size=len(rows) - 2, max_size=len(rows) - 2))]]
    data += [[2 + row % 8 for row in rows], [row / 10 for row in rows]]
    above = [_table(data), *draw(st.lists(_PLAIN_STEPS.filter(lambda step: step[0] != "sort"), max_size=2))]
    if kind == _FIXED_ANYWAY:
        steps = [*above, _unique(), _NUMBERED, _filter("[id] > 2"), ("record_count", {})]
        return Planted(_chain(steps), len(above) + 2, Mistake("with_columns(pl.col('id') + 1)", only_uncut=True))
    steps, mistake = FAULTS[kind]
    endings: list[list[Step]] = [[], [_formula("y", "[v] * 3")], [_PARQUET]]
    below = [] if steps[-1][0] == "output" else draw(st.sampled_from(endings))
    return Planted(_chain([*above, *steps, *below]), len(above) + len(steps), mistake)
