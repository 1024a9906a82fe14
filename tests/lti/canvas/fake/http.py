"""Just enough of a web framework. Routes are written as in Canvas's routes.rb, because scopes are too."""

import json
import re
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

ROUTES = []


@dataclass
class Reply(Exception):
    """Returned or raised. A string is HTML, bytes go as they are, and anything else is JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(url, **headers):
    return Reply("", 302, {"Location": url, **headers})


def route(method, path):
    def add(view):
        ROUTES.append((method, re.compile(re.sub(r":\w+", r"(\\d+)", path)), f"url:{method}|{path}", view))
        return view

    return add


class Request(BaseHTTPRequestHandler):
    def answer(self):
        canvas, url = self.server.canvas, urlsplit(self.path)
        self.raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.route_path, self.query = url.path, dict(parse_qsl(url.query))
        is_json = "json" in self.headers.get("Content-Type", "")
        self.params = self.query | (json.loads(self.raw) if is_json else dict(parse_qsl(self.raw.decode())))
        self.cookies = {name: morsel.value for name, morsel in SimpleCookie(self.headers.get("Cookie", "")).items()}
        canvas.requests.append(f"{self.command} {self.path}")
        try:
            reply = canvas.interfere(self) or self.dispatch(canvas)
        except Reply as raised:
            reply = raised
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        is_page = isinstance(reply.body, str)
        body = reply.body if is_page or isinstance(reply.body, bytes) else json.dumps(reply.body)
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response_only(reply.status)
        standard = {
            "Content-Type": "text/html; charset=utf-8" if is_page else "application/json; charset=utf-8",
            "Content-Length": len(body),
            "Date": self.date_time_string(canvas.now().timestamp()),
        }
        for name, value in (standard | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def dispatch(self, canvas):
        for method, pattern, scope, view in ROUTES:
            if method == self.command and (found := pattern.fullmatch(self.route_path)):
                self.scope = scope
                return view(canvas, self, *map(int, found.groups()))
        raise NOT_FOUND

    def log_message(self, *arguments):
        pass


# app/controllers/application_controller.rb, api_error_json
NOT_FOUND = Reply({"errors": [{"message": "The specified resource does not exist."}]}, 404)
