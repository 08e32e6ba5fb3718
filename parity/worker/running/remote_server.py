"""Flowfile's worker, serving on a socket that it inherits. Each of its tasks imports this file again."""

if __name__ == "__main__":
    import multiprocessing
    import socket
    import sys

    listener = socket.socket(fileno=int(sys.argv.pop()))
    listener.set_inheritable(False)
    multiprocessing.get_context("spawn").Lock()  # if the sandbox refuses this, every task would fail

    import uvicorn
    from flowfile_worker.main import app

    uvicorn.Server(uvicorn.Config(app, loop="asyncio", log_level="warning")).run(sockets=[listener])
