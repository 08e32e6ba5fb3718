"""How a FlowFrame program spells what is no plain method call, and how plain Polars spells the same."""

import ast

# The functions of `ff` that Polars keeps in `pl.selectors`, where their names have no underscore at the end.
SELECTORS = frozenset(
    {
        *("all_", "alpha", "alphanumeric", "binary", "boolean", "by_dtype", "by_index", "by_name", "categorical"),
        *("contains", "date", "datetime", "decimal", "digit", "duration", "ends_with", "enum", "float_", "integer"),
        *("list_", "matches", "numeric", "object_", "signed_integer", "starts_with", "string", "struct", "temporal"),
        *("time", "unsigned_integer"),
    }
)

CONSTRUCTORS = ("from_dict", "FlowFrame")  # each makes a frame of a dictionary
PARAMETER = "Parameter"
DECLARING = "add_flow_parameter"  # it takes a frame and a parameter, and gives that parameter as a value

_BINARY = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"},
    **{"and": "&", "or": "|", "xor": "^"},
}
_COMPARING = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
# By the name of the method that Python calls for it.
OPERATORS = {
    **{f"__{name}__": f"({{this}} {symbol} {{other}})" for name, symbol in (_BINARY | _COMPARING).items()},
    **{f"__r{name}__": f"({{other}} {symbol} {{this}})" for name, symbol in _BINARY.items()},
    "__invert__": "(~{this})",
    "__neg__": "(-{this})",
}


def is_selector(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="ff"), attr=name)):
            return name in SELECTORS
        case ast.BinOp(left=operand) | ast.UnaryOp(operand=operand):
            return is_selector(operand)
    return False


def _operation(node: ast.AST) -> tuple[type, bool] | None:
    """The kind of an operator, and whether its left operand is a plain value, so that the right one is asked."""
    match node:
        case ast.BinOp(left=left, op=operator):
            return type(operator), _is_a_number_or_text(left)
        case ast.Compare(ops=[comparison]):
            return type(comparison), False
        case ast.UnaryOp(op=sign) if not _is_a_number_or_text(node):
            return type(sign), False
    return None


def _is_a_number_or_text(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


_METHODS = {
    _operation(ast.parse(spelling.format(this="this", other=1), mode="eval").body): name
    for name, spelling in OPERATORS.items()
}


def operator_method(node: ast.AST) -> str | None:
    """Such as `__rsub__` for `1 - ff.col('a')`. None if the node is no operator."""
    return _METHODS.get(_operation(node))


def respell_for_polars(tree: ast.AST) -> None:
    """So that the program runs with Polars as its `ff`."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            call.keywords = [keyword for keyword in call.keywords if keyword.arg != "description"]
            if call.func.attr in CONSTRUCTORS:
                call.func.attr = "LazyFrame"
            elif call.func.attr in (PARAMETER, DECLARING):  # either stands for the parameter's default
                named = (node for node in ast.walk(call) if isinstance(node, ast.keyword))
                call.args = [keyword.value for keyword in named if keyword.arg == "default"]
                call.func.attr, call.keywords = "lit", []
            elif is_selector(call):
                call.func.value = ast.Attribute(call.func.value, "selectors", ast.Load())
                call.func.attr = call.func.attr.removesuffix("_")
    ast.fix_missing_locations(tree)
