"""The node that holds the user's own Polars code: a chain of steps, written out in one of the ways that people use."""

from collections.abc import Callable

from parity.flow.case import Settings
from parity.outcome import Column, Profile
from parity.strategies.draw import Draw, generates
from parity.strategies.parameters import PARAMETER_VALUES, declare_parameter
from parity.strategies.texts import QUOTING
from parity.strategies.values import PLAIN_TYPES, is_finite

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
    "output_df = {code}\nfor n in (1, 2):\n    output_df = output_df.with_columns(pl.lit(n).alias(f'n{{n}}'))",
    "output_df = {code}\n# return output_df\nif len(output_df.collect_schema()) > 0:\n"
    "    output_df = output_df.with_columns(wide=True)\nelse:\n    output_df = None",
    "df_1 = {code}\ndf = df_1.with_columns(step=pl.lit('return'))\noutput_df = df",
    "parts = [{code} for _ in range(2)]\noutput_df = pl.concat(parts[:2])",
    "output_df, n = {code}, 2\r\noutput_df = output_df.with_columns(n=n)\r\n",
    "output_df: pl.LazyFrame = {code}\nspare = output_df.head(0)",
    "output_df={code}",
    "\n\n{code}\n\n",
    "output_df = \\\n    {code}",
    "step = {code}; output_df = step",
    "# it's a \"note\", with (a bracket\noutput_df = {code}  # don't\n# the end",
    "if True:\n\toutput_df = {code}",
    "output_df = {code}\noutput_df = (output_df\n    # why\n    .with_columns(\n        n=1,\n    )\n)",
    "my_output_df = {code}\noutput_df = my_output_df\nprint(output_df)",
    "output_df = {code}\nreturn output_df",
    "input_df = {code}\noutput_df = input_df.lazy()",
    "keep = lambda frame: frame\noutput_df = {code}.pipe(keep)",
)
# With the modules that the engine offers, and with texts that look like code.
_CONSTANTS = (
    *(
        "decimal.Decimal('1.50')",
        "base64.b64encode(b'a').decode()",
        "time.gmtime(0).tm_year",
        "len(BytesIO(b'a').read())",
    ),
    *("datetime.datetime(2024, 7, 2, tzinfo=zoneinfo.ZoneInfo('Asia/Kolkata'))", "datetime.timedelta(days=1)"),
    *("'a # b'", '"output_df = input_df"', "'pl.LazyFrame ff.col'", "r'\\d+\\n'", "'a' 'b'", "1_000", "float('nan')"),
)
_BROKEN_FORMS = (
    "output_df = ({code}",
    "result = ({code}\nreturn result",
    "{code})",
    "result = {code}",
    "x = 1\n{code}",
    "",
)


def _constant(g: Draw, column: Column) -> str:
    value = g.value(column)
    return repr(value) if is_finite(value) else "1.0"


def _text_literal(g: Draw, table: Profile) -> str:
    """Each kind of literal takes a parameter in its own way."""
    if g.sometimes("parameters", 0.3):
        value = g.draw(QUOTING) if g.chance(0.5) else g.text()
        reference = "${" + declare_parameter(g, "string", value, PARAMETER_VALUES["string"]) + "}"
        return f".with_columns(pl.lit({g.pick(('', 'a '))!r} + {reference!r}).alias({g.new_name(table.names)!r}))"
    prefix, quote = g.pick(("", "r", "f")), g.pick(("'", "'''"))
    return f".with_columns(pl.lit({prefix}{quote}text{quote}).alias({g.new_name(table.names)!r}))"


def _row_by_row(g: Draw, table: Profile) -> str:
    """A step that keeps the table's columns, so that another can follow."""
    column = g.column(table, *PLAIN_TYPES)
    name, new = repr(column.name), repr(g.new_name(table.names))
    steps = (
        f".filter(pl.col({name}) != {_constant(g, column)})",
        f".with_columns(pl.lit({g.text()!r}).alias({new}))",
        f".with_columns(col({name}).is_null().alias({new}), lit(1).alias('one'))",
        f".sort({name}, descending=True)",
        f".with_columns(pl.col({name}).cast(String).alias({new}))",
        f".with_columns(pl.lit(datetime.date(2024, 1, 5)).alias({new}))",
        f".with_columns(pl.lit('''a\n\n  b''').alias({new}))",
        f".with_columns(df_1=pl.col({name}), df_2=pl.lit('df_1 pl.col'))",
        _text_literal(g, table),
        f".with_columns(pl.lit({g.pick(_CONSTANTS)}).alias({new}))",
        f".with_columns(pl.col({name}).map_elements(lambda x: f'#{{x}}', return_dtype=pl.Utf8).alias({new}))",
        f".with_columns(pl.lit(1 + {g.between(1, 9)}).alias({new}))",
        f".with_columns([pl.col(name).is_null().alias(name + '?') for name in [{name}]])",
        f".with_columns(pl.when(col({name}).is_null()).then(0).otherwise({{'k': 2}}['k']).alias({new}))",
    )
    return g.option(steps)


