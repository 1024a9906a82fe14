"""LTI platform storage: where a frame may keep no cookie, the platform's page keeps the login's proof for it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare, salted_hmac

from lti.models import Login, origin_of
from proctoring.web.pages import with_policy


class StateElsewhere(Exception):
    """The launch has no state cookie, and the platform's storage has yet to be asked."""

    def __init__(self, login: Login) -> None:
        self.login = login


def is_from_our_page(request: HttpRequest) -> bool:
    """Otherwise anybody could post their own launch from a victim's browser, and sign the victim in as themselves."""
    return request.headers.get("Origin") == origin_of(settings.SAMEFACE_URL)


def is_stored_state(request: HttpRequest, login: Login) -> bool:
    return is_from_our_page(request) and constant_time_compare(request.POST.get("stored", ""), _proof(login))


def storing_page(request: HttpRequest, login: Login, target: str, next_url: str) -> HttpResponse:
    return _page(request, login, target, {"subject": "lti.put_data", "value": _proof(login)}, next_url)


def fetching_page(request: HttpRequest, login: Login) -> HttpResponse:
    """Posts the launch again, with what the platform kept."""
    return _page(request, login, request.POST["lti_storage_target"], {"subject": "lti.get_data"})


def _proof(login: Login) -> str:
    return salted_hmac("lti.platform_storage", login.state, algorithm="sha256").hexdigest()


def _page(request: HttpRequest, login: Login, target: str, message: dict[str, str], next_url: str = "") -> HttpResponse:
    origins = login.registration.platform.origins
    storage = {
        "target": target,
        # The standard names the authorisation endpoint's origin. Canvas's own page answers for `_parent`.
        "origins": sorted({origin_of(login.registration.auth_url), *(origins if target == "_parent" else [])}),
        "message": message | {"key": f"sameface_{login.state}"},
        "next": next_url,
    }
    context = {"storage": storage, "state": login.state, "id_token": request.POST.get("id_token", "")}
    response: HttpResponse = with_policy(
        render(request, "lti/storage.html", context), frame_ancestors=" ".join(["'self'", *origins])
    )
    return response
