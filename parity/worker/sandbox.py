"""Has the operating system keep a flow from the network, and from changing files outside the worker's home.

On Linux that is Landlock and seccomp, on macOS Seatbelt. It holds for native code and for child processes too.
docs/safety.md says what it does not cover.
"""

import errno
import os
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import nono_py

from parity.worker.stores import servers

seccomp: Any = None
if sys.platform == "linux":
    with suppress(RuntimeError):  # the system has no libseccomp
        import pyseccomp as seccomp  # type: ignore[import-untyped,no-redef]

open_ports: list[int] = []  # of our own servers on the loopback address
_on_request: dict[int, bool] = {}  # ports that Python may reach only for a while, and whether it may now
confined = False

_SHARED_MEMORY = "/dev/shm"  # where Linux keeps the locks of multiprocessing
_OUR_WORDS = "flowfile-parity does not let a flow"
_ADDRESSED_EVENTS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_LOOKUP_EVENTS = frozenset({"socket.getaddrinfo", "socket.gethostbyname"})
_NETWORK_EVENTS = _ADDRESSED_EVENTS | _LOOKUP_EVENTS

# The system's own words, but not inside quotes or brackets, where they are a value of the data.
_DENIED = re.compile(r"(?:^|[:\]] |kind: )(?:Permission ?[Dd]enied|Operation not permitted)")
# Native code that keeps the system's reason to itself: SQLite, Polars' partitioned writer, and HTTP clients.
_UNWRITTEN = re.compile(
    r"attempt to write a readonly database|unable to open database file|\(os error 2\): .+=.*/\d{8}\.\w+"
)
_UNREACHED = re.compile(
    r"error sending request|Could not (?:establish connection|resolve host)|could not translate host name"
    r"|failed to lookup address|curlCode: [67]\b"
)
_CONNECTING = re.compile(r"connect(?:ing|ion) to server|urlopen error")
_OWN_REFUSAL = re.compile(rf"{_OUR_WORDS} (reach [^\s'\">)]+)")
_URL = re.compile(r"\b(\w+://)(?:[^/@\s]*@)?([\w.:\[\]-]+)")  # without a password, a path or a query
_PATH = re.compile(r"(['\"])(/.+?)\1|(?<=\s)((?:/|\.{3})[^\s:#]+)")  # Polars cuts a long one to ...end


def open_own_ports() -> None:
    """Before `confine`, which cannot be widened. Linux can tell one port from another only since 6.7."""
    ports = servers.reserve()
    if sys.platform == "linux" and nono_py.is_supported() and not nono_py.detect_abi().has_network:
        return
    open_ports.extend(ports)


def open_on_request(port: int) -> None:
    """Before `confine` too."""
    _on_request[port] = False


@contextmanager
def requested(port: int) -> Iterator[None]:
    before, _on_request[port] = _on_request[port], True
    try:
        yield
    finally:
        _on_request[port] = before


def confine(home: Path, shared_memory: bool = False) -> None:
    """Irreversible. It binds the calling thread and what that starts, so call it straight after a fork."""
    global confined
    allowed = nono_py.CapabilitySet()
    allowed.allow_path("/", nono_py.AccessMode.READ)
    allowed.allow_path(str(home), nono_py.AccessMode.READ_WRITE)
    allowed.allow_file(os.devnull, nono_py.AccessMode.READ_WRITE)
    if shared_memory and os.path.isdir(_SHARED_MEMORY):
        allowed.allow_path(_SHARED_MEMORY, nono_py.AccessMode.READ_WRITE)
    allowed.block_network()
    for port in [*open_ports, *_on_request] if open_ports else []:
        allowed.allow_localhost_port(port)
    with suppress(RuntimeError, OSError):  # the system cannot do it, and `confined` says so
        if sys.platform == "linux":
            nono_py.apply_seccomp(allowed)  # Landlock for files and TCP; seccomp for UDP, and so for DNS
            _refuse_unix_sockets()
        else:
            nono_py.apply(allowed)
        confined = True


def _refuse_unix_sockets() -> None:
    """A local PostgreSQL, Docker and the system's resolver all listen on one. A socket pair stays allowed."""
    if seccomp is None:
        raise RuntimeError("libseccomp is missing")
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.EACCES), "socket", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX))
    rules.load()


def refuse_connections() -> None:
    """Python's own sockets, also while Flowfile is imported and where the system confines nothing.

    Some nodes dial Flowfile's worker service even in local mode, and fall back when it refuses.
    """
    sys.addaudithook(_refuse_connection)


def _refuse_connection(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _NETWORK_EVENTS:
        return
    address = arguments[:2] if event in _LOOKUP_EVENTS else arguments[1]
    if address is None:  # sending on a socket that is connected already
        return
    if not isinstance(address, tuple):
        address = (address,)
    ports = [*open_ports, *filter(_on_request.get, _on_request)]
    if address[:2] not in [(servers.LOOPBACK, port) for port in ports]:
        raise ConnectionRefusedError(f"{_OUR_WORDS} reach {':'.join(map(str, address[:2]))}")


def refused(message: str) -> str | None:
    """What a flow was kept from doing, such as "write to /data/x", if this error message stems from that."""
    if own := _OWN_REFUSAL.search(message):
        return own[1]
    denied = _DENIED.search(message)
    if _UNREACHED.search(message) or (denied and _CONNECTING.search(message)):
        url = _URL.search(message)
        return f"reach {url[1]}{url[2]}" if url else "reach a server"
    if denied or _UNWRITTEN.search(message):
        path = _PATH.search(message)
        return f"write to {path[2] or path[3]}" if path else "change a file outside its scratch folder"
    return None