def _window(g: Draw, table: Profile) -> str:
    """Some of these depend on the order of the rows, which the flow above may leave to chance."""
    key, value = (repr(g.column(table, *PLAIN_TYPES).name) for _ in range(2))
    calls = ("max()", "count()", "rank('dense')", "n_unique()", "cum_count()", "shift(1)", "first()", "rank('ordinal')")
    over = g.pick((f".over({key})", f".over({key}, order_by={value})", ""))
    return f".with_columns(pl.col({value}).{g.option(calls)}{over}.alias({g.new_name(table.names)!r}))"


def _reshaping(g: Draw, table: Profile) -> str:
    key, value = (repr(g.column(table, *PLAIN_TYPES).name) for _ in range(2))
    new = repr(g.new_name(table.names))
    steps = (
        f".select({key})",
        f".group_by({key}).agg(pl.len().alias({new}))",
        ".select(cs.numeric(), pl.lit(1).alias('one'))",
        f".rename({{{key}: {new}}})",
        f".group_by({key}).agg(pl.col({value}).alias({new}))",
        f".group_by({key}, maintain_order=True).agg(pl.col({value}).last().alias({new}))[:2]",
        f".group_by({key}).agg(pl.col({value}).unique().sort().alias({new})).explode({new})",
        f".group_by({key}).agg(pl.col({value}).alias({new})).with_columns(pl.col({new}).list.len())",
        f".unique({key}, keep='first', maintain_order=True)",
        f".sort(pl.all())[{g.between(0, 1)} : {g.between(2, 4)}]",
        "[1:]",
        ".collect()[::2].lazy()",
        f".select(pl.col({value}).implode().list.get(0, null_on_oob=True))",
    )
    return g.option(steps)


def _by_chance(g: Draw, table: Profile) -> str:
    """Polars promises less than the whole result here."""
    key, value = (repr(g.column(table, *PLAIN_TYPES).name) for _ in range(2))
    new = repr(g.new_name(table.names))
    steps = (
        f".group_by({key}).agg(pl.len().alias({new}))[:1]",
        f".group_by({key}).agg(pl.len().alias({new})).with_row_index('place')",
        f".unique({key})",
        ".unique().head(2)",
        f".sort({key}).head(2)",
        f".top_k(2, by={key})",
        f".group_by({key}).agg(pl.col({value}).unique().alias({new}))",
        f".group_by({key}).agg(pl.col({value}).mode().first().alias({new}))",
        f".select(pl.col({key}).unique()).with_columns(pl.col({key}).shift(1).alias({new}))",
        f".with_columns(pl.col({value}).shuffle().alias({new}))",
        ".collect().sample(fraction=0.5).lazy()",
        f".with_columns(pl.lit(datetime.datetime.now()).alias({new}))",
    )
    return g.option(steps)


def _steps(g: Draw, table: Profile) -> str:
    last: Callable[[Draw, Profile], str] = g.option((_row_by_row, _reshaping, _row_by_row, _window, _reshaping))
    if g.sometimes("chance", 0.7):
        last = _by_chance
    first = ""
    if g.sometimes("parameters"):
        first = _text_literal(g, table)
    elif g.chance(0.25):
        first = _row_by_row(g, table)
    return first + last(g, table)


def _combination(g: Draw, names: list[str], tables: tuple[Profile, ...]) -> str:
    """Each tells the inputs apart, so that their order shows."""
    counts = ", ".join(f"{name}.select(pl.len(), place={place})" for place, name in enumerate(names))
    combinations = (
        f"pl.concat([frame.select(pl.first().cast(String).alias('a')) for frame in [{', '.join(names)}]])",
        f"pl.concat([{counts}])",
        names[-1] + _steps(g, tables[-1]),
        f"{names[1]}.join({names[0]}.select(pl.len().alias('others')), how='cross')",
    )
    return g.pick(combinations)


@generates("polars_code", inputs=[1, 1, 2, 1, 3, 0, 1], weight=2.5, likes=["chance", "parameters"], sure=True)
def polars_code(g: Draw, *tables: Profile) -> Settings:
    names = ["input_df"] if len(tables) == 1 else [f"input_df_{place + 1}" for place in range(len(tables))]
    if not tables:
        frame = g.pick(("LazyFrame", "LazyFrame", "DataFrame"))
        code = f"pl.{frame}({{'a': [1, 2, 2], 'b': ['a', {g.text()!r}, None]}})"
    elif len(tables) == 1:
        code = names[0] + _steps(g, tables[0])
    else:
        code = _combination(g, names, tables)
    form = g.option(_BROKEN_FORMS if g.sometimes("invalid-settings") else _FORMS)
    typed = ", ".join(f"{name}: pl.LazyFrame" for name in names)
    return {"polars_code_input": {"polars_code": form.format(code=code, names=", ".join(names), typed=typed)}}
