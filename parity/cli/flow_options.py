"""The options with which `check` and `fuzz FLOW` set up a user's flow."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click


def _pairs(_context: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    pairs = {}
    for text in given:
        name, equals, value = text.partition("=")
        name = name.strip()
        if not name or not equals:
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}")
        if name in pairs:
            raise click.BadParameter(f"{name!r} is given twice")
        pairs[name] = value
    return pairs


def flow_options(command: Callable[..., int]) -> Callable[..., int]:
    """Adds --param, --input, --script, --engine and --flowfile-home. The command gets them as one argument, `setup`."""

    @click.option(
        "--param",
        "params",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_pairs,
        help="Run with this value in place of a parameter's default. Repeatable.",
    )
    @click.option(
        "--input",
        "inputs",
        metavar="NODE=FILE",
        multiple=True,
        callback=_pairs,
        help="Take a node's rows from a local file. NODE is its id, reference or description. Repeatable.",
    )
    @click.option(
        "--script",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Hold this Python file against the flow, in place of the exports: an edited export, or a rewrite.",
    )
    @click.option(
        "--engine",
        type=click.Choice(["local", "remote"], case_sensitive=False),
        help="Run Flowfile's engine in the process, or with its worker as the Designer does. "
        "By default as the flow was saved, and a generated flow locally.",
    )
    @click.option(
        "--flowfile-home",
        "home",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Where Flowfile keeps your subflows, custom nodes, catalog and connections. It is only read. "
        "[default: $FLOWFILE_STORAGE_DIR or ~/.flowfile]",
    )
    @functools.wraps(command)
    def with_setup(
        params: dict[str, str],
        inputs: dict[str, str],
        home: Path | None,
        engine: str | None,
        script: Path | None,
        **others: Any,
    ) -> int:
        from parity.flow.setup import Setup

        files = {node: Path(file) for node, file in inputs.items()}
        return command(setup=Setup(home, files, params, engine, script), **others)

    return with_setup
