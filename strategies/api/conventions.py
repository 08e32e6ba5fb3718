"""What a signature cannot say about a method. One that is not named here is called by its annotations alone.

The values are code, in which a word in angle brackets stands for something to draw. A type's name, as in <Int64>,
stands for an expression of that type, and arguments.py lists the other words.
"""

from fnmatch import fnmatchcase

from parity.flow.signatures import Api, Method

Templates = tuple[str, ...]

NEEDS_A_SERVICE = "needs a service"
GIVES_NO_FRAME = "gives no frame"
_LEFT_OUT = {
    NEEDS_A_SERVICE: "*_cloud_storage write_delta write_database *_catalog_* sink_delta sink_iceberg remote",
    GIVES_NO_FRAME: "to_graph save_graph readable_group",
    "shows or collects in a way of Polars' own": "collect collect_async collect_batches execute profile show*",
    "loads code from a file": "register_plugin",
    "is called by the exports of flows that write files": "write_* sink_*",
}

# By `owner.method`, the method or the owner: what an expression's method is called on, or the columns that a
# frame's method needs.
RECEIVERS: dict[str, Templates] = {
    **dict.fromkeys(("FlowFrame", "GroupBy", "ff"), ()),
    "Expr": ("<Int64>", "<Float64>", "<String>", "<Int64>", "<Boolean>"),
    "Selector": ("<selector>",),
    "str": ("<String>",),
    "dt": ("<Datetime>", "<Date>", "(<Datetime> - <Datetime>)", "<Datetime>.dt.replace_time_zone('Asia/Kolkata')"),
    "list": ("<List>",),
    "name": ("<Int64>", "<String>"),
    **dict.fromkeys(("explode", "flatten"), ("<List>",)),
    **dict.fromkeys(("unnest", "map_fields", "prefix_fields", "suffix_fields"), ("<Struct>",)),
    **dict.fromkeys(("to_date", "strptime"), ("<Date>.cast(ff.String)",)),
    "to_datetime": ("<Datetime>.cast(ff.String)", "<Date>.cast(ff.String)"),
    "to_time": ("<Datetime>.dt.time().cast(ff.String)",),
    **dict.fromkeys(("to_integer", "to_decimal", "json_decode", "json_path_match"), ("<Int64>.cast(ff.String)",)),
    "over": ("<Int64>.cum_sum()", "<Int64>.max()", "<String>.first()", "<Float64>.shift(1)", "<Int64>.rank()"),
    **dict.fromkeys(("Expr.__and__", "Expr.__or__", "Expr.__xor__", "Expr.__invert__"), ("<Boolean>",)),
    "item": ("<Int64>.max()",),
    "decode": ("<String>.str.encode('hex')", "<String>"),
}
_ANY_RECEIVER = ("<Struct>", "<List>", "<String>", "<Datetime>", "<Int64>")  # for a namespace that is new

_SCALAR_TYPES = ("ff.String", "ff.Float64", "ff.Int64", "ff.Int32", "ff.UInt8", "ff.Float32", "ff.Boolean")
_KEYS = ("<column>", "<columns>", "ff.col(<column>)", "<column>", "<column>", "<columns>", "<selector>")
_LENGTHS = ("'2i'", "'3i'", "'1d'", "'12h'", "'1mo'", "datetime.timedelta(days=2)")
_PATTERNS = ("<text>", "'a.'", r"'(\\w)b'", "<String>", "'.'", "'[a-c]'")

# By the name of a type in an annotation. A list of a type holds one or two of its values.
BY_TYPE: dict[str, Templates] = {
    "bool": ("True", "False", "True"),
    "int": ("<count>",),
    "float": ("0.5", "0.25", "2.5", "1.0", "0.0"),
    "str": ("<text>",),
    "Any": ("<value>", "<alike>", "<value>"),
    "Expr": ("<alike>",),
    **dict.fromkeys(("IntoExpr", "IntoExprColumn"), ("<alike>", "<value>", "<column>")),
    **dict.fromkeys(("NumericLiteral", "TemporalLiteral"), ("<value>",)),
    **dict.fromkeys(("ColumnNameOrSelector", "ExprOrStr"), ("<column>",)),
    "ExprStrOrList": _KEYS,
    "Column": ("ff.col(<column>)",),
    "Selector": ("<selector>",),
    **dict.fromkeys(("FlowFrame", "LazyFrame", "Self"), ("<frame>",)),
    **dict.fromkeys(("PolarsDataType", "DataType", "PolarsIntegerType"), _SCALAR_TYPES),
    "PolarsTemporalType": ("ff.Date", "ff.Datetime"),
    "Callable": ("lambda value: value",),
    "timedelta": _LENGTHS,
    "date": ("datetime.date(2024, 1, 2)",),
    "time": ("datetime.time(10, 30)",),
}

