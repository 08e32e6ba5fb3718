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


@dataclasses.dataclass(frozen=True)
class _Setting:
    field: FieldInfo
    options: list[Any]  # the values that its type lists
    others: list[Any]  # the types that it takes besides, as `Literal["a"] | str` takes `str`


def setting_paths(model: type) -> dict[str, dict[str, Any]]:
    """By path, a setting's "default" if it has one, and its "options" if it accepts nothing else.

    Any other has its "type", if that is a plain one. "list" marks one that holds several values.
    """
    paths: dict[str, dict[str, Any]] = {}
    for path, setting in _walk(model).items():
        paths[path] = {}
        if not setting.field.is_required():
            paths[path]["default"] = _default(setting.field)
        if not setting.others:
            paths[path]["options"] = setting.options
        elif setting.others[0] in (str, int, float, bool):
            paths[path]["type"] = setting.others[0].__name__
        if _is_a_list(setting.field.annotation):
            paths[path]["list"] = True
    return paths


def options_by_name(model: type) -> dict[str, list[Any]]:
    """The listed values of each setting, wherever in the model a setting of that name stands."""
    found: dict[str, list[Any]] = {}
    for path, setting in _walk(model).items():
        options = found.setdefault(path.rpartition(".")[2], [])
        options += [option for option in setting.options if option not in options]
    return found


@cache
def _walk(model: type) -> dict[str, _Setting]:
    settings = {}
    for name, field in _fields(model).items():
        members = list(_members(field.annotation))
        settings[name] = _setting(field, members)
        models = [member for member in members if _is_model(member) and member is not model]
        for inner in models:
            steps = [name]
            if len(models) > 1 and (tag := _tag(inner)):
                steps.append(tag)
            settings |= {".".join([*steps, path]): setting for path, setting in _walk(inner).items()}
    return settings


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
    elif origin is typing.Annotated:
        yield from _members(arguments[0])
    else:
        for argument in arguments:
            yield from _members(argument)


def _is_a_list(annotation: Any) -> bool:
    origin = typing.get_origin(annotation)
    return origin in (list, set) or (origin is not dict and any(map(_is_a_list, typing.get_args(annotation))))


def _setting(field: FieldInfo, members: list[Any]) -> _Setting:
    options: list[Any] = []
    others = []
    for member in members:
        if typing.get_origin(member) is typing.Literal:
            options += typing.get_args(member)
        elif isinstance(member, type) and issubclass(member, enum.Enum):
            options += [item.value for item in member]
        elif member is not type(None):
            others.append(member)
    return _Setting(field, list(dict.fromkeys(options)), others)


def _default(field: FieldInfo) -> Any:
    value = field.get_default(call_default_factory=True, validated_data={})
    if _is_model(type(value)):
        return {}  # a model's own settings have paths and defaults of their own
    return to_jsonable_python(value, fallback=str)


def _tag(model: type) -> str | None:
    """The setting that tells a model from its alternatives."""
    for name, setting in _walk(model).items():
        if len(setting.options) == 1 and not setting.others:
            return f"{name}={setting.options[0]}"
    return None
