"""What this app adds to those below it: menu entries, paragraphs of the notice, and a search after each enrolment."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from proctoring.enrolment import consent
from proctoring.enrolment.galleries import enrolled
from proctoring.enrolment.models import Enrolment
from proctoring.people.navigation import Entry, Menu, add
from proctoring.people.visitors import Right, Visitor
from proctoring.rooms.models import LikelyPair, Meeting
from proctoring.rooms.scans import is_awaited
from proctoring.rooms.switches import notice_section, switches_of


def connect() -> None:
    add(
        # First, because a launch lands on the first entry.
        Entry(Menu.MAIN, _("Check in"), "rooms:check-in", 0, lambda visitor, _: is_awaited(visitor)),
        Entry(Menu.MAIN, _("Attendance"), "rooms:attendance", 70, _has_attendance),
        Entry(Menu.MAIN, _("Likely pairs"), "rooms:pairs", 45, _has_pairs),
        Entry(Menu.COURSE, _("Attendance"), "rooms:meetings", 60, lambda v, course: v.may(Right.ADMIT, course)),
        Entry(Menu.MANAGE, _("Face searches"), "rooms:switches", 60),
    )
    consent.add_section(30, notice_section)
    enrolled.connect(_search_for_it)


def _has_attendance(visitor: Visitor, subject: None) -> bool:
    """Those who see results reach their registers through their courses."""
    if visitor.has(Right.ADMIT):
        return not visitor.has(Right.SEE_RESULTS)
    return Meeting.objects.filter(course__memberships__person=visitor.person).exists()


def _has_pairs(visitor: Visitor, subject: None) -> bool:
    if visitor.person is None or not visitor.has(Right.DECIDE):
        return False
    return LikelyPair.objects.filter(newer__person__platform=visitor.person.platform_id).exists()


def _search_for_it(enrolment: Enrolment, **kwargs: Any) -> None:
    from proctoring.rooms.tasks import search_for_duplicates  # its libraries are slow to import

    platform = enrolment.person.platform
    if switches_of(platform).duplicate_search:
        transaction.on_commit(lambda: search_for_duplicates.apply_async((platform.pk,), retry=False), robust=True)
