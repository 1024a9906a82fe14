"""Error pages that say what to do next."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from proctoring.web.pages import message_page


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Without the request, which may have been refused before it had a session."""
    advice = _("It was too large, incomplete or sent to the wrong address. Nothing was changed.")
    page = render_to_string("message.html", {"title": _("That request could not be taken"), "text": advice})
    return HttpResponse(page, status=400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Open Sameface again from your course. If you still see this, your role does not include this page.")
    return message_page(request, _("You cannot open this page"), str(exception) or advice, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("It does not exist, or is not yours to see. Open Sameface again from your course.")
    return message_page(request, _("There is no such page"), advice, status=404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Nothing was changed. Go back, reload the page and try again.")
    return message_page(request, _("That form has expired"), advice, status=403)
