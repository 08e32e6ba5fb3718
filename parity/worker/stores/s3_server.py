"""Moto's S3 server with one bucket, on a socket that the worker hands down. It ends when its input closes.

Importing moto changes how botocore behaves, and a standalone test embeds this file. So each function has its imports.
"""

import logging
import os
import shutil
import sys
import threading
from pathlib import Path
from typing import Any

from parity.flow.carried import BUCKET
from parity.worker.stores.servers import ACCESS_KEY, LOOPBACK, REGION


def _backend() -> Any:
    from moto.core import DEFAULT_ACCOUNT_ID
    from moto.s3.models import s3_backends

    return s3_backends[DEFAULT_ACCOUNT_ID]["aws"]


def _fill(folder: Path) -> None:
    _backend().reset()
    _backend().create_bucket(BUCKET, REGION)
    for path in folder.rglob("*"):
        if path.is_file():
            _backend().put_object(BUCKET, path.relative_to(folder).as_posix(), path.read_bytes())


def _save(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    objects = _backend().get_bucket(BUCKET).keys
    for key in objects:
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        (folder / key).write_bytes(objects[key].value)


def _before_moto() -> tuple[str, int] | None:
    """Answer the worker's own requests, and refuse a client that does not use the case's connection."""
    from flask import request

    actions = {"/_parity/fill": _fill, "/_parity/save": _save}
    if request.path in actions:
        actions[request.path](Path(os.fsdecode(request.get_data())))
        return "", 200
    if f"Credential={ACCESS_KEY}/" not in request.headers.get("Authorization", ""):
        return "<Error><Code>InvalidAccessKeyId</Code></Error>", 403
    return None


def serve_s3(descriptor: int) -> None:
    from moto.moto_server.werkzeug_app import create_backend_app
    from werkzeug.serving import make_server

    logging.disable(logging.INFO)
    app = create_backend_app("s3")
    app.before_request(_before_moto)
    server = make_server(LOOPBACK, 0, app, threaded=True, fd=descriptor)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("ready", flush=True)
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    serve_s3(int(sys.argv[1]))
