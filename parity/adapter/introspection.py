"""The public methods of the Python API under test, from their signatures and annotations.

Annotations are read as text, since most of them name types that exist only for a type checker.
"""

import ast
import enum
import inspect
import typing
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import polars as pl
from polars import _typing as polars_types
from polars.lazyframe.group_by import LazyGroupBy

from parity.adapter.names import Name
from parity.flow.program_syntax import OPERATORS, SELECTORS
from parity.flow.signatures import (
    EXPRESSION,
    FACT,
    FRAME,
    FRAMES,
    GROUPS,
    MODULE,
    SELECTOR,
    VARIADIC,
    VIEW,
    Api,
    Method,
    MethodParameter,
)

Function = Callable[..., Any]

python_api = Name("flowfile")
_frame_class = Name("flowfile.FlowFrame")
_groups_class = Name("flowfile.GroupByFrame")
_expression_class = Name("flowfile_frame.expr.Expr")
_selector_class = Name("flowfile_frame.selectors.Selector")
_column = Name("flowfile.col")
_schemas = Name("flowfile_core.schemas.schemas")

_LISTS = ("list", "list_", "List", "Sequence", "Iterable", "Collection")
_GIVES = {
    "FlowFrame": FRAME,
    "LazyFrame": FRAME,
    "tuple[FlowFrame]": FRAMES,
    "GroupByFrame": GROUPS,
    "LazyGroupBy": GROUPS,
    "Expr": EXPRESSION,
    "Column": EXPRESSION,
}
_FACTS = ("int", "bool", "Schema", "list[str]", "list[DataType]")
_SHOWING = "__repr__"
_DROPPED_FOR_POLARS = "description"  # see flow/program_syntax.py


@cache
def public_api() -> Api:
    methods = [
        *_methods_of(FRAME, _frame_class.value, pl.LazyFrame),
        *_methods_of(GROUPS, _groups_class.value, LazyGroupBy),
        *_methods_of(EXPRESSION, _expression_class.value, pl.Expr),
        *_methods_of(SELECTOR, _selector_class.value, type(pl.selectors.all())),
        *_namespace_methods(),
        *filter(_needs_no_file, _methods_of(MODULE, python_api.value, pl)),
    ]
    return {method.key: method for method in methods}


def _needs_no_file(function: Method) -> bool:
    """The module's other functions read files, reach services or start servers."""
    combines_frames = any("list[FlowFrame]" in parameter.types for parameter in function.parameters[:1])
    return function.gives in (EXPRESSION, SELECTOR) or (function.gives == FRAME and combines_frames)


def _namespace_methods() -> Iterator[Method]:
    for name in dir(_expression_class.value):
        if not name.startswith("_") and isinstance(inspect.getattr_static(_expression_class.value, name), property):
            theirs = getattr(pl.col("a"), name, None)
            ours = getattr(_column("a"), name)
            if type(ours).__module__.startswith("flowfile"):
                yield from _methods_of(name, type(ours), type(theirs))


def _methods_of(owner: str, ours: Any, theirs: Any) -> Iterator[Method]:
    own, of_polars = _functions(owner, ours), _functions(owner, theirs)
    if owner == MODULE:
        of_polars["col"] = type(pl.col).__call__  # an object in Polars, and a function in Flowfile
        of_polars |= {name: getattr(pl.selectors, name.removesuffix("_")) for name in SELECTORS.intersection(own)}
    hands_on_the_rest = owner != MODULE and "__getattr__" in vars(ours)
    for name, function in sorted(((of_polars if hands_on_the_rest else {}) | own).items()):
        method = _method(owner, name, function, of_polars.get(name))
        if name in of_polars or method.function:  # or it is only wrapped by accident, as a plugin's namespace is
            yield replace(method, is_property=isinstance(inspect.getattr_static(ours, name, None), property))


def _functions(owner: str, holder: Any) -> dict[str, Function]:
    """The public ones. A frame's properties count too, and the operators of expressions and of selectors."""
    special = {FRAME: (_SHOWING,), EXPRESSION: tuple(OPERATORS), SELECTOR: tuple(OPERATORS)}.get(owner, ())
    functions: dict[str, Function] = {}
    for name in [name for name in dir(holder) if not name.startswith("_") or name in special]:
        member = inspect.getattr_static(holder, name, None)
        if owner == FRAME and isinstance(member, property):
            member = member.fget
        if inspect.isfunction(member):
            functions[name] = member
    return functions


def _method(owner: str, name: str, function: Function, in_polars: Function | None) -> Method:
    ours = _signature(owner, function)
    theirs = _signature(owner, in_polars) if in_polars else []
    gives = _gives(owner, function, in_polars)
    # Polars has a `pivot` that needs more arguments.
    is_the_same = bool(in_polars) and _required(theirs) <= _required(ours) + (owner != FRAME)
    if owner == MODULE:
        is_the_same &= (gives == SELECTOR) == (name in SELECTORS)
    parameters = [
        _parameter(parameter, function, _counterpart(parameter, place, theirs), in_polars)
        for place, parameter in enumerate(ours)
        if not parameter.name.startswith("_")
    ]
    module = function.__globals__["__name__"]
    is_flowfiles = module.startswith("flowfile")
    is_written_out = is_flowfiles and function.__code__.co_name == name
    is_deprecated = hasattr(in_polars, "__deprecated__")
    qualified = function.__qualname__ if is_written_out else None
    # The wrappers of the module's functions have no file to themselves.
    is_wrapped = is_flowfiles and not is_written_out and owner != MODULE
    wrapper_file = f"{module.replace('.', '/')}.py" if is_wrapped else None
    return Method(owner, name, tuple(parameters), gives, is_the_same, is_deprecated, qualified, wrapper_file)


