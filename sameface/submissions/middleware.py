"""Runs a form's view once, however often the browser sends it. A repeat gets the first request's response."""

import time
from http import HTTPStatus
from typing import Any

import msgpack
from cryptography.fernet import InvalidToken
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from proctoring.web.pages import message_page
from sameface.framing import Handler
from sameface.submissions.fingerprints import Fingerprint, fingerprint_of
from sameface.submissions.models import Submission

WAIT_SECONDS = 30
"""For the first request to finish. A repeat holds one of the process's few threads meanwhile."""
POLL_SECONDS = 0.1
REPLAY_SECONDS = 120
"""A response may show a secret, which a browser's history must not bring back later."""


class SubmitOnceMiddleware:
    """Stands outside the session's middleware, so that a repeat is answered only once the session has been saved."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if claimed := request.__dict__.get("claimed_submission"):
            _finish(claimed, response)
        replay: HttpResponse = request.__dict__.get("replayed_response", response)
        return replay

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """Reads the form here, by when the limit on uploads has been applied."""
        fingerprint = fingerprint_of(request)
        if fingerprint is None:
            return None
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            submission, first = Submission.objects.get_or_create(
                digest=fingerprint.digest, defaults={"browser": fingerprint.browser}
            )
            if first:
                request.__dict__["claimed_submission"] = fingerprint
                return None
            if submission.response is not None:
                return _replay(request, fingerprint, bytes(submission.response))
            time.sleep(POLL_SECONDS)
        advice = _("Sameface has not finished with it. Open the page again in a moment to see whether it took effect.")
        return message_page(request, _("That form was already sent"), advice, HTTPStatus.CONFLICT)


def _finish(fingerprint: Fingerprint, response: HttpResponse) -> None:
    """Keeps a page or a redirect. A refusal, a failure, a download or a script's poll may be asked for again."""
    this = Submission.objects.filter(digest=fingerprint.digest)
    is_page = response.status_code == HTTPStatus.OK and response.get("Content-Type", "").startswith("text/html")
    if response.streaming or not (is_page or "Location" in response):
        this.delete()
        return
    # After another form, the same one is meant again: close, open, go Back and close.
    Submission.objects.filter(browser=fingerprint.browser, response__isnull=False).delete()
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    packed = msgpack.packb([response.status_code, dict(response.headers), cookies, response.content])
    this.update(response=fingerprint.cipher.encrypt(packed))


def _replay(request: HttpRequest, fingerprint: Fingerprint, encrypted: bytes) -> HttpResponse:
    try:
        status, headers, cookies, content = msgpack.unpackb(fingerprint.cipher.decrypt(encrypted, REPLAY_SECONDS))
    except InvalidToken:
        advice = _("Nothing was done a second time. To do it again, open the page afresh.")
        return message_page(request, _("That form was already sent"), advice, HTTPStatus.CONFLICT)
    response = HttpResponseRedirect(headers["Location"]) if "Location" in headers else HttpResponse(content)
    response.status_code = status
    for name, value in headers.items():
        response[name] = value
    request.__dict__["replayed_response"] = response
    for cookie in cookies:
        response.cookies.load(cookie)
    # The inner middleware gets a blank to work on: it would replace the first response's policy and cookies.
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
