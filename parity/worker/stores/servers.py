"""The two servers that a generated case may use: a web API and S3. Both listen on loopback, and start on demand."""

import http.client
import os
import socket
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

from parity.errors import HarnessError
from parity.worker.stores.api_server import start_api_once

LOOPBACK = "127.0.0.1"
ACCESS_KEY = "parity"  # the S3 server refuses every other key
REGION = "us-east-1"
S3_COMMAND = [sys.executable, "-m", "parity.worker.stores.s3_server"]

_sockets: dict[str, socket.socket] = {}
_set_variables: dict[str, str] = {}


def reserve() -> list[int]:
    """Bind the ports, so that the sandbox can let them through. Until a server starts, they refuse connections."""
    for name in ("api", "s3"):
        if name not in _sockets:
            _sockets[name] = socket.socket()
            _sockets[name].bind((LOOPBACK, 0))
    return [_port(name) for name in _sockets]


def _port(name: str) -> int:
    return int(_sockets[name].getsockname()[1])


def s3_address() -> str:
    return f"http://{LOOPBACK}:{_port('s3')}"


def serve(formats: set[str]) -> None:
    """Have the servers ready that a case with carried files of these formats needs, and lead its clients there."""
    variables: dict[str, str] = {}
    if "api" in formats:
        start_api_once(_sockets["api"])
        # As a proxy, the server needs no port in the flow's URL, and so a case is the same in every worker.
        variables |= {"http_proxy": f"http://{LOOPBACK}:{_port('api')}", "no_proxy": f"{LOOPBACK},localhost,0.0.0.0"}
        # Each request would load every certificate there is, which takes most of a case's time. None is needed.
        variables["SSL_CERT_DIR"] = os.getcwd()
    if "s3" in formats:
        # An export that forgets its connection would look for AWS itself. It finds our server, which refuses it.
        variables |= {
            "AWS_ENDPOINT_URL": s3_address(),
            "AWS_ALLOW_HTTP": "true",
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": "no-connection",
            "AWS_SECRET_ACCESS_KEY": "no-connection",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
    if variables != _set_variables:
        for name in _set_variables:
            os.environ.pop(name, None)
        os.environ.update(variables)
        _set_variables.clear()
        _set_variables.update(variables)


@cache
def _s3_process() -> "subprocess.Popen[bytes]":
    """In a process of its own, since importing moto changes how botocore behaves."""
    listener = _sockets["s3"]
    listener.listen()
    process = subprocess.Popen(
        [*S3_COMMAND, str(listener.fileno())],
        stdin=subprocess.PIPE,  # never written: the server ends when it closes
        stdout=subprocess.PIPE,
        pass_fds=[listener.fileno()],
    )
    assert process.stdout is not None
    if not process.stdout.readline():
        raise HarnessError("the local S3 server did not start")
    return process


def fill_bucket(folder: Path) -> None:
    """Leave exactly the files of a folder in the bucket."""
    _ask_s3("fill", folder)


def save_bucket(folder: Path) -> None:
    """Leave exactly the objects of the bucket in a folder."""
    _ask_s3("save", folder)


def _ask_s3(action: str, folder: Path) -> None:
    _s3_process()
    with closing(http.client.HTTPConnection(LOOPBACK, _port("s3"))) as connection:
        connection.request("POST", f"/_parity/{action}", body=os.fsencode(folder.absolute()))
        status = connection.getresponse().status
    if status != http.HTTPStatus.OK:
        raise HarnessError(f"the local S3 server could not {action} its bucket: status {status}")
