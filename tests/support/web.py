"""A loopback site whose pages a test writes."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    host: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    content_type: str = "text/html; charset=utf-8"


class Web(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.other_origin = f"http://localhost:{self.server_port}"  # another site, to a browser
        self.requests = []
        self.routes = {}
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def route(self, path, answer):
        self.routes[path] = answer
        return self.origin + path

    def add(self, path, body="", **options):
        return self.route(path, lambda request: Response(body, **options))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        headers = dict(self.headers)
        request = Request(self.command, self.headers["Host"], url.path, query, headers, body)
        if url.path != "/favicon.ico":
            self.server.requests.append(request)
        answer = self.server.routes.get(url.path)
        response = answer(request) if answer else Response("Not found", 404)
        if not isinstance(response, Response):
            response = Response(response)
        self.server.closing.wait(response.delay)
        content = response.body
        if isinstance(content, str):
            wants_doctype = content and response.content_type.startswith("text/html")
            content = (f"<!doctype html>{content}" if wants_doctype else content).encode()
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def handle(self):
        with suppress(ConnectionError):  # browsers abandon slow requests
            super().handle()

    def log_message(self, *args):
        pass
