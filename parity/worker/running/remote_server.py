"""Flowfile's worker, serving on a socket that it inherits. Each of its tasks imports this file again."""

from typing import Any

from parity.worker.running.remote_tracing import trace_this_process


def _without_keep_alive(app: Any) -> Any:
    """Flowfile would keep a connection open, and a later local flow would reach the worker through it."""

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        async def send_and_close(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"connection", b"close")]
            await send(message)

        await app(scope, receive, send_and_close)

    return serve


trace_this_process()

if __name__ == "__main__":
    import multiprocessing
    import socket
    import sys

    listener = socket.socket(fileno=int(sys.argv.pop()))
    listener.set_inheritable(False)
    multiprocessing.get_context("spawn").Lock()  # if the sandbox refuses this, every task would fail

    import uvicorn
    from flowfile_worker.main import app

    config = uvicorn.Config(_without_keep_alive(app), loop="asyncio", log_level="warning")
    uvicorn.Server(config).run(sockets=[listener])
