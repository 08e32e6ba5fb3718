"""What the names of Flowfile's settings mean. The generators, the shrinker and the triggers share this."""

INTEGERS = ("Int64", "Int32", "Int8", "Int16", "Int128", "UInt8", "UInt16", "UInt32", "UInt64", "UInt128")
FLOATS = ("Float64", "Float32", "Float16")
NUMBERS = (*INTEGERS, *FLOATS, "Decimal")
TEMPORALS = ("Date", "Datetime", "Time", "Duration")
SCALARS = ("Int64", "String", "Float64", "Boolean", *TEMPORALS, *INTEGERS[1:], *FLOATS[1:], "Decimal", "Binary")
SYNONYMS = {"Integer": "Int64", "Double": "Float64", "Utf8": "String"}

OPERATOR_SYMBOLS = {
    "=": "equals",
    "==": "equals",
    "!=": "not_equals",
    "<>": "not_equals",
    ">": "greater_than",
    ">=": "greater_than_or_equals",
    "<": "less_than",
    "<=": "less_than_or_equals",
}
COMPARISONS = tuple(dict.fromkeys(OPERATOR_SYMBOLS.values()))
TEXT_OPERATORS = ("contains", "not_contains", "starts_with", "ends_with")
FILTER_OPERATORS = (*COMPARISONS, "in", "not_in", "between", "is_null", "is_not_null", *TEXT_OPERATORS)
AGGREGATIONS = ("sum", "min", "max", "first", "last", "count", "n_unique", "mean", "median", "concat", "std", "var")
WRITTEN_TYPES = ("csv", "parquet", "excel", "ipc", "ndjson", "avro")
JOINS = ("inner", "left", "right", "outer", "full", "semi", "anti")
DIRECTIONS = ("asc", "desc", "Ascending", "Descending", "ascending", "descending", "ASC", "DESC")

# Choices that the shrinker moves toward the front, so that one cause always ends in the same repro.
SIMPLER = {
    "operator": FILTER_OPERATORS,
    "agg": AGGREGATIONS,
    "aggregations": AGGREGATIONS,
    "how": (*JOINS, *DIRECTIONS),
    "data_type": SCALARS,
    "output_data_type": SCALARS,
}

# Settings that name a column of the node's input.
COLUMN_SETTINGS = frozenset(
    (
        "child_column col_from col_to column column_name column_to_split columns field group_by_columns index_columns "
        "left_col old_name parent_column partition_by pivot_column quantity_column right_col selected_columns "
        "split_by_column value_col value_columns"
    ).split()
)
# Settings that name a column which the node makes.
NEW_COLUMN_SETTINGS = frozenset({"include_file_paths", "name", "new_column_name", "new_name", "output_column_name"})
FORMULA_SETTINGS = frozenset({"advanced_filter", "formula", "function"})
CODE_SETTINGS = frozenset({"polars_code", "query", "sql_code"})
# Other settings that hold whatever the user typed. All the rest are choices from a list.
TEXT_SETTINGS = frozenset(
    (
        "constant_value default_value directory filter_value input_name output_name output_prefix output_suffix "
        "parameter parameter_name path prefix sheet_name split_fixed_value suffix table_name value value2"
    ).split()
)
# These say where a node reads or writes, or how it is wired. Another value would only make the flow unusable.
WIRING_SETTINGS = frozenset(
    (
        "abs_file_path connection_mode connection_name database_connection_name depending_on_id depending_on_ids "
        "directory flow_id flow_reference group_id input_slots is_flow_output is_setup is_user_defined kernel_id "
        "node_id output_names output_slots parameter parameter_name parameter_specs path pos_x pos_y raw_data_format "
        "resource_path url user_id"
    ).split()
)


def holds_formula(node_type: str, setting: str) -> bool:
    # A window's "function" is a choice from a list.
    return setting in FORMULA_SETTINGS and node_type != "window_functions"


def without_arguments(dtype: str) -> str:
    """As "Datetime" for "Datetime(time_unit='us')"."""
    return dtype.partition("(")[0]
