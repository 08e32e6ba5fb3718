"""Generated flows that hold one kind of chance, and a wrong value that the export plants above, at or below it."""

from dataclasses import dataclass, replace

from hypothesis import strategies as st

from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.runner.client import Worker

Step = tuple[str, Settings]

PLACES = ("above", "at", "below")
WRONG_BY = 1_000  # more than any sum of the right values
_MISTAKE = f"with_columns(v=pl.col('v') + {WRONG_BY} * (pl.col('v') == pl.col('v').max()))"
# An edit of Flowfile, as (file, old text, new text): the Polars script spoils the column v of a marked node.
PLANT = (
    "flowfile_core/flowfile/code_generator/code_generator.py",
    "        end = len(self.code_lines)\n\n        if end == start:",
    "        if settings.description == 'planted' and self.framework == 'pl':\n"
    f'            self._add_code(f"{{var_name}} = {{var_name}}.{_MISTAKE}")\n'
    "        end = len(self.code_lines)\n\n        if end == start:",
)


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
    "filter on the clock": [_filter("year(now()) > 2000 - [v]")],
    "today": [_formula("loaded", "today()")],
    "random number": [_formula("luck", "random_int(0, 9)")],
    "code: subscript of groups": [_grouped(v="sum"), _code("input_df[:2]")],
    "code: top rows": [_code("input_df.group_by('k').agg(pl.col('v').max()).sort('v', descending=True).head(2)")],
    "code: ordered groups": [_sort("k"), _code("input_df.group_by('k', maintain_order=True).max()[:4]")],
    "code: any duplicate": [_unique(), _code("input_df.unique('k')")],
    "code: sample": [_code("output_df = input_df.collect().sample(fraction=0.7).lazy()")],
    "code: below the clock": [_formula("loaded", "now()"), _code("input_df")],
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

    @property
    def case(self) -> Case:
        marked = replace(self.sound.node(self.node), extra={"description": "planted"})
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
    types = {"k": "String", "v": "Int64", "x": "Float64"}
    columns = [{"name": name, "data_type": dtype} for name, dtype in types.items()]
    return "manual_input", {"raw_data_format": {"columns": columns, "data": list(map(list, zip(*rows, strict=True)))}}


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