# By `owner.method.parameter`, `method.parameter`, `owner.parameter` or the parameter alone, in that order.
BY_NAME: dict[str, Templates] = {
    # Columns
    **dict.fromkeys(("by", "subset", "index", "group_by", "id_vars", "value_vars", "columns", "order_by"), _KEYS),
    **dict.fromkeys(("column", "more_columns", "more_by", "more_exprs", "names", "values"), ("<column>",)),
    **dict.fromkeys(("parent", "child", "col_from", "col_to", "split_by_column", "key"), ("<column>",)),
    **dict.fromkeys(("index_column", "quantity", "target", "actual_column", "predicted_column"), ("<number_column>",)),
    **dict.fromkeys(("on", "left_on", "by_left"), ("<key>", "[<key>]")),
    **dict.fromkeys(("right_on", "by_right"), ("<other_key>", "[<other_key>]")),
    **dict.fromkeys(("pivot.on", "cum_count.expr", "col.name", "column.name"), ("<column>",)),
    "unpivot.on": (*_KEYS[:2], "<selector>"),
    "features": ("[<number_column>]",),
    **dict.fromkeys(("name", "variable_name", "value_name", "output_column", "output_column_name"), ("<new>",)),
    "drop.columns": _KEYS,
    "mapping": ("{<column>: <new>}",),
    "cast.dtypes": ("{<column>: ff.String}", "{<number_column>: ff.Float32}", "ff.String"),
    "schema": ("{<number_column>: ff.Int64}", "<schema>"),
    # Expressions
    **dict.fromkeys(
        ("predicates", "predicate"), ("<Boolean>", "<Boolean>", "<Boolean>, <Boolean>", "<Boolean>, <flag>", "<flag>")
    ),
    "constraints": ("<constraint>",),
    "exprs": ("<made>", "<made>, <made>", "[<made>, <made>]"),
    "select.columns": ("<made>", "<column>, <made>", "*<columns>", "<columns>", "<retyped>, <column>", "<selector>"),
    **dict.fromkeys(("named_exprs", "named_by"), ("x=<anything>", "x=<anything>, y=<anything>")),
    "agg_exprs": ("<aggregate>", "<aggregate>.alias(<new>)", "<aggregate>.alias('x'), <aggregate>.alias('y')"),
    "named_agg_exprs": ("z=<aggregate>",),
    "lit.value": (
        *("<value>", "<value>", "None", "float('nan')", "float('-inf')", "[1, 2]", "(1,)", "b'a'"),
        *("datetime.date(2024, 1, 2)", "datetime.time(10, 30)", "datetime.timedelta(days=2)"),
        "datetime.datetime(2024, 1, 2, 3, tzinfo=datetime.timezone.utc)",
        "datetime.datetime(2024, 7, 2, 3, tzinfo=zoneinfo.ZoneInfo('Europe/Amsterdam'))",
        "decimal.Decimal('1.50')",
    ),
    "others": ("<alike>",),
    **dict.fromkeys(("eval.expr", "cumulative_eval.expr"), ("ff.lit(1)", "ff.len()")),
    "is_in.values": ("[<value>, <value>]", "[<value>]", "(<value>, <value>)", "[]", "[<value>, None]"),
    "replace_strict.old": ("<value>", "{<value>: <value>}"),
    "list.other": ("<List>", "<List>", "[<List>, <List>]"),
    "over.partition_by": (*_KEYS, "pl.col(<column>)"),
    "weights": ("[0.25, 0.75]",),
    "window_size": ("2", "3", "'2i'", "'3i'"),
    "half_life": ("1.5", "'2i'"),
    "span": ("2.5",),
    "to_integer.base": ("10", "16"),
    **dict.fromkeys(("year", "month", "day", "hour", "minute", "second", "microsecond"), ("1", "11", "ff.lit(2)")),
    "pivot.index": ("<column>", "[<column>]"),
    "dimensions": ("(-1, 1)",),
    "breaks": ("[1.5]", "[0, 4]"),
    "bins": ("[0, 2, 5]",),
    "labels": ("['low', 'high']",),
    "week_mask": ("[True, False, True, True, True, True, False]",),
    # Functions and code
    "FlowFrame.function": ("lambda frame: frame.head(2)",),
    "pipe_with_schema.function": ("lambda frame, schema: frame.head(2)",),
    "name.function": ("lambda name: name + '_x'",),
    "rolling_map.function": ("lambda window: window.sum()",),
    "dynamic_rename.formula": ("'uppercase([column_name])'",),
    "query": ("'select * from self limit 2'", "'select count(*) as n from self'", "'select * from t'"),
    "table_name": ("'t'",),
    "code": ("'output_df = input_df.head(2)'", "'input_df.reverse()'"),
    "polars_code.others": ("<frame>",),
    "flowfile_formula": ("<condition>",),
    "flowfile_formulas": ("[<formula>]",),
    "output_column_names": ("[<new>]",),
    "output_column_datatypes": ("['String']", "['Auto']"),
    "output_data_type": ("'String'", "'Float64'"),
    "formula": ("'to_string([_CurrentField_])'",),
    "fuzzy_mappings": ("[ff.FuzzyMapping(<key>, <other_key>, threshold_score=50)]",),
    "splits": ("{'train': 60, 'test': 40}",),
    # Texts with a syntax of their own
    "str.by": ("<text>", "' '", "','"),
    "str.pattern": _PATTERNS,
    "patterns": ("[<text>, <text>]",),
    "replace_with": ("[<text>, <text>]", "[<text>]"),
    "fill_char": ("'*'", "'\\\\'"),
    "serialize.file": ("None",),  # a plan that a flow writes is no data, and may differ where the rows agree
    "json_path": ("'$'",),
    "format": ("'%Y-%m-%d'", "'%Y-%m-%d %H:%M:%S%.f'", "'%H:%M:%S'", "'%Y-%m'", "'%Y-%d-%m'"),
    "fmt": ("'{}'",),
    "time_zone": ("'UTC'", "'Europe/Amsterdam'"),
    "dt.by": ("'1d'", "'-1mo'"),
    "aggregate_function": ("'first'", "'sum'", "'max'", "'mean'", "'count'"),
    "concat.frames": ("[<this>, <frame>]", "[<frame>, <this>, <frame>]", "[<this>]"),
    "by_dtype.dtypes": (*_SCALAR_TYPES[:3], "[ff.Int64, ff.String]"),
    "ff.pattern": ("<column>", "'a|b'", "'.'", "<text>"),
    "concat.how": ("'vertical'", "'diagonal_relaxed'", "'vertical_relaxed'", "'diagonal'", "'horizontal'"),
    "model_type": ("'linear_regression'", "'ridge_regression'", "'knn_classifier'"),
}

