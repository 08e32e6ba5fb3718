"""The names in Flowfile that the harness relies on. Each is declared once, and all are looked up at the start."""

import runpy
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from parity.errors import InputError, MissingNameError

DECLARED: list["Name"] = []
RENAMED: dict[str, str] = {}  # by the plugin: a word of ours, and the word or the dotted path that Flowfile has for it


def load_plugin(file: str | None) -> None:
    renamed = runpy.run_path(file).get("RENAMED", {}) if file else {}
    if not isinstance(renamed, dict) or not all(isinstance(text, str) for pair in renamed.items() for text in pair):
        raise InputError(f"{file}: RENAMED must be a dict from each old name to the new one, both as text")
    RENAMED.update(renamed)


def spellings(word: str) -> list[str]:
    """The plugin's comes first."""
    return [RENAMED[word], word] if word in RENAMED else [word]


def missing(word: str, where: str) -> MissingNameError:
    return MissingNameError(
        f"{where} has no {word!r}; to supply it, write RENAMED = {{{word!r}: 'its new name'}} in a module of "
        "Flowfile's repository, and name that module with `plugin` under [tool.parity] in pyproject.toml."
    )


class Name:
    """A module, class, function or object, by its dotted path.

    Releases before `since` lack it. One that is `optional` serves only to tidy up or to explain.
    """

    def __init__(self, path: str, since: str = "0", optional: bool = False) -> None:
        self.path, self.since, self.optional = path, since, optional
        DECLARED.append(self)

    @cached_property
    def value(self) -> Any:
        return _found_at(self.path)

    @cached_property
    def exists(self) -> bool:
        with suppress(MissingNameError):
            _ = self.value
            return True
        return False

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.value(*arguments, **named)

    def member(self, word: str, since: str | None = None) -> "Member":
        return Member(f"{self.path}.{word}", since or self.since, self.optional)


class Member(Name):
    """An attribute or a method of a class's instances. Its `value` is the word by which this Flowfile knows it."""

    @cached_property
    def value(self) -> str:
        path, _, word = self.path.rpartition(".")
        owner = _found_at(path)
        for spelling in spellings(word):
            if any(_declares(base, spelling) for base in owner.__mro__):
                return spelling
        raise missing(word, f"Flowfile's {path}")

    def of(self, instance: Any) -> Any:
        return getattr(instance, self.value)

    def set(self, instance: Any, value: Any) -> None:
        setattr(instance, self.value, value)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """Calls the method on the first argument."""
        return self.of(arguments[0])(*arguments[1:], **named)


class ModelName(Name):
    """A class that the harness makes instances of. Pydantic would ignore a field that has been renamed."""

    def __init__(self, path: str, fields: str, since: str = "0") -> None:
        super().__init__(path, since)
        self.fields = {word: self.member(word) for word in fields.split()}

    def spelled(self, **values: Any) -> dict[str, Any]:
        return {self.fields[word].value: value for word, value in values.items()}

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.value(*arguments, **self.spelled(**named))


def _found_at(path: str) -> Any:
    above, _, word = path.rpartition(".")
    if not above:
        return import_module(word)
    if "." in RENAMED.get(word, "") and RENAMED[word] != path:  # it has moved to another module
        with suppress(MissingNameError):
            return _found_at(RENAMED[word])
    owner = _found_at(above)
    for spelling in spellings(word):
        with suppress(AttributeError, KeyError, ModuleNotFoundError):
            return _part_of(owner, spelling)
    raise missing(word, f"Flowfile's {above}")


def _part_of(owner: Any, word: str) -> Any:
    if isinstance(owner, ModuleType) and hasattr(owner, "__path__") and find_spec(f"{owner.__name__}.{word}"):
        return import_module(f"{owner.__name__}.{word}")
    return owner[word] if isinstance(owner, Mapping) else getattr(owner, word)


def _declares(owner: type, word: str) -> bool:
    """An attribute of an instance is annotated in its class, or set by a constructor."""
    own = vars(owner)
    constructors = [getattr(owner, name) for name in ("__init__", "__new__", "post_init") if name in own]
    set_there = (word in made.__code__.co_names for made in constructors if hasattr(made, "__code__"))
    return word in own or word in own.get("__annotations__", ()) or any(set_there)
