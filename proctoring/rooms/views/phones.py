"""The code on the room's screen, and the pages of the phone that scans it."""

import time
from uuid import UUID

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.arrivals import session_for, socket_token
from proctoring.attempts.models import Allowance
from proctoring.enrolment.consent import notice_in_force
from proctoring.people.pages import notice
from proctoring.people.visitors import visitor_in, visitor_of
from proctoring.rooms import scans
from proctoring.rooms.models import Meeting
from proctoring.rooms.views.meetings import meeting_for

HAND_OVER = "check-in"


def code(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting = meeting_for(request, meeting_id)
    if meeting.course.platform.presence_only:
        messages.warning(request, _("This platform recognises no faces, so there is no check-in by phone."))
        return redirect("rooms:register", meeting.pk)
    this = Meeting.objects.filter(pk=meeting.pk)
    if "close" in request.POST:
        this.update(check_in_until=None)
        return redirect("rooms:register", meeting.pk)
    if request.method == "POST":
        scans.keep_open(this)
        return redirect("rooms:code", meeting.pk)
    return render(request, "rooms/code.html", {"meeting": meeting, "on_this_computer": settings.SAMEFACE_EMBEDDED})


@require_POST
def next_code(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting, now = meeting_for(request, meeting_id), time.time()
    if not scans.keep_open(scans.open_meetings().filter(pk=meeting.pk)):
        return JsonResponse({"open": False})
    url = settings.SAMEFACE_URL + reverse("rooms:scan", args=[meeting.pk, scans.code_at(meeting.pk, now)])
    return JsonResponse(
        {
            "open": True,
            "url": url,
            "image": segno.make_qr(url, error="L").svg_data_uri(omitsize=True, light="#fff"),
            "seconds": scans.CODE_SECONDS - now % scans.CODE_SECONDS,
            "present": meeting.presences.exclude(way="").count(),
        }
    )


def scan(request: HttpRequest, meeting_id: UUID, code: str) -> HttpResponse:
    if not (scans.is_current(code, meeting_id, time.time()) and scans.open_meetings().filter(pk=meeting_id).exists()):
        advice = _("The code changes every few seconds. Scan the one that the room shows now.")
        return notice(request, _("That code has expired"), advice, status=410)
    response = redirect("rooms:check-in")
    scans.remember_scan(response, meeting_id)
    return response


def check_in(request: HttpRequest) -> HttpResponse:
    """Where a scan leads, and where a student's launch lands while a room is taking check-ins."""
    if scans.scan_in(request) is None and visitor_of(request).person:
        return render(request, "rooms/hand_over.html", {"token": socket_token(request.session, HAND_OVER)})
    return _check_in_page(request, request.session)


@csrf_exempt
@require_POST
def hand_over(request: HttpRequest) -> HttpResponse:
    """A browser keeps the cookies of an LMS's frame apart from those of the tab that scanned, even for one site.

    So the frame, which has the login, posts a token to a new tab, which has the scan. That signs nobody in.
    """
    session = session_for(request.POST.get("token", ""), HAND_OVER)
    return _check_in_page(request, request.session if session is None else session)


def _check_in_page(request: HttpRequest, session: SessionBase) -> HttpResponse:
    scan, visitor = scans.scan_in(request), visitor_in(session)
    meeting = scans.open_meetings().filter(pk=scan.meeting_id).first() if scan else None
    if scan is None or meeting is None:
        advice = _("Scan the code that the room shows with this phone, and open its link in this browser.")
        return notice(request, _("Scan the code first"), advice, status=403)
    if visitor.person is None or not scans.may_check_in(visitor, meeting):
        context = {"meeting": meeting, "way_in": scans.way_in(meeting.course), "minutes": scans.SCAN_SECONDS // 60}
        return render(request, "rooms/log_in.html", context)
    terms = notice_in_force(meeting.course.platform)
    page = {"socket": scan.socket, "token": socket_token(session, scan.socket), "notice": terms.version}
    context = {"meeting": meeting, "person": visitor.person, "terms": terms, "page": page}
    context["may_have_company"] = Allowance.COMPANY in allowances_for(visitor.person, None)
    return render(request, "rooms/check_in.html", context)
