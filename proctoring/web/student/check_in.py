"""The pages of a phone that has scanned a room's code."""

import time
from uuid import UUID

from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from proctoring.attempts.arrivals import session_for, socket_token
from proctoring.people.visitors import visitor_in, visitor_of
from proctoring.rooms import scans
from proctoring.web.pages import message_page
from proctoring.web.reading import keep_language
from proctoring.web.student.sitting import camera_page

HAND_OVER = "check-in"


def scan(request: HttpRequest, meeting_id: UUID, code: str) -> HttpResponse:
    if not (scans.is_current(code, meeting_id, time.time()) and scans.open_meetings().filter(pk=meeting_id).exists()):
        advice = _("The code changes every few seconds. Scan the one that the room shows now.")
        return message_page(request, _("That code has expired"), advice, status=410)
    response = redirect("student:check-in")
    scans.remember_scan(response, meeting_id)
    return response


def check_in(request: HttpRequest) -> HttpResponse:
    """Where a scan leads, and where a student's launch lands while a room is taking check-ins."""
    if scans.scan_in(request) is None and visitor_of(request).person:
        return render(request, "student/hand_over.html", {"token": socket_token(request.session, HAND_OVER)})
    return _check_in_page(request, request.session)


@csrf_exempt
@require_POST
def hand_over(request: HttpRequest) -> HttpResponse:
    """A browser keeps the cookies of an LMS's frame apart from those of the tab that scanned, even for one site.

    So the frame, which has the login, posts a token to a new tab, which has the scan. That signs nobody in, so
    the tab's language menu posts the token here again.
    """
    session = session_for(request.POST.get("token", ""), HAND_OVER)
    if session is not None and "language" in request.POST:
        keep_language(request, session)
    return _check_in_page(request, request.session if session is None else session)


def _check_in_page(request: HttpRequest, session: SessionBase) -> HttpResponse:
    scan, visitor = scans.scan_in(request), visitor_in(session)
    meeting = scans.open_meetings().filter(pk=scan.meeting_id).first() if scan else None
    if scan is None or meeting is None:
        advice = _("Scan the code that the room shows with this phone, and open its link in this browser.")
        return message_page(request, _("Scan the code first"), advice, status=403)
    if visitor.person is None or not scans.may_check_in(visitor, meeting):
        context = {"meeting": meeting, "way_in": scans.way_in(meeting.course), "minutes": scans.SCAN_SECONDS // 60}
        return render(request, "student/log_in.html", context)
    handed_over = "" if session is request.session else socket_token(session, HAND_OVER)
    if handed_over:
        visitor.person.reader().activate()  # as the socket's prompts will be
    page = {"socket": scan.socket, "token": socket_token(session, scan.socket), "checkingIn": True}
    return camera_page(request, visitor.person, page, meeting=meeting, handed_over=handed_over)
