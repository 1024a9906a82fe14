"""The page for a bad request. Django's own views show `403.html`, `403_csrf.html`, `404.html` and `500.html`."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Without the request, which may have been refused before it had a session."""
    advice = _("It was too large, incomplete or sent to the wrong address. Nothing was changed.")
    page = render_to_string("message.html", {"title": _("That request could not be taken"), "text": advice})
    return HttpResponse(page, status=400)
