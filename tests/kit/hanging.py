"""Stand-ins on loopback that can be made to hang: a bucket, an LMS's services and a mail server."""

import json
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler


class _Holder(BaseHTTPRequestHandler):
    """Keeps what is put, and serves it. While the server hangs it sends a header a second, and never the last."""

    def _answer(self):
        server, path = self.server, self.path.partition("?")[0]
        if self.headers.get("Expect"):
            self.handle_expect_100()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.asked[path] += 1
        known = path in server.kept or self.command in {"PUT", "DELETE"}
        with suppress(OSError):
            self.send_response(200 if known else 404)
            while not server.answering.is_set():
                self.send_header("X-Wait", "1")
                self.flush_headers()
                server.answering.wait(1)
            if self.command == "PUT":
                server.kept[path] = body
            elif self.command == "DELETE":
                server.kept.pop(path, None)
            content = b"" if self.command == "PUT" else server.kept.get(path, b"")
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = _answer

    def log_message(self, *args):
        pass


class _Silent(BaseRequestHandler):
    def handle(self):
        self.server.asked["connections"] += 1
        self.server.answering.wait()


@contextmanager
def stand_in(silent=False):
    """It hangs after `answering.clear()`. A silent one accepts, and says nothing at all."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Silent if silent else _Holder) as server:
        server.kept, server.asked, server.answering = {}, Counter(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        if not silent:
            server.answering.set()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()
