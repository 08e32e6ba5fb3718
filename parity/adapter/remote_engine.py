"""Flowfile's own worker, on which the Designer runs flows by default."""

import secrets
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from parity.adapter.catalog import cache_folder
from parity.adapter.names import Name

_offloads = Name("flowfile_core.configs.settings.OFFLOAD_TO_WORKER")
_set_offloading = Name(f"{_offloads.path}.set")
# Only the remote engine's own process may import this, and it looks the name up when it starts.
_web_app = Name("flowfile_worker.main.app", optional=True)


def remote_environment(host: str, port: int, port_for_logs: int) -> dict[str, str]:
    """To be set before Flowfile is imported."""
    return {
        "FLOWFILE_WORKER_URL": f"http://{host}:{port}",  # importing `flowfile` overwrites FLOWFILE_WORKER_PORT
        "CORE_HOST": host,
        "CORE_PORT": str(port_for_logs),
        "FLOWFILE_INTERNAL_TOKEN": secrets.token_hex(),
    }


@contextmanager
def offloading() -> Iterator[None]:
    """At any other time Flowfile opens and runs every flow as a local one."""
    before = bool(_offloads.value)
    _set_offloading(True)
    try:
        yield
    finally:
        _set_offloading(before)


def serve_remote_engine(descriptor: int) -> None:
    """On a socket that this process has inherited."""
    import uvicorn

    listener = socket.socket(fileno=descriptor)
    listener.set_inheritable(False)
    config = uvicorn.Config(_without_keep_alive(_web_app.value), loop="asyncio", log_level="warning")
    uvicorn.Server(config).run(sockets=[listener])


def _without_keep_alive(app: Any) -> Any:
    """Flowfile would keep a connection open, and a later local flow would reach the worker through it."""

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        async def send_and_close(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"connection", b"close")]
            await send(message)

        await app(scope, receive, send_and_close)

    return serve


def forget_remote_results() -> None:
    """The worker keeps each node's frame as a file, until it is shut down."""
    for folder in cache_folder.value.glob("[0-9]*"):
        shutil.rmtree(folder, ignore_errors=True)
