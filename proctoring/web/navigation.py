"""Every menu and row of tabs."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from proctoring import access
from proctoring.attempts.models import Attempt
from proctoring.people.models import Course
from proctoring.people.visitors import Right, Visitor, visitor_of
from proctoring.review.models import State
from proctoring.rooms.models import LikelyPair, Meeting
from proctoring.rooms.scans import is_awaited
from proctoring.web.pages import is_administrator


class Menu(Enum):
    MAIN = auto()
    """The header, for somebody who came from an LMS. The URL takes no argument."""
    MANAGE = auto()
    """The header, for an administrator. The URL takes no argument."""
    COURSE = auto()
    """The tabs of a course. The URL takes its id."""
    EXAM = auto()
    """The tabs of an exam. The URL takes its id."""


@dataclass(frozen=True)
class Entry:
    label: str | Promise
    url_name: str
    shown: Callable[[Visitor, Any], bool] = lambda visitor, subject: True
    """Given the visitor, and the course or exam where the menu has one."""


@dataclass(frozen=True)
class Link:
    label: str | Promise
    url: str
    current: bool


def _decides(visitor: Visitor, subject: None) -> bool:
    return visitor.has(Right.DECIDE)


def _may(right: Right) -> Callable[[Visitor, Any], bool]:
    """The subject is a course or an exam."""
    return lambda visitor, subject: visitor.may(right, getattr(subject, "course", subject))


def _in_canvas(visitor: Visitor, subject: Any) -> bool:
    return _may(Right.SEE_RESULTS)(visitor, subject) and hasattr(subject, "canvas")


def _own_attempts(visitor: Visitor) -> QuerySet[Attempt]:
    return Attempt.objects.none() if visitor.acting else Attempt.objects.begun().filter(person=visitor.person)


def _is_asked(visitor: Visitor, subject: None) -> bool:
    return _own_attempts(visitor).filter(case__state=State.ASKED).exists()


def _has_attendance(visitor: Visitor, subject: None) -> bool:
    """Those who see results reach their registers through their courses."""
    if visitor.has(Right.ADMIT):
        return not visitor.has(Right.SEE_RESULTS)
    return Meeting.objects.filter(course__memberships__person=visitor.person).exists()


def _has_pairs(visitor: Visitor, subject: None) -> bool:
    if visitor.person is None or not visitor.has(Right.DECIDE):
        return False
    return LikelyPair.objects.filter(newer__person__platform=visitor.person.platform_id).exists()


ENTRIES = {
    # A launch lands on the first that is shown.
    Menu.MAIN: [
        Entry(_("Check in"), "student:check-in", lambda visitor, _: is_awaited(visitor)),
        Entry(_("Review"), "review:queue", _decides),
        Entry(_("Courses"), "teaching:courses", lambda visitor, _: visitor.has(Right.SEE_RESULTS)),
        Entry(_("Live boards"), "teaching:boards", lambda visitor, _: visitor.has(Right.ADMIT)),
        Entry(_("Flag rates"), "review:rates", _decides),
        Entry(_("Likely pairs"), "review:pairs", _has_pairs),
        Entry(_("Enrolments"), "review:enrolments", lambda visitor, _: access.may_rule_on_enrolments(visitor)),
        Entry(_("My attempts"), "student:attempts", _is_asked),
        Entry(_("Accommodations"), "teaching:accommodations", lambda v, _: v.may_everywhere(Right.CHANGE_SETTINGS)),
        Entry(_("Practise"), "student:practise", lambda visitor, _: not visitor.has(Right.SEE_RESULTS)),
        Entry(_("My attempts"), "student:attempts", lambda v, _: _own_attempts(v).exists() and not _is_asked(v, None)),
        Entry(_("My enrolment"), "student:enrolment", lambda visitor, _: not visitor.has(Right.ADMIT)),
        Entry(_("Deletions"), "review:deletions", _decides),
        Entry(_("Attendance"), "teaching:attendance", _has_attendance),
        Entry(_("Audit log"), "review:audit", lambda visitor, _: visitor.may_everywhere(Right.DECIDE)),
        Entry(_("Your data"), "student:data", lambda visitor, _: not visitor.acting),
    ],
    Menu.MANAGE: [
        Entry(_("Status"), "health:status"),
        Entry(_("Platforms"), "registration:platforms"),
        Entry("Canvas", "canvas:sites"),
        Entry(_("Grants"), "administration:grants"),
        Entry(_("Official photos"), "administration:photo-platforms"),
        Entry(_("Privacy"), "administration:privacy-platforms"),
        Entry(_("Face searches"), "administration:switches"),
        Entry(_("Data requests"), "administration:requests"),
        Entry(_("Audit log"), "review:whole-audit"),
    ],
    Menu.COURSE: [
        Entry(_("Canvas quizzes"), "canvas:quizzes", _in_canvas),
        Entry(_("Exams"), "teaching:course", _may(Right.SEE_RESULTS)),
        Entry(_("Class list"), "course_link:students", _may(Right.SEE_RESULTS)),
        Entry(_("Accommodations"), "teaching:course-accommodations", _may(Right.CHANGE_SETTINGS)),
        Entry(_("Attendance"), "teaching:meetings", _may(Right.ADMIT)),
    ],
    Menu.EXAM: [
        Entry(_("Results"), "teaching:exam", _may(Right.SEE_RESULTS)),
        Entry(_("Live board"), "teaching:board", _may(Right.ADMIT)),
        Entry(_("Settings"), "teaching:settings", _may(Right.CHANGE_SETTINGS)),
        Entry(_("Accommodations"), "teaching:exam-accommodations", _may(Right.CHANGE_SETTINGS)),
        Entry("Canvas", "canvas:quiz", _in_canvas),
        Entry(_("Export"), "review:exports", _may(Right.SEE_RESULTS)),
    ],
}


def links(request: HttpRequest, menu: Menu, subject: Course | Any = None) -> list[Link]:
    visitor = visitor_of(request)
    shown = [entry for entry in ENTRIES[menu] if entry.shown(visitor, subject)]
    urls = [reverse(entry.url_name, args=[subject.pk] if subject else []) for entry in shown]
    return [Link(entry.label, url, url == request.path) for entry, url in zip(shown, urls, strict=True)]


def header_links(request: HttpRequest) -> list[Link]:
    if is_administrator(request):
        return links(request, Menu.MANAGE)
    return links(request, Menu.MAIN) if visitor_of(request).person else []


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "visitor": lambda: visitor_of(request),
        "header_links": lambda: header_links(request),
        "demo_on_dlib": settings.SAMEFACE_EMBEDDED and settings.SAMEFACE_ENGINE == "dlib",
    }