def _signature(owner: str, function: Function) -> list[inspect.Parameter]:
    parameters = list(inspect.signature(function).parameters.values())
    return parameters if owner == MODULE else parameters[1:]


def _is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in VARIADIC


def _required(parameters: list[inspect.Parameter]) -> int:
    return sum(map(_is_required, parameters))


def _counterpart(ours: inspect.Parameter, place: int, theirs: list[inspect.Parameter]) -> inspect.Parameter | None:
    """Polars' parameter of the same name. One that is passed without its name may be called otherwise there."""
    if ours.kind in VARIADIC:
        return next((other for other in theirs if other.kind == ours.kind), None)
    by_position = theirs[place] if _is_required(ours) and place < len(theirs) else None
    return next((other for other in theirs if other.name == ours.name), by_position)


def _parameter(
    ours: inspect.Parameter, function: Function, theirs: inspect.Parameter | None, in_polars: Function | None
) -> MethodParameter:
    options, types = _alternatives(ours.annotation, function)
    if theirs and in_polars:
        their_options, their_types = _alternatives(theirs.annotation, in_polars)
        if not (options or types) or (their_options and types == ["str"]):
            options, types = their_options, their_types
    if not (options or types) and isinstance(ours.default, bool | int | float | str):
        types = [type(ours.default).__name__]
    if types == ["bool"] and isinstance(ours.default, bool):  # a call that leaves it out has the other value
        options = [repr(not ours.default)]
    return MethodParameter(
        name=ours.name,
        kind=ours.kind,
        required=_is_required(ours),
        options=tuple(dict.fromkeys(options)),
        types=tuple(dict.fromkeys(types)),
        in_polars=theirs is not None or ours.name == _DROPPED_FOR_POLARS,
    )


def _gives(owner: str, function: Function, in_polars: Function | None) -> str | None:
    """A method whose annotations say nothing is taken to give what its owner's methods usually do."""
    said: list[str] = []
    for annotated in filter(None, (function, None if owner == MODULE else in_polars)):
        said += _alternatives(inspect.signature(annotated).return_annotation, annotated)[1]
    if said and said[0].endswith("Selector"):
        return SELECTOR
    is_silent = said == ["T"] * len(said) and function.__annotations__.get("return", "") not in (None, "None")
    if is_silent and owner != MODULE:
        return FRAME if owner in (FRAME, GROUPS) else EXPRESSION
    gives = next((_GIVES[name] for name in said if name in _GIVES), None)
    if gives or owner != FRAME:
        return gives
    return FACT if in_polars and said and said[0] in _FACTS else VIEW


def _alternatives(annotation: Any, function: Function) -> tuple[list[str], list[str]]:
    """The values that an annotation lists, as code, and the names of its other types."""
    options: list[str] = []
    types: list[str] = []
    if annotation is not inspect.Parameter.empty:
        text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
        for is_option, alternative in _in_text(text, inspect.unwrap(function).__globals__):
            (options if is_option else types).append(alternative)
    return options, types


def _in_text(text: str, names: dict[str, Any]) -> list[tuple[bool, str]]:
    try:
        return list(_in_syntax(ast.parse(text, mode="eval").body, names))
    except SyntaxError:  # as a type variable prints itself
        return []


def _in_syntax(node: ast.expr, names: dict[str, Any]) -> Iterator[tuple[bool, str]]:
    """Each alternative, with whether it is a listed value."""
    match node:
        case ast.BinOp(left=left, right=right):
            yield from _in_syntax(left, names)
            yield from _in_syntax(right, names)
        case ast.Constant(value=str() as quoted) | ast.Call(args=[ast.Constant(value=str() as quoted)]):
            yield from _in_text(quoted, names)
        case ast.Subscript(value=generic, slice=inner):
            members = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            yield from _in_generic(ast.unparse(generic).rpartition(".")[2], members, names)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            listed = _listed_values(name, names)
            yield from [(True, repr(value)) for value in listed] or [(False, name.removesuffix("_"))]


def _in_generic(name: str, members: list[ast.expr], names: dict[str, Any]) -> Iterator[tuple[bool, str]]:
    if name == "Literal":
        yield from ((True, ast.unparse(member)) for member in members if ast.unparse(member) != "None")
    elif name in ("Union", "Optional"):
        for member in members:
            yield from _in_syntax(member, names)
    elif name in (*_LISTS, "tuple"):
        container = "tuple" if name == "tuple" else "list"
        yield from ((False, f"{container}[{inner}]") for listed, inner in _in_syntax(members[0], names) if not listed)
    else:
        yield False, name


def _listed_values(alias: str, names: dict[str, Any]) -> list[Any]:
    """Of a name that stands for a Literal or an Enum."""
    schemas = vars(_schemas.value)
    meant = next((known[alias] for known in (names, vars(polars_types), schemas) if alias in known), None)
    if isinstance(meant, type) and issubclass(meant, enum.Enum):
        return [member.value for member in meant]
    return list(typing.get_args(meant)) if typing.get_origin(meant) is typing.Literal else []
