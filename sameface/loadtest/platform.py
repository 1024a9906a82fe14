"""Plays the LMS, and the browser's part in a launch."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import requests

from lti import claims as names
from lti.signing import Signer

ISSUER = "http://127.0.0.1"
CLIENT_ID = "load-test"


@dataclass(frozen=True)
class Ticket:
    """What the student's page holds."""

    socket: str
    token: str
    notice: int


class LoadPlatform:
    def __init__(self, tool_url: str) -> None:
        self.tool_url, self.signer = tool_url, Signer.generate()

    def launch(self, subject: str) -> Ticket:
        proctoring = {
            names.MESSAGE_TYPE: "LtiStartProctoring",
            names.SESSION_DATA: subject,
            names.START_URL: ISSUER,
            names.SHELL: {"origin": ISSUER, "session": subject},
        }
        with requests.Session() as browser:

            def visit(method: str, path: str, **arguments: Any) -> requests.Response:
                response = browser.request(method, self.tool_url + path, allow_redirects=False, timeout=60, **arguments)
                response.raise_for_status()
                for cookie in browser.cookies:
                    cookie.secure = False  # A browser counts loopback as secure, and `requests` does not.
                return response

            login = visit("GET", "/lti/login/", params={"iss": ISSUER, "client_id": CLIENT_ID, "login_hint": subject})
            asked = dict(parse_qsl(urlsplit(login.headers["Location"]).query))
            form = {"state": asked["state"], "id_token": self._sign(subject, nonce=asked["nonce"], **proctoring)}
            html = visit("GET", visit("POST", "/lti/launch/", data=form).headers["Location"]).text
        page = json.loads(re.findall(r'<script id="page" type="application/json">(.*?)</script>', html)[0])
        return Ticket(self.tool_url.replace("http", "ws", 1) + page["socket"], page["token"], page["notice"])

    def report(self, event: str, subject: str, **more: Any) -> dict[str, Any]:
        report = {names.MESSAGE_TYPE: "SamefaceReport", "event": event, "attempt_id": subject, "at": int(time.time())}
        form = {"JWT": self._sign(subject, **report | more)}
        response = requests.post(f"{self.tool_url}/lti/reports/", form, timeout=60)
        response.raise_for_status()
        answer: dict[str, Any] = response.json()
        return answer

    def _sign(self, subject: str, **claims: Any) -> str:
        common = {
            "iss": ISSUER,
            "aud": CLIENT_ID,
            "sub": subject,
            names.VERSION: "1.3.0",
            names.DEPLOYMENT: "1",
            names.ROLES: [f"{names.MEMBERSHIP}#Learner"],
            names.CONTEXT: {"id": "course"},
            names.RESOURCE_LINK: {"id": "quiz"},
            names.ATTEMPT_NUMBER: 1,
        }
        return self.signer.sign(common | claims)
