"""Living in an LMS's frame: who may frame a page, what it may load, and cookies that survive there."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from proctoring.people.models import Platform
from proctoring.people.visitors import visitor_of

Handler = Callable[[HttpRequest], HttpResponse]


def partition_cookies(get_response: Handler) -> Handler:
    """Partitions a frame's cookies, which browsers that block third-party ones then keep.

    A tab of its own needs no partition, and Safari drops partitioned cookies after redirects across sites.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for cookie in response.cookies.values():
            if cookie["samesite"] != "None":
                continue
            if request.headers.get("Sec-Fetch-Dest") == "document":
                # An administrator's session stays out of the LMS's frames, where a launch would end it.
                cookie["samesite"] = "Lax" if request.path.startswith("/manage/") else "None"
            else:
                # `http.cookies` has no such attribute before Python 3.14.
                cookie["samesite"] = "None; Partitioned"
        return response

    return middleware


def restrict_content(get_response: Handler) -> Handler:
    """A view replaces single directives with `proctoring.web.pages.with_policy`."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Cache-Control", "no-store")
        changes = getattr(response, "policy_directives", {})
        # X-Frame-Options cannot name the platforms, so it goes only on what nobody may frame.
        response.xframe_options_exempt = changes.get("frame-ancestors") != "'none'"
        if response.get("Content-Type", "").startswith("text/html") and not 300 <= response.status_code < 400:
            directives = {
                "default-src": "'self'",
                "img-src": "'self' data: blob:",
                "connect-src": f"'self' {settings.SAMEFACE_URL.replace('http', 'ws', 1)}",
                "object-src": "'none'",
                "base-uri": "'none'",
                "form-action": "'self'",
                **changes,
            }
            if "frame-ancestors" not in directives:
                directives["frame-ancestors"] = " ".join(["'self'", *_framing_origins(request)])
            response["Content-Security-Policy"] = "; ".join(f"{name} {value}" for name, value in directives.items())
        return response

    return middleware


def _framing_origins(request: HttpRequest) -> list[str]:
    person = visitor_of(request).person
    platforms = [person.platform] if person else Platform.objects.all()
    return sorted({origin for platform in platforms for origin in platform.origins})
