"""The public methods of Flowfile's Python API, as plain data. adapter/introspection.py reads them."""

from dataclasses import dataclass
from inspect import Parameter

# What a method is called on. The other owners are the namespaces of an expression, such as "str".
FRAME, GROUPS, EXPRESSION, SELECTOR, MODULE = "FlowFrame", "GroupBy", "Expr", "Selector", "ff"
# What else a method can give. A fact about a frame, such as its width, is worded as Polars words it. A view is not.
FRAMES, FACT, VIEW = "frames", "fact", "view"
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@dataclass(frozen=True)
class MethodParameter:
    name: str
    kind: int  # as `inspect.Parameter.kind`
    required: bool
    options: tuple[str, ...]  # the values that its annotation lists, as code
    types: tuple[str, ...]  # the other alternatives in its annotation, such as "int" or "list[Expr]"
    in_polars: bool

    @property
    def is_keyword(self) -> bool:
        """Whether a call may leave it out, and otherwise names it."""
        return not self.required and self.kind not in VARIADIC


@dataclass(frozen=True)
class Method:
    owner: str
    name: str
    parameters: tuple[MethodParameter, ...]
    gives: str | None  # an owner, or one of the other kinds above; None for anything else
    in_polars: bool
    is_deprecated: bool
    function: str | None  # as `StringMethods.contains`; None where Flowfile only hands the call on to Polars
    wrapper_file: str | None = None  # in which Flowfile hands it on, as flowfile_frame/lazy_methods.py
    is_property: bool = False

    @property
    def key(self) -> str:
        return f"{self.owner}.{self.name}"

    def keyword_key(self, keyword: str) -> str:
        return f"{self.key}({keyword}=)"

    @property
    def keyword_keys(self) -> list[str]:
        return [self.keyword_key(parameter.name) for parameter in self.parameters if parameter.is_keyword]


Api = dict[str, Method]  # by key


def method_key(key: str) -> str:
    """Of a method, or of one of its keywords."""
    return key.partition("(")[0]


def is_in_polars(key: str, api: Api) -> bool:
    """For the key of a method or of a keyword."""
    method = api[method_key(key)]
    return method.in_polars and all(p.in_polars for p in method.parameters if method.keyword_key(p.name) == key)
