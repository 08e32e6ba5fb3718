"""Nodes that hold the user's own code."""

from parity.flow.case import Settings
from parity.outcome import Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.values import as_typed

_QUOTES = ("'", "'''")
_PLAIN = ("Int64", "String", "Float64", "Boolean")
# The ways to write one expression as a node's code. {names} are the inputs.
_FORMS = (
    "{code}",
    "output_df = {code}",
    "# a comment\n{code}",
    "{code}  # output_df = x",
    "result = {code}\n\noutput_df = result",
    "output_df = {code}\nunused = 1",
    "output_df = (\n    {code}\n)",
    "    output_df = {code}\n",
    "result = {code}\nreturn result",
    '"""A docstring."""\noutput_df = {code}',
    "def transform({names}):\n    return {code}",
    'def transform({typed}) -> pl.LazyFrame:\n    """A docstring."""\n    result = {code}\n\n    return result',
    "def source({names}) -> DataFrame:\n    return {code}",
    "def helper(frame):\n    return frame\noutput_df = helper({code})",
    "for n in range(2):\n    output_df = {code}",
    "output_df = {code}.collect()",
    "(\n    {code}\n)",
    "result = {code}",
)
_BROKEN_FORMS = ("output_df = ({code}", "result = ({code}\nreturn result", "{code})")


def _step(g: Draw, table: Profile) -> str:
    column, new = g.column(table, *_PLAIN), repr(g.new_name(table.names))
    name, value = repr(column.name), g.value(column)
    constant = repr(value) if value == value and "inf" not in repr(value) else "1.0"
    return g.option(
        (
            f".filter(pl.col({name}) != {constant})",
            f".with_columns(pl.lit({g.text()!r}).alias({new}))",
            f".select({name})",
            f".with_columns(col({name}).is_null().alias({new}), lit(1).alias('one'))",
            f".sort({name}, descending=True)",
            f".group_by({name}).agg(pl.len().alias({new}))",
            f".with_columns(pl.col({name}).cast(String).alias({new}))",
            ".select(cs.numeric(), pl.lit(1).alias('one'))",
            f".with_columns(pl.lit(datetime.date(2024, 1, 5)).alias({new}))",
            f".with_columns(pl.lit('''a\n\n  b''').alias({new}))",
            f".with_columns(df_1=pl.col({name}))",
            f".rename({{{name}: {new}}})",
            f".with_columns(pl.lit({g.pick(('r', 'f', ''))}{g.pick(_QUOTES).join(('', 'text', ''))}).alias({new}))",
            f".with_columns(pl.lit(1 + {g.between(1, 9)}).alias({new}))",
        )
    )


@generates("polars_code", inputs=[1, 1, 2, 1, 3, 0], weight=2)
def polars_code(g: Draw, *tables: Profile) -> Settings:
    names = ["input_df"] if len(tables) == 1 else [f"input_df_{place + 1}" for place in range(len(tables))]
    if not tables:
        code = (
            f"pl.{g.pick(('LazyFrame', 'LazyFrame', 'DataFrame'))}({{'a': [1, 2, 2], 'b': ['a', {g.text()!r}, None]}})"
        )
    elif len(tables) == 1:
        code = names[0] + _step(g, tables[0])
    else:
        tagged = ", ".join(f"{name}.select(pl.len(), place={place})" for place, name in enumerate(names))
        code = g.pick((f"pl.concat([{tagged}])", f"pl.concat([{', '.join(names)}], how='diagonal_relaxed')", names[-1]))
    typed = ", ".join(f"{name}: pl.LazyFrame" for name in names)
    return {
        "polars_code_input": {
            "polars_code": g.option(_BROKEN_FORMS if g.chance(0.03) else _FORMS).format(
                code=code, names=", ".join(names), typed=typed
            )
        }
    }


