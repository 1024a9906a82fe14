"""Every menu and row of tabs, and where a visitor lands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import Promise, SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from proctoring import access
from proctoring.attempts.models import Attempt
from proctoring.people.adapters import adapter_named
from proctoring.people.models import Branding
from proctoring.people.visitors import Right, Visitor, visitor_of
from proctoring.review.models import CaseState
from proctoring.rooms.models import Meeting
from proctoring.rooms.scans import is_awaited
from proctoring.web.pages import is_administrator


@dataclass(frozen=True)
class MenuEntry:
    label: str | Promise
    url_name: str
    shown: Callable[[Visitor, Any], bool] = lambda visitor, subject: True
    """Given the visitor, and the course or exam where the menu has one."""


@dataclass(frozen=True)
class FromAdapters:
    """The place in a menu of the entries that the LMS adapters list under this key of their `menu_entries`."""

    key: str

    def entries(self) -> list[MenuEntry]:
        adapters = map(adapter_named, settings.SAMEFACE_ADAPTERS)
        return [entry for adapter in adapters for entry in adapter.menu_entries.get(self.key, [])]


Menu = list[MenuEntry | FromAdapters]
Sections = list[tuple[str | Promise, Menu]]


@dataclass(frozen=True)
class MenuLink:
    label: str | Promise
    url: str
    current: bool


def _may(right: Right) -> Callable[[Visitor, Any], bool]:
    """The subject is a course or an exam."""
    return lambda visitor, subject: visitor.may(right, getattr(subject, "course", subject))


def _has_attendance(visitor: Visitor, subject: None) -> bool:
    """Those who see results reach their registers through their courses."""
    if visitor.has(Right.ADMIT):
        return not visitor.has(Right.SEE_RESULTS)
    return Meeting.objects.filter(course__memberships__person=visitor.person).exists()


def _has(right: Right) -> Callable[[Visitor, Any], bool]:
    return lambda visitor, subject: visitor.has(right)


def _has_pairs(visitor: Visitor, subject: None) -> bool:
    return visitor.has(Right.DECIDE) and access.likely_pairs(visitor, Right.DECIDE).exists()


CHECK_IN = MenuEntry(_("Check in"), "student:check-in", lambda visitor, _: is_awaited(visitor))
PRACTISE = MenuEntry(_("Practise"), "student:practise", lambda visitor, _: not visitor.has(Right.SEE_RESULTS))
ATTEMPTS = MenuEntry(
    _("My attempts"), "student:attempts", lambda v, _: (Attempt.objects.begun() & access.own_attempts(v)).exists()
)
ATTENDANCE = MenuEntry(_("Attendance"), "teaching:attendance", _has_attendance)
DATA = MenuEntry(_("Your data"), "student:data", lambda visitor, _: not visitor.acting)

# The header for each audience: at most five sections, each with its pages. A lone page lends the section its label.
STUDENTS: Sections = [
    ("", [CHECK_IN]),
    ("", [PRACTISE]),
    (_("My record"), [ATTEMPTS, ATTENDANCE]),
    ("", [MenuEntry(_("My enrolment"), "student:enrolment")]),
    ("", [DATA]),
]
STAFF: Sections = [
    ("", [CHECK_IN]),
    (
        _("Review"),
        [
            MenuEntry(_("Queue"), "review:queue", _has(Right.DECIDE)),
            MenuEntry(_("Deletions"), "review:deletions", _has(Right.DECIDE)),
            MenuEntry(_("Flag rates"), "review:rates", _has(Right.DECIDE)),
            MenuEntry(_("Period report"), "review:period", _has(Right.DECIDE)),
            MenuEntry(_("Audit log"), "review:audit", lambda visitor, _: visitor.may_everywhere(Right.DECIDE)),
        ],
    ),
    (
        _("Courses"),
        [
            MenuEntry(_("All courses"), "teaching:courses", _has(Right.SEE_RESULTS)),
            MenuEntry(_("Coming exams"), "teaching:coming", _has(Right.SEE_RESULTS)),
            MenuEntry(_("Running now"), "teaching:boards"),
            ATTENDANCE,
        ],
    ),
    (
        _("Students"),
        [
            MenuEntry(_("Enrolments"), "review:enrolments", lambda visitor, _: access.may_rule_on_enrolments(visitor)),
            MenuEntry(_("Likely pairs"), "review:pairs", _has_pairs),
            MenuEntry(
                _("Accommodations"), "teaching:accommodations", lambda v, _: v.may_everywhere(Right.CHANGE_SETTINGS)
            ),
        ],
    ),
    (_("My record"), [DATA, ATTEMPTS, PRACTISE]),
]
ADMINISTRATORS: Sections = [
    ("", [MenuEntry(_("Status"), "health:status")]),
    (_("Platforms"), [MenuEntry(_("All platforms"), "registration:platforms"), FromAdapters("platforms")]),
    ("", [MenuEntry(_("Grants"), "administration:grants")]),
    ("", [MenuEntry(_("Data requests"), "administration:requests")]),
    ("", [MenuEntry(_("Audit log"), "review:whole-audit")]),
]
# The tabs of a course and of an exam. Their URLs take its id.
TABS: dict[str, Menu] = {
    "course": [
        FromAdapters("course"),
        MenuEntry(_("Exams"), "teaching:course", _may(Right.SEE_RESULTS)),
        MenuEntry(_("Class list"), "course_link:students", _may(Right.SEE_RESULTS)),
        MenuEntry(_("Accommodations"), "teaching:course-accommodations", _may(Right.CHANGE_SETTINGS)),
        MenuEntry(_("Attendance"), "teaching:meetings", _may(Right.ADMIT)),
    ],
    "exam": [
        MenuEntry(_("Results"), "teaching:exam", _may(Right.SEE_RESULTS)),
        MenuEntry(_("Live board"), "teaching:board", _may(Right.ADMIT)),
        MenuEntry(_("Settings"), "teaching:settings", _may(Right.CHANGE_SETTINGS)),
        MenuEntry(_("Accommodations"), "teaching:exam-accommodations", _may(Right.CHANGE_SETTINGS)),
        FromAdapters("exam"),
        MenuEntry(_("Export"), "review:exports", _may(Right.SEE_RESULTS)),
    ],
}


def landing(visitor: Visitor) -> str:
    """The URL name of the page that a launch opens, unless it names a course or an exam that the visitor teaches."""
    if is_awaited(visitor):
        return "student:check-in"
    if visitor.has(Right.DECIDE):
        return "review:queue"
    if visitor.has(Right.SEE_RESULTS):
        return "teaching:courses"
    if visitor.has(Right.ADMIT):
        return "teaching:boards"
    is_asked = access.own_attempts(visitor).filter(case__state=CaseState.ASKED).exists()
    return "student:attempts" if is_asked else "student:practise"


def links(request: HttpRequest, menu: Menu, subject: Any = None) -> list[MenuLink]:
    entries = [entry for item in menu for entry in (item.entries() if isinstance(item, FromAdapters) else [item])]
    shown = [entry for entry in entries if entry.shown(visitor_of(request), subject)]
    urls = [reverse(entry.url_name, args=[subject.pk] if subject else []) for entry in shown]
    return [MenuLink(entry.label, url, url == request.path) for entry, url in zip(shown, urls, strict=True)]


def header(request: HttpRequest) -> dict[str, list[MenuLink]]:
    """The `sections`, and the `pages` of the current one if it has several."""
    visitor = visitor_of(request)
    launched = STAFF if visitor.has(Right.ADMIT) else STUDENTS if visitor.person else []
    menu: dict[str, list[MenuLink]] = {"sections": [], "pages": []}
    for label, entries in ADMINISTRATORS if is_administrator(request) else launched:
        pages = links(request, entries)
        if len(pages) > 1:
            current = any(page.current for page in pages)
            menu["pages"] += pages if current else []
            pages = [MenuLink(label, pages[0].url, current)]
        menu["sections"] += pages
    return menu


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "visitor": lambda: visitor_of(request),
        "branding": SimpleLazyObject(lambda: (pk := visitor_of(request).platform_id) and Branding.of(pk)),
        "header": lambda: header(request),
        "demo_on_dlib": settings.SAMEFACE_EMBEDDED and settings.SAMEFACE_ENGINE == "dlib",
    }
