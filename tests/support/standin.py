"""A search service on loopback that records its requests and fails on demand."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Response:
    """A non-string body is sent as JSON. `truncated` disconnects halfway through the body."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    truncated: bool = False


@dataclass
class Request:
    path: str
    fields: dict
    headers: dict


class StandIn(ThreadingHTTPServer):
    """Serves the queued `faults` first, then `respond(request)`. None in the queue is no fault."""

    def __init__(self, respond, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.respond = respond
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.faults = deque()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._serve(dict(parse_qsl(urlsplit(self.path).query)))

    def do_HEAD(self):
        self._serve({})

    def do_POST(self):
        self._serve(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _serve(self, fields):
        request = Request(urlsplit(self.path).path, fields, dict(self.headers))
        self.server.requests.append(request)
        fault = self.server.faults.popleft() if self.server.faults else None
        response = fault or self.server.respond(request)
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        body = text.encode()
        time.sleep(response.delay)
        with suppress(ConnectionError):  # The client may have timed out.
            self.send_response(response.status)
            for name, value in {"Content-Length": len(body), **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if response.truncated else body)

    def log_message(self, *_):
        pass
