"""What a platform asks every minute, and the rosters that it sends in return. Sameface itself never calls it."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from lti import profile_pictures
from lti.claims import Claims
from lti.group_claims import entries_in, ids_in, limit_in
from proctoring.attempts.models import Exam
from proctoring.people.groups import set_groups
from proctoring.people.models import Course, Platform, Role, StaffAccess
from proctoring.review.models import CaseState, Decision
from proctoring.review.tokens import tokens_with_roles
from proctoring.workflows.roster import restate_staff

QUESTION_LIFE = timedelta(days=7)
STAFF_ROLES = {role.value: role for role in (Role.INSTRUCTOR, Role.ASSISTANT)}


def answer_poll(platform: Platform) -> dict[str, Any]:
    start_only = Exam.objects.filter(course__platform=platform, start_only=True, removed_at=None)
    return {
        "courses": _courses_in_use(platform),
        "questions": _open_questions(platform),
        "pictures": profile_pictures.wanted_from(platform),
        "start_only": list(start_only.values_list("lms_id", flat=True)),
    }


@transaction.atomic
def take_roster(course: Course, claims: Claims) -> None:
    """Members whom Sameface does not know are passed over, so a roster adds nobody."""
    for subject, said in entries_in(claims.raw.get("staff")).items():
        restate_staff(course, subject, STAFF_ROLES.get(Claims(said).text("role")), limit_in(said))
    known = dict(course.memberships.values_list("person__subject", "person"))
    known |= dict(course.exams.exclude(attempts=None).values_list("attempts__person__subject", "attempts__person"))
    groups = defaultdict(list)
    for group, subjects in entries_in(claims.raw.get("groups")).items():
        for subject in known.keys() & ids_in(subjects):
            groups[known[subject]].append(group)
    set_groups(course, groups, whole_course=True)


def _courses_in_use(platform: Platform) -> list[dict[str, Any]]:
    """Those in which a session or an API token may hold a role."""
    lately = Q(launched_at__gt=timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    held = StaffAccess.objects.filter(lately | Q(person__in=tokens_with_roles().values("person")))
    held = held.filter(course__platform=platform).exclude(role="")
    staff = defaultdict(list)
    for course, subject in held.order_by("pk").values_list("course__lms_id", "person__subject"):
        staff[course].append(subject)
    # A roster is needed again once Sameface knows of somebody new.
    latest = [
        dict(Course.objects.filter(pk__in=held.values("course")).values_list("lms_id").annotate(Max(newest)))
        for newest in ("staff_access__launched_at", "memberships__pk", "exams__attempts__created_at")
    ]
    return [
        {"id": course, "staff": subjects, "version": " ".join(str(each.get(course)) for each in latest)}
        for course, subjects in staff.items()
    ]


def _open_questions(platform: Platform) -> list[dict[str, str]]:
    """Like the email, each says only that there is something to read."""
    asked = Decision.objects.filter(
        kind=Decision.Kind.ASKED,
        at__gt=timezone.now() - QUESTION_LIFE,
        case__state=CaseState.ASKED,
        case__attempt__person__platform=platform,
    )
    rows = asked.values_list("case", "pk", "case__attempt__person__subject", "case__attempt__exam__title")
    return [{"id": f"{case}/{pk}", "sub": subject, "title": title} for case, pk, subject, title in rows]
