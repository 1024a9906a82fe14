"""An HTTP server on loopback that plays a platform's services."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.heard.append((self.path, self.headers.get("Authorization"), body))
        answer = self.server.answers.get(self.path.partition("?")[0], (404, "Not found", {}))
        status, content, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def answering():
    """`answers` maps a path to JSON, or to (status, body, headers). `heard` lists (path, authorisation, body)."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url, server.answers, server.heard = f"http://127.0.0.1:{server.server_port}", {}, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
