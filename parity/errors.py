"""The ways in which a command gives up."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(Exception):
    """Bad usage or input (exit status 2). The message names the file and the cause."""


class HarnessError(Exception):
    """The harness itself failed (exit status 3)."""


class MissingNameError(HarnessError):
    """Flowfile or Polars lacks a name that the harness needs. The message says how to supply it."""


def first_problem(error: "ValidationError") -> str:
    """One line for a pydantic error: the field, then what is wrong with it."""
    problem = error.errors()[0]
    field = ".".join(str(part) for part in problem["loc"])
    return f"{field}: {problem['msg']}" if field else problem["msg"]


@contextmanager
def blaming(culprit: object) -> Iterator[None]:
    """Start the message of an InputError with the file or the option that is at fault."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{culprit}: {error}") from error


@contextmanager
def validating(culprit: object) -> Iterator[None]:
    """Turn a pydantic error into an InputError."""
    from pydantic import ValidationError  # the action imports this module before it installs pydantic

    try:
        yield
    except ValidationError as error:
        raise InputError(f"{culprit}: {first_problem(error)}") from error
