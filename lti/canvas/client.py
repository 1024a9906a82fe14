"""One course's requests to Canvas's REST API: tokens, paging, throttling, and a named failure for every error."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

import requests
from django.utils import timezone

from lti import outbound
from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Connection, Site, Token
from lti.models import origin_of

PAGE_SIZE = 100
MOST_PAGES = 1000
BACK_OFF_SECONDS = (1.0, 2.0, 4.0)
TOKEN_MARGIN = timedelta(minutes=1)
CLOCK_SLACK = timedelta(seconds=5)
"""A `Date` header is whole seconds, and takes a moment to arrive."""


@contextmanager
def reading() -> Iterator[None]:
    """An answer of the wrong shape is a failure, and never an empty list."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise CanvasError(Failure.GARBLED) from error


def site_of(connection: Connection) -> Site:
    site = Site.objects.filter(platform=connection.course.platform_id).first()
    if site is None:
        raise CanvasError(Failure.NO_KEY)
    return site


def grant(site: Site, token: Token, **fields: str) -> None:
    """Fills in `token` from an authorisation code or a refresh token. The caller saves it."""
    key = {"client_id": site.client_id, "client_secret": bytes(site.secret).decode()}
    with outbound.Session() as session:
        response = _send(session, "POST", f"{site.url}/login/oauth2/token", data=key | fields)
    if response.status_code in {400, 401}:
        raise CanvasError(Failure.NO_KEY if "invalid_client" in response.text else Failure.NO_TOKEN)
    with reading():
        granted = _checked(response).json()
        token.access, token.canvas_user_id = granted["access_token"].encode(), int(granted["user"]["id"])
        token.refresh = granted.get("refresh_token", "").encode() or token.refresh
        token.expires_at = timezone.now() + timedelta(seconds=granted.get("expires_in", 3600))


class Client:
    def __init__(self, connection: Connection, token: Token | None = None) -> None:
        self.site, self.connection = site_of(connection), connection
        token = token or Token.objects.filter(connection=connection).first()
        if token is None:
            raise CanvasError(Failure.NO_TOKEN)
        self._token, self._session = token, outbound.Session()
        self.clock_offset = timedelta()
        """Add it to a time of Canvas's to get ours."""

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *error: object) -> None:
        self._session.close()

    def ask(self, method: str, path: str, **options: Any) -> Any:
        with reading():
            return self._request(method, self.site.url + path, **options).json()

    def every(self, path: str, **parameters: Any) -> Iterator[Mapping[str, Any]]:
        """The items of all pages."""
        for items in self.pages(path, **parameters):
            if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
                raise CanvasError(Failure.GARBLED)
            yield from items

    def pages(self, path: str, **parameters: Any) -> Iterator[Any]:
        response = self._request("GET", self.site.url + path, params={"per_page": PAGE_SIZE, **parameters})
        for _ in range(MOST_PAGES):
            with reading():
                page = response.json()
            yield page
            if "next" not in response.links:
                return
            response = self._request("GET", self._on_site(response.links["next"]["url"]))
        raise CanvasError(Failure.GARBLED)

    def download(self, url: str) -> requests.Response:
        """The token goes to the site alone, and never across a redirect."""
        url = urljoin(self.site.url, url)
        if origin_of(url) in {self.site.url, *self.connection.course.platform.origins}:
            response = self._authorised("GET", self._on_site(url))
            if response.is_redirect:
                url = urljoin(response.url, response.headers["Location"])
            # A site that has no scope for downloads refuses the token, and takes the address's verifier alone.
            elif response.status_code not in {401, 403} or "verifier" not in parse_qs(urlsplit(url).query):
                return _checked(response)
        return _checked(_send(self._session, "GET", url, allow_redirects=True))

    def require_whole_course(self) -> None:
        """Canvas silently leaves out the attempts of students whom the token's owner may not see."""
        path = f"/api/v1/courses/{self.connection.canvas_id}/enrollments"
        own = self.every(path, user_id=self._token.canvas_user_id)
        teaching = [enrolment for enrolment in own if enrolment.get("type") == "TeacherEnrollment"]
        if not teaching:
            raise CanvasError(Failure.FORBIDDEN)
        if all(enrolment.get("limit_privileges_to_course_section") for enrolment in teaching):
            raise CanvasError(Failure.SECTIONS)

    def _on_site(self, url: str) -> str:
        """Canvas may name itself by another of its addresses."""
        parts = urlsplit(url)
        return f"{self.site.url}/{parts.path.lstrip('/')}?{parts.query}"

    def _request(self, method: str, url: str, **options: Any) -> requests.Response:
        return _checked(self._authorised(method, url, **options))

    def _authorised(self, method: str, url: str, **options: Any) -> requests.Response:
        if self._token.expires_at < timezone.now() + TOKEN_MARGIN:
            self._renew()
        for renewals_left in (2, 1, 0):
            headers = {"Authorization": f"Bearer {bytes(self._token.access).decode()}"}
            response = _send(self._session, method, url, headers=headers, **options)
            # Canvas also answers 401 to a good token that lacks a permission, but then without a challenge.
            if not (renewals_left and response.status_code == 401 and "WWW-Authenticate" in response.headers):
                break
            self._renew()
        if "Date" in response.headers:
            with reading():
                offset = timezone.now() - response.elapsed / 2 - parsedate_to_datetime(response.headers["Date"])
            self.clock_offset = offset if abs(offset) > CLOCK_SLACK + response.elapsed else timedelta()
        return response

    def _renew(self) -> None:
        """A refresh voids the access token before it, so one that another process has just stored is tried first."""
        rows = Token.objects.filter(pk=self._token.pk)
        stored = rows.first() or self._token
        if stored.access == self._token.access:
            grant(self.site, stored, grant_type="refresh_token", refresh_token=bytes(stored.refresh).decode())
            rows.update(access=stored.access, refresh=stored.refresh, expires_at=stored.expires_at)
        self._token = stored


def _send(session: outbound.Session, method: str, url: str, **options: Any) -> requests.Response:
    for pause in (*BACK_OFF_SECONDS, None):
        try:
            response = session.request(method, url, **{"allow_redirects": False, **options})
        except requests.RequestException as error:
            raise CanvasError(Failure.UNREACHABLE) from error
        if not (response.status_code == 429 or (response.status_code == 403 and "Rate Limit" in response.text)):
            return response
        if pause is not None:
            time.sleep(pause)
    raise CanvasError(Failure.THROTTLED)


def _checked(response: requests.Response) -> requests.Response:
    status = response.status_code
    if status < 300:
        return response
    if status in {401, 403}:
        refused = Failure.NO_TOKEN if "WWW-Authenticate" in response.headers else Failure.FORBIDDEN
        raise CanvasError(Failure.SCOPES if "Insufficient scopes" in response.text else refused, status)
    raise CanvasError({404: Failure.DELETED, 400: Failure.NOT_KEPT}.get(status, Failure.UNREACHABLE), status)