# A method that has all the parameters of one of these lines takes one of its groups, and none of the others.
ONE_OF = (
    ("on", "left_on right_on", "on", ""),
    ("by", "by_left by_right", ""),
    ("n", "fraction"),
    ("com", "span", "half_life", "alpha"),
    ("value", "strategy", "strategy limit", "value"),
    ("signed", "dtype"),
    ("prefix", "suffix", "formula"),
    ("columns", "data_type", ""),
    ("bins", "bin_count"),
    ("predicates", "constraints", "predicates constraints", "flowfile_formula"),
    ("exprs", "named_exprs", "flowfile_formulas output_column_names output_column_datatypes"),
)
# With its `seed` and its `shuffle`, a sample is the same on both sides.
ALWAYS_GIVEN = ("seed", "shuffle", "agg_exprs", "predicates", "exprs", "by", "columns", "names")
# Polars believes these without looking, so what a later call makes of the rows is not defined.
NEVER_BUILT_UPON = ("set_sorted",)
# These work only on the frame that another method gives.
CALLED_AFTER = {"read_model": "train_model"}


def left_out(method: Method) -> str | None:
    """Why no program calls a method."""
    for reason, patterns in _LEFT_OUT.items():
        if any(fnmatchcase(method.name, pattern) for pattern in patterns.split()):
            return reason
    if any(parameter.name == "connection_name" for parameter in method.parameters):
        return NEEDS_A_SERVICE
    return None if method.gives else GIVES_NO_FRAME


def callable_methods(api: Api) -> list[Method]:
    return [method for method in api.values() if not left_out(method)]


def receivers(method: Method) -> Templates:
    named = (RECEIVERS[name] for name in (method.key, method.name, method.owner) if name in RECEIVERS)
    return next(named, _ANY_RECEIVER)
