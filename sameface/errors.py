"""Error pages that say what to do next."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from proctoring.people.pages import notice


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Open Sameface again from your course. If you still see this, your role does not include this page.")
    return notice(request, _("You cannot open this page"), str(exception) or advice, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("It does not exist, or is not yours to see. Open Sameface again from your course.")
    return notice(request, _("There is no such page"), advice, status=404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Nothing was changed. Go back, reload the page and try again.")
    return notice(request, _("That form has expired"), advice, status=403)
