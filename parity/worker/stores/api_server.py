"""A web API for the REST reader. It serves the table of the carried file that a URL names.

The file's `api` holds the reader's own `record_path` and `pagination`. Each record also repeats the request that
fetched it, so that a side which sends another header, query or body gets other rows.
"""

import json
import socket
import threading
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from parity.flow.case import Settings
from parity.flow.parsing import is_scratch_path
from parity.flow.shapes import FileSpec

PAGE_ROWS = 2  # unless the client may choose
REQUEST_COLUMN = "request"
_USUAL_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "user-agent"}


@cache
def start_api_once(listener: socket.socket) -> None:
    server = HTTPServer(listener.getsockname(), _Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    server.server_activate()
    threading.Thread(target=server.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path = unquote(url.path).lstrip("/")
        if not (is_scratch_path(path) and Path(path).is_file()):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        headers = {name.lower(): value for name, value in self.headers.items() if name.lower() not in _USUAL_HEADERS}
        asked = json.dumps([self.command, query, headers, body], sort_keys=True)
        try:
            answer, answer_headers = _page(json.loads(Path(path).read_bytes()), query, asked)
        except (LookupError, ValueError):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        content = json.dumps(answer).encode()
        self.send_response(HTTPStatus.OK)
        for name, value in {"Content-Length": str(len(content)), **answer_headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def _page(spec: FileSpec, query: dict[str, str], asked: str) -> tuple[Any, dict[str, str]]:
    """The body and the headers of an answer."""
    names = [column["name"] for column in spec["table"]["columns"]]
    rows = list(zip(*spec["table"]["data"], strict=True))
    paging = spec["api"].get("pagination", {})
    start, stop = _span(paging, query, len(rows))
    answer: Any = [dict(zip(names, row, strict=True)) | {REQUEST_COLUMN: asked} for row in rows[start:stop]]
    answer = _nested(spec["api"].get("record_path", ""), answer)
    if paging.get("pagination_type") != "cursor" or stop >= len(rows):
        return answer, {}
    if paging["cursor_location"] == "header":
        return answer, {paging["cursor_response_path"]: str(stop)}
    return answer | _nested(paging["cursor_response_path"], str(stop)), {}


def _span(paging: Settings, query: dict[str, str], count: int) -> tuple[int, int]:
    """Flowfile's default names count too, or a client that loses a setting would fetch one page a thousand times."""

    def asked(setting: str) -> str | None:
        return query.get(paging.get(f"{setting}_param", setting), query.get(setting))

    if offset := asked("offset"):
        return int(offset), int(offset) + int(asked("limit") or PAGE_ROWS)
    if page := asked("page"):
        start = max(0, int(page) - paging.get("start_page", 1)) * PAGE_ROWS
    elif paging.get("pagination_type") == "cursor":
        start = int(asked("cursor") or 0)
    else:
        return 0, count
    return start, start + PAGE_ROWS


def _nested(path: str, value: Any) -> Any:
    for key in reversed(path.split(".") if path else []):
        value = {key: value}
    return value
