"""Django spools a form's files to disk to find its CSRF token, before any view has asked who sent them."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from proctoring.people.visitors import Right, visitor_of
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES
from proctoring.web.pages import is_administrator, message_page
from proctoring.web.student.card import arrival_by_header, card
from sameface.framing import Handler

ANYBODY_MB = 3
CARD_MB = MAX_PHOTO_BYTES >> 20
STAFF_MB = 650  # twenty photos of a room
ADMINISTRATOR_MB = 2100  # an archive of official photos, and its roster


def limit_uploads(get_response: Handler) -> Handler:
    """Django reads no more than the stated length, so a false one gains nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        stated = str(request.META.get("CONTENT_LENGTH", ""))
        size = int(stated) if stated.isdecimal() else 0
        if size > ANYBODY_MB << 20 and size > (limit := _limit_mb(request)) << 20:
            advice = _("Nothing was saved. At most %(limit)d MB can be sent at once.") % {"limit": limit}
            if limit == ANYBODY_MB:
                advice += " " + _("If your session has ended, sign in again.")
            return message_page(request, _("That is too large"), advice, status=413)
        return get_response(request)

    return middleware


def _limit_mb(request: HttpRequest) -> int:
    with suppress(Resolver404):
        if (match := resolve(request.path_info)).func is card and arrival_by_header(request, **match.kwargs):
            return CARD_MB
    if is_administrator(request):
        return ADMINISTRATOR_MB
    return STAFF_MB if visitor_of(request).has(Right.ADMIT) else ANYBODY_MB