@generates("sql_query", inputs=[1, 1, 2, 3])
def sql_query(g: Draw, *tables: Profile) -> Settings:
    place = g.between(1, len(tables))
    column, source = g.column(tables[place - 1], *_PLAIN), f"input_{place}"
    name = '"' + column.name.replace('"', '""') + '"'
    text, value = "'" + g.text().replace("'", "''") + "'", as_typed(g.value(column))
    value = "'" + value.replace("'", "''") + "'" if column.base == "String" else value if value[-1] not in "nf" else "1"
    query = g.option(
        (
            f"SELECT * FROM {source}",
            f"SELECT * FROM {source} WHERE {name} <> {value}",
            f"SELECT {name}, COUNT(*) AS n\nFROM {source}\nGROUP BY {name}",
            f"select *, {text} as z from {source};",
            f"SELECT {name} FROM {source} ORDER BY {name} DESC",
            f"-- a comment\nWITH t AS (SELECT {name} FROM {source})\n\n  SELECT DISTINCT * FROM t\n",
            " UNION ALL ".join(
                f"SELECT {n + 1} AS place, COUNT(*) AS n FROM input_{n + 1}" for n in range(len(tables))
            ),
        )
    )
    return {"sql_query_input": {"sql_code": query}}


_CUSTOM_NODE = """{imports}


class {name}Settings({sdk}NodeSettings):
    main: {sdk}Section = {sdk}Section(title="Main", text={sdk}TextInput(label="Text", default="x"))


class {name}({sdk}CustomNodeBase):
    node_name: str = "{name}"
    number_of_inputs: int = {inputs}
    number_of_outputs: int = {count}
    output_names: list[str] = {outputs}
    settings_schema: {name}Settings = {name}Settings()

    def process(self, *inputs):
{body}
"""
_TAG = "inputs[-1].with_columns(pl.lit(self.settings_schema.main.text.value).alias('tag'))"
_SDK = "import polars as pl\n\nfrom flowfile import node_designer as nd"
_BARE_SDK = (
    "# A node.\nfrom math import (\n    floor,\n)\nimport polars as pl\n"
    "from flowfile_core.flowfile.node_designer import (\n    CustomNodeBase, NodeSettings, Section, TextInput,\n)"
)
_CUSTOM_NODES = {  # name -> inputs, outputs, imports, body
    "Tag": (1, ["main"], _SDK, f"return {_TAG}"),
    "Eager": (1, ["main"], _BARE_SDK, f"return {_TAG}.collect().head(floor(1000.5))"),
    "Fork": (1, ["main", "count"], _SDK, f"return {{'main': {_TAG}, 'count': inputs[0].select(pl.len())}}"),
    "Logged": (
        1,
        ["main"],
        _SDK,
        f"if not inputs:\n    flowfile_ctx.log_info('x')\n    display(inputs)\nreturn {_TAG}",
    ),
    "Noted": (
        1,
        ["main"],
        f'"""A node."""\nfrom __future__ import generator_stop\n{_SDK}',
        f"_ = lambda: display\nreturn {_TAG}",
    ),
    "Last": (2, ["main"], _SDK, f"return {_TAG}"),
}


@generates("custom_node", inputs=[1, 1, 1, 2], sides=True, weight=0.5)
def custom_node(g: Draw, *tables: Profile) -> Settings:
    name = g.option([name for name, (inputs, *_) in _CUSTOM_NODES.items() if inputs == len(tables)])
    inputs, outputs, imports, body = _CUSTOM_NODES[name]
    body = "\n".join(" " * 8 + line for line in body.splitlines())
    sdk = "nd." if imports.endswith(_SDK) else ""
    source = _CUSTOM_NODE.format(
        name=name, inputs=inputs, count=len(outputs), outputs=outputs, imports=imports, body=body, sdk=sdk
    )
    g.carry(f"files/{name.lower()}.py", {"format": "custom_node", "text": source})
    g.node_type = name.lower()
    return {
        "is_user_defined": True,
        "output_names": outputs,
        "settings": {"main": {"text": g.text()}} if g.chance(0.9) else {},
    }
