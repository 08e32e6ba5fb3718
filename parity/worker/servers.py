"""The two loopback ports on which a worker may serve a case: a web API, and S3."""

import socket

LOOPBACK = "127.0.0.1"

_sockets: dict[str, socket.socket] = {}


def reserve() -> list[int]:
    """Bind the ports, so that the sandbox can let them through. Until a server starts, they refuse connections."""
    for name in ("api", "s3"):
        if name not in _sockets:
            _sockets[name] = socket.socket()
            _sockets[name].bind((LOOPBACK, 0))
    return [reserved.getsockname()[1] for reserved in _sockets.values()]
