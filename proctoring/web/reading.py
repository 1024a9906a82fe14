"""Each page in its reader's language and zone, and the two ways in which a browser changes them."""

from collections.abc import Callable
from typing import Any

from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.http import require_POST

from proctoring.languages.catalogues import STAFF, STUDENT, languages
from proctoring.languages.readers import Reader, current_language, current_locale, is_zone, name_of
from proctoring.people.models import Person
from proctoring.people.visitors import Right, visitor_of

FOR_PROGRAMS = ("/api/v1/", "/api/openapi.json", "/lti/reports/")
"""These answer in English and in the installation's zone, whoever asks."""
FOR_STAFF = {"administration", "course_link", "health", "practice", "registration", "review", "teaching"}
"""Namespaces of URLs. A page of another, but for "student" and "lti", goes by who its visitor is."""


class ReaderMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with Reader().reading():
            read_as_visitor(request)  # for a page that has no view, such as a 404
            response = self.get_response(request)
            response.setdefault("Content-Language", str(translation.get_language()))
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        read_as_visitor(request)


def read_as_visitor(request: HttpRequest) -> None:
    """For the rest of this request."""
    if request.path.startswith(FOR_PROGRAMS):
        return
    if person := _own_person(request):
        wanted, zone = [person.chosen_language, *person.languages], person.lms_zone or person.browser_zone
    else:
        wanted, zone = [request.session.get("language", "")], request.session.get("zone", "")
    Reader.of([*wanted, *browser_languages(request)], zone, _audience(request)).activate()


def browser_languages(request: HttpRequest) -> list[str]:
    return [tag for tag, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight]


def _own_person(request: HttpRequest) -> Person | None:
    """Somebody who is logged in as another keeps their own language, and changes nothing of the other's."""
    visitor = visitor_of(request)
    return None if visitor.acting else visitor.person


def _audience(request: HttpRequest) -> str:
    """Staff get their pages wholly in English, and not half in a language that has only the students' words."""
    found = request.resolver_match
    if found and found.namespace in {"student", "lti"}:
        return STUDENT
    if found and found.namespace in FOR_STAFF and found.view_name != "teaching:attendance":
        return STAFF
    return STAFF if request.path.startswith("/manage/") or visitor_of(request).has(Right.ADMIT) else STUDENT


def page_context(request: HttpRequest) -> dict[str, Any]:
    person, offered = _own_person(request), languages(_audience(request))
    current = current_language()
    return {
        "reading": {
            "direction": current_locale().text_direction,
            "name": name_of(current),
            "languages": [(language, name_of(language), language == current) for language in offered],
            "is_chosen": bool(person.chosen_language if person else request.session.get("language")),
            "zone": "" if person and person.lms_zone else timezone.get_current_timezone_name(),
        }
    }


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    keep_language(request, request.session)
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "home")


def keep_language(request: HttpRequest, session: SessionBase) -> None:
    """An empty one goes back to the LMS's, or the browser's."""
    if (language := request.POST.get("language")) not in {"", *languages(STUDENT), *languages(STAFF)}:
        raise BadRequest
    _keep(session, "chosen_language", "language", str(language))


@require_POST
def note_zone(request: HttpRequest) -> HttpResponse:
    if not is_zone(zone := request.POST.get("zone", "")):
        raise BadRequest
    _keep(request.session, "browser_zone", "zone", zone)
    return HttpResponse(status=204)


def _keep(session: SessionBase, field: str, key: str, value: str) -> None:
    """With the person, so that their mail and their other browsers follow."""
    if "person" in session and not session["acting"]:
        Person.objects.filter(pk=session["person"]).update(**{field: value})
    else:
        session[key] = value
