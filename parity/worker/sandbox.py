"""Keeps a flow away from the network and from files outside the worker's home.

This guards against accidents, such as a Polars code node that writes a real file. It is no defence against
code written to escape.
"""

import functools
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

blocked: list[str] = []  # what the current case has tried to reach

_NETWORK_EVENTS = frozenset(
    {"socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo", "socket.gethostbyname"}
)
_PROCESS_EVENTS = frozenset({"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"})
_CHANGED_PATHS = {  # audit event -> which of its arguments are paths that it changes
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.truncate": (0,),
    "os.link": (1,),
    "os.symlink": (1,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
_REMOTE_SQL = re.compile(r"\bread_\w+\s*\(\s*['\"](?!file:)(\w+://)", re.IGNORECASE)
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_guards: dict[str, Callable[[str, tuple[Any, ...]], None]] = {}  # by audit event


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """One hook for all the guards, because a case raises thousands of events."""
    if event in _guards:
        _guards[event](event, arguments)


def refuse_connections() -> None:
    """Some nodes dial Flowfile's worker service even in local mode, and fall back when it refuses."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        raise ConnectionRefusedError("flowfile-parity allows no network")

    _guards.update(dict.fromkeys(_NETWORK_EVENTS, refuse))
    sys.addaudithook(_audit)


def confine_writes(home: Path) -> None:
    """After `refuse_connections`, which installs the hook."""
    inside = os.path.realpath(home) + os.sep

    def check(path: Any) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            name = os.fsdecode(path)
            real = os.path.realpath(os.path.expanduser(name.removeprefix("file:")))
            if "://" in name or not (real + os.sep).startswith((inside, os.devnull)):
                _block(f"write to {name}")

    def confine(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & _WRITE_FLAGS:
                check(arguments[0])
        elif event in _PROCESS_EVENTS:
            if sys._getframe(2).f_globals.get("__name__") != "subprocess" or "parity.worker.bare" not in arguments[1]:
                _block("start a program")
        elif event != "os.mkdir" or not os.path.isdir(arguments[0]):
            for place in _CHANGED_PATHS[event]:
                check(arguments[place])

    _guards.update(dict.fromkeys(("open", *_CHANGED_PATHS, *_PROCESS_EVENTS), confine))
    _guard_polars(check)


def _block(action: str) -> None:
    blocked.append(action)
    raise PermissionError(f"flowfile-parity does not let a flow {action}")


def _guard_polars(check_write: Callable[[Any], None]) -> None:
    """Polars does its own input and output, which no audit hook sees."""

    def guard(owner: Any, name: str, writes: bool) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def guarded(*arguments: Any, **options: Any) -> Any:
            named = [options[key] for key in ("source", "path", "file", "target", "workbook", "uri") if key in options]
            for value in [*arguments[: 2 if writes else None], *named]:
                for item in map(_path_of, value if isinstance(value, list | tuple) else [value]):
                    if isinstance(item, str) and "://" in item and not item.startswith(("sqlite:", "file:")):
                        _block(f"reach {item.partition('://')[0]}://")
                    if writes:
                        check_write(item)
            if name == "write_database":
                target = str(options.get("connection", arguments[2] if len(arguments) > 2 else ""))
                check_write(target.removeprefix("sqlite:///"))
            return original(*arguments, **options)

        setattr(owner, name, guarded)

    for name in dir(pl):
        if name.startswith(("read_", "scan_")):
            guard(pl, name, writes=False)
    for frame in (pl.DataFrame, pl.LazyFrame):
        for name in dir(frame):
            if name.startswith(("write_", "sink_")) or name == "serialize":
                guard(frame, name, writes=True)
    _guard_sql()


def _path_of(target: Any) -> Any:
    """A partitioned sink holds its folder inside, under a name that depends on the release of Polars."""
    inner = getattr(target, "__dict__", {})
    return inner["_pl_partition_by"].base_path if "_pl_partition_by" in inner else inner.get("_base_path", target)


def _guard_sql() -> None:
    """All of Polars' SQL runs through here, and its table functions read URLs."""
    original = pl.SQLContext.execute

    def execute(context: Any, query: str, **options: Any) -> Any:
        if remote := _REMOTE_SQL.search(query):
            _block(f"reach {remote[1]}")
        return original(context, query, **options)

    pl.SQLContext.execute = execute  # type: ignore[method-assign,assignment]
