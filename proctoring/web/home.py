from django.apps import apps
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring.people.visitors import visitor_of
from proctoring.web.navigation import landing
from proctoring.web.pages import is_administrator, message_page


def home(request: HttpRequest) -> HttpResponse:
    if is_administrator(request):
        return redirect("health:status")
    if visitor_of(request).person:
        return redirect(landing(visitor_of(request)))
    if apps.is_installed("sameface.demo"):
        return redirect(f"{settings.SAMEFACE_PRACTICE_URL}/practice/")
    return message_page(request, "Sameface", _("Open Sameface from your course."))


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    request.session.flush()
    return signed_out(request)


def signed_out(request: HttpRequest) -> HttpResponse:
    advice = _("Log out of the learning platform too, log in under your own name, and open the quiz again.")
    return message_page(request, _("You are signed out of Sameface"), advice)
