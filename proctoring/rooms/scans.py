"""The code that a room shows, and a phone's proof that it has seen one."""

import time
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urljoin
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from proctoring.people.models import Course, Role
from proctoring.people.visitors import Visitor
from proctoring.rooms.exemptions import is_without_biometrics
from proctoring.rooms.models import CourseLink, Meeting, Presence

CODE_SECONDS = 5
CODES_ACCEPTED = 3
"""The present one and the two before it: a phone needs a moment to offer the link, and its owner to tap it."""
SCAN_SECONDS = 300
"""To log in to the LMS and pass the check."""
COOKIE = "sameface_scan"


@dataclass(frozen=True)
class Scan:
    meeting_id: UUID
    until: int

    @property
    def socket(self) -> str:
        return f"/sockets/meetings/{self.meeting_id}/{self.until}/"

    @property
    def expired(self) -> bool:
        return time.time() > self.until


def code_at(meeting_id: UUID, moment: float) -> str:
    return salted_hmac("room code", f"{meeting_id} {moment // CODE_SECONDS:.0f}", algorithm="sha256").hexdigest()[:12]


def is_current(code: str, meeting_id: UUID, now: float) -> bool:
    recent = (code_at(meeting_id, now - age * CODE_SECONDS) for age in range(CODES_ACCEPTED))
    return any(constant_time_compare(code, each) for each in recent)


def open_meetings() -> QuerySet[Meeting]:
    """A check-in is a face check, which a presence-only platform never makes."""
    return Meeting.objects.filter(check_in_until__gt=timezone.now(), course__platform__presence_only=False)


def keep_open(meetings: QuerySet[Meeting]) -> bool:
    """Until the last phone that could have scanned has had its time."""
    return bool(meetings.update(check_in_until=timezone.now() + timedelta(seconds=SCAN_SECONDS + 30)))


def remember_scan(response: HttpResponse, meeting_id: UUID) -> None:
    """Apart from the session, which the launch to come will replace."""
    value = f"{meeting_id}/{int(time.time()) + SCAN_SECONDS}"
    response.set_signed_cookie(
        COOKIE, value, max_age=SCAN_SECONDS, httponly=True, secure=settings.SESSION_COOKIE_SECURE, samesite="Lax"
    )


def scan_in(request: HttpRequest) -> Scan | None:
    meeting_id, _, until = (request.get_signed_cookie(COOKIE, "", max_age=SCAN_SECONDS) or "").partition("/")
    return Scan(UUID(meeting_id), int(until)) if until else None


def may_check_in(visitor: Visitor, meeting: Meeting) -> bool:
    return visitor.person is not None and not visitor.acting and visitor.roles.get(meeting.course_id) == Role.STUDENT


def is_awaited(visitor: Visitor) -> bool:
    """Whether a room is taking check-ins that this student has yet to make."""
    courses = [course for course, role in visitor.roles.items() if role == Role.STUDENT]
    if not courses or visitor.acting or visitor.person is None:
        return False
    attended = Presence.objects.filter(person=visitor.person).exclude(way="").values("meeting")
    awaiting = open_meetings().filter(course__in=courses).exclude(pk__in=attended)
    return awaiting.exists() and not is_without_biometrics(visitor.person)


def way_in(course: Course) -> str:
    """The course's link to Sameface if staff have given it, or else the LMS's front page."""
    link = CourseLink.objects.filter(course=course).first()
    return urljoin(next(iter(course.platform.origins), ""), link.url if link else "")
