"""The settings that one of Flowfile's models accepts, each by its dotted path.

Lists add nothing to a path. Where a setting holds one of several models, a step such as `file_type=csv` says which.
"""

import dataclasses
import enum
import typing
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

Paths = dict[str, dict[str, Any]]


@cache
def setting_paths(model: type) -> Paths:
    paths: Paths = {}
    for name, field in _fields(model).items():
        members = list(_members(field.annotation))
        paths[name] = _default(field) | _options(members)
        models = [member for member in members if _is_model(member) and member is not model]
        for inner in models:
            prefix = ".".join([name, *(_tag(inner) if len(models) > 1 else [])])
            paths |= {f"{prefix}.{path}": setting for path, setting in setting_paths(inner).items()}
    return paths


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and (issubclass(annotation, BaseModel) or dataclasses.is_dataclass(annotation))


def _fields(model: Any) -> dict[str, FieldInfo]:
    if issubclass(model, BaseModel):
        return dict(model.model_fields)
    hints = typing.get_type_hints(model)
    return {f.name: FieldInfo.from_annotated_attribute(hints[f.name], f) for f in dataclasses.fields(model)}


def _members(annotation: Any) -> Iterator[Any]:
    """The alternatives in a type, looking through unions and lists."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (None, typing.Literal, dict):
        yield annotation
    else:
        for argument in arguments[:1] if origin is typing.Annotated else arguments:
            yield from _members(argument)


def _default(field: FieldInfo) -> dict[str, Any]:
    if field.is_required():
        return {}
    value = field.get_default(call_default_factory=True, validated_data={})
    # A model's own settings have paths and defaults of their own.
    return {"default": {} if _is_model(type(value)) else to_jsonable_python(value, fallback=str)}


def _options(members: list[Any]) -> dict[str, Any]:
    """Only where nothing else is accepted."""
    options: list[Any] = []
    for member in members:
        if typing.get_origin(member) is typing.Literal:
            options += typing.get_args(member)
        elif isinstance(member, enum.EnumMeta):
            options += [item.value for item in member.__members__.values()]  # type: ignore[var-annotated]
        elif member is not type(None):
            return {}
    return {"options": list(dict.fromkeys(options))}


def _tag(model: type) -> list[str]:
    """The setting that tells a model from its alternatives."""
    fixed = {name: setting.get("options", []) for name, setting in setting_paths(model).items()}
    return [f"{name}={options[0]}" for name, options in fixed.items() if len(options) == 1][:1]
